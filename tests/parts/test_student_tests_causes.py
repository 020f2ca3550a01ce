"""The usual causes of a low score for a student's tests are named in every view, and give no answer away."""

import pytest
from helpers.engine import as_files, details_of, make_assignment

from harness.assignment.syntax import parse_quietly
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_set import FORMAT, Bug, BugSet
from harness.parts.student_tests.copied_code import notes_on_copied_code
from harness.parts.student_tests.judge import judge_student_tests
from harness.parts.student_tests.missing_assertions import notes_on_missing_assertions
from harness.runner.events import Case, Ending, Finished
from harness.runner.session import Run

WORK = "def double(number):\n    return number + number\n"
HEADER = "import pytest, work\nfrom work import double\n"
RIGHT = "def test_right(): assert [double(n) for n in (-3, 0, 1, 7)] == [-6, 0, 2, 14]\n"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    files = {
        "reference/work.py": WORK + "def _hidden_helper(): pass\n",
        "reference/bugs.py": "def double__adds(number):\n    'Try another number.'\n    return number + 2\n",
    }
    parts = "student_tests: {points: 5, must_pass: false}"
    assignment = make_assignment(tmp_path_factory.mktemp("double"), files, ["work.py"], parts=parts)
    bug = Bug(id="double__adds", file="work.py", function="double", hint="Try another number.")
    with SubmissionGrader(assignment, (), BugSet(FORMAT, "", (bug,)), shortcuts=True) as grader:
        yield grader


def always_shown(details):
    return " ".join([details.explanation, *details.notes])


CAUSES = {
    "no assertion": (HEADER + "def test_a(): double(2) == 4", ["no `assert` in test_a."]),
    "only the type": (HEADER + "def test_a(): assert isinstance(double(2), int)", ["`assert` the exact answer"]),
    "pasted": (WORK + RIGHT, ["own copy of `double`", "called nothing"]),
    "fixture": (HEADER + "def test_a(two): assert double(two) == 4", ["no fixture for `two`"]),
    "all wrong": (HEADER + "def test_a(): assert double(2) == 5", ["fails 1 of your tests"]),
    "wrong on import": (HEADER + "assert double(2) == 2\ndef test_a(): assert double(1)", ["cannot be imported"]),
    "xfail": (HEADER + "@pytest.mark.xfail\ndef test_a(): assert double(2) == 5", ["None of your tests passes"]),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_a_score_of_nothing_has_its_cause_and_no_other(grader, cause):
    tests, wanted = CAUSES[cause]
    work = "def double(number): return 2\n" if cause == "wrong on import" else WORK
    details = details_of(grader, {"work.py": work, "student_tests.py": tests}, "student_tests")
    assert "They caught no bug, so they earn nothing." in details.explanation
    found = [words for _, expected in CAUSES.values() for words in expected if words in always_shown(details)]
    if cause == "no assertion":
        found.remove("`assert` the exact answer")
    assert found == wanted
    assert ("Your own code fails" in details.explanation) == (cause == "all wrong")


def test_wrong_tests_are_counted_but_neither_named_nor_corrected(grader):
    work = "def double(number): return 0 if number > 400 else 2 * number\n"
    guesses = "@pytest.mark.parametrize('n', [2, 433, 444])\ndef test_guess(n): assert double(n) < 5\n"
    details = details_of(grader, {"work.py": work, "student_tests.py": HEADER + RIGHT + guesses}, "student_tests")
    shown = always_shown(details)
    assert "fails 2 of your tests" in shown and "Each function has its own points" in shown
    assert len(details.notes) == 1 and "test_guess" not in shown and "866" not in shown


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        ("from conftest import two\n" + RIGHT, "does not read conftest.py. Move what you import"),
        (HEADER + RIGHT, "cannot tell whether your tests expect the right answers"),
        *((CAUSES[cause][0], CAUSES[cause][1][0]) for cause in ("no assertion", "pasted", "fixture")),
    ],
    ids=range(5),
)
def test_without_a_reference_the_causes_in_the_students_files_are_named(grader, tests, words):
    files = as_files({"work.py": WORK, "student_tests.py": tests})
    shown = always_shown(judge_student_tests(grader.targets, None, files))
    assert words in shown and "caught no bug" not in shown


CHECKED = [
    "def test_a():\n    with pytest.raises(TypeError): double()",
    "def test_a():\n    if double(1) != 2: pytest.fail('no')",
    "def test_a():\n    if double(1) != 2: raise ValueError",
    "def same(a, b): assert a == b\ndef outer(n): same(double(n), 2 * n)\ndef test_a(): outer(1)",
    "same = unittest.TestCase().assertEqual\ndef test_a(): same(double(1), 2)",
    "from numpy.testing import assert_equal as same\ndef test_a(): same(double(1), 2)",
    "from helpers import verify as same\ndef test_a(): same(double(1), 2)",
    "import helpers\ndef test_a(): helpers.verify(double(1), 2)",
    "@pytest.fixture(autouse=True)\ndef after():\n    yield\n    assert SEEN\ndef test_a(): SEEN.append(double(1))",
    "def test_a(): pass\ndef test_a(): assert double(1) == 2",
]
UNCHECKED = ["def test_a(): return double(1) == 2", "def test_b(): n = 1; assert n\ndef test_a(): n = double(1)"]


@pytest.mark.parametrize("tests", CHECKED + UNCHECKED, ids=range(len(CHECKED + UNCHECKED)))
def test_a_test_that_checks_in_another_way_is_not_told_to_assert(grader, tests):
    case = "student_tests.py::test_a"
    run = Run(cases=[Case(case)], endings={case: Finished(Ending.PASSED)})
    files = {"helpers.py": b"def verify(a, b): assert a == b"}
    notes = notes_on_missing_assertions(grader.targets, files, parse_quietly(tests), run)
    assert bool(notes) == (tests in UNCHECKED)


@pytest.mark.parametrize(
    ("tests", "is_copy"),
    [
        (HEADER + WORK + RIGHT, True),
        (WORK + HEADER + RIGHT, False),
        (WORK + "from work import *\n" + RIGHT, False),
        (HEADER + WORK + "def test_a(): assert work.double(1) == double(1)", False),
        ("from work import double as real\n" + WORK + "def test_a(): assert real(1) == double(1)", False),
        (WORK + "def test_a():\n    from work import double\n    assert double(1) == 2", False),
        ("@pytest.fixture\ndef double(): return 2\ndef test_a(double): assert double", False),
        ("def _hidden_helper(): return 2\ndef test_a(): assert _hidden_helper()", False),
    ],
    ids=range(8),
)
def test_only_a_copy_that_takes_the_place_of_the_real_code_is_called_one(grader, tests, is_copy):
    assert bool(notes_on_copied_code(grader.targets, parse_quietly(tests))) == is_copy
