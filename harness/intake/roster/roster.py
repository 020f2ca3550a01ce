"""The students in a roster or an LMS's gradebook: their ids, names, groups and submission times."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from harness.errors import InputError
from harness.intake.roster import headers
from harness.intake.roster.csv_table import Row, Table, read_table
from harness.intake.roster.names import letters_and_digits
from harness.intake.times import is_day_first, parse_time

_NO_ID = ("n/a", "(read only)", "total", "totals", "average")
_NO_GROUP = ("", "none", "nogroup", "defaultgroup", "na")
_CANVAS_TEST_STUDENT = "Student, Test"
_WORKSHEET_NAME_COLUMN = 1
_EMAIL = re.compile(r"\S+@\S+")
# Brightspace writes #00417, and people write ="00417" or '00417, to keep the zeros in a spreadsheet.
# A spreadsheet may write 417.0.
_DECORATED_ID = re.compile(r"""^[#']|^="(.*)"$|^(\d+)[.,]0+$""")
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass(frozen=True)
class Student:
    """One student's row of a roster."""

    line: int
    ids: tuple[str, ...]  # One for each of the roster's id columns; some may be empty.
    name: str = ""
    group: str = ""

    @property
    def id(self) -> str:
        """The first id that is not empty."""
        return next(filter(None, self.ids))

    def __str__(self) -> str:
        if self.name:
            return f"{self.name} ({self.id}, line {self.line})"
        return f"{self.id} (line {self.line})"


def is_points_row(row: Row) -> bool:
    """Whether this is the row, among the students', in which Canvas gives each column's maximum."""
    return any(cell.text.lower() == "points possible" for cell in row.cells)


class Roster:
    """A CSV file with a row for each student: a class list, a gradebook, or Moodle's grading worksheet."""

    def __init__(self, path: Path) -> None:
        wanted = "id column. Its header needs one such as ID, Student ID, Username or Email"
        self.table: Table = read_table(path, headers.rate_header, wanted)
        header = self.table.header
        self.id_columns = headers.id_columns(header)
        self._name_column = headers.first_column(header, headers.NAMES)
        self._first_name_column = headers.first_column(header, headers.FIRST_NAMES)
        self._last_name_column = headers.first_column(header, headers.LAST_NAMES)
        self._group_column = headers.first_column(header, headers.GROUPS)
        self._time_column = headers.first_column(header, headers.TIMES)
        self._participant_column = headers.participant_column(header, self.table.rows)
        self.is_worksheet = self._participant_column is not None
        if self._participant_column is not None:
            self._find_worksheet_columns(self._participant_column)
        self.students = list(filter(None, map(self._student, self.table.rows)))
        if not self.students:
            raise InputError(f"{path} lists no students: no row below the header has an id.")

    def _first_column_of_emails(self) -> int | None:
        for column in range(len(self.table.header)):
            if any(_EMAIL.fullmatch(row(column)) for row in self.table.rows):
                return column
        return None

    def _find_worksheet_columns(self, participant_column: int) -> None:
        """Find the columns of Moodle's worksheet by their contents and places, as the titles may be translated."""
        id_columns = [participant_column, *self.id_columns]
        email_column = self._first_column_of_emails()
        if email_column is not None:
            id_columns.append(email_column)
        self.id_columns = list(dict.fromkeys(id_columns))

        is_english = letters_and_digits(self.table.header[participant_column]) == "identifier"
        if is_english:
            return
        if email_column is not None:
            self._name_column = _WORKSHEET_NAME_COLUMN
        dates = headers.worksheet_date_columns(self.table.header)
        if self._time_column is None and len(dates) == headers.WORKSHEET_DATE_COLUMNS:
            self._time_column = dates[0]

    @property
    def columns(self) -> set[int | None]:
        """The columns that say who a student is."""
        return {
            *self.id_columns,
            self._name_column,
            self._first_name_column,
            self._last_name_column,
            self._group_column,
            self._time_column,
        }

    def _id(self, row: Row, column: int) -> str:
        """The id in a cell, or "" if it holds none."""
        text = unicodedata.normalize("NFC", row(column))
        if column == self._participant_column:
            participant = headers.PARTICIPANT.fullmatch(text)
            return participant["number"] if participant else ""
        text = _DECORATED_ID.sub(r"\1\2", text)
        if _ROUNDED_ID.fullmatch(text):
            raise InputError(
                f"{self.table.path}:{row.line}: the id {text} has been rounded by a spreadsheet. "
                "Export the file again, and do not save it from a spreadsheet."
            )
        if not letters_and_digits(text) or text.lower() in _NO_ID:
            return ""
        return text

    def _name(self, row: Row) -> str:
        first = row(self._first_name_column)
        last = row(self._last_name_column)
        if first and last:
            return f"{first} {last}"
        return row(self._name_column) or first or last

    def _student(self, row: Row) -> Student | None:
        """The student in a row, or None if it is not a student's."""
        ids = tuple(self._id(row, column) for column in self.id_columns)
        name = self._name(row)
        repeats_header = all(row(column) == self.table.header[column] for column in self.id_columns)
        is_canvas_own = is_points_row(row) or name == _CANVAS_TEST_STUDENT
        if not any(ids) or repeats_header or is_canvas_own:
            return None
        group = row(self._group_column)
        if letters_and_digits(group) in _NO_GROUP:
            group = ""
        return Student(row.line, ids, unicodedata.normalize("NFC", name), group)

    def without_id(self) -> list[str]:
        """The name and line of each row that names somebody and gives no id."""
        people = []
        for row in self.table.rows:
            name = row(self._name_column) or row(self._last_name_column)
            has_id = any(row(column) for column in self.id_columns)
            if name and not has_id and not is_points_row(row):
                people.append(f"{name} (line {row.line})")
        return people

    def distinct(self) -> list[Student]:
        """Each student once, though a roster may list them for each section. One id for two people is refused."""
        first_rows: dict[tuple[bool, str], Student] = {}
        for student in self.students:
            is_from_first_column = bool(student.ids[0])
            first = first_rows.setdefault((is_from_first_column, student.id), student)
            if letters_and_digits(first.name) != letters_and_digits(student.name):
                raise InputError(f"{self.table.path}: {first} and {student} have the same id.")
        return list(first_rows.values())

    def times(self) -> dict[int, datetime]:
        """The submission times, by line. Cells without a digit, such as `-` or `yes`, give none."""
        lines = {student.line for student in self.students}
        texts = {row.line: row(self._time_column) for row in self.table.rows if row.line in lines}
        day_first = is_day_first(texts.values())
        times = {}
        for line, text in texts.items():
            if re.search(r"\d", text) and len(text) > 1:
                try:
                    times[line] = parse_time(text, day_first)
                except ValueError as error:
                    raise InputError(f"{self.table.path}:{line}: the submission time '{text}' {error}.") from None
        return times
