"""The sentences that say which scoring rule applied to a student's tests, and how the score is reached."""

from collections.abc import Sequence

from harness.assignment.model import StudentTestsRule
from harness.parts.student_tests.failures import missing_fixture
from harness.parts.student_tests.notes import list_tests
from harness.results.details import CheckedTest
from harness.runner.session import Run

_WHEN_CAUGHT = "To catch a bug, a test must pass on a correct solution and fail on a version that has the bug."

# One of these ends the explanation of tests that are scored.
SOME_CAUGHT = (
    f"{_WHEN_CAUGHT} Each function has its own points, and you earn the part of them that belongs to the bugs you "
    "caught. One bug may be worth more than another."
)
NONE_CAUGHT = f"They caught no bug, so they earn nothing. {_WHEN_CAUGHT}"
NOT_TRIED = (
    f"{_WHEN_CAUGHT} Only the grader has those, so this check cannot tell whether your tests expect the right answers."
)


def explain_no_tests(file: str) -> str:
    return f"{file} holds no test that runs. A test's name must start with `test_`."


def explain_failures_with_must_pass(rule: StudentTestsRule, run: Run, failing: Sequence[CheckedTest]) -> str:
    """What went wrong in the run on the student's own code, and that the tests earn nothing for it."""
    problem = f"{rule.file} could not be run" if run.errors else _what_failed(failing)
    explanation = f"Your tests earn nothing unless your own code passes every one of them, and {problem}."
    if not run.errors and not all(missing_fixture(test.failure) for test in failing):
        explanation += " The test may be wrong, or the code: check both against the assignment's text."
    return explanation


def explain_failures_without_must_pass(rule: StudentTestsRule, run: Run, failing: Sequence[CheckedTest]) -> str:
    """What went wrong in the run on the student's own code, and that the tests count all the same."""
    if run.errors:
        return (
            f"{rule.file} could not be run on your own code. "
            "Your tests are still scored by the bugs they catch, if they run on a correct solution."
        )
    problem = _what_failed(failing)
    sentences = [f"{problem[0].upper()}{problem[1:]}."]
    if not run.all_cases_ended():
        sentences.append("The tests after that were not run on it.")
    sentences.append("Your tests are still scored by the bugs they catch, so keep every test that is right.")
    return " ".join(sentences)


def _what_failed(failing: Sequence[CheckedTest]) -> str:
    """A clause that does not blame the student's code for a test that never started."""
    not_started = [test.id for test in failing if missing_fixture(test.failure)]
    failed = [test.id for test in failing if test.id not in not_started]
    clauses = []
    if failed:
        clauses.append(f"your own code fails {list_tests(failed)}")
    if not_started:
        clauses.append(f"a fixture is missing for {list_tests(not_started)}")
    return ", and ".join(clauses)
