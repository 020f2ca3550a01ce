"""Which lines of their own code a student is told that their tests never run."""

import pytest
from helpers.engine import details_of, make_assignment

from harness.grading.submission_grader import SubmissionGrader

CALLS_ONCE = "from work import check\ndef test_zero():\n    check(0)\n"
CALLS_TOO_OFTEN = """
from work import check
def test_many():
    for _ in range(10**6):
        check(0)
def test_one():
    check(1)
"""
BRANCH = "def check(n):\n    if n:  # pragma: no cover\n        return 1\n    return 0\n"
CHAIN = "def check(n):\n    return (n > 0\n        and n < 5\n        and n != 3)\n"
MAIN_GUARD = "def check(n):\n    return n\nif __name__ == '__main__':\n    check(1)\n"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    """It has no bug set, as on a student's laptop."""
    files = {"reference/work.py": BRANCH, "reference/student_tests.py": CALLS_ONCE}
    parts = "student_tests: {points: 1, file: student_tests.py, target: work.py, max_calls: 50}"
    assignment = make_assignment(tmp_path_factory.mktemp("lines"), files, ["work.py"], parts=parts)
    with SubmissionGrader(assignment, [], None, True) as grader:
        yield grader


@pytest.mark.parametrize(
    ("code", "tests", "unrun"),
    [
        pytest.param(BRANCH, CALLS_ONCE, (3,), id="a pragma hides nothing"),
        pytest.param(CHAIN, CALLS_ONCE, (3, 4), id="each line of a condition counts"),
        pytest.param(MAIN_GUARD, CALLS_ONCE, (), id="lines outside functions do not"),
        pytest.param(BRANCH, CALLS_TOO_OFTEN, (), id="tracing goes on after a test is cut short"),
    ],
)
def test_the_unrun_lines_are_those_inside_functions(grader, code, tests, unrun):
    details = details_of(grader, {"work.py": code, "student_tests.py": tests}, "student_tests")
    assert details.unrun_lines == {"work.py": unrun}
