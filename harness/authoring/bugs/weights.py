"""How much each bug counts.

A function is worth as much as can go wrong in it: first by its mutants and written bugs, and once bugs have been
learned, also by how many students got it wrong.
"""

import collections
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from harness.parts.student_tests.bug_set import Bug

_TOTAL = 100_000  # The sum of the weights, before they are rounded.
_EASY_SHARE = 0.9  # A bug that shows on this share of calls is one that any smoke test catches.
_EASY_WEIGHT = 0.1
_PAIR_WEIGHT = 1 / 3  # For a bug of two kinds, each of which has its own bug too.
_LEARNED_SHARE = 2 / 3  # Of a function's worth, if it has learned bugs.


class Evidence(NamedTuple):
    """What is known of a bug that is kept."""

    share: float | None = None  # Of its function's calls, those that show it. None if that is unknown.
    repeats: int = 0  # How many mutants were dropped because they are wrong on the same calls.
    students: int = 0  # How many had it, if it was learned.


def weights(evidence: Mapping[Bug, Evidence], written_weight: float) -> dict[Bug, int]:
    """Each bug's weight. A written bug's is yet to be multiplied by `written_weight`, which scoring does."""
    by_function: dict[str, list[Bug]] = collections.defaultdict(list)
    for bug in evidence:
        by_function[bug.qualified_function].append(bug)

    # Mutants that the same smallest input shows are much the same fault, so they share one weight.
    alike = collections.Counter(bug.hint for bug in evidence if not bug.learned)

    def size(bug: Bug) -> float:
        if bug.learned:
            return _difficulty(evidence[bug]) * math.sqrt(evidence[bug].students)
        if bug.is_written:
            return written_weight
        if bug.when and bug.when.also:
            return _difficulty(evidence[bug]) * _PAIR_WEIGHT
        return _difficulty(evidence[bug]) / alike[bug.hint]

    found = {}
    for function, worth in _worths(by_function, evidence, written_weight).items():
        learned = [bug for bug in by_function[function] if bug.learned]
        others = [bug for bug in by_function[function] if not bug.learned]
        learned_share = _LEARNED_SHARE if learned and others else float(bool(learned))
        for group, share in ((learned, learned_share), (others, 1 - learned_share)):
            total = sum(map(size, group))
            for bug in group:
                weight = _TOTAL * worth * share * size(bug) / total
                if bug.is_written:
                    weight /= written_weight
                found[bug] = max(1, round(weight))
    return found


def _difficulty(evidence: Evidence) -> float:
    """1 for a bug that few calls show, falling to little for one that nearly all do."""
    easiness = min(1, (evidence.share or 0) / _EASY_SHARE)
    return 1 - (1 - _EASY_WEIGHT) * easiness**2


def _worths(
    by_function: Mapping[str, Sequence[Bug]], evidence: Mapping[Bug, Evidence], written_weight: float
) -> dict[str, float]:
    """Each function's share of the points."""
    by_code = {}
    by_class = {}
    for function, bugs in by_function.items():
        mutants = [evidence[bug] for bug in bugs if bug.edit]
        written = [bug for bug in bugs if bug.is_written]
        ways = sum(_difficulty(one) * (1 + one.repeats) for one in mutants) + written_weight * len(written)
        by_code[function] = max(ways, _EASY_WEIGHT)
        by_class[function] = sum(evidence[bug].students for bug in bugs)
    sources = [_shares(by_code)]
    if any(by_class.values()):
        sources.append(_shares(by_class))
    return {function: _mean(shares[function] for shares in sources) for function in by_function}


def _shares(amounts: Mapping[str, float]) -> dict[str, float]:
    total = sum(amounts.values())
    return {name: amount / total for name, amount in amounts.items()}


def _mean(numbers: Iterable[float]) -> float:
    numbers = list(numbers)
    return sum(numbers) / len(numbers)
