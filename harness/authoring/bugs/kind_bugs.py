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
from harness.probing.call_index import CallIndex

_ANSWERS_OF_EACH_TYPE = 2
_DIGEST_LENGTH = 6


class KindBugs:
    """The maker of one function's kind bugs."""

    def __init__(self, file: str, function: str, index: CallIndex) -> None:
        self._file = file
        self._function = function
        self._index = index
        results = [call.outcome.value for call in index.calls if call.outcome.ending is Ending.RETURNED]
        is_lazy = any(call.outcome.is_lazy for call in index.calls)
        self._has_plain_results = not (is_lazy or variables_in(results))
        self._returns_nothing = all(result is None for result in results)
        self._returns_lists = any(type(result) in (list, tuple) for result in results)
        self._answers = _sample_answers(results) if self._has_plain_results else ()

    def kinds(self) -> list[Kind]:
        """The kinds that the suites exercise: first the plainest of each family, then the next of each."""
        if not self._has_plain_results:
            return []
        index = self._index
        families = [[kind for kind in family if index.members[kind] & index.of_the_suites] for family in index.families]
        return [kind for kinds in itertools.zip_longest(*families) for kind in kinds if kind]

    def versions(self, kind: Kind) -> Iterator[Bug]:
        """The bugs that are wrong on this kind of call, the subtlest first."""
        if kind.name == RAISES:
            yield self._bug(kind, Effect.REPLACE)
        elif not self._returns_nothing:
            if self._returns_lists:
                yield self._bug(kind, Effect.REORDER)
            yield self._bug(kind, Effect.REPLACE)
        elif not kind.needs_outcome:
            yield self._bug(kind, Effect.SKIP)

    def answer_checks(self) -> list[Bug]:
        """For a plain function, bugs that only ever give wrong answers of the right type."""
        is_method = any(isinstance(call.step.subject, Variable) for call in self._index.calls)
        if is_method or self._returns_nothing or not self._has_plain_results:
            return []
        return list(self.versions(Kind(ANY)))

    def _bug(self, kind: Kind, effect: Effect) -> Bug:
        digest = fingerprint(self._file, repr(kind))[:_DIGEST_LENGTH]
        answers = () if effect is Effect.SKIP else self._answers
        when = WrongWhen(kind, effect, answers)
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
