"""The cells of one student's row in the marks sheet, and the stamp that says what they held when it was written."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from harness.assignment.model import Rubric
from harness.fingerprint import fingerprint
from harness.results.hand_scores import charges, deductions, marked_items, points_given
from harness.results.marks import OVERALL, WHOLE_PART, Comment, Mark, Marking
from harness.results.wording import points
from harness.text import printable

STUDENT, NAME, MARKER, COMMENT = "student", "name", "marker", "comment"
OUT_OF, SECOND_LOOK, VERSION = "out_of", "second_look", "version"
NEEDED, DONE = "needed", "done"  # In the column SECOND_LOOK.
_DIGEST_LENGTH = 6
_SHEET_PREFIX = "v"  # With a letter first, no spreadsheet takes a stamp for a number or a date.
_STAMP = re.compile(
    r"(?P<sheet>v\w{6})-(?P<rubric>\w{6})-(?P<student>\w{6})-(?P<files>\w{12})(?P<cells>(?:-\w{6})*)", re.ASCII
)


class Column(NamedTuple):
    """A column that a marker fills in: a part, one of its items, or the comment."""

    part: str
    item: str = WHOLE_PART
    possible: Fraction = Fraction(0)

    @property
    def name(self) -> str:
        return f"{self.part}: {self.item}" if self.item else self.part

    @property
    def title(self) -> str:
        return f"{self.name} (of {points(self.possible)})" if self.item else self.part


COMMENT_COLUMN = Column(COMMENT)


def mark_columns(rubric: Rubric) -> list[Column]:
    columns = []
    for part in rubric.hand_parts:
        columns.append(Column(part.name, WHOLE_PART, part.points))
        columns += [Column(part.name, item, possible) for item, possible in part.items.items()]
    return columns


def cells_of(marking: Marking, rubric: Rubric) -> dict[Column, str]:
    """The text of each cell that is not blank. A part's own cell has its points after any comments."""
    cells = {}
    for column in mark_columns(rubric):
        if column.item and (mark := marking.mark(column.part, column.item)):
            cells[column] = points(mark.scaled_to(column.possible), column.possible)
    for part in rubric.hand_parts:
        given = points_given(marked_items(part, marking))
        if given is not None:
            earned = given - sum(charges(given, deductions(part.name, marking)))
            cells[Column(part.name, WHOLE_PART, part.points)] = points(earned, part.points)
    if overall := marking.comment(OVERALL):
        cells[COMMENT_COLUMN] = comment_cell(overall.text)
    return cells


def comment_cell(text: str) -> str:
    return "\n".join(printable(line.expandtabs(4)) for line in text.split("\n"))


def is_same(first: str, second: str) -> bool:
    """Whether two cells say the same. Spreadsheets change line ends and spaces."""
    return first.split() == second.split()


def _digest(*texts: str) -> str:
    return fingerprint(*texts)[:_DIGEST_LENGTH]


def _cell_digest(column: Column, text: str) -> str:
    return _digest(column.name, *text.split())


def new_sheet_id() -> str:
    return f"{_SHEET_PREFIX}{secrets.token_hex(_DIGEST_LENGTH // 2)}"


def imported_cell(entry: Mark | Comment) -> str:
    """The cell that a mark or a comment came from, as `Marking.overruled` names it. Empty if there is none."""
    if not entry.signature.source.startswith(_SHEET_PREFIX):
        return ""
    column = Column(entry.part, entry.item) if isinstance(entry, Mark) else COMMENT_COLUMN
    return cell_id(entry.signature.source, column)


def cell_id(sheet: str, column: Column) -> str:
    return f"{sheet}/{column.name}"


def rubric_digest(rubric: Rubric) -> str:
    return _digest(rubric.name, *sorted(f"{column.name}={column.possible}" for column in mark_columns(rubric)))


def student_digest(student: str) -> str:
    return _digest(student)


@dataclass(frozen=True)
class Stamp:
    """A row's `version` cell. It tells what a marker has changed from what somebody else has changed since."""

    sheet: str  # Each file that is written has its own.
    rubric: str
    student: str
    files: str
    cells: tuple[str, ...]  # A digest of each that was not blank.

    @classmethod
    def of(cls, sheet: str, rubric: Rubric, student: str, files: str, cells: Mapping[Column, str]) -> "Stamp":
        digests = tuple(_cell_digest(column, text) for column, text in cells.items())
        return cls(sheet, rubric_digest(rubric), student_digest(student), files, digests)

    @classmethod
    def parse(cls, text: str) -> "Stamp | None":
        found = _STAMP.fullmatch(text.lower())
        if found is None:
            return None
        digests = tuple(found["cells"].split("-")[1:])
        return cls(found["sheet"], found["rubric"], found["student"], found["files"], digests)

    def __str__(self) -> str:
        return "-".join([self.sheet, self.rubric, self.student, self.files, *self.cells])

    def had(self, column: Column, text: str) -> bool:
        """Whether the cell held this text when the sheet was written."""
        return _cell_digest(column, text) in self.cells
