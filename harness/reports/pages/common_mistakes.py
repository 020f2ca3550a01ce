"""The failures that several students of a class share, each titled by the test that is most about it. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from harness.assignment.model import SUITES
from harness.records import Failure
from harness.reports.pages.class_summary import graded_suites
from harness.results.details import CheckedTest
from harness.results.model import Result

_SAME_STUDENTS = Fraction(4, 5)  # Two failures are one mistake when this share of those with either have both.
_INCIDENTAL = re.compile(r"(?<= at )0x[0-9a-fA-F]+|(?<=\bline )\d+")
_CALLED_NAME = re.compile(r"\b(\w+)\(")


@dataclass(frozen=True)
class Mistake:
    """One way of failing one test, and the students who share it."""

    part: str
    example: CheckedTest  # As the first of the students failed it.
    students: list[Result]
    also: list[CheckedTest] = field(default_factory=list)  # Other tests that nearly the same students fail alike.


class _Failed(NamedTuple):
    """One student's failure of one test."""

    part: str
    test: CheckedTest

    @property
    def failure(self) -> Failure:
        return self.test.failure or Failure()

    @property
    def symptom(self) -> tuple[object, ...]:
        """What was asked and what came back, without what differs between two students who made the same mistake."""
        return (self.part, self.test.id, self.failure.case, _steady(self.failure.last_call), self.kind)

    @property
    def kind(self) -> tuple[object, ...]:
        """Which function gave what answer, whatever the test and the arguments."""
        function = self.failure.last_call.partition("(")[0]
        texts = (self.failure.expected, self.failure.actual, self.failure.message)
        return (self.test.verdict, function, *map(_steady, texts))


def _steady(text: str) -> str:
    return _INCIDENTAL.sub("", text)


def common_mistakes(results: Sequence[Result], limit: int) -> list[Mistake]:
    """Failures that two or more students share, the commonest first."""
    kept: list[tuple[Mistake, set[str]]] = []  # Each with its students' ids.
    for mistake in sorted(_all_mistakes(results), key=lambda mistake: -len(mistake.students)):
        students = {result.student for result in mistake.students}
        if len(students) < 2:
            break
        twins = [earlier for earlier, theirs in kept if _nearly_the_same(students, theirs)]
        if twins:
            twins[0].also.append(mistake.example)
        elif len(kept) < limit:
            kept.append((mistake, students))
    titler = _Titler(results, [mistake for mistake, _ in kept])
    return [titler.retitled(mistake) for mistake, _ in kept]


def _all_mistakes(results: Sequence[Result]) -> list[Mistake]:
    found: dict[tuple[object, ...], Mistake] = {}
    for result, failed in _failures(results):
        mistake = found.setdefault(failed.symptom, Mistake(failed.part, failed.test, students=[]))
        mistake.students.append(result)
    return list(found.values())


def _failures(results: Sequence[Result]) -> Iterator[tuple[Result, _Failed]]:
    for result, part, details in graded_suites(results):
        for test in details.failed_tests:
            yield result, _Failed(part, test)


def _nearly_the_same(students: set[str], others: set[str]) -> bool:
    return len(students & others) >= _SAME_STUDENTS * len(students | others)


class _Titler:
    """Chooses the test that heads a mistake, since one wrong answer also fails tests that are about something else."""

    def __init__(self, results: Sequence[Result], mistakes: Sequence[Mistake]) -> None:
        self._times_failed: Counter[tuple[str, str]] = Counter()
        self._students: dict[tuple[object, ...], set[str]] = defaultdict(set)  # By test and kind of failure.
        for result, failed in _failures(results):
            self._times_failed[failed.part, failed.test.id] += 1
            self._students[failed.part, failed.test.id, failed.kind].add(result.student)
        self._taken = {_Failed(mistake.part, mistake.example).symptom for mistake in mistakes}

    def retitled(self, mistake: Mistake) -> Mistake:
        candidates = list(self._candidates(mistake))
        # A test that many others fail too is about more than this mistake.
        fewest = min(map(self._students_failing, candidates))
        narrow = [failed for failed in candidates if fewest >= _SAME_STUDENTS * self._students_failing(failed)]
        title = min(narrow, key=_rank)
        self._taken.add(title.symptom)
        tests = [mistake.example, *mistake.also]
        also = [test for test in tests if test.id != title.test.id]
        return Mistake(title.part, title.test, mistake.students, also)

    def _candidates(self, mistake: Mistake) -> Iterator[_Failed]:
        """The first student's failures that belong to this mistake, and that all its students have in kind."""
        example = _Failed(mistake.part, mistake.example)
        students = {result.student for result in mistake.students}
        merged = {test.id for test in mistake.also}
        for _, failed in _failures(mistake.students[:1]):
            belongs = failed.kind == example.kind or failed.test.id in merged
            is_shared = students <= self._students[failed.part, failed.test.id, failed.kind]
            if failed == example or (belongs and is_shared and failed.symptom not in self._taken):
                yield failed

    def _students_failing(self, failed: _Failed) -> int:
        return self._times_failed[failed.part, failed.test.id]


def _rank(failed: _Failed) -> tuple[int, ...]:
    """Lowest for a test that is named after a function it calls, then for the least hidden, then for the shortest."""
    words = set(failed.test.name.lower().split("_"))
    called = _CALLED_NAME.findall(failed.failure.call)
    in_common = max((len(words & set(name.lower().split("_"))) for name in called), default=0)
    return (-in_common, SUITES.index(failed.part), failed.failure.call.count("\n"))
