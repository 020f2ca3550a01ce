"""The rubric's `must_pass: false`: a student's tests are scored whatever their own code does."""

import csv
import shutil

import pytest
from helpers.engine import as_files, details_of, make_assignment
from helpers.made_once import made_once
from helpers.student_side import NOON, Container
from helpers.support import ROOT, harness, write_tree

from harness.assignment.bundled import TEMPLATE
from harness.assignment.find import load_assignment
from harness.errors import InputError
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job
from harness.results.bug_score import share_caught
from harness.results.details import ScoringRule

WORK = "def is_teen(age):\n    return age >= 13 and age <= 19\n"
OTHER = "def greeting():\n    return 'Hello'\n"
HEADER = "import pytest\nfrom work import is_teen\n"
TESTS = (
    HEADER
    + "def test_young(): assert [is_teen(age) for age in (5, 12, 13)] == [False, False, True]\n"
    + "def test_old(): assert [is_teen(age) for age in (19, 20, 60)] == [True, False, False]\n"
)
SKIPPED = "@pytest.mark.skip\ndef test_later(): assert is_teen(15)\n"
OFF_BY_ONE = WORK.replace("<= 19", "< 19")
ENDLESS = "def is_teen(age):\n    while True: pass\n"


def small_assignment(folder, must_pass="false"):
    files = {
        "reference/work.py": WORK,
        "reference/other.py": OTHER,
        "reference/student_tests.py": TESTS,
        "public_tests/test_ages.py": HEADER + "def test_child(): assert is_teen(5) is False\n",
        "secret_tests/test_ends.py": TESTS,
    }
    tests = f"student_tests: {{points: 10, target: work.py, must_pass: {must_pass}}}"
    parts = f"public: {{points: 5}}, secret: {{points: 5}}, {tests}"
    limits = "limits: {test_seconds: 1, submission_seconds: 6}"
    return make_assignment(folder, files, ["work.py", "other.py"], parts=parts, more=limits)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def make(root):
        harness("verify", cwd=small_assignment(root).root)

    root, _ = made_once(tmp_path_factory, "ages", make)
    return root


@pytest.fixture(scope="module")
def grader(folder):
    with AssignmentGrader(load_assignment(folder)) as grader:
        yield grader


def submission(work=WORK, tests=TESTS, other=OTHER):
    files = {"work.py": work, "student_tests.py": tests, "other.py": other}
    return {name: text for name, text in files.items() if text is not None}


def judged(grader, **files):
    return details_of(grader, submission(**files), "student_tests")


