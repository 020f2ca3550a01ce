"""The students in a roster or an LMS's gradebook: their ids, names, groups and submission times."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

from harness.errors import InputError
from harness.intake.roster import headers
from harness.intake.roster.csv_table import read_table
from harness.intake.roster.names import is_same_name, letters_and_digits
from harness.intake.roster.student import Student, merged
from harness.intake.roster.table import Row
from harness.intake.roster.workbook import is_workbook, read_workbook
from harness.intake.roster.worksheet import PARTICIPANT, Worksheet, find_worksheet
from harness.intake.times import is_day_first, parse_time
from harness.text import fold

_NO_ID = ("n/a", "(read only)", "total", "totals", "average")
_CANVAS_TEST_STUDENT = "student, test"
_KNOWN_COLUMN_RATING = 1000
# Brightspace writes #00417, and people write ="00417" or '00417, to keep the zeros in a spreadsheet.
# A spreadsheet may write 417.0.
_DECORATED_ID = re.compile(r"""^[#']|^="(.*)"$|^(\d+)[.,]0+$""")
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")
_FAILED_FORMULA = re.compile(r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")
_WORKBOOK_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:.*)?")


def is_points_row(row: Row) -> bool:
    """Whether this is the row, among the students', in which Canvas gives each column's maximum."""
    return any("".join(cell.text.lower().split()) == "pointspossible" for cell in row.cells)


def _rate_header(row: Row, below: Sequence[Row]) -> int:
    """How much a row looks like a roster's header: 0 without an id column.

    Known columns count most. The others tell a header from a title such as `Student`.
    """
    header = [cell.text for cell in row.cells]
    known = set(headers.id_columns(header))
    if worksheet := find_worksheet(header, below):
        known.add(worksheet.id_column)
    if not known:
        return 0
    known.update(headers.detail_columns(header))
    titles = [title for title in header if title]
    return _KNOWN_COLUMN_RATING * len(known) + len(titles)


class Roster:
    """A CSV file or a workbook with a row for each student: a class list, a gradebook, or Moodle's worksheet."""

    def __init__(self, path: Path) -> None:
        wanted = "id column. Its header needs one such as ID, Student ID, Username or Email"
        self._is_workbook = is_workbook(path)
        read = read_workbook if self._is_workbook else read_table
        self.table = read(path, _rate_header, wanted).as_seen()
        header = self.table.header
        self.id_columns = headers.id_columns(header)
        self._name_column = headers.first_column(header, headers.NAMES)
        self._first_name_column = headers.first_column(header, headers.FIRST_NAMES)
        self._last_name_column = headers.first_column(header, headers.LAST_NAMES)
        self.group_column = headers.first_column(header, headers.GROUPS)
        self._time_column = headers.first_column(header, headers.TIMES)
        self.worksheet = find_worksheet(header, self.table.rows)
        if self.worksheet:
            self._use_columns_of(self.worksheet)
        self.students = self._read_students()
        if not self.students:
            raise InputError(f"{path} lists no students: no row below the header has an id.")

    def _use_columns_of(self, worksheet: Worksheet) -> None:
        id_columns = [worksheet.id_column, *self.id_columns]
        if worksheet.email_column is not None:
            id_columns.append(worksheet.email_column)
        self.id_columns = list(dict.fromkeys(id_columns))
        self._name_column = worksheet.name_column
        if self._time_column is None:
            self._time_column = worksheet.time_column

    def find_group_column(self, names: Collection[str]) -> None:
        """In a translated worksheet, take for the groups the column that holds most of a download's names."""
        if self.worksheet is None or self.group_column is not None:
            return
        unknown = set(map(letters_and_digits, names)) - {letters_and_digits(row.name) for row in self.students}
        for column in self.worksheet.possible_group_columns:
            cells = {letters_and_digits(row(column)) for row in self.table.rows}
            if 2 * len(cells & (unknown - {""})) > len(set(names)):
                self.group_column = column
                self.students = self._read_students()
                return

    @property
    def columns(self) -> set[int | None]:
        """The columns that say who a student is."""
        return {
            *self.id_columns,
            self._name_column,
            self._first_name_column,
            self._last_name_column,
            self.group_column,
            self._time_column,
        }

    def _read_students(self) -> list[Student]:
        return list(filter(None, map(self._student, self.table.rows)))

    def _id(self, row: Row, column: int) -> str:
        """The id in a cell, or "" if it holds none."""
        text = unicodedata.normalize("NFC", row(column))
        if self.worksheet and column == self.worksheet.id_column:
            participant = PARTICIPANT.fullmatch(text)
            return participant["number"] if participant else ""
        self._refuse_failed_formula(text, row)
        text = _DECORATED_ID.sub(r"\1\2", text)
        self._refuse_changed_id(text, row)
        if not letters_and_digits(text) or text.lower() in _NO_ID:
            return ""
        return text

    def _refuse_failed_formula(self, text: str, row: Row) -> None:
        is_uncalculated = self._is_workbook and text.startswith("=")
        if is_uncalculated or _FAILED_FORMULA.fullmatch(text):
            raise InputError(
                f"{self.table.path}:{row.line}: {text} is a formula without a value. "
                "Open the file in a spreadsheet, put that cell right, and save it."
            )

    def _refuse_changed_id(self, text: str, row: Row) -> None:
        place = f"{self.table.path}:{row.line}"
        advice = "Use the file as it was exported, or format the column as text and enter the ids again."
        if _ROUNDED_ID.fullmatch(text):
            raise InputError(f"{place}: the id {text} has been rounded by a spreadsheet. {advice}")
        if self._is_workbook and _WORKBOOK_DATE.fullmatch(text):
            raise InputError(f"{place}: a spreadsheet has turned an id into the date {text}. {advice}")

    def _name(self, row: Row) -> str:
        first = row(self._first_name_column)
        last = row(self._last_name_column)
        if first and last:
            return f"{first} {last}"
        return row(self._name_column) or first or last

    def _is_canvas_test_student(self, row: Row) -> bool:
        """Canvas gives the name in one column or in two. Another roster may have a Test Student on purpose."""
        if fold(row(self._name_column)) == _CANVAS_TEST_STUDENT:
            return True
        split_name = f"{row(self._last_name_column)}, {row(self._first_name_column)}"
        return fold(split_name) == _CANVAS_TEST_STUDENT and headers.is_canvas_export(self.table.header)

    def _student(self, row: Row) -> Student | None:
        """The student in a row, or None if it is not a student's."""
        ids = tuple(self._id(row, column) for column in self.id_columns)
        repeats_header = all(fold(row(column)) == fold(self.table.header[column]) for column in self.id_columns)
        if not any(ids) or repeats_header or is_points_row(row) or self._is_canvas_test_student(row):
            return None
        name = unicodedata.normalize("NFC", self._name(row))
        group = row(self.group_column)
        other_ids = []
        if self.worksheet and ids[0]:
            other_ids.append((0, row(self.worksheet.id_column)))
        return Student(row.line, ids, name, (group,) if group else (), tuple(other_ids))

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
        by_id: dict[tuple[bool, str], list[Student]] = {}
        for student in self.students:
            is_from_first_column = bool(student.ids[0])
            by_id.setdefault((is_from_first_column, student.id), []).append(student)
        for rows in by_id.values():
            named = {row.name: row for row in rows if letters_and_digits(row.name)}
            for one, other in itertools.combinations(named.values(), 2):
                if not is_same_name(one.name, other.name):
                    raise InputError(f"{self.table.path}: {one} and {other} have the same id.")
        return list(map(merged, by_id.values()))

    def times(self) -> dict[int, datetime]:
        """The submission times, by line. Cells without a digit, such as `-` or `yes`, give none."""
        lines = {student.line for student in self.students}
        rows = [row for row in self.table.rows if row.line in lines]
        day_first = is_day_first(row(self._time_column) for row in rows)
        times = {}
        for row in rows:
            text = row(self._time_column)
            self._refuse_failed_formula(text, row)
            if re.search(r"\d", text) and len(text) > 1:
                try:
                    times[row.line] = parse_time(text, day_first)
                except ValueError as error:
                    raise InputError(f"{self.table.path}:{row.line}: the submission time '{text}' {error}.") from None
        return times

    def drafts(self) -> dict[int, str]:
        """The status of each submission that Moodle's worksheet calls a draft, by line."""
        if self.worksheet is None:
            return {}
        statuses = {row.line: self.worksheet.draft_status(row) for row in self.table.rows}
        return {line: status for line, status in statuses.items() if status}
