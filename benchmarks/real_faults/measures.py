"""The arithmetic. A suite is some indexes into the pool, and a fault is the indexes that a program gets wrong."""

import math
import statistics
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass

_TOP_ONE_IN = 10
_SMALLEST_SUITES = 5

Suite = Collection[int]
Fault = frozenset[int]


@dataclass(frozen=True)
class Prediction:
    """How well suites' scores tell which of them expose real faults."""

    correlation: float | None  # None if all the scores, or all the exposures, are the same.
    exposed_by_smallest: float
    top_scorers: int
    smallest_sizes: tuple[int, ...]


@dataclass(frozen=True)
class Tally:
    count: int
    out_of: int


def share_exposed(suite: Suite, faults: Collection[Fault]) -> float:
    return sum(not fault.isdisjoint(suite) for fault in faults) / len(faults)


def top_scorers(scores: Sequence[float]) -> list[int]:
    """The indexes of the highest tenth of the scores, and of all that tie with the last of those."""
    places = math.ceil(len(scores) / _TOP_ONE_IN)
    lowest = sorted(scores, reverse=True)[places - 1]
    return [index for index, score in enumerate(scores) if score >= lowest]


def prediction(suites: Sequence[Suite], scores: Sequence[float], faults: Collection[Fault]) -> Prediction:
    """`faults` has one for each faulty program. The correlation counts equal faults once, as one kind."""
    kinds = set(faults)
    exposures = [share_exposed(suite, kinds) for suite in suites]
    correlation = None
    if len(set(scores)) > 1 and len(set(exposures)) > 1:
        correlation = statistics.correlation(scores, exposures)

    best = [suites[index] for index in top_scorers(scores)]
    smallest = sorted(best, key=len)[:_SMALLEST_SUITES]
    exposed = statistics.mean(share_exposed(suite, faults) for suite in smallest)
    return Prediction(correlation, exposed, len(best), tuple(map(len, smallest)))


def tally(failed: Set[str], programs: Set[str]) -> Tally:
    """How many of the programs are among those that failed."""
    return Tally(len(failed & programs), len(programs))
