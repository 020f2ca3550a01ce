"""grades.csv: one row per student."""

import csv
import io
from collections.abc import Iterable, Sequence

from harness.assignment.model import PARTS
from harness.results.model import Result, Status
from harness.results.wording import describe_adjustment, points
from harness.text import printable

COLUMNS = ("student", "name", "status", *PARTS, "total", "possible", "days_late", "adjustments", "attention")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # Some spreadsheets read the full-width forms alike.


def grades_csv(results: Iterable[Result]) -> bytes:
    return csv_file([COLUMNS, *map(_row, results)])


def csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8")


def _row(result: Result) -> Sequence[str]:
    """The cells in the order of COLUMNS."""
    earned = dict.fromkeys(PARTS, "")
    possible = ""
    if result.status is Status.GRADED and result.parts:
        earned |= {name: points(part.earned, part.possible) for name, part in result.parts.items()}
        possible = points(result.possible)
    days_late = str(result.lateness.days) if result.lateness else ""
    adjustments = [f"{describe_adjustment(made)}: {made.reason}" for made in result.adjustments]
    return (
        spreadsheet_text(result.student),
        spreadsheet_text(result.name),
        result.status.value,
        *(earned[name] for name in PARTS),
        points(result.total, result.possible),
        possible,
        days_late,
        spreadsheet_text(" | ".join(adjustments)),
        spreadsheet_text(" | ".join(result.attention)),
    )


def spreadsheet_text(cell: str) -> str:
    """Text that no spreadsheet runs as a formula, whichever separator it assumes."""
    pieces = printable(cell).split(";")
    return ";".join(map(_quote_formula, pieces))


def _quote_formula(piece: str) -> str:
    if piece.lstrip(' "').startswith(_FORMULA_STARTS):
        return f"'{piece}"
    return piece
