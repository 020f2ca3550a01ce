"""grades.csv: one row per student."""

import csv
import io
from collections.abc import Iterable, Sequence

from harness.assignment.model import PARTS
from harness.results.marking_wording import comment_lines
from harness.results.model import Result
from harness.results.wording import describe_adjustment, points
from harness.text import printable

COLUMNS = ("student", "name", "status", *PARTS, "total", "possible", "days_late", "adjustments", "attention")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # Some spreadsheets read the full-width forms alike.


def grades_csv(results: Iterable[Result]) -> bytes:
    """The columns about marking come last, and only if the class has any use for them."""
    results = list(results)
    hand_parts = list(dict.fromkeys(name for result in results for name in result.parts if name not in PARTS))
    is_marked = any(
        result.marking.signatures or any(part.items for part in result.parts.values()) for result in results
    )
    if not (hand_parts or is_marked):
        return csv_file([COLUMNS, *map(_row, results)])
    rows = [(*_row(result), *_marking_cells(result, hand_parts)) for result in results]
    return csv_file([(*COLUMNS, *hand_parts, "marked_by", "comments"), *rows])


def csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8")


def _row(result: Result) -> Sequence[str]:
    """The cells in the order of COLUMNS."""
    possible = ""
    if result.is_tested and result.parts:
        possible = points(result.possible)
    days_late = str(result.lateness.days) if result.lateness else ""
    adjustments = [f"{describe_adjustment(made)}: {made.reason}" for made in result.adjustments]
    return (
        spreadsheet_text(result.student),
        spreadsheet_text(result.name),
        result.status.value,
        *(_earned(result, name) for name in PARTS),
        points(result.total, result.possible),
        possible,
        days_late,
        spreadsheet_text(" | ".join(adjustments)),
        spreadsheet_text(" | ".join(result.attention)),
    )


def _earned(result: Result, name: str) -> str:
    if not result.is_tested or name not in result.parts:
        return ""
    return points(result.parts[name].earned, result.parts[name].possible)


def _marking_cells(result: Result, hand_parts: Sequence[str]) -> Sequence[str]:
    return (
        *(_earned(result, name) for name in hand_parts),
        spreadsheet_text(", ".join(result.marking.markers)),
        spreadsheet_text(" | ".join(comment_lines(result))),
    )


def spreadsheet_text(cell: str) -> str:
    """Text that no spreadsheet runs as a formula, whichever separator it assumes."""
    pieces = printable(cell).split(";")
    return ";".join(map(_quote_formula, pieces))


def _quote_formula(piece: str) -> str:
    if piece.lstrip(' "').startswith(_FORMULA_STARTS):
        return f"'{piece}"
    return piece


def without_formula_quotes(cell: str) -> str:
    """A line of text without the apostrophes that `spreadsheet_text` put in."""
    return ";".join(map(_unquote_formula, cell.split(";")))


def _unquote_formula(piece: str) -> str:
    if _quote_formula(piece[1:]) == piece:
        return piece[1:]
    return piece
