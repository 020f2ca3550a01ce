"""grades.csv: one row per student."""

import csv
import io
from collections.abc import Iterable, Sequence
from fractions import Fraction

from harness.assignment.model import PARTS
from harness.results.model import Result, Status
from harness.results.wording import describe_adjustment, points
from harness.text import printable

COLUMNS = ("student", "name", "status", *PARTS, "total", "possible", "days_late", "adjustments", "attention")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # Some spreadsheets read the full-width forms alike.


def grades_csv(results: Iterable[Result]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *map(_row, results)])
    return text.getvalue().encode("utf-8")


def _row(result: Result) -> Sequence[str]:
    parts = result.parts if result.status is Status.GRADED else {}
    return (
        _text(result.student),
        _text(result.name),
        result.status.value,
        *(points(parts[name].earned, parts[name].possible) if name in parts else "" for name in PARTS),
        points(result.total, result.possible),
        points(result.possible if parts else None),
        points(Fraction(result.lateness.days) if result.lateness else None),
        _text(" | ".join(f"{describe_adjustment(a)}: {a.reason}" for a in result.adjustments)),
        _text(" | ".join(result.attention)),
    )


def _text(cell: str) -> str:
    """Text that no spreadsheet runs as a formula, whichever separator it assumes."""
    pieces = printable(cell).split(";")
    return ";".join(f"'{piece}" if piece.lstrip(' "').startswith(_FORMULA_STARTS) else piece for piece in pieces)
