"""Which of a student's attempts counts. Pure.

The last one that was on time counts, unless a later one scores more after its penalty.
"""

import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from harness.results.model import Lateness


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
    def of(cls, attempt: int, content: Content, lateness: Lateness | None) -> "Candidate":
        if lateness is None:
            return cls(attempt, content)
        return cls(attempt, content, bool(lateness.days), lateness.percent)


def contenders(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Of a student's attempts from the oldest, those that could count. It takes no score, so students may know it.

    An upload of the wrong files never displaces real work.
    """
    with_files = [one for one in candidates if one.content is not Content.NOTHING] or list(candidates)
    on_time = [one for one in with_files if not one.is_late]
    late = [one for one in with_files if one.is_late and one.content is Content.WORK and one.percent_off < 100]
    return (on_time[-1:] + late) or with_files[-1:]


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
