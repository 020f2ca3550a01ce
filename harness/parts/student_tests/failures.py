"""Which of a student's tests failed in a run."""

import re

from harness.records import Failure, Verdict
from harness.results.details import CheckedTest
from harness.runner.events import Case, Ending, Finished
from harness.runner.session import Run
from harness.runner.verdicts import checked_tests

_MOST_FAILURES_LISTED = 50
_MISSING_FIXTURE = re.compile(r"pytest has no fixture named `(\w+)`")  # The explainer's words.


def failing_tests(run: Run, file: str) -> tuple[CheckedTest, ...]:
    """The tests that a run failed. A file that could not be imported counts as one, under its own name."""
    whole_file = Case(f"{file}::{file}")
    endings = [(whole_file, Finished(Ending.FAILED, error)) for error in run.errors.values()]
    for case in run.cases:
        finished = run.endings.get(case.id)
        if finished is not None and is_real_failure(finished):
            endings.append((case, finished))
    failing = [test for test in checked_tests(endings) if test.verdict is not Verdict.PASSED]
    return tuple(failing[:_MOST_FAILURES_LISTED])


def is_real_failure(finished: Finished) -> bool:
    """Whether a test failed, other than for a value that the bridge cannot carry."""
    return finished.is_failure and not finished.cannot_cross


def missing_fixture(failure: Failure | None) -> str:
    """The name of the fixture for lack of which pytest could not start a test, or nothing."""
    found = failure and _MISSING_FIXTURE.search(failure.message)
    return found[1] if found else ""
