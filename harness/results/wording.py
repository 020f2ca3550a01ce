"""Numbers, times and adjustments in words, the same in every report. Points are rounded here and nowhere else."""

import math
from datetime import datetime
from fractions import Fraction

from harness.results.model import Action, Adjustment, Lateness

PART_TITLES = {
    "public": "Public tests",
    "release": "Release tests",
    "secret": "Secret tests",
    "style": "Style",
    "student_tests": "Student's tests",
}


def points(value: Fraction | None, possible: Fraction | None = None) -> str:
    """Round half up to two decimals, but never onto 0 or `possible` from beside them. None is blank."""
    if value is None:
        return ""
    hundredths = _hundredths(value)
    for landmark in (Fraction(0), possible):
        if landmark is not None and value != landmark and hundredths == _hundredths(landmark):
            hundredths += 1 if value > landmark else -1
    whole, rest = divmod(abs(hundredths), 100)
    return f"{'-' if hundredths < 0 else ''}{whole}.{rest:02}".rstrip("0").rstrip(".")


def _hundredths(value: Fraction) -> int:
    size = math.floor(abs(value) * 100 + Fraction(1, 2))
    return -size if value < 0 else size


def signed(change: Fraction) -> str:
    return f"{'+' if change > 0 else ''}{points(change)}"


def out_of(earned: Fraction | None, possible: Fraction) -> str:
    return f"{points(earned, possible) or '-'} / {points(possible)}"


def count(number: int | Fraction, noun: str) -> str:
    return f"{points(Fraction(number))} {noun}{'' if number == 1 else 's'}"


def format_time(when: datetime) -> str:
    return when.strftime("%Y-%m-%d %H:%M:%S" if when.second else "%Y-%m-%d %H:%M")


def describe_lateness(lateness: Lateness) -> str:
    verdict = f"{count(lateness.days, 'day')} late" if lateness.days else "on time"
    return f"Submitted {format_time(lateness.submitted_at)}, due {format_time(lateness.due)}: {verdict}."


def describe_adjustment(adjustment: Adjustment) -> str:
    """What an adjustment does, without its reason."""
    if adjustment.action is Action.SET:
        return f"{adjustment.part} set to {points(adjustment.amount)}"
    if adjustment.action is Action.ADD:
        return f"{'penalty' if adjustment.amount < 0 else 'bonus'} of {count(abs(adjustment.amount), 'point')}"
    if adjustment.action is Action.EXTEND:
        return f"deadline extended by {count(adjustment.amount, 'day')}"
    return "excused"
