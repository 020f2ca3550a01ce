"""The candidates for kind bugs: each is wrong on just one kind of call that the suites make."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from harness.bridge.protocol.messages import pack
from harness.calls.kinds import ANY, RAISES, Kind
from harness.calls.steps import Ending
from harness.calls.values import Variable, encode, is_same_value, variables_in
from harness.fingerprint import fingerprint
from harness.parts.student_tests.bug_set import Bug, Effect, WrongWhen
from harness.probing.call_index import CallIndex, CallSet

_ANSWERS_OF_EACH_TYPE = 2
_DIGEST_LENGTH = 6
_MOST_PAIRS = 6
_NEVER_PAIRED = (RAISES, "a few items", "many items")  # Real faults seldom depend on such a length.
_RAREST_PAIR = 0.01  # As a share of the calls.

Kinds = tuple[Kind, ...]  # One kind, or two that a call must both be of.


class KindBugs:
    """The maker of one function's kind bugs."""

    def __init__(self, file: str, function: str, index: CallIndex) -> None:
        self._file = file
        self._function = function
        self._index = index
        results = [call.outcome.value for call in index.calls if call.outcome.ending is Ending.RETURNED]
        is_lazy = any(call.outcome.is_lazy for call in index.calls)
        self._is_method = any(isinstance(call.step.subject, Variable) for call in index.calls)
        self._has_plain_results = not (is_lazy or variables_in(results))
        self._returns_nothing = all(result is None for result in results)
        self._returns_lists = any(type(result) in (list, tuple) for result in results)
        self._answers = _sample_answers(results) if self._has_plain_results else ()

    def kinds(self) -> dict[Kinds, CallSet]:
        """What the suites exercise, with its calls: the plainest kind of each family, the next of each, then pairs."""
        if not self._has_plain_results:
            return {}
        index = self._index
        families = [[kind for kind in family if index.members[kind] & index.of_the_suites] for family in index.families]
        singles = [kind for kinds in itertools.zip_longest(*families) for kind in kinds if kind]
        found: dict[Kinds, CallSet] = {(kind,): index.members[kind] for kind in singles}
        if not self._is_method:  # A method's kinds are many already, and its hints long.
            found |= self._pairs([kind for kind in singles if kind.name not in _NEVER_PAIRED])
        return found

    def _pairs(self, kinds: Sequence[Kind]) -> dict[Kinds, CallSet]:
        """The rarest pairs that are well narrower than either of their kinds, and have little in common."""
        index = self._index
        candidates: dict[Kinds, CallSet] = {}
        for pair in itertools.combinations(kinds, 2):
            calls = index.members[pair[0]] & index.members[pair[1]]
            narrower_share = min(index.share(index.members[kind]) for kind in pair)
            if calls & index.of_the_suites and _RAREST_PAIR <= index.share(calls) <= narrower_share / 2:
                candidates[pair] = calls
        chosen: dict[Kinds, CallSet] = {}
        for kinds_of_pair, calls in sorted(candidates.items(), key=lambda item: item[1].bit_count()):
            repeats_another = any(2 * (calls & other).bit_count() > other.bit_count() for other in chosen.values())
            if len(chosen) < _MOST_PAIRS and not repeats_another:
                chosen[kinds_of_pair] = calls
        return chosen

    def versions(self, kinds: Kinds) -> Iterator[Bug]:
        """The bugs that are wrong on the calls of these kinds, the subtlest first."""
        if kinds[0].name == RAISES:
            yield self._bug(kinds, Effect.REPLACE)
        elif not self._returns_nothing:
            if self._returns_lists:
                yield self._bug(kinds, Effect.REORDER)
            yield self._bug(kinds, Effect.REPLACE)
        elif not any(kind.needs_outcome for kind in kinds):
            yield self._bug(kinds, Effect.SKIP)

    def answer_checks(self) -> list[Bug]:
        """For a plain function, bugs that only ever give wrong answers of the right type."""
        if self._is_method or self._returns_nothing or not self._has_plain_results:
            return []
        return list(self.versions((Kind(ANY),)))

    def _bug(self, kinds: Kinds, effect: Effect) -> Bug:
        digest = fingerprint(self._file, *map(repr, kinds))[:_DIGEST_LENGTH]
        answers = () if effect is Effect.SKIP else self._answers
        when = WrongWhen(kinds[0], effect, answers, *kinds[1:])
        return Bug(f"{self._function}:kind-{digest}", self._file, self._function, hint="", when=when)


def _sample_answers(results: Sequence[Any]) -> tuple[bytes, ...]:
    """A few short, different results of each type. Those that are not empty or 0 come first, as they look right."""
    by_type: dict[type, list[Any]] = {}
    for result in sorted(results, key=lambda result: (not result, len(repr(result)), repr(result))):
        chosen = by_type.setdefault(type(result), [])
        if len(chosen) < _ANSWERS_OF_EACH_TYPE and not any(is_same_value(other, result) for other in chosen):
            chosen.append(result)
    samples = [result for chosen in by_type.values() for result in chosen]
    return tuple(pack(encode(result, {})) for result in samples or [None])
