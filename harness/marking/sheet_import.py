"""Works out what the rows of marks sheets change. It stores nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from harness.errors import InputError
from harness.marking import edits
from harness.marking import sheet_cells as cells
from harness.marking.marked_files import MarkedFiles
from harness.marking.sheet_cells import COMMENT_COLUMN, Column
from harness.marking.sheet_reader import SheetRow
from harness.results.hand_scores import deductions
from harness.results.marks import OVERALL, Comment, Mark, Marking, Signature
from harness.results.model import Result
from harness.results.store import Store
from harness.results.wording import points
from harness.text import shorten

_LONGEST_SHOWN = 60

Cells = Mapping[Column, str]


@dataclass(frozen=True)
class ImportSettings:
    """Who imports, when, and how firmly."""

    now: datetime
    marker: str  # If there is one, it takes the place of the rows' own.
    login: str  # For rows that name nobody.
    replaces_others: bool  # Even what somebody has changed since the sheet was written.


class SheetImport:
    """The marking as the rows so far leave it, and what to tell the person who imports them."""

    def __init__(self, store: Store, results: Iterable[Result], settings: ImportSettings) -> None:
        self.changed: dict[str, Marking] = {}  # By student.
        self.replaced: list[str] = []
        self.problems: list[str] = []
        self._store = store
        self._rubric = store.rubric
        self._results = {result.student: result for result in results}
        self._settings = settings
        self._given: dict[tuple[str, Column], tuple[str, str]] = {}  # A cell's text, and its place.

    def take(self, rows: Iterable[SheetRow]) -> None:
        for row in rows:
            try:
                self._take(row)
            except InputError as error:
                self.problems.append(f"{row.place}: {error}")

    def _take(self, row: SheetRow) -> None:
        result = self._results[row.student]
        before = self.changed.get(row.student) or self._store.marks.marking(row.student)
        signature = Signature(
            marker=self._settings.marker or row.marker or self._settings.login,
            at=self._settings.now,
            files=row.stamp.files if row.stamp else result.files_version,
            source=row.stamp.sheet if row.stamp else "",
        )
        columns = self._columns_to_change(row, before, signature)
        if columns and not result.has_work:
            raise InputError(
                f"'{row.student}' has no work to mark. Leave the row blank. To give points, use `harness adjust`."
            )
        after = before
        for column in columns:
            after = self._with_cell(after, row, column, signature)
        if row.has_had_second_look and result.needs_second_look and signature.files == result.files_version:
            code = MarkedFiles.of(self._store, row.student).code
            after = edits.after_second_look(after, result.found_style, code, signature)
        if after != before:
            self.changed[row.student] = after

    def _columns_to_change(self, row: SheetRow, marking: Marking, signature: Signature) -> list[Column]:
        typed = {column: points(amount, column.possible) for column, amount in row.marks.items()}
        if row.comment:
            typed[COMMENT_COLUMN] = cells.comment_cell(row.comment)
        stored = cells.cells_of(marking, self._rubric)
        columns = []
        noted = set()
        for column, text in typed.items():
            is_untouched = row.stamp is not None and row.stamp.had(column, text)
            if is_untouched and not _is_own(marking, column, signature):
                continue
            self._require_no_other_row(row, column, text)
            if self._is_sum_of_items(row, column, marking) or cells.is_same(text, stored.get(column, "")):
                continue
            self._require_not_removed(row, column, marking, stored)
            for replaced in _replaced_by(column, marking, stored):
                if replaced not in noted:
                    noted.add(replaced)
                    self._note_replacement(row, replaced, stored[replaced], column, text, marking, signature)
            columns.append(column)
        return columns

    def _require_not_removed(self, row: SheetRow, column: Column, marking: Marking, stored: Cells) -> None:
        is_overruled = row.stamp is not None and cells.cell_id(row.stamp.sheet, column) in marking.overruled
        if is_overruled and column not in stored and not self._settings.replaces_others:
            raise InputError(
                f"{column.name} of '{row.student}' was imported from this sheet before, and has been removed since. "
                "Empty the cell to keep it so, or add --replace."
            )

    def _require_no_other_row(self, row: SheetRow, column: Column, text: str) -> None:
        other, place = self._given.setdefault((row.student, column), (text, row.place))
        if not cells.is_same(text, other):
            raise InputError(
                f"{column.name} of '{row.student}' is {_shown(text)} here, and {_shown(other)} at {place}."
            )

    def _is_sum_of_items(self, row: SheetRow, column: Column, marking: Marking) -> bool:
        """Whether this is a part's own cell in a row that marks its items. Then it must agree with them."""
        items = [one for one in cells.mark_columns(self._rubric) if one.part == column.part and one.item]
        if column.item or not any(item in row.marks for item in items):
            return False
        in_items = sum((row.marks.get(item, Fraction(0)) for item in items), Fraction(0))
        taken_off = sum(comment.cost for comment in deductions(column.part, marking))
        typed = points(row.marks[column])
        agrees = typed in (points(in_items), points(max(in_items - taken_off, Fraction(0))))
        if not agrees or not all(item in row.marks for item in items):
            raise InputError(
                f"{column.name} is {typed}, and its items come to {points(in_items)}, or are not all marked. "
                "Fill in the part or all of its items, and leave the other blank."
            )
        return True

    def _note_replacement(
        self, row: SheetRow, replaced: Column, old: str, column: Column, new: str, marking: Marking, own: Signature
    ) -> None:
        """Raises InputError if the row's marker cannot have seen what they would replace."""
        marker = _marker_of(marking, replaced)
        was_seen = row.stamp is None or row.stamp.had(replaced, old) or _is_own(marking, replaced, own)
        what = "it" if replaced == column else replaced.name
        if not (was_seen or self._settings.replaces_others):
            raise InputError(
                f"{column.name} of '{row.student}' is {_shown(new)} here, but {marker} has made {what} {_shown(old)} "
                "since this sheet was written. Empty the cell to keep that, or add --replace."
            )
        now = f"is now {_shown(new)}" if replaced == column else f"gives way to {column.name}"
        self.replaced.append(f"{row.student}: {replaced.name} was {_shown(old)} ({marker}), and {now}")

    def _with_cell(self, marking: Marking, row: SheetRow, column: Column, signature: Signature) -> Marking:
        if column == COMMENT_COLUMN:
            return edits.with_comment(marking, Comment(id=OVERALL, text=row.comment, signature=signature))
        if not column.item and deductions(column.part, marking):
            raise InputError(
                f"comments take points off {column.part} for '{row.student}', and this mark may or may not allow "
                "for them. Mark this student on the server's pages, or use `harness adjust --set`."
            )
        amount = row.marks[column]
        mark = Mark(part=column.part, item=column.item, points=amount, possible=column.possible, signature=signature)
        return edits.with_mark(marking, mark)


def _replaced_by(column: Column, marking: Marking, stored: Cells) -> list[Column]:
    """The stored cells that a new value in this column takes the place of."""
    rivals = [(mark.part, mark.item) for mark in marking.rival_marks(column.part, column.item)]
    if found := [other for other in stored if (other.part, other.item) in rivals]:
        return found
    return [column] if column in stored else []


def _is_own(marking: Marking, column: Column, signature: Signature) -> bool:
    """Whether what is stored came from this marker's same sheet, which they may go on correcting."""
    earlier = _signature_of(marking, column)
    return earlier is not None and (earlier.source, earlier.marker) == (signature.source, signature.marker)


def _signature_of(marking: Marking, column: Column) -> Signature | None:
    entry = marking.comment(OVERALL) if column == COMMENT_COLUMN else marking.mark(column.part, column.item)
    return entry.signature if entry else None


def _marker_of(marking: Marking, column: Column) -> str:
    signature = _signature_of(marking, column)
    return signature.marker if signature else ""


def _shown(cell: str) -> str:
    return f"'{shorten(' '.join(cell.split()), _LONGEST_SHOWN)}'"
