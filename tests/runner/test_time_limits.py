"""A test's own time limit. The code under test uses a set amount of CPU time, however busy the machine is."""

import pytest
from helpers.engine import details_of, make_assignment
from helpers.support import harness, write_tree

from harness.errors import GraderFault
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job

QUICK = "def work(seconds): return 1"
SLOW = """
import time

def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return 1
"""
LOWERED = "import pytest\nfrom m import work\n@pytest.mark.time_limit(0.1)\ndef test_lowered(): assert work(0.5) == 1\n"
TESTS = f"""{LOWERED}
def test_usual(): assert work(0.2) == 1

@pytest.mark.time_limit(5)
def test_raised(): assert work(1) == 1
"""
LIMITS = "limits: {call_seconds: 0.7, test_seconds: 0.7}"


def verdicts(details):
    return {test.id: test.verdict.value for test in details.tests}


@pytest.mark.slow
def test_it_lowers_and_raises_one_tests_limit_bridged_together_and_in_the_cross_check(tmp_path):
    files = {"reference/m.py": QUICK, "public_tests/test_a.py": TESTS, "public_tests/test_b.py": TESTS}
    parts = "public: {points: 1, together: [test_b.py]}"
    with AssignmentGrader(make_assignment(tmp_path, files, ["m.py"], parts=parts, more=LIMITS)) as grader:
        details = grader.grade(Job("slow", {"m.py": SLOW.encode()}, ("public",), cross_check=True)).details["public"]
    for file in ("test_a.py", "test_b.py"):
        found = [verdicts(details)[f"{file}::test_{name}"] for name in ("lowered", "usual", "raised")]
        assert found == ["timed out", "passed", "passed"]
    assert not details.cross_check


def test_right_answers_that_come_too_late_take_no_shortcut(tmp_path):
    files = {"reference/m.py": QUICK, "public_tests/test_a.py": LOWERED}
    with AssignmentGrader(make_assignment(tmp_path, files, ["m.py"])) as grader:
        (test,) = details_of(grader, {"m.py": SLOW}).tests
    assert test.verdict.value == "timed out"
    assert "its own limit of 0.1 s of CPU time" in test.failure.message


@pytest.mark.slow
def test_check_applies_it_to_the_public_tests_and_not_to_a_students_own(tmp_path):
    files = {"reference/m.py": QUICK, "public_tests/test_a.py": LOWERED}
    parts = "public: {points: 1}, student_tests: {points: 1}"
    make_assignment(tmp_path / "course", files, ["m.py"], parts=parts, more=LIMITS)
    own = "import pytest\nfrom m import work\n@pytest.mark.time_limit(5)\ndef test_mine(): assert work(2) == 1"
    write_tree(tmp_path / "ada", {"m.py": SLOW, "student_tests.py": own})
    shown = harness("check", tmp_path / "ada", cwd=tmp_path / "course", status=1).stdout
    assert "TIMED OUT test_lowered" in shown and "TIMED OUT test_mine" in shown


@pytest.mark.parametrize(
    ("reference", "mark", "message"),
    [
        (SLOW, "0.1", "raise the test's time_limit"),
        (QUICK, "0", "test_lowered: a time limit must be a number of seconds above 0, not 0"),
        (QUICK, "'2s'", "above 0, not 2s"),
    ],
)
def test_a_limit_that_cannot_be_met_stops_the_grading(tmp_path, reference, mark, message):
    files = {"reference/m.py": reference, "public_tests/test_a.py": LOWERED.replace("0.1", mark)}
    assignment = make_assignment(tmp_path, files, ["m.py"])
    with AssignmentGrader(assignment) as grader, pytest.raises(GraderFault, match=message):
        details_of(grader, {"m.py": QUICK})
