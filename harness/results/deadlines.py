"""The late rule. Pure: every time is passed in."""

from datetime import datetime, timedelta, timezone
from fractions import Fraction
from zoneinfo import ZoneInfo

from harness.assignment.model import Deadline
from harness.results.model import Lateness

_DAY = timedelta(days=1)


def due_date(deadline: Deadline, extension_days: Fraction = Fraction(0)) -> datetime:
    """An extension keeps the time on the course's clocks, even if they change meanwhile."""
    due = deadline.due.astimezone(ZoneInfo(deadline.timezone))
    return due + timedelta(days=float(extension_days)) if extension_days else due


def lateness(deadline: Deadline, submitted_at: datetime, extension_days: Fraction = Fraction(0)) -> Lateness:
    """How late a submission is. A naive time is in the course's zone; of a repeated hour it means the first."""
    zone = ZoneInfo(deadline.timezone)
    submitted_at = submitted_at.astimezone(zone) if submitted_at.tzinfo else submitted_at.replace(tzinfo=zone)
    submitted_at = submitted_at.replace(microsecond=0)  # Gradescope gives fractions, which no student can see.
    due = due_date(deadline, extension_days)
    on_time = _instant(submitted_at) <= _instant(due) + timedelta(minutes=deadline.grace_minutes)
    days = 0 if on_time else _days_begun(due, submitted_at)
    too_late = deadline.max_days is not None and days > deadline.max_days
    percent = Fraction(100) if too_late else min(Fraction(100), days * deadline.percent_per_day)
    return Lateness(due=due, submitted_at=submitted_at, days=days, percent=percent)


def _days_begun(due: datetime, submitted_at: datetime) -> int:
    # Each late day ends at the due time on the course's clocks, so one may last 23 or 25 hours.
    days = max(1, (_instant(submitted_at) - _instant(due)).days)
    while _instant(due + days * _DAY) < _instant(submitted_at):
        days += 1
    return days


def _instant(moment: datetime) -> datetime:
    # Python compares and subtracts two times of one zone by the clock's face, ignoring a change of clocks.
    return moment.astimezone(timezone.utc)
