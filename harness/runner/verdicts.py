"""From how each case ended to one verdict for each test function."""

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
    inside = case.function.removeprefix(f"{rule.folder}/")
    return (case.function, inside, inside.partition("::")[2], inside.rpartition("::")[2])


def weight_of(case: Case, rule: SuiteRule) -> Fraction:
    for name in spellings(case, rule):
        if name in rule.weights:
            return rule.weights[name]
    try:
        weight = Fraction(case.weight)
    except (ValueError, ZeroDivisionError):
        weight = Fraction(-1)
    if weight < 0:
        raise GraderFault(f"{case.function}: a weight must be a number that is 0 or more, not {case.weight}.")
    return weight


def as_collected(cases: Sequence[Case], runs: Sequence[Run]) -> list[Case]:
    """The reference's cases under the ids that this submission gave them, as its own `repr` does with `ids=repr`."""
    ours, theirs = _ids_by_function(cases), _ids_by_function(case for run in runs for case in run.cases)
    renamed: dict[str, str] = {}
    for function, ids in ours.items():
        if len(theirs.get(function, ())) == len(ids):
            renamed |= zip(ids, theirs[function], strict=True)
    return [replace(case, id=renamed.get(case.id, case.id)) for case in cases]


def _ids_by_function(cases: Iterable[Case]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for case in cases:
        found.setdefault(case.function, []).append(case.id)
    return found


def ending_of(case: Case, runs: Sequence[Run]) -> Finished:
    """A case that was collected and not run is our fault, and is never a failure."""
    for run in runs:
        if case.id in run.endings:
            return run.endings[case.id]
    for run in runs:
        for name, failure in run.errors.items():
            if case.id.startswith(name):
                ending = _ending_after(run) if run.collection_stopped else Ending.FAILED
                return Finished(ending, failure)
    if any(case.id == other.id for run in runs for other in run.cases):
        raise GraderFault(f"{case.id} was not run.")
    return Finished(Ending.FAILED, _ABSENT)


def _ending_after(run: Run) -> Ending:
    assert run.collection_stopped is not None
    return Ending.TIMED_OUT if run.collection_stopped.verdict is Verdict.TIMED_OUT else Ending.CRASHED


def checked_tests(endings: Iterable[tuple[Case, Finished]], rule: SuiteRule | None = None) -> tuple[CheckedTest, ...]:
    """A function passes only if all its cases do. Its first failing case explains it."""
    tests: dict[str, CheckedTest] = {}
    for case, finished in endings:
        name = case.function.removeprefix(f"{rule.folder}/") if rule else case.function
        weight = str(weight_of(case, rule)) if rule else "1"
        test = tests.setdefault(name, CheckedTest(id=name, title=case.title, weight=weight, verdict=Verdict.PASSED))
        if test.verdict is Verdict.PASSED and finished.ending is not Ending.PASSED:
            failure = replace(finished.failure or _SKIPPED, case=case.id[len(case.function) + 1 : -1])
            tests[name] = replace(test, verdict=_VERDICTS.get(finished.ending, Verdict.FAILED), failure=failure)
    return tuple(tests.values())


def blank_tests(cases: Iterable[Case], rule: SuiteRule) -> dict[str, CheckedTest]:
    """Each test's title and weight, by id."""
    return {test.id: test for test in checked_tests(((case, Finished(Ending.PASSED)) for case in cases), rule)}
