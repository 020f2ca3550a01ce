"""Reads a marks sheet however it was saved, and checks each row by itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from harness.assignment.model import Rubric
from harness.errors import InputError
from harness.intake.roster.csv_table import read_table
from harness.intake.roster.table import Row, Table
from harness.marking import sheet_cells as cells
from harness.marking.edits import comment_text
from harness.marking.sheet_cells import Column, Stamp
from harness.marking.typed_points import read_points
from harness.reports.gradebooks.grades_csv import without_formula_quotes
from harness.results.model import Result
from harness.results.student_ids import find_student
from harness.results.wording import points
from harness.text import fold, suggestion

_OTHER_TITLES = (
    *(cells.STUDENT, cells.NAME, cells.MARKER, cells.COMMENT),
    *(cells.OUT_OF, cells.SECOND_LOOK, cells.VERSION),
)
_WITH_WORTH = re.compile(r"(?P<name>.*?) ?\((?:out )?of (?P<worth>[\d.,]+)\)")
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[?!]|#N/A|#+|Err:\d+")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+\d\d", re.IGNORECASE)
_MOST_ROUNDING = 0.005  # What a spreadsheet loses of a number that it shows as 1.23E+11.


@dataclass(frozen=True)
class SheetRow:
    """One row that says anything."""

    place: str  # As in "marks.csv:12".
    student: str
    marker: str
    marks: dict[Column, Fraction]
    comment: str
    has_had_second_look: bool
    stamp: Stamp | None  # None in a sheet that we did not write.


@dataclass
class Sheet:
    """What one file says, and what is wrong with it."""

    rows: list[SheetRow] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # Each begins with its place.
    ignored_columns: list[str] = field(default_factory=list)  # Those that hold something.


def read_sheet(path: Path, rubric: Rubric, results: Sequence[Result]) -> Sheet:
    """A fault in the header is raised. Those in rows are collected, so that one run names them all."""
    known = {fold(title): title for title in _OTHER_TITLES} | {"comments": cells.COMMENT}
    known |= {fold(column.name): column.name for column in cells.mark_columns(rubric)}

    def rate_header(row: Row, below: Sequence[Row]) -> int:
        titles = {_title(cell.text, known) for cell in row.cells} & set(known.values())
        return len(titles) if cells.STUDENT in titles else 0

    table = read_table(path, rate_header, "column 'student'")
    reader = _RowReader(table, _positions(table, known, rubric), rubric, results)
    sheet = Sheet(ignored_columns=reader.ignored_columns())
    for row in table.rows:
        try:
            if found := reader.read(row):
                sheet.rows.append(found)
        except InputError as error:
            sheet.problems.append(f"{path}:{row.line}: {error}")
    return sheet


def _title(text: str, known: dict[str, str]) -> str:
    """Our own spelling of a column's title, or nothing if it is not one of ours."""
    folded = fold(text)
    if folded not in known and (found := _WITH_WORTH.fullmatch(folded)):
        folded = found["name"]
    return known.get(folded, "")


def _positions(table: Table, known: dict[str, str], rubric: Rubric) -> dict[str, int]:
    columns = {column.name: column for column in cells.mark_columns(rubric)}
    positions: dict[str, int] = {}
    for index, text in enumerate(table.header):
        title = _title(text, known)
        if title in positions:
            raise InputError(f"{table.path} has two columns '{title}'. Remove one.")
        if title:
            positions[title] = index
        if title in columns:
            _check_worth(table, text, columns[title])
    absent = [title for title in [*columns, cells.COMMENT, cells.VERSION] if title not in positions]
    for index, text in enumerate(table.header):
        advice = suggestion(text, absent, or_list_all=False)
        if advice and index not in positions.values() and any(row(index) for row in table.rows):
            raise InputError(f"{table.path} has the unknown column '{text}'.{advice}")
    if not positions.keys() & {*columns, cells.COMMENT}:
        raise InputError(
            f"{table.path} has no column for a mark or a comment.{suggestion('', [*columns, cells.COMMENT])}"
        )
    return positions


def _check_worth(table: Table, text: str, column: Column) -> None:
    stated = _WITH_WORTH.fullmatch(fold(text))
    is_in_the_name = fold(text) == fold(column.name)
    if stated and not is_in_the_name and stated["worth"].replace(",", ".") != points(column.possible):
        raise InputError(f"{table.path} has the column '{text}', but that is now worth {points(column.possible)}.")


