"""Weighs each pattern by how few submissions have it. Pure."""

import math
from collections import Counter
from collections.abc import Sequence

from harness.insight.similarity.patterns import Pattern
from harness.insight.similarity.profiles import Patterns

_UNSEEN_TEAMS = 10  # Added to every class, so that in a class of two not everything is common.
_COMMON_SHARE = 1 / 3
_SMALL_CLASS_COMMON_SHARE = 0.6
SMALLEST_CROWD = 5  # What fewer have is never common.
_LARGEST_RING = 12


def _most_who_may_share(class_size: int) -> float:
    """What more than this many have is common. In a small class a third could be one ring of copiers."""
    ring = min(_LARGEST_RING, _SMALL_CLASS_COMMON_SHARE * class_size)
    return max(SMALLEST_CROWD - 1, ring, _COMMON_SHARE * class_size)


def pattern_weights(terms: Sequence[Sequence[Patterns]]) -> dict[Pattern, float]:
    """From the patterns of each team in each term. What only two have weighs 1.

    A pattern that is common in any one term is left out, since that term may have been shown it.
    """
    counts: Counter[Pattern] = Counter()
    common: set[Pattern] = set()
    for teams in terms:
        in_term: Counter[Pattern] = Counter()
        for patterns in teams:
            in_term.update(patterns)
        most = _most_who_may_share(len(teams))
        common.update(pattern for pattern, holders in in_term.items() if holders > most)
        counts.update(in_term)
    size = sum(map(len, terms)) + _UNSEEN_TEAMS
    by_holders = {holders: math.log(size / max(holders, 2), size / 2) for holders in set(counts.values())}
    return {pattern: by_holders[holders] for pattern, holders in counts.items() if pattern not in common}
