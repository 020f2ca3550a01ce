"""A student's tests are scored by what pytest makes of them, on modules with state, prints and slow code too."""

import pytest
from helpers.engine import as_files, details_of, make_assignment
from helpers.support import harness, write_tree

from harness.assignment.find import load_assignment
from harness.grading.assignment_grader import SHORTCUTS_SETTING, AssignmentGrader
from harness.grading.job import Job
from harness.results.details import ScoringRule

WORK = """
STATE = {"last": 0}


def reset():
    STATE["last"] = 0


def take():
    STATE["last"] += 1
    return STATE["last"]


def announce():
    print("Now serving", take())
"""
HEADER = "import pytest, unittest\nfrom work import *\n"
TAKES = "def test_take(): assert [take(), take()] == [1, 2]\n"
MODEL = (
    HEADER
    + TAKES
    + "def test_reset(): take(); reset(); assert take() == 1\n"
    + "def test_announce(capsys): reset(); announce(); assert capsys.readouterr().out == 'Now serving 1\\n'\n"
)


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    suite = MODEL.replace("test_take():", "test_take(): reset();")
    files = {"reference/work.py": WORK, "reference/student_tests.py": MODEL, "public_tests/test_a.py": suite}
    parts, limits = "public: {points: 5}, student_tests: {points: 5}", "limits: {test_seconds: 2}"
    folder = make_assignment(tmp_path_factory.mktemp("tickets"), files, ["work.py"], parts=parts, more=limits).root
    harness("verify", cwd=folder)
    return load_assignment(folder)


def fully_tested(grader, tests, **more):
    """The functions whose bugs are all caught. No test may catch only some of another's."""
    details = details_of(grader, {"work.py": WORK, "student_tests.py": HEADER + tests} | more, "student_tests")
    assert details.rule is ScoringRule.SCORED and not details.wrong
    assert all(len({bug.caught for bug in function.bugs}) == 1 for function in details.functions)
    return {function.function for function in details.functions if function.bugs[0].caught}


HELPER = "import pytest\n@pytest.fixture\ndef printed(capsys, tmp_path): return lambda: capsys.readouterr().out\n"
FILES = {
    TAKES: {"take"},
    "def test_it(): take(); reset(); assert take() == 1": {"reset"},
    "from helpers import printed\ndef test_it(printed): announce(); assert printed() == 'Now serving 1\\n'": {
        "announce"
    },
    TAKES + "@pytest.mark.xfail\ndef test_known(): assert take() == 99": {"take"},
    "@pytest.mark.xfail\n" + TAKES: set(),
    "@pytest.mark.xfail(strict=True, raises=AssertionError)\n" + TAKES.replace("==", "!="): {"take"},
}


@pytest.mark.slow
@pytest.mark.parametrize("shortcuts", ["1", "0"])
def test_a_bug_is_caught_just_when_pytest_fails_for_it(assignment, monkeypatch, shortcuts):
    monkeypatch.setenv(SHORTCUTS_SETTING, shortcuts)
    with AssignmentGrader(assignment) as grader:
        assert {tests: fully_tested(grader, tests, **{"helpers.py": HELPER}) for tests in FILES} == FILES
        assert bool(grader.shortcuts_taken) == (shortcuts == "1")


@pytest.mark.slow
def test_tracing_is_not_charged_to_the_student_by_grade_or_by_check(assignment, tmp_path):
    """The code works for half the limit, or for ever if it is traced, which stands for any slowdown."""
    slow = (
        WORK + "\n\ndef _wait():\n    import sys, time\n    end = time.process_time() + (9 if sys.gettrace() else 1)\n"
    )
    slow += "    while time.process_time() < end:\n        pass\n"
    tests = TAKES + "def test_slow():\n    import work\n    work._wait()\n"
    write_tree(tmp_path, {"work.py": slow, "student_tests.py": HEADER + tests})
    assert "2 tests passed" in harness("check", tmp_path, "--assignment", assignment.root).stdout
    with AssignmentGrader(assignment) as grader:
        files = {"work.py": slow, "student_tests.py": HEADER + tests}
        assert details_of(grader, files, "student_tests").rule is ScoringRule.SCORED


@pytest.mark.slow
@pytest.mark.parametrize("counts", [[100_000], [1000, 1000, 1000]])
def test_a_file_with_too_many_cases_is_held_before_they_are_built(assignment, counts):
    marks = "".join(f"@pytest.mark.parametrize('n{n}', range({count}))\n" for n, count in enumerate(counts))
    tests = HEADER + marks + f"def test_it({', '.join(f'n{n}' for n in range(len(counts)))}): assert take()"
    with AssignmentGrader(assignment) as grader:
        outcome = grader.grade(
            Job("", as_files({"work.py": WORK, "student_tests.py": tests}), ("student_tests", "public"))
        )
    assert "more than 18,000 cases" in outcome.held and list(outcome.details) == ["public"]


@pytest.mark.slow
def test_a_bug_that_leaves_a_file_unwritten_is_caught(tmp_path):
    work = "def save():\n    open('note', 'w').close()\n"
    tests = "import os\nfrom work import save\ndef test_it():\n    save()\n    assert os.path.exists('note')\n"
    files = {"reference/work.py": work, "reference/student_tests.py": tests, "public_tests/test_a.py": tests}
    files["reference/bugs.py"] = 'def save__forgets():\n    """Look for the file."""\n'
    make_assignment(tmp_path, files, ["work.py"], parts="public: {points: 5}, student_tests: {points: 5}")
    harness("verify", cwd=tmp_path, status=None)
    with AssignmentGrader(load_assignment(tmp_path)) as grader:
        details = details_of(grader, {"work.py": work, "student_tests.py": tests}, "student_tests")
    assert {bug.id: bug.caught for bug in details.functions[0].bugs}["save__forgets"]