OWN_CODE = {
    "right": (WORK, "passes all your tests"),
    "wrong answer": (OFF_BY_ONE, "Your own code fails test_old. Your tests are still scored"),
    "syntax error": ("def is_teen(age)\n", "could not be run on your own code"),
    "missing function": ("", "could not be run on your own code"),
    "missing file": (None, "could not be run on your own code"),
    "exits on import": ("raise SystemExit\n", "could not be run on your own code"),
    "loops on import": ("while True: pass\n", "could not be run on your own code"),
    "loops": (ENDLESS, "fails test_young. The tests after that were not run"),
    "crashes": ("import os\ndef is_teen(age): os._exit(1)\n", "fails test_young. The tests after that were not run"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", OWN_CODE)
def test_the_score_and_the_count_do_not_depend_on_own_code(grader, fault):
    work, words = OWN_CODE[fault]
    details = judged(grader, work=work, tests=TESTS + SKIPPED)
    assert share_caught(details, 3) == 1
    assert details.test_count == 2
    assert words in details.explanation
    assert bool(details.failing) == (fault != "right")
    assert not details.wrong


ENDS_AN_IMPORT = ["def (", "print(is_teen('15'))", "raise SystemExit", "while True: pass", "import os; os._exit(1)"]


@pytest.mark.slow
@pytest.mark.parametrize("line", ENDS_AN_IMPORT)
def test_a_star_import_of_own_code_that_cannot_be_imported_costs_nothing(grader, line):
    details = judged(grader, work=WORK + line, tests=TESTS.replace("import is_teen", "import *"))
    assert share_caught(details, 3) == 1
    assert "could not be run on your own code" in details.explanation


@pytest.mark.slow
def test_own_code_that_uses_up_the_time_holds_nothing(grader):
    slow = """
        import time
        def is_teen(age):
            end = time.process_time() + 0.2
            while time.process_time() < end: pass
    """
    many = (
        "@pytest.mark.parametrize('age', range(100))\ndef test_any(age): assert is_teen(age) in (None, True, False)\n"
    )
    details = judged(grader, work=slow, tests=TESTS + many)
    assert share_caught(details, 3) == 1
    assert "stopped after 6 seconds" in details.failing[0].failure.message


@pytest.mark.slow
def test_too_many_cases_hold_a_submission_only_if_the_reference_has_them_too(grader):
    many = "@pytest.mark.parametrize('age', range(1 + is_teen(19)))\ndef test_any(age): pass\n"
    assert share_caught(judged(grader, work="def is_teen(age): return 1500", tests=TESTS + many), 3) == 1
    files = submission(tests=TESTS + many.replace("1 +", "1500 +"))
    assert "too many" in grader.grade(Job("student", as_files(files), ("student_tests",))).held


@pytest.mark.slow
def test_tests_that_own_code_skips_are_scored(grader):
    tests = TESTS + "pytestmark = pytest.mark.skipif(is_teen(19) == 'to do', reason='not yet')\n"
    details = judged(grader, work="def is_teen(age): return 'to do'", tests=tests)
    assert share_caught(details, 3) == 1
    assert "None of your tests runs on your own code" in details.explanation


@pytest.mark.slow
@pytest.mark.parametrize("other", ["def greeting(:\n", "", None])
def test_a_broken_file_that_is_not_a_target_costs_nothing(grader, other):
    details = judged(grader, other=other, tests="from other import greeting\n" + TESTS)
    assert share_caught(details, 3) == 1
    assert "your other.py, so it was scored with the starter version" in details.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("work", [WORK, "", "while True: pass\n"])
@pytest.mark.parametrize("tests", [HEADER, HEADER + SKIPPED])
def test_a_file_without_tests_is_called_that(grader, work, tests):
    details = judged(grader, work=work, tests=tests)
    assert (details.rule, details.test_count) == (ScoringRule.NO_TESTS, 0)
    assert "holds no test that runs" in details.explanation


@pytest.mark.slow
@pytest.mark.parametrize(
    ("last_line", "words"),
    [("def test_more(:\n", "has a syntax error"), ("print(unknown)\n", "on your own code or on a correct solution")],
)
def test_a_file_that_cannot_be_run_earns_nothing_and_is_explained(grader, last_line, words):
    details = judged(grader, tests=TESTS + last_line)
    assert share_caught(details, 3) == 0
    assert words in details.explanation
    assert details.failing[0].failure.where == "student_tests.py, line 5"


@pytest.mark.slow
def test_a_wrong_test_catches_nothing_and_the_others_count(grader):
    details = judged(grader, tests=TESTS + "def test_wrong(): assert is_teen(40)\n")
    assert share_caught(details, 3) == 1
    assert [test.name for test in details.failing] == [test.name for test in details.wrong] == ["test_wrong"]


@pytest.mark.slow
def test_changing_the_key_regrades(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    work = write_tree(tmp_path / "ada", submission(work=OFF_BY_ONE))
    points = []
    for must_pass in ("false", "true", "false"):
        small_assignment(copy, must_pass)
        harness("grade", work, cwd=copy)
        with (copy / "results/grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            points += [row["student_tests"] for row in csv.DictReader(stream)]
    assert points == ["10", "0", "10"]


@pytest.mark.slow
def test_a_handout_tells_the_rule_and_check_follows_it(folder, tmp_path):
    handout = tmp_path / "handout"
    harness("handout", "--out", handout, cwd=folder)
    assert "A test counts even if your own code fails it" in (handout / "README.md").read_text()

    output = harness("check", cwd=write_tree(handout, submission(work=OFF_BY_ONE)), status=1).stdout
    assert "Your own code fails test_old" in output
    assert "a test that is right still counts" in output
    assert "0 / 10" not in output

    output = harness("check", cwd=write_tree(handout, submission(tests="def test_(:\n")), status=1).stdout
    assert "they cannot be run (0 / 10 points)" in output
    assert "2 tests passed" in harness("check", cwd=write_tree(handout, submission())).stdout


@pytest.mark.slow
def test_gradescope_shows_the_failure_and_gives_the_points(folder, tmp_path):
    results = Container(tmp_path, folder).use_python().upload(submission(work=OFF_BY_ONE), NOON.isoformat())
    on_own_code = next(test for test in results["tests"] if test["name"].endswith("on your own code"))
    assert on_own_code["status"] == "failed"
    assert results["score"] == 5 + 2.5 + 10


def test_only_the_template_drops_the_rule():
    folders = [TEMPLATE, ROOT, ROOT / "examples/video_poker"]
    assert [load_assignment(folder).rubric.student_tests.must_pass for folder in folders] == [False, True, True]


def test_the_key_is_true_or_false(tmp_path):
    with pytest.raises(InputError, match="must_pass.*true or false"):
        small_assignment(tmp_path, "sometimes")
