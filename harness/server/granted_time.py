"""The extra time that one student has for an assignment, and when each piece of it was given. Pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from harness.assignment.model import Deadline
from harness.results import deadlines
from harness.results.model import Action, Adjustment


@dataclass(frozen=True)
class Grant:
    """One extension that is in force."""

    days: Fraction
    made_at: datetime
    is_for_everyone: bool = False
    reopens: bool = False  # It lets the student upload although the grades are published.


def grants_in(adjustments: Iterable[Adjustment]) -> list[Grant]:
    extensions = [made for made in adjustments if made.action is Action.EXTEND and not made.withdrawn]
    return [Grant(made.amount, made.made_at) for made in extensions]


def days_of(grants: Iterable[Grant]) -> Fraction:
    return sum((grant.days for grant in grants), Fraction(0))


def was_late(deadline: Deadline, grants: Sequence[Grant], when: datetime) -> bool:
    """Whether this moment was after the student's deadline as it stood at the time."""
    known = [grant for grant in grants if grant.made_at <= when]
    return bool(deadlines.lateness(deadline, when, days_of(known)).days)


def is_still_working(deadline: Deadline, grants: Sequence[Grant], published_at: datetime, now: datetime) -> bool:
    """Whether the student's own time is running, so that they may upload and must not see their feedback yet.

    Once they could see it, more time only lifts a penalty, unless it was given in order to reopen the assignment.
    """
    earlier = [grant for grant in grants if grant.made_at <= published_at]
    later = sorted((grant for grant in grants if grant.made_at > published_at), key=lambda grant: grant.made_at)
    is_working = any(not grant.is_for_everyone for grant in earlier)
    for grant in later:
        is_working = grant.reopens or (is_working and not was_late(deadline, earlier, grant.made_at))
        earlier.append(grant)
    return is_working and not was_late(deadline, grants, now)


def feedback_time(deadline: Deadline | None, grants: Sequence[Grant], published_at: datetime) -> datetime:
    """When the student first sees their feedback: with the class, or else once their own time is up."""
    if deadline is None or not is_still_working(deadline, grants, published_at, published_at):
        return published_at
    return deadlines.due_date(deadline, days_of(grants))
