"""From how each case ended to one verdict for each test function."""

import contextlib
from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import SuiteRule
from harness.errors import GraderFault
from harness.records import Failure, Verdict
from harness.results.details import CheckedTest
from harness.runner.events import Case, Ending, Finished
from harness.runner.session import Run

_VERDICTS = {Ending.TIMED_OUT: Verdict.TIMED_OUT, Ending.CRASHED: Verdict.CRASHED}
_SKIPPED = Failure(message="The test was skipped with your code, though it runs with a correct solution.")
_ABSENT = Failure(message="This case could not be set up with your code.")


def spellings(case: Case, rule: SuiteRule) -> tuple[str, ...]:
    """The ways to name a test in the rubric's `weights`, the most exact first."""
    without_folder = case.function.removeprefix(f"{rule.folder}/")
    without_file = without_folder.partition("::")[2]
    without_class = without_folder.rpartition("::")[2]
    return (case.function, without_folder, without_file, without_class)


def weight_of(case: Case, rule: SuiteRule) -> Fraction:
    """The weight that the rubric gives a test, or else the one of its `weight` mark."""
    for name in spellings(case, rule):
        if name in rule.weights:
            return rule.weights[name]
    with contextlib.suppress(ValueError, ZeroDivisionError):
        weight = Fraction(case.weight)
        if weight >= 0:
            return weight
    raise GraderFault(f"{case.function}: a weight must be a number that is 0 or more, not {case.weight}.")


def as_collected(cases: Sequence[Case], runs: Sequence[Run]) -> list[Case]:
    """The reference's cases under the ids that they have in these runs.

    An id can depend on the submission: with `ids=repr`, it comes from the student's own `__repr__`.
    """
    collected = _ids_by_function(case for run in runs for case in run.cases)
    renamed: dict[str, str] = {}
    for function, reference_ids in _ids_by_function(cases).items():
        collected_ids = collected.get(function, [])
        if len(collected_ids) == len(reference_ids):
            renamed.update(zip(reference_ids, collected_ids, strict=True))
    return [replace(case, id=renamed.get(case.id, case.id)) for case in cases]


def _ids_by_function(cases: Iterable[Case]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for case in cases:
        found.setdefault(case.function, []).append(case.id)
    return found


def ending_of(case: Case, runs: Sequence[Run]) -> Finished:
    """How a case ended in these runs, even if it could not be collected.

    A case that was collected and not run is our fault: that raises GraderFault, and is never a failure.
    """
    for run in runs:
        if case.id in run.endings:
            return run.endings[case.id]
    for run in runs:
        for name, failure in run.errors.items():
            if case.id.startswith(name):
                return Finished(_ending_of_uncollected(run), failure)
    for run in runs:
        if any(case.id == other.id for other in run.cases):
            raise GraderFault(f"{case.id} was not run.")
    return Finished(Ending.FAILED, _ABSENT)


def _ending_of_uncollected(run: Run) -> Ending:
    if run.collection_stopped is None:
        return Ending.FAILED
    if run.collection_stopped.verdict is Verdict.TIMED_OUT:
        return Ending.TIMED_OUT
    return Ending.CRASHED


def checked_tests(endings: Iterable[tuple[Case, Finished]], rule: SuiteRule | None = None) -> tuple[CheckedTest, ...]:
    """One verdict for each test function. It passes only if all its cases do; its first failing case explains it."""
    tests: dict[str, CheckedTest] = {}
    for case, finished in endings:
        passing = _passing_test(case, rule)
        test = tests.setdefault(passing.id, passing)
        if test.verdict is Verdict.PASSED and finished.ending is not Ending.PASSED:
            verdict = _VERDICTS.get(finished.ending, Verdict.FAILED)
            failure = replace(finished.failure or _SKIPPED, case=case.parameters)
            tests[test.id] = replace(test, verdict=verdict, failure=failure)
    return tuple(tests.values())


def _passing_test(case: Case, rule: SuiteRule | None) -> CheckedTest:
    name = case.function
    weight = "1"
    if rule:
        name = name.removeprefix(f"{rule.folder}/")
        weight = str(weight_of(case, rule))
    return CheckedTest(id=name, title=case.title, weight=weight, verdict=Verdict.PASSED)


def blank_tests(cases: Iterable[Case], rule: SuiteRule) -> dict[str, CheckedTest]:
    """Each test's title and weight, by id."""
    all_passed = [(case, Finished(Ending.PASSED)) for case in cases]
    return {test.id: test for test in checked_tests(all_passed, rule)}
