"""Finds the submissions that are nearest to one, and scores the code that they share. Pure."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from harness.insight.similarity.entries import Entry
from harness.insight.similarity.patterns import Pattern
from harness.insight.similarity.profiles import Patterns

ENOUGH_WEIGHT = 35.0  # Two submissions that share less cannot score 1, even if that is all they have.
_ENOUGH_IN_ONE_FILE = 2 * ENOUGH_WEIGHT  # Among several files, one is sooner alike by chance.
_CANDIDATES = 20  # For each submission, so many are scored in full.
_CANDIDATES_FOR_A_FILE = 5
_FILES_SEARCHED = 4
_MOST_VOTES = 5000  # Cast in one search. This keeps the time in proportion to the size of the class.


class Match(NamedTuple):
    """How much of the rare code of two submissions, or of one file in both, is shared."""

    score: float
    file: str = ""


class Matcher:
    """An index from each rare pattern to the submissions that have it."""

    def __init__(self, entries: Sequence[Entry], weights: Mapping[Pattern, float]) -> None:
        self._weights = weights
        self._holders: dict[Pattern, list[Entry]] = defaultdict(list)
        self._file_weights: dict[tuple[Entry, str], float] = {}
        self.own_weights = {entry: self._weight(entry.profile.patterns) for entry in entries}
        for entry in entries:
            for pattern in filter(weights.__contains__, entry.profile.patterns):
                self._holders[pattern].append(entry)
            for name, patterns in entry.profile.by_file.items():
                self._file_weights[entry, name] = self._weight(patterns)

    def candidates(self, entry: Entry, excluded: Collection[Entry]) -> list[Entry]:
        """Those who share the most with it, or with one of its largest files."""
        found = self._nearest(entry.profile.patterns, excluded, _CANDIDATES)
        by_file = entry.profile.by_file
        if len(by_file) > 1:
            for patterns in heapq.nlargest(_FILES_SEARCHED, by_file.values(), key=len):
                found += self._nearest(patterns, excluded, _CANDIDATES_FOR_A_FILE)
        return list(dict.fromkeys(found))

    def _nearest(self, patterns: Patterns, excluded: Collection[Entry], most: int) -> list[Entry]:
        """Each pattern votes for those who have it, from the rarest on."""
        votes: dict[Entry, float] = defaultdict(float)
        votes_cast = 0
        rare = [pattern for pattern in patterns if pattern in self._weights]
        for pattern in sorted(rare, key=lambda pattern: (len(self._holders[pattern]), pattern)):
            holders = self._holders[pattern]
            weight = self._weights[pattern]
            for other in holders:
                votes[other] += weight
            votes_cast += len(holders) - 1
            if votes_cast > _MOST_VOTES:
                break
        others = [other for other in votes if other not in excluded]
        return heapq.nlargest(most, others, key=lambda other: votes[other] / self._size(other))

    def match(self, first: Entry, second: Entry) -> Match:
        """The better of the match of all their code, and that of any one file that both have."""
        shared = first.profile.patterns & second.profile.patterns
        best = Match(self._share(shared, self.own_weights[first], self.own_weights[second], ENOUGH_WEIGHT))
        for name in sorted(first.profile.by_file.keys() & second.profile.by_file.keys()):
            in_file = shared & first.profile.by_file[name] & second.profile.by_file[name]
            weights = (self._file_weights[first, name], self._file_weights[second, name])
            score = self._share(in_file, *weights, _ENOUGH_IN_ONE_FILE)
            if score > best.score:
                best = Match(score, name)
        return best

    def _size(self, entry: Entry) -> float:
        return math.sqrt(max(self.own_weights[entry], ENOUGH_WEIGHT))

    def _share(self, shared: Iterable[Pattern], first: float, second: float, enough: float) -> float:
        return self._weight(shared) / max(math.sqrt(first * second), enough)

    def _weight(self, patterns: Iterable[Pattern]) -> float:
        return math.fsum(filter(None, map(self._weights.get, patterns)))  # The same in any order.
