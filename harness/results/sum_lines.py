"""The lines that lead from a result's parts to its total, in numbers that add up as they are shown. Pure.

Each part and the total are rounded as in grades.csv. Where that leaves a gap, a line of its own closes it.
"""

from dataclasses import dataclass
from fractions import Fraction

from harness.results.model import Result, Step
from harness.results.rounding import rounded
from harness.results.scores import TOTAL_SET_BY_HAND
from harness.results.wording import points, signed

_ROUNDING = "Rounding (the total comes from the unrounded points)"


@dataclass(frozen=True)
class SumLine:
    """One line below the parts: a change, or the sum so far."""

    label: str
    amount: Fraction
    is_subtotal: bool = False

    @property
    def number(self) -> str:
        if self.is_subtotal:
            return points(self.amount)
        return signed(self.amount)


def sum_lines(result: Result) -> list[SumLine]:
    """There are none without a total, or if the parts as shown are all there is to it."""
    if not result.steps:
        return []
    first, *others = result.steps
    parts = [rounded(part.earned, part.possible) for part in result.parts.values() if part.earned is not None]
    so_far = rounded(first.total, result.possible)
    lines = _rounding(so_far - sum(parts))
    if others:
        lines.append(SumLine(first.label, so_far, is_subtotal=True))
    has_grade = len(parts) == len(result.parts)
    for step in others:
        after = rounded(step.total, result.possible)
        label = step.label
        if label.startswith(TOTAL_SET_BY_HAND):
            replaced = points(so_far) if has_grade else "no grade"
            label += f" ({points(after)} in place of {replaced})"
            has_grade = True
        lines += _step_lines(step, label, after - so_far)
        so_far = after
    return lines


def _step_lines(step: Step, label: str, change_shown: Fraction) -> list[SumLine]:
    if step.change != rounded(step.change):
        return [SumLine(label, change_shown)]
    # A bonus of 5 is shown as 5, whatever becomes of the totals on either side.
    return [SumLine(label, step.change), *_rounding(change_shown - step.change)]


def _rounding(gap: Fraction) -> list[SumLine]:
    if not gap:
        return []
    return [SumLine(_ROUNDING, gap)]
