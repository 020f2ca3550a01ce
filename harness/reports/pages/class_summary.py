"""What a class's results add up to. Pure; only graded students count, except under `attention`."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from harness.records import Failure, Verdict
from harness.results.details import CheckedTest, ScoringRule, StudentTestsDetails, SuiteDetails
from harness.results.model import Result, Status

BANDS = 10
_SAME_STUDENTS = Fraction(4, 5)  # Two failures are one mistake when this share of those with either have both.
_INCIDENTAL = re.compile(r"(?<= at )0x[0-9a-fA-F]+|(?<=\bline )\d+")


@dataclass(frozen=True)
class Attention:
    label: str
    message: str
    students: list[Result]


@dataclass(frozen=True)
class Distribution:
    bands: list[int]  # How many totals lie in each tenth of the possible points. The last includes all above it.
    lowest: Fraction
    median: Fraction
    mean: Fraction
    highest: Fraction


@dataclass
class Rate:
    """How many students passed a test, or caught a bug."""

    id: str
    title: str
    function: str = ""  # Of a bug.
    dropped: bool = False  # A test of weight 0.
    successes: int = 0
    tries: int = 0

    @property
    def percent(self) -> int:
        """Never 0 or 100 unless that is exact."""
        rounded = round(100 * self.successes / self.tries)
        return rounded if self.successes in (0, self.tries) else min(99, max(1, rounded))


@dataclass(frozen=True)
class Mistake:
    part: str
    example: CheckedTest  # As the first of the students failed it.
    students: list[Result]
    also: list[CheckedTest] = field(default_factory=list)  # Other tests that nearly the same students fail alike.


def attention(results: Sequence[Result]) -> list[Attention]:
    """Held students first, then missing ones, then the flagged. Those with the same message share an entry."""
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        entries = [(flag.concern.value, flag.message) for flag in result.flags]
        if result.status is Status.MISSING:
            entries = [("missing", result.attention[0])]
        elif result.status is Status.HELD:
            entries.append(("held", result.held or "Not every part has been graded."))
        for entry in entries:
            groups.setdefault(entry, []).append(result)
    order = sorted(groups, key=lambda entry: (entry[0] != "held", entry[0] != "missing", entry[0]))
    return [Attention(label, message, groups[label, message]) for label, message in order]


def distribution(results: Sequence[Result]) -> Distribution | None:
    totals = sorted(result.total for result in results if result.total is not None)
    if not totals:
        return None
    bands = Counter(_band(result.total, result.possible) for result in results if result.total is not None)
    return Distribution(
        [bands[band] for band in range(BANDS)],
        totals[0],
        statistics.median(totals),
        statistics.mean(totals),
        totals[-1],
    )


def _band(total: Fraction, possible: Fraction) -> int:
    return min(BANDS - 1, total * BANDS // possible) if possible else BANDS - 1


def pass_rates(results: Sequence[Result]) -> dict[str, list[Rate]]:
    """For each suite, its tests from the least passed to the most."""
    suites: dict[str, dict[str, Rate]] = {}
    for _, part, details in _suites(results):
        rates = suites.setdefault(part, {})
        for test in details.tests:
            if test.id not in rates:
                rates[test.id] = Rate(test.id, test.title, dropped=not Fraction(test.weight))
            rates[test.id].tries += 1
            rates[test.id].successes += test.verdict is Verdict.PASSED
    return {part: sorted(rates.values(), key=_share) for part, rates in suites.items()}


def catch_rates(results: Sequence[Result]) -> list[Rate]:
    """Every bug, from the least caught to the most, among students whose tests were scored."""
    rates: dict[tuple[str, str], Rate] = {}
    for result in results:
        details = result.parts["student_tests"].details if "student_tests" in result.parts else None
        if (
            result.status is Status.GRADED
            and isinstance(details, StudentTestsDetails)
            and details.rule is ScoringRule.SCORED
        ):
            for function in details.functions:
                for bug in function.bugs:
                    if (key := (function.function, bug.id)) not in rates:
                        rates[key] = Rate(bug.id, bug.hint, function.function)
                    rates[key].tries += 1
                    rates[key].successes += bug.caught
    return sorted(rates.values(), key=_share)


def _share(rate: Rate) -> float:
    return rate.successes / rate.tries


def common_mistakes(results: Sequence[Result], limit: int) -> list[Mistake]:
    """Failures that two or more students share, the commonest first."""
    found: dict[tuple[object, ...], Mistake] = {}
    for result, part, details in _suites(results):
        for test in details.tests:
            if test.verdict is not Verdict.PASSED and Fraction(test.weight):
                key = (part, test.id, test.verdict, *_symptom(test.failure or Failure()))
                found.setdefault(key, Mistake(part, test, [])).students.append(result)
    kept: list[tuple[Mistake, set[str]]] = []
    for mistake in sorted(found.values(), key=lambda mistake: -len(mistake.students)):
        students = {result.student for result in mistake.students}
        if len(students) < 2:
            break
        twin = next(
            (m for m, theirs in kept if len(students & theirs) >= _SAME_STUDENTS * len(students | theirs)), None
        )
        if twin is not None:
            twin.also.append(mistake.example)
        elif len(kept) < limit:
            kept.append((mistake, students))
    return [mistake for mistake, _ in kept]


def _symptom(failure: Failure) -> tuple[str, ...]:
    """What was asked and what came back, without what differs between two students who made the same mistake."""
    texts = (failure.case, failure.call.rpartition("\n")[2], failure.expected, failure.actual, failure.message)
    return tuple(_INCIDENTAL.sub("", text) for text in texts)


def _suites(results: Sequence[Result]) -> Iterator[tuple[Result, str, SuiteDetails]]:
    for result in results:
        for name, part in result.parts.items():
            if result.status is Status.GRADED and isinstance(part.details, SuiteDetails):
                yield result, name, part.details
