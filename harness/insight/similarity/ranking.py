"""Ranks the pairs of a class, and says from which score on they stand out. Pure."""

import statistics
from collections import defaultdict
from collections.abc import Sequence

from harness.insight.similarity.entries import Entry
from harness.insight.similarity.matching import ENOUGH_WEIGHT, Matcher
from harness.insight.similarity.partners import Partners
from harness.insight.similarity.profiles import Patterns
from harness.insight.similarity.rarity import pattern_weights
from harness.insight.similarity.wrong_answers import AnswerCounts, shared_answers
from harness.results.similarity import Pair

SMALL_CLASS = 10  # With fewer teams than this, the class shows little of what is usual.
_LOWEST_THRESHOLD = 0.6
_NEAREST_LISTED = 5  # For each student, besides the pairs that stand out.
_ODDS_FOR_A_RARE_ANSWER = 1.5  # Once for a pair, since one mistake fails many tests.
_DECIMALS = 3


class Ranking:
    """Each of this term's students with their nearest matches, in this term or an earlier one."""

    def __init__(self, entries: Sequence[Entry], partners: Partners) -> None:
        self._current = [entry for entry in entries if not entry.author.term]
        self._partners = partners
        teams = partners.links().sets(entry for entry in entries if entry.profile.patterns)
        self.team_count = len(teams)
        self.weights = pattern_weights(_patterns_by_term(teams))
        self._matcher = Matcher(entries, self.weights)
        counts = AnswerCounts([[entry.answers for entry in team] for team in teams])
        self._rare_answers = {entry: counts.rare_answers(entry.answers) for entry in entries}
        self._scored: dict[tuple[Entry, Entry], Pair] = {}
        self._nearest = {entry: self._nearest_to(entry) for entry in self._current if entry.profile.patterns}
        self.typical_score = self._typical_score()
        self.threshold = self._threshold()

    def pairs(self) -> list[Pair]:
        """The most alike first."""
        listed = {pair for nearest in self._nearest.values() for pair in nearest[:_NEAREST_LISTED]}
        if self.threshold is not None:
            listed.update(pair for pair in self._scored.values() if pair.score >= self.threshold)
        return sorted(listed, key=_rank)

    def _nearest_to(self, entry: Entry) -> list[Pair]:
        pairs = [self._pair(entry, other) for other in self._matcher.candidates(entry, self._partners.of(entry))]
        return sorted(pairs, key=_rank)

    def _pair(self, first: Entry, second: Entry) -> Pair:
        if second.author < first.author:
            first, second = second, first
        if (first, second) not in self._scored:
            self._scored[first, second] = self._new_pair(first, second)
        return self._scored[first, second]

    def _new_pair(self, first: Entry, second: Entry) -> Pair:
        score, file = self._matcher.match(first, second)
        answers = shared_answers(self._rare_answers[first], self._rare_answers[second])
        if answers:
            raised = _ODDS_FOR_A_RARE_ANSWER * score
            score = raised / (raised + 1 - score)
        is_identical = first.submission.files == second.submission.files
        return Pair(first.author, second.author, round(score, _DECIMALS), file, is_identical, answers)

    def _typical_score(self) -> float | None:
        if self.team_count < SMALL_CLASS or len(self._nearest) < SMALL_CLASS:
            return None
        best = [max((pair.score for pair in nearest), default=0) for nearest in self._nearest.values()]
        return statistics.median(best)

    def _threshold(self) -> float | None:
        """Halfway from the typical score to 1. None if the typical submission has too little rare code."""
        own_weights = [self._matcher.own_weights[entry] for entry in self._nearest]
        if not own_weights or statistics.median(own_weights) < ENOUGH_WEIGHT:
            return None
        halfway = ((self.typical_score or 0) + 1) / 2
        return round(max(halfway, _LOWEST_THRESHOLD), 2)


def _patterns_by_term(teams: Sequence[Sequence[Entry]]) -> list[list[Patterns]]:
    terms: dict[str, list[Patterns]] = defaultdict(list)
    for first, *others in teams:
        terms[first.author.term].append(first.profile.patterns.union(*(one.profile.patterns for one in others)))
    return list(terms.values())


def _rank(pair: Pair) -> tuple[object, ...]:
    return (-pair.score, -len(pair.rare_answers), not pair.is_identical, pair.first, pair.second)
