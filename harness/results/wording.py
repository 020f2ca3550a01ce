"""Numbers, times and adjustments in words, the same in every report. Points are rounded here and nowhere else."""

import math
from datetime import datetime
from fractions import Fraction

from harness.assignment.model import StudentTestsRule
from harness.results.bug_score import function_shares
from harness.results.details import StudentTestsDetails
from harness.results.model import Action, Adjustment, Lateness

PART_TITLES = {
    "public": "Public tests",
    "release": "Release tests",
    "secret": "Secret tests",
    "style": "Style",
    "student_tests": "Student's tests",
}


def points(value: Fraction | None, possible: Fraction | None = None) -> str:
    """Points as text, rounded half up to two decimals. None is blank.

    The text is 0 or `possible` only if the value is exactly that: 9.999 out of 10 is "9.99".
    """
    if value is None:
        return ""
    hundredths = _hundredths(value)
    for limit in (Fraction(0), possible):
        if limit is not None and hundredths == _hundredths(limit):
            if value > limit:
                hundredths += 1
            elif value < limit:
                hundredths -= 1
    sign = "-" if hundredths < 0 else ""
    whole, decimals = divmod(abs(hundredths), 100)
    return f"{sign}{whole}.{decimals:02}".rstrip("0").rstrip(".")


def _hundredths(value: Fraction) -> int:
    size = math.floor(abs(value) * 100 + Fraction(1, 2))
    return -size if value < 0 else size


def signed(change: Fraction) -> str:
    """As in "+2.5" or "-1"."""
    if change > 0:
        return f"+{points(change)}"
    return points(change)


def out_of(earned: Fraction | None, possible: Fraction) -> str:
    """As in "7.5 / 10", or "- / 10" without points."""
    return f"{points(earned, possible) or '-'} / {points(possible)}"


def function_points(details: StudentTestsDetails, rule: StudentTestsRule | None) -> dict[str, str]:
    """Each function's points, as in "1.5 / 4". There are none unless the bugs have weights."""
    if rule is None or not any(bug.weight for function in details.functions for bug in function.bugs):
        return {}
    shares = function_shares(details.functions, rule.written_weight)
    return {name: out_of(share.earned * rule.points, share.possible * rule.points) for name, share in shares.items()}


def count(number: int | Fraction, noun: str) -> str:
    """As in "1 test" or "3 tests"."""
    if number != 1:
        noun += "s"
    return f"{points(Fraction(number))} {noun}"


def format_time(when: datetime) -> str:
    """As in "2027-03-01 23:59", with the seconds if there are any."""
    if when.second:
        return when.strftime("%Y-%m-%d %H:%M:%S")
    return when.strftime("%Y-%m-%d %H:%M")


def describe_lateness(lateness: Lateness) -> str:
    times = f"Submitted {format_time(lateness.submitted_at)}, due {format_time(lateness.due)}"
    if lateness.days:
        return f"{times}: {count(lateness.days, 'day')} late."
    return f"{times}: on time."


def bonus_or_penalty(amount: Fraction) -> str:
    return "penalty" if amount < 0 else "bonus"


def describe_adjustment(adjustment: Adjustment) -> str:
    """What an adjustment does, without its reason."""
    if adjustment.action is Action.SET:
        return f"{adjustment.part} set to {points(adjustment.amount)}"
    if adjustment.action is Action.ADD:
        size = count(abs(adjustment.amount), "point")
        return f"{bonus_or_penalty(adjustment.amount)} of {size}"
    if adjustment.action is Action.EXTEND:
        return f"deadline extended by {count(adjustment.amount, 'day')}"
    return "excused"
