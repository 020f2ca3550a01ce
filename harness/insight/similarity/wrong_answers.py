"""Finds the wrong answers that few submissions gave."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from harness.records import Failure, Verdict
from harness.results.details import SuiteDetails
from harness.results.model import Result
from harness.results.similarity import RareAnswer, WrongAnswer

_ALWAYS_RARE = 3  # Students.
_RARE_SHARE = 0.02
# Code that is missing, unfinished or cannot be imported fails in the same way whoever wrote it.
_NO_ANSWER = re.compile(
    r"None$|raised (NotImplemented|Syntax|Indentation|Tab|Import|ModuleNotFound)Error|raised AttributeError: module"
)


@dataclass(frozen=True)
class Answers:
    """The tests that a submission faced, each as its part and id, and the wrong answers that it gave."""

    tests: frozenset[tuple[str, str]] = frozenset()
    wrong: tuple[WrongAnswer, ...] = ()


def answers_in(result: Result) -> Answers:
    tests = set()
    wrong = []
    for name, part in result.parts.items():
        if not isinstance(part.details, SuiteDetails):
            continue
        for test in part.details.counted_tests:
            tests.add((name, test.id))
            failure = test.failure or Failure()
            if test.verdict is Verdict.FAILED and failure.actual and not _NO_ANSWER.match(failure.actual):
                call = failure.last_call or failure.case
                wrong.append(WrongAnswer(name, test.id, call, failure.expected, failure.actual))
    return Answers(frozenset(tests), tuple(wrong))


class AnswerCounts:
    """How many teams faced each test, and how many gave each wrong answer."""

    def __init__(self, teams: Sequence[Sequence[Answers]]) -> None:
        self._asked: Counter[tuple[str, str]] = Counter()
        self._given: Counter[WrongAnswer] = Counter()
        for team in teams:
            self._asked.update({test for answers in team for test in answers.tests})
            self._given.update({answer for answers in team for answer in answers.wrong})

    def rare_answers(self, answers: Answers) -> list[RareAnswer]:
        """Those that others gave too, but few others. The rarest come first."""
        rare = []
        for answer in answers.wrong:
            given = self._given[answer]
            asked = self._asked[answer.part, answer.test]
            most = min(max(_ALWAYS_RARE, _RARE_SHARE * asked), asked / 2)
            if 1 < given <= most:
                rare.append(RareAnswer(answer, given, asked))
        return sorted(rare, key=lambda one: one.given_by)


def shared_answers(first: Sequence[RareAnswer], second: Sequence[RareAnswer]) -> tuple[RareAnswer, ...]:
    """The same answer in several tests is most likely one mistake, so it is listed once."""
    seconds = set(second)
    shared: dict[str, RareAnswer] = {}
    for rare in first:
        if rare in seconds:
            shared.setdefault(rare.answer.actual, rare)
    return tuple(shared.values())
