"""Which of a student's attempts counts. Pure.

The last one that was on time counts, unless a later one scores more after its penalty.
"""

import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from harness.assignment.model import Deadline
from harness.results import deadlines
from harness.server.granted_time import Grant, days_of, was_late


class Content(enum.Enum):
    """What intake found in an upload."""

    WORK = "work"
    UNREADABLE = "unreadable"  # A person must look.
    NOTHING = "nothing"  # None of the assignment's files.


@dataclass(frozen=True)
class Candidate:
    """An attempt, as one student's deadline sees it."""

    attempt: int
    content: Content
    is_late: bool = False
    percent_off: Fraction = Fraction(0)

    @classmethod
    def of(
        cls,
        attempt: int,
        content: Content | None,
        submitted_at: datetime | None,
        deadline: Deadline | None,
        grants: Sequence[Grant],
    ) -> "Candidate":
        """One that has yet to be read is taken to hold work.

        More time that came after an upload lifts its penalty, but the upload must still score more in order to count.
        So no extension lowers a grade.
        """
        content = content or Content.WORK
        if deadline is None or submitted_at is None:
            return cls(attempt, content)
        percent_off = deadlines.lateness(deadline, submitted_at, days_of(grants)).percent
        return cls(attempt, content, was_late(deadline, grants, submitted_at), percent_off)


def contenders(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Of a student's attempts from the oldest, those that could count. It takes no score, so students may know it.

    An upload of the wrong files never displaces real work.
    """
    with_files = [one for one in candidates if one.content is not Content.NOTHING] or list(candidates)
    rivals: list[Candidate] = []
    for one in with_files:
        if not one.is_late:
            rivals = [one]
        elif one.content is Content.WORK and one.percent_off < 100:
            rivals.append(one)
    return rivals or with_files[-1:]


def counting_attempt(
    rivals: Sequence[Candidate], totals: Mapping[int, Fraction | None], possible: Fraction
) -> Candidate:
    """The best of the contenders, and the earliest of equals. `totals` are by attempt, after penalties.

    A held attempt has no total. If it might be the best it is chosen, so that a person looks.
    """

    def best_case(one: Candidate) -> Fraction:
        total = totals[one.attempt]
        if total is None:
            return possible * (100 - one.percent_off) / 100
        return total

    return max(rivals, key=lambda one: (best_case(one), totals[one.attempt] is not None))
