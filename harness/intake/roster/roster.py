"""The students in a roster or an LMS's gradebook: their ids, names, groups and submission times."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from harness.errors import InputError
from harness.intake.roster.csv_table import Row, Table, read_table
from harness.intake.times import is_day_first, parse_time

# Headers as `letters_and_digits` leaves them.
# The earlier an id's header stands here, the likelier it is the LMS's own id.
_IDS = (
    *("canvasuserid", "canvasid", "brightspaceid", "id", "identifier", "participant", "sid", "username"),
    *("benutzername", "gebruikersnaam", "nomdutilisateur", "nombredeusuario", "nomeutente", "nomedeusuario"),
    *("studentid", "userid", "sisuserid", "sisloginid", "sisid", "orgdefinedid", "idnumber", "studentnumber"),
    *("studentno", "matrikelnummer", "netid", "uid", "login", "loginid", "user", "github", "githubusername"),
    *("githublogin", "rosteridentifier"),
)
_EMAILS = ("email", "emailaddress", "mail", "studentemail", "emailadresse", "adressedecourriel")
_OTHER_ID = re.compile(r"(?!.*(group|team|section|course|class|assignment|submission|term|github))[\w ]+[ _]id")
_NAMES = ("fullname", "name", "studentname", "displayname", "sortablename", "student")
_FIRST_NAMES = ("firstname", "givenname", "first", "forename", "vorname", "voornaam", "prenom", "nombre")
_LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname", "achternaam", "nom", "apellidos")
_GROUPS = ("group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo", "groep")
_TIMES = (
    *("submittedat", "submissiontime", "submissiondate", "submissiontimestamp", "datesubmitted", "timesubmitted"),
    *("submittedon", "submitted", "lastmodifiedsubmission", "timestamp"),
)
_NO_ID = ("n/a", "(read only)", "total", "totals", "average")
_NO_GROUP = ("", "none", "nogroup", "defaultgroup", "na")
_PARTICIPANT = re.compile(r"(\D+?)\s?(\d+)")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")


def letters_and_digits(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(char for char in unicodedata.normalize("NFKD", text).casefold() if char.isalnum())


@dataclass(frozen=True)
class Student:
    line: int
    ids: tuple[str, ...]  # One for each of the roster's id columns; some may be empty.
    name: str = ""
    group: str = ""

    @property
    def id(self) -> str:
        return next(filter(None, self.ids))

    def __str__(self) -> str:
        return f"{self.name} ({self.id}, line {self.line})" if self.name else f"{self.id} (line {self.line})"


def _find(header: Sequence[str], names: Sequence[str]) -> list[int]:
    squashed = [letters_and_digits(title) for title in header]
    return [squashed.index(name) for name in names if name in squashed]


def _first(header: Sequence[str], names: Sequence[str]) -> int | None:
    return next(iter(_find(header, names)), None)


def _participant_column(header: Sequence[str], rows: Sequence[Row]) -> int | None:
    """Moodle's grading worksheet is in the user's language, so it is known by its shape: `Participant 310442`."""
    column = _first(header, ["identifier"]) or 0
    words = Counter(found[1] for row in rows if (found := _PARTICIPANT.fullmatch(row(column))))
    if len(header) < 2 or len(words) != 1 or 2 * words.total() < len(rows) or _PARTICIPANT.fullmatch(header[column]):
        return None
    is_dated = len(header) > 4 and sum(title.endswith(")") for title in header) >= 2
    return column if "Participant" in words or (is_dated and len(min(words)) > 5) else None


def is_points_row(row: Row) -> bool:
    """Canvas gives each column's maximum in a row among the students'."""
    return any(cell.text.lower() == "points possible" for cell in row.cells)


def _id_columns(header: Sequence[str]) -> list[int]:
    columns = _find(header, _IDS)
    columns += [index for index, title in enumerate(header) if _OTHER_ID.fullmatch(title.lower())]
    if not columns or _find(header, _NAMES[:-1]):  # Canvas's `Student` is a name; beside a name, it is an id.
        columns = _find(header, ["student"]) + columns
    return list(dict.fromkeys(columns + _find(header, _EMAILS)))


def _rate_header(row: Row, below: Sequence[Row]) -> int:
    """0 without an id column. Known columns count most; the others tell a header from a title such as `Student`."""
    header = [cell.text for cell in row.cells]
    ids = _id_columns(header) + [n for n in [_participant_column(header, below)] if n is not None]
    known = {*ids, *_find(header, _NAMES + _FIRST_NAMES + _LAST_NAMES + _GROUPS + _TIMES)}
    return 1000 * len(known) + sum(map(bool, header)) if ids else 0


class Roster:
    def __init__(self, path: Path) -> None:
        wanted = "id column. Its header needs one such as ID, Student ID, Username or Email"
        self.table: Table = read_table(path, _rate_header, wanted)
        header, rows = self.table.header, self.table.rows
        self._participant = _participant_column(header, rows)
        self.is_worksheet = self._participant is not None
        self.id_columns = _id_columns(header)
        self._name = _first(header, _NAMES)
        self._name_parts = [_first(header, _FIRST_NAMES), _first(header, _LAST_NAMES)]
        self._group = _first(header, _GROUPS)
        self._time = _first(header, _TIMES)
        if self._participant is not None:
            self._read_as_worksheet(self._participant)
        self.students = [student for row in rows if (student := self._student(row))]
        if not self.students:
            raise InputError(f"{path} lists no students: no row below the header has an id.")

    def _read_as_worksheet(self, participant: int) -> None:
        header, rows = self.table.header, self.table.rows
        emails = [n for n in range(len(header)) if any(re.fullmatch(r"\S+@\S+", row(n)) for row in rows)][:1]
        self.id_columns = list(dict.fromkeys([participant, *self.id_columns, *emails]))
        if letters_and_digits(header[participant]) != "identifier":
            self._name = 1 if emails else self._name
            dates = [index for index, title in enumerate(header) if title.endswith(")")]
            self._time = dates[0] if len(dates) == 2 and self._time is None else self._time

    @property
    def columns(self) -> set[int | None]:
        """The columns that say who a student is."""
        return {*self.id_columns, self._name, *self._name_parts, self._group, self._time}

    def _id(self, row: Row, column: int) -> str:
        text = unicodedata.normalize("NFC", row(column))
        if column == self._participant:
            return found[2] if (found := _PARTICIPANT.fullmatch(text)) else ""
        # Brightspace writes #00417, and people write ="00417" or '00417, to keep the zeros in a spreadsheet.
        text = re.sub(r"""^[#']|^="(.*)"$|^(\d+)[.,]0+$""", r"\1\2", text)
        if _ROUNDED.fullmatch(text):
            raise InputError(
                f"{self.table.path}:{row.line}: the id {text} has been rounded by a spreadsheet. "
                "Export the file again, and do not save it from a spreadsheet."
            )
        return "" if not letters_and_digits(text) or text.lower() in _NO_ID else text

    def _student(self, row: Row) -> Student | None:
        ids = tuple(self._id(row, column) for column in self.id_columns)
        parts = [row(column) for column in self._name_parts]
        name = " ".join(filter(None, parts)) if all(parts) or not row(self._name) else row(self._name)
        is_header = all(row(column) == self.table.header[column] for column in self.id_columns)
        is_canvas_own = is_points_row(row) or name == "Student, Test"
        if not any(ids) or is_header or is_canvas_own:
            return None
        group = row(self._group)
        return Student(
            row.line, ids, unicodedata.normalize("NFC", name), "" if letters_and_digits(group) in _NO_GROUP else group
        )

    def without_id(self) -> list[str]:
        """Rows that name somebody and give no id."""
        named = [(row, row(self._name) or row(self._name_parts[1])) for row in self.table.rows]
        return [
            f"{name} (line {row.line})"
            for row, name in named
            if name and not any(row(column) for column in self.id_columns) and not is_points_row(row)
        ]

    def distinct(self) -> list[Student]:
        """Each student once, though a roster may list them for each section. One id for two people is refused."""
        first: dict[tuple[bool, str], Student] = {}
        for student in self.students:
            other = first.setdefault((bool(student.ids[0]), student.id), student)
            if letters_and_digits(other.name) != letters_and_digits(student.name):
                raise InputError(f"{self.table.path}: {other} and {student} have the same id.")
        return list(first.values())

    def times(self) -> dict[int, datetime]:
        """The submission times, by line. Cells without a digit, such as `-` or `yes`, give none."""
        lines = {student.line for student in self.students}
        texts = {row.line: row(self._time) for row in self.table.rows if row.line in lines}
        day_first = is_day_first(texts.values())
        times = {}
        for line, text in texts.items():
            if re.search(r"\d", text) and len(text) > 1:
                try:
                    times[line] = parse_time(text, day_first)
                except ValueError as error:
                    raise InputError(f"{self.table.path}:{line}: the submission time '{text}' {error}.") from None
        return times
