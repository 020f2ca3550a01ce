"""Moves the rubric's deadline by the extension that Gradescope records for an upload's students."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from harness.assignment.model import Deadline
from harness.gradescope.metadata import DueDates
from harness.results.deadlines import due_date, in_utc
from harness.results.wording import format_time

_SAME_DUE_TIME = timedelta(minutes=1)  # 23:59 and 23:59:59 need no remark.


class OwnDeadline(NamedTuple):
    """The deadline of one upload, and what to tell the student about it."""

    deadline: Deadline
    notes: list[str]


def own_deadline(deadline: Deadline, dates: DueDates) -> OwnDeadline:
    """The deadline, later by as much as the student's due date is later than the class's. It is never earlier.

    A group has one score, so it has the latest of its members' dates.
    """
    zone = ZoneInfo(deadline.timezone)
    due = due_date(deadline)
    common = (dates.common or due).astimezone(zone)
    notes = []
    if abs(in_utc(common) - in_utc(due)) >= _SAME_DUE_TIME:
        notes.append(
            f"Gradescope shows the class's due date as {format_time(common)}, "
            f"but the late rule's deadline for the class is {format_time(due)}."
        )
    latest = max(dates.own, key=in_utc, default=common).astimezone(zone)
    if in_utc(latest) <= in_utc(common):
        return OwnDeadline(deadline, notes)
    moved = _moved(due, start=common, end=latest)
    whose = "A group member's" if dates.is_group else "Your"
    notes.append(f"{whose} extension on Gradescope moved the deadline from {format_time(due)} to {format_time(moved)}.")
    return OwnDeadline(replace(deadline, due=moved), notes)


def _moved(due: datetime, start: datetime, end: datetime) -> datetime:
    """Within one zone Python goes by the clock's face, so whole days stay whole when the clocks change."""
    if in_utc(due) == in_utc(start):
        return end
    return max(due, due + (end - start))
