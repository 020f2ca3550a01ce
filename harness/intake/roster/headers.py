"""The column titles that rosters and gradebooks use, and which column of a file is which."""

import re
from collections import Counter
from collections.abc import Sequence

from harness.intake.roster.csv_table import Row
from harness.intake.roster.names import letters_and_digits

# Titles as `letters_and_digits` leaves them.
# The earlier an id's title stands here, the likelier it is the LMS's own id.
_IDS = (
    "canvasuserid", "canvasid", "brightspaceid", "id", "identifier", "participant",
    "sid", "username", "benutzername", "gebruikersnaam", "nomdutilisateur",
    "nombredeusuario", "nomeutente", "nomedeusuario", "studentid", "userid",
    "sisuserid", "sisloginid", "sisid", "orgdefinedid", "idnumber", "studentnumber",
    "studentno", "matrikelnummer", "netid", "uid", "login", "loginid", "user",
    "github", "githubusername", "githublogin", "rosteridentifier",
)  # fmt: skip
_OTHER_ID = re.compile(r"(?!.*(group|team|section|course|class|assignment|submission|term|github))[\w ]+[ _]id")
_EMAILS = ("email", "emailaddress", "mail", "studentemail", "emailadresse", "adressedecourriel")
_CERTAIN_NAMES = ("fullname", "name", "studentname", "displayname", "sortablename")
NAMES = (*_CERTAIN_NAMES, "student")
FIRST_NAMES = ("firstname", "givenname", "first", "forename", "vorname", "voornaam", "prenom", "nombre")
LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname", "achternaam", "nom", "apellidos")
GROUPS = ("group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo", "groep")
TIMES = (
    "submittedat", "submissiontime", "submissiondate", "submissiontimestamp",
    "datesubmitted", "timesubmitted", "submittedon", "submitted",
    "lastmodifiedsubmission", "timestamp",
)  # fmt: skip

PARTICIPANT = re.compile(r"(?P<word>\D+?)\s?(?P<number>\d+)")  # An id in Moodle's worksheet.
_SHORTEST_PARTICIPANT_WORD = 6  # A shorter one is a prefix of ordinary ids.
_FEWEST_WORKSHEET_COLUMNS = 5
WORKSHEET_DATE_COLUMNS = 2
_KNOWN_COLUMN_RATING = 1000


def _columns(header: Sequence[str], titles: Sequence[str]) -> list[int]:
    """The columns that have these titles, in the order of the titles."""
    present = [letters_and_digits(title) for title in header]
    return [present.index(title) for title in titles if title in present]


def first_column(header: Sequence[str], titles: Sequence[str]) -> int | None:
    """The column with the earliest of these titles."""
    return next(iter(_columns(header, titles)), None)


def id_columns(header: Sequence[str]) -> list[int]:
    """The columns that hold ids, starting with the one likeliest to hold the LMS's own."""
    columns = _columns(header, _IDS)
    columns += [index for index, title in enumerate(header) if _OTHER_ID.fullmatch(title.lower())]
    # Canvas's `Student` is a name. Beside a name, or with no other id, it is an id.
    if not columns or _columns(header, _CERTAIN_NAMES):
        columns = _columns(header, ["student"]) + columns
    columns += _columns(header, _EMAILS)
    return list(dict.fromkeys(columns))


def worksheet_date_columns(header: Sequence[str]) -> list[int]:
    """Moodle's `Last modified (submission)` and `Last modified (grade)`, in any language."""
    return [index for index, title in enumerate(header) if title.endswith(")")]


def participant_column(header: Sequence[str], rows: Sequence[Row]) -> int | None:
    """The id column if this is Moodle's grading worksheet, or else None.

    The worksheet is in the user's language, so it is known by its shape: `Participant 310442`.
    """
    column = first_column(header, ["identifier"]) or 0
    if len(header) < 2 or PARTICIPANT.fullmatch(header[column]):
        return None
    matches = [PARTICIPANT.fullmatch(row(column)) for row in rows]
    words = Counter(found["word"] for found in matches if found)
    if len(words) != 1 or 2 * words.total() < len(rows):
        return None
    [word] = words
    is_translated_worksheet = (
        len(word) >= _SHORTEST_PARTICIPANT_WORD
        and len(header) >= _FEWEST_WORKSHEET_COLUMNS
        and len(worksheet_date_columns(header)) >= WORKSHEET_DATE_COLUMNS
    )
    if word == "Participant" or is_translated_worksheet:
        return column
    return None


def rate_header(row: Row, below: Sequence[Row]) -> int:
    """How much a row looks like a roster's header: 0 without an id column.

    Known columns count most. The others tell a header from a title such as `Student`.
    """
    header = [cell.text for cell in row.cells]
    known = set(id_columns(header))
    participant = participant_column(header, below)
    if participant is not None:
        known.add(participant)
    if not known:
        return 0
    known.update(_columns(header, NAMES + FIRST_NAMES + LAST_NAMES + GROUPS + TIMES))
    titles = [title for title in header if title]
    return _KNOWN_COLUMN_RATING * len(known) + len(titles)
