"""What a class's results add up to. Pure; only those who were tested count, except under `attention`."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from harness.records import Verdict
from harness.results.details import ScoringRule, StudentTestsDetails, SuiteDetails
from harness.results.model import Result, Status
from harness.results.next_steps import next_step_for_instructor

BANDS = 10


@dataclass(frozen=True)
class Attention:
    """One reason for the instructor to look, and the students to whom it applies."""

    label: str
    message: str
    next_step: str  # For a hold.
    students: list[Result]


@dataclass(frozen=True)
class Distribution:
    """How the totals of a class are spread."""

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

    def add(self, success: bool) -> None:
        self.tries += 1
        if success:
            self.successes += 1

    @property
    def percent(self) -> int:
        """Never 0 or 100 unless that is exact."""
        rounded = round(100 * self.successes / self.tries)
        if self.successes in (0, self.tries):
            return rounded
        return min(99, max(1, rounded))


def attention(results: Sequence[Result]) -> list[Attention]:
    """Held students first, then missing ones, then the flagged. Those with the same message share an entry."""
    groups: dict[tuple[str, str, str], list[Result]] = {}
    for result in results:
        entries = [(flag.concern.value, flag.message, "") for flag in result.flags]
        if result.status is Status.MISSING:
            entries = [("missing", result.attention[0], "")]
        elif result.status is Status.HELD:
            reason = result.held or "Not every part has been graded."
            entries.append(("held", reason, next_step_for_instructor(result)))
        elif result.status is Status.WAITING:
            entries.append(("waiting", result.attention[0], next_step_for_instructor(result)))
        for entry in entries:
            groups.setdefault(entry, []).append(result)
    found = [Attention(*entry, students) for entry, students in groups.items()]
    return sorted(found, key=lambda item: (item.label != "held", item.label != "missing", item.label))


def distribution(results: Sequence[Result]) -> Distribution | None:
    totals = sorted(result.total for result in results if result.total is not None)
    if not totals:
        return None
    bands = Counter(_band(result.total, result.possible) for result in results if result.total is not None)
    return Distribution(
        bands=[bands[band] for band in range(BANDS)],
        lowest=totals[0],
        median=statistics.median(totals),
        mean=statistics.mean(totals),
        highest=totals[-1],
    )


def _band(total: Fraction, possible: Fraction) -> int:
    top = BANDS - 1
    if not possible:
        return top
    return min(top, total * BANDS // possible)


def pass_rates(results: Sequence[Result]) -> dict[str, list[Rate]]:
    """For each suite, its tests from the least passed to the most."""
    suites: dict[str, dict[str, Rate]] = {}
    for _, part, details in graded_suites(results):
        rates = suites.setdefault(part, {})
        for test in details.tests:
            if test.id not in rates:
                rates[test.id] = Rate(test.id, test.title, dropped=test.is_dropped)
            rates[test.id].add(test.verdict is Verdict.PASSED)
    return {part: sorted(rates.values(), key=_share) for part, rates in suites.items()}


def catch_rates(results: Sequence[Result]) -> list[Rate]:
    """Every bug, from the least caught to the most, among students whose tests were scored."""
    rates: dict[tuple[str, str], Rate] = {}
    for details in _scored_student_tests(results):
        for function in details.functions:
            for bug in function.bugs:
                key = (function.function, bug.id)
                if key not in rates:
                    rates[key] = Rate(bug.id, bug.hint, function.function)
                rates[key].add(bug.caught)
    return sorted(rates.values(), key=_share)


def _scored_student_tests(results: Sequence[Result]) -> Iterator[StudentTestsDetails]:
    for result in results:
        if result.is_tested and "student_tests" in result.parts:
            details = result.parts["student_tests"].details
            if isinstance(details, StudentTestsDetails) and details.rule is ScoringRule.SCORED:
                yield details


def _share(rate: Rate) -> float:
    return rate.successes / rate.tries


def graded_suites(results: Sequence[Result]) -> Iterator[tuple[Result, str, SuiteDetails]]:
    """Each suite of each graded student, with the name of its part."""
    for result in results:
        for name, part in result.parts.items():
            if result.is_tested and isinstance(part.details, SuiteDetails):
                yield result, name, part.details
