"""The column titles that rosters and gradebooks use, and which column of a file is which."""

import re
from collections.abc import Sequence

from harness.intake.roster.names import letters_and_digits
from harness.text import fold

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
_OTHER_ID = re.compile(r"(?!.*(group|team|section|course|class|assignment|submission|term|github))[\w ]+ id")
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
    columns += [index for index, title in enumerate(header) if _OTHER_ID.fullmatch(fold(title))]
    # Canvas's `Student` is a name. Beside a name, or with no other id, it is an id.
    if not columns or _columns(header, _CERTAIN_NAMES):
        columns = _columns(header, ["student"]) + columns
    columns += _columns(header, _EMAILS)
    return list(dict.fromkeys(columns))


def detail_columns(header: Sequence[str]) -> list[int]:
    """The columns of names, groups and times."""
    return _columns(header, NAMES + FIRST_NAMES + LAST_NAMES + GROUPS + TIMES)


def is_canvas_export(header: Sequence[str]) -> bool:
    return {"id", "section"} <= set(map(letters_and_digits, header))