class _RowReader:
    """Reads the rows of one table. `positions` has the index of each column that we know."""

    def __init__(self, table: Table, positions: dict[str, int], rubric: Rubric, results: Sequence[Result]) -> None:
        self._table = table
        self._positions = positions
        self._rubric = rubric
        self._results = results
        self._ids = {result.student for result in results}

    def ignored_columns(self) -> list[str]:
        others = [index for index in range(len(self._table.header)) if index not in self._positions.values()]
        filled = [index for index in others if any(row(index) for row in self._table.rows)]
        return [self._table.header[index] or f"column {index + 1}" for index in filled]

    def _text(self, row: Row, title: str) -> str:
        lines = row(self._positions.get(title)).splitlines()
        return "\n".join(map(without_formula_quotes, lines))

    def read(self, row: Row) -> SheetRow | None:
        """None for a row with nothing to import, and for the header again, where two sheets were pasted together."""
        if tuple(cell.text for cell in row.cells) == self._table.header:
            return None
        marks = {}
        for column in cells.mark_columns(self._rubric):
            if text := self._text(row, column.name):
                marks[column] = read_points(text, column.possible, column.name)
        comment = self._comment(row)
        has_had_second_look = self._has_had_second_look(row)
        if not (marks or comment or has_had_second_look):
            return None
        stamp = self._stamp(row)
        return SheetRow(
            place=f"{self._table.path}:{row.line}",
            student=self._student(self._text(row, cells.STUDENT), stamp),
            marker=" ".join(self._text(row, cells.MARKER).split()),
            marks=marks,
            comment=comment,
            has_had_second_look=has_had_second_look,
            stamp=stamp,
        )

    def _comment(self, row: Row) -> str:
        text = self._text(row, cells.COMMENT)
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise InputError(f"the comment is {text}, so the spreadsheet took it for a formula. Type it again.")
        if text.isdecimal():
            raise InputError(
                f"the comment is only the number {text}. Is a mark in the wrong column, or split at its decimal comma?"
            )
        return comment_text(text)

    def _has_had_second_look(self, row: Row) -> bool:
        text = self._text(row, cells.SECOND_LOOK)
        if fold(text) not in ("", cells.NEEDED, cells.DONE):
            raise InputError(f"{cells.SECOND_LOOK} is '{text}'. Write '{cells.DONE}' there, once you have looked.")
        return fold(text) == cells.DONE

    def _stamp(self, row: Row) -> Stamp | None:
        text = self._text(row, cells.VERSION)
        if not text:
            return None
        stamp = Stamp.parse(text)
        if stamp is None:
            raise InputError(f"its {cells.VERSION} cell has been changed, or its cells have slipped sideways.")
        if stamp.rubric != cells.rubric_digest(self._rubric):
            raise InputError(
                "it was written for another assignment, or before the parts marked by hand were changed. "
                f"If its marks are right for {self._rubric.name} as it is now, remove the column {cells.VERSION}."
            )
        return stamp

    def _student(self, text: str, stamp: Stamp | None) -> str:
        if not text:
            raise InputError("it names no student.")
        candidates = self._ids_saved_as(text) or [find_student(text, self._results).student]
        if stamp:
            candidates = [student for student in candidates if cells.student_digest(student) == stamp.student]
        if not candidates:
            raise InputError(
                f"its {cells.VERSION} cell is another student's, not that of '{text}'. Were only some columns sorted?"
            )
        if len(candidates) > 1 or (stamp is None and _SCIENTIFIC.fullmatch(text)):
            raise InputError(f"'{text}' may be an id that the spreadsheet has shortened. Format that column as text.")
        return candidates[0]

    def _ids_saved_as(self, text: str) -> list[str]:
        """A spreadsheet drops the zeros before a number, and rounds a long one."""
        numbers = [student for student in self._ids if student.isascii() and student.isdecimal()]
        if _SCIENTIFIC.fullmatch(text):
            shown = float(text.replace(",", "."))
            return [student for student in numbers if abs(float(student) - shown) <= _MOST_ROUNDING * shown]
        alike = [student for student in numbers if student.lstrip("0") == text]
        return list({*alike, *self._ids & {text}})
