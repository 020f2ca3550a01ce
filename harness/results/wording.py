"""Numbers, times and adjustments in words, the same in every report."""

from datetime import datetime
from fractions import Fraction

from harness.results.marks import Comment
from harness.results.model import Action, Adjustment
from harness.results.rounding import rounded

PART_TITLES = {
    "public": "Public tests",
    "release": "Release tests",
    "secret": "Secret tests",
    "style": "Style",
    "student_tests": "Student's tests",
}


def part_title(name: str) -> str:
    """A part that is marked by hand has the instructor's own name for it."""
    return PART_TITLES.get(name) or name[0].upper() + name[1:].replace("_", " ")


def points(value: Fraction | None, possible: Fraction | None = None) -> str:
    """Points as text, rounded half up to two decimals. None is blank.

    The text is 0 or `possible` only if the value is exactly that: 9.999 out of 10 is "9.99".
    """
    if value is None:
        return ""
    hundredths = int(rounded(value, possible) * 100)
    sign = "-" if hundredths < 0 else ""
    whole, decimals = divmod(abs(hundredths), 100)
    return f"{sign}{whole}.{decimals:02}".rstrip("0").rstrip(".")


def signed(change: Fraction) -> str:
    """As in "+2.5" or "-1"."""
    if change > 0:
        return f"+{points(change)}"
    return points(change)


def out_of(earned: Fraction | None, possible: Fraction) -> str:
    """As in "7.5 / 10", or "- / 10" without points."""
    return f"{points(earned, possible) or '-'} / {points(possible)}"


def count(number: int | Fraction, noun: str) -> str:
    """As in "1 test" or "3 tests"."""
    if number != 1:
        noun += "s"
    return f"{points(Fraction(number))} {noun}"


def format_time(when: datetime) -> str:
    """As in "2027-03-01 23:59 EST", with the seconds if there are any. A naive time has no zone to show."""
    text = when.strftime("%Y-%m-%d %H:%M:%S" if when.second else "%Y-%m-%d %H:%M")
    zone = when.tzname()
    if zone is None:
        return text
    if zone.startswith(("+", "-")):  # Many zones have no abbreviation, and are called "-03" or the like.
        offset = when.strftime("%z")
        zone = f"UTC{offset[:3]}:{offset[3:5]}"
    return f"{text} {zone}"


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


def describe_comment(comment: Comment) -> str:
    """As in "deck.py, line 12: Split this function.", on one line."""
    return f"{comment.place or 'the whole work'}: {' '.join(comment.text.split())}"
