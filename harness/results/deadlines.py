"""The late rule. Pure: every time is passed in."""

from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from zoneinfo import ZoneInfo

from harness.assignment.model import Deadline, Rubric
from harness.results.model import Action, Adjustment, Lateness

_DAY = timedelta(days=1)


def extension_days(adjustments: Iterable[Adjustment]) -> Fraction:
    """What the extensions among these adjustments add up to."""
    extensions = [adjustment.amount for adjustment in adjustments if adjustment.action is Action.EXTEND]
    return sum(extensions, Fraction(0))


def due_date(deadline: Deadline, extension_days: Fraction = Fraction(0)) -> datetime:
    """When a student's work is due, in the course's zone.

    An extension keeps the time on the course's clocks, even if they change meanwhile.
    """
    due = deadline.due.astimezone(ZoneInfo(deadline.timezone))
    if extension_days:
        due += timedelta(days=float(extension_days))
    return due


def lateness(deadline: Deadline, submitted_at: datetime, extension_days: Fraction = Fraction(0)) -> Lateness:
    """How late a submission is, and what that costs."""
    submitted_at = _in_zone(submitted_at, ZoneInfo(deadline.timezone))
    # Gradescope gives fractions of a second, which no student can see.
    submitted_at = submitted_at.replace(microsecond=0)
    due = due_date(deadline, extension_days)
    end_of_grace = in_utc(due) + timedelta(minutes=deadline.grace_minutes)
    days = 0
    if in_utc(submitted_at) > end_of_grace:
        days = _days_begun(due, submitted_at)
    percent = _percent_off(deadline, days)
    return Lateness(due=due, submitted_at=submitted_at, days=days, percent=percent)


def _in_zone(when: datetime, zone: ZoneInfo) -> datetime:
    """A naive time is taken to be in the zone already. In a repeated hour, it means the first."""
    if when.tzinfo:
        return when.astimezone(zone)
    return when.replace(tzinfo=zone)


def course_time(when: datetime, rubric: Rubric) -> datetime:
    """In whole seconds and on the course's clocks. Without a deadline, a naive time is in this machine's zone."""
    when = when.replace(microsecond=0)
    if rubric.deadline is None:
        return when if when.tzinfo else when.astimezone()
    zone = ZoneInfo(rubric.deadline.timezone)
    return when.astimezone(zone) if when.tzinfo else when.replace(tzinfo=zone)


def is_past_last_day(deadline: Deadline, days_late: int) -> bool:
    """Whether the work is later than the rubric's `max_days` allows, and so earns nothing."""
    return deadline.max_days is not None and days_late > deadline.max_days


def _percent_off(deadline: Deadline, days_late: int) -> Fraction:
    if is_past_last_day(deadline, days_late):
        return Fraction(100)
    return min(Fraction(100), days_late * deadline.percent_per_day)


def _days_begun(due: datetime, submitted_at: datetime) -> int:
    # Each late day ends at the due time on the course's clocks, so one may last 23 or 25 hours.
    days = max(1, (in_utc(submitted_at) - in_utc(due)).days)
    while in_utc(due + days * _DAY) < in_utc(submitted_at):
        days += 1
    return days


def in_utc(when: datetime) -> datetime:
    """The same instant, fit for comparing and subtracting.

    Within one zone Python goes by the clock's face, which adds or drops an hour when the clocks change.
    """
    return when.astimezone(timezone.utc)
