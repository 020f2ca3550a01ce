"""The text of `harness verify`'s checks: shortened to fit a screen, and whole in verify-report.txt."""

import contextlib
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.assignment.find import describe_assignment
from harness.assignment.model import Assignment
from harness.atomic import write_atomically
from harness.authoring.verify_check import Check
from harness.text import printable

REPORT_FILE = "verify-report.txt"
MARGIN = 6  # The width of a summary's label, and the indent of the details.
_COLUMNS = 80
_MOST_ROWS_OF_FIRST_ITEM = 12  # The first failure's first item is shown even on a full screen, up to this size.
_WARNING = "This file shows hidden tests and the solution. Do not give it to students."

_Item = tuple[str, ...]  # Lines that are shown together or not at all.


def label(check: Check) -> str:
    word = "ok" if check.passed else "FAIL"
    return word.ljust(MARGIN)


def shortened(checks: Sequence[Check], rows: int) -> list[Check]:
    """The checks, with as many of their details as fit in so many rows of 80 columns.

    Every summary stays, and so does a failed check's closing advice, even if they need more rows.
    """
    if _height(checks) <= rows:
        return list(checks)
    excerpts = [_Excerpt.of(check) for check in checks]
    failed = [excerpt for excerpt in excerpts if not excerpt.check.passed]
    passed = [excerpt for excerpt in excerpts if excerpt.check.passed]
    if failed and failed[0].items and _rows(failed[0].items[0]) <= _MOST_ROWS_OF_FIRST_ITEM:
        failed[0].shown = 1
    _show_more(failed, excerpts, rows)
    if all(excerpt.is_whole for excerpt in failed):
        _show_more(passed, excerpts, rows)
    return [excerpt.as_check() for excerpt in excerpts]


def write_report(assignment: Assignment, checks: Iterable[Check]) -> Path | None:
    """Write the whole text into the assignment's folder. Returns the file, or None if it cannot be written."""
    lines = [describe_assignment(assignment), _WARNING, ""]
    for check in checks:
        lines.append(label(check) + check.summary)
        lines += [" " * MARGIN + line for line in _split(check.details)]
    text = "".join(printable(line.expandtabs(4).rstrip()) + "\n" for line in lines)
    path = assignment.root / REPORT_FILE
    try:
        write_atomically(path, text.encode())
    except OSError:
        return None
    return path


def remove_report(assignment: Assignment) -> None:
    with contextlib.suppress(OSError):
        (assignment.root / REPORT_FILE).unlink()


@dataclass
class _Excerpt:
    """A check whose details are split into items, and how many of those are shown."""

    check: Check
    items: list[_Item]
    advice: _Item
    shown: int = 0

    @classmethod
    def of(cls, check: Check) -> "_Excerpt":
        if "" in check.details:
            *items, advice = _items_between_empty_lines(check.details)
            return cls(check, items, advice)
        items = _items_by_indent(check.details)
        if check.passed or len(items) < 2:
            return cls(check, items, advice=())
        return cls(check, items[:-1], advice=items[-1])  # If a plain list has advice, it comes last.

    @property
    def is_whole(self) -> bool:
        return self.shown == len(self.items)

    def as_check(self) -> Check:
        if self.is_whole:
            return self.check
        if self.check.passed and not self.shown:
            return replace(self.check, details=())
        lines = [line for item in self.items[: self.shown] for line in item]
        if lines and not lines[-1]:
            lines.pop()
        left_out = len(self.items) - self.shown
        marker = f"... and {left_out} more" if self.shown else f"... {left_out} not shown"
        return replace(self.check, details=(*lines, marker, *self.advice))


def _items_between_empty_lines(details: Iterable[str]) -> list[_Item]:
    """Each item with the empty line that ends it, and last whatever follows them, which may be nothing."""
    items: list[_Item] = [()]
    for line in details:
        items[-1] += (line,)
        if not line:
            items.append(())
    return items


def _items_by_indent(details: Iterable[str]) -> list[_Item]:
    """Each line is an item, with the lines after it that are indented further."""
    items: list[_Item] = []
    for line in details:
        if items and _indent(line) > _indent(items[-1][0]):
            items[-1] += (line,)
        else:
            items.append((line,))
    return items


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _show_more(growing: Sequence[_Excerpt], everything: Sequence[_Excerpt], rows: int) -> None:
    """Add one item at a time while it fits, always to the check that shows the fewest."""
    waiting = list(growing)
    while waiting := [excerpt for excerpt in waiting if not excerpt.is_whole]:
        excerpt = min(waiting, key=lambda candidate: candidate.shown)
        rows_before = _height(other.as_check() for other in everything)
        excerpt.shown += 1
        rows_after = _height(other.as_check() for other in everything)
        if rows_after > max(rows, rows_before):
            excerpt.shown -= 1
            waiting = [other for other in waiting if other is not excerpt]


def _height(checks: Iterable[Check]) -> int:
    return sum(_rows((check.summary, *check.details)) for check in checks)


def _rows(lines: Iterable[str]) -> int:
    """How many rows these lines take beside the margin, once they are wrapped."""
    wrapped = [textwrap.wrap(line, _COLUMNS - MARGIN, break_on_hyphens=False) for line in _split(lines)]
    return sum(max(1, len(pieces)) for pieces in wrapped)


def _split(lines: Iterable[str]) -> list[str]:
    """The lines, with each that holds several split up."""
    return [piece for line in lines for piece in line.split("\n")]
