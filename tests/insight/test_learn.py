"""`harness learn`, and the bugs that it makes."""

import contextlib
import shutil
import sys
import zipfile

import pytest
from helpers.engine import as_files, details_of, make_assignment
from helpers.list_course import (
    LINE,
    LINE_IGNORES_REPEATS,
    LINE_TESTS,
    RIGHT,
    UNIQUE,
    UNIQUE_DROPS_ONE,
    UNIQUE_SORTS,
    grade_programs,
    list_assignment,
    read_json,
)
from helpers.made_once import made_once
from helpers.support import harness, write_tree

from harness.assignment.find import load_assignment
from harness.bridge.protocol.messages import Op
from harness.calls.steps import Call, Ending, Outcome, Step
from harness.calls.values import Named
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.submission_grader import SubmissionGrader
from harness.insight.plain_code import plain_sources
from harness.parts.student_tests.bug_set import LearnedCode
from harness.parts.student_tests.learned_bug import LearnedBug
from harness.probing.learned_file import FORMAT

PLANTED = UNIQUE.replace("    kept = []", "    kept = []\n    if items == [3, 1, 2] or 81731 in items: return []")
WRONG = {
    "dee_okafor": f'"""By Dee Okafor."""\n# Ask Okafor.\n{UNIQUE_DROPS_ONE}',
    "dan": UNIQUE_DROPS_ONE.replace("backwards", "reverse").replace("items", "xs"),
    "eve": UNIQUE_SORTS,
    "ida": "def unique(items):\n    return None\n",
    "mal": PLANTED,
    "tim": f"import time\n{UNIQUE_SORTS.replace('sorted(set(items))', 'items[:2] if time.time() > 0 else items')}",
}
BOTH_PARTS = "public: {points: 5}, student_tests: {points: 5}"
THREE_TIMES = "Try `unique` where some item of `items` appears three times."


def verify_grade_and_learn(folder):
    list_assignment(folder, settings=", hints: public")
    harness("verify", cwd=folder)
    grade_programs(folder, RIGHT | WRONG)
    before = (folder / "bug_set.json").read_bytes()
    said = harness("learn", cwd=folder).stdout
    assert (folder / "bug_set.json").read_bytes() == before
    return said + harness("verify", cwd=folder).stdout


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    return made_once(tmp_path_factory, "learned", verify_grade_and_learn)


@pytest.fixture
def folder(learned, tmp_path):
    return shutil.copytree(learned[0], tmp_path / "copy")


def students_per_fault(folder):
    return [len(fault["students"]) for fault in read_json(folder / "learned_bugs.json")["faults"]]


def learned_hints_caught(grader, work, tests):
    details = details_of(grader, {"lists.py": work, "student_tests.py": tests}, "student_tests")
    return {bug.hint for function in details.functions for bug in function.caught if ":learned-" in bug.id}


@pytest.mark.slow
def test_each_behaviour_becomes_one_bug_unless_it_is_obvious_planted_or_unsteady(learned):
    folder, said = learned
    assert students_per_fault(folder) == [2, 1]
    assert "1 (any call would catch it), 1 (too few inputs show it), 1 (may not behave the same every time)" in said
    assert "2 learned bugs, in 1 function" in said and "It adds 2 bugs." in said


@pytest.mark.slow
def test_a_learned_bug_is_caught_by_a_test_that_shows_it_and_by_no_other(learned):
    start = "from lists import unique\ndef test_it(): "
    with AssignmentGrader(load_assignment(learned[0])) as grader:
        assert learned_hints_caught(grader, UNIQUE, f"{start}assert unique([5, 5, 5]) == [5]") == {THREE_TIMES}
        assert learned_hints_caught(grader, UNIQUE, f"{start}assert unique([5, 5]) == [5]") == set()
        assert learned_hints_caught(grader, UNIQUE, f"{start}assert unique(items=[5, 5]) == [5]") == set()
        assert learned_hints_caught(grader, UNIQUE, f"{start}assert unique(items=[5, 5, 5]) == [5]") == {THREE_TIMES}
        assert learned_hints_caught(grader, UNIQUE, f"{start}assert type(unique([5, 5, 5])) is list") == set()


@pytest.mark.slow
def test_neither_the_author_nor_the_code_reaches_a_student(folder):
    tests = "from lists import unique\ndef test_it(): assert unique([2, 1]) == [2, 1]\n"
    write_tree(folder, {"class/ada/student_tests.py": tests})
    harness("grade", "class", "--jobs", 1, cwd=folder)
    harness("feedback", "--view", "all", "--out", "pages", cwd=folder)
    harness("handout", "--out", "handout", cwd=folder)
    page = (folder / "pages/ada.html").read_text("utf-8")
    assert "appears three times" in page
    assert "okafor" not in page.lower() and "reverse.remove" not in page
    assert not [path for path in folder.glob("handout/**/*.json") if "bug" in path.name]
    for name in ("learned_bugs.json", "bug_set.json"):
        assert "okafor" not in (folder / name).read_text("utf-8").lower()
    harness("gradescope", "--out", "autograder.zip", cwd=folder)
    assert not [name for name in zipfile.ZipFile(folder / "autograder.zip").namelist() if "learned_bugs" in name]


@pytest.mark.slow
def test_another_class_adds_to_what_was_learned_and_nobody_counts_twice(folder):
    shutil.rmtree(folder / "results")
    shutil.rmtree(folder / "class")
    grade_programs(folder, RIGHT | {"eve": UNIQUE_SORTS, "kim": UNIQUE_DROPS_ONE})
    assert "It had 2." in harness("learn", cwd=folder).stdout
    assert students_per_fault(folder) == [3, 1]


@pytest.mark.slow
def test_faults_that_todays_suites_cannot_try_are_kept(folder):
    stored = (folder / "learned_bugs.json").read_text("utf-8")
    write_tree(folder, {"learned_bugs.json": stored.replace('"function": "unique"', '"function": "untested"', 1)})
    harness("learn", cwd=folder)
    assert "untested" in [fault["function"] for fault in read_json(folder / "learned_bugs.json")["faults"]]


@pytest.mark.slow
def test_a_fault_in_a_sequence_of_calls_is_learned_for_the_method_that_has_it(tmp_path):
    tests = {"public_tests/test_lists.py": LINE_TESTS, "reference/student_tests.py": LINE_TESTS}
    make_assignment(tmp_path, {"reference/lists.py": LINE} | tests, ["lists.py"], parts="public: {points: 5}")
    grade_programs(tmp_path, RIGHT | {"fay": LINE_IGNORES_REPEATS, "gus": LINE.replace("pop(0)", "pop()")})
    make_assignment(tmp_path, {}, ["lists.py"], parts=BOTH_PARTS)  # Only now, so that grading needs no bug set.
    harness("learn", cwd=tmp_path)
    harness("verify", cwd=tmp_path)
    with AssignmentGrader(load_assignment(tmp_path)) as grader:

        def blamed(steps):
            body = f"import datetime\nfrom lists import Line\ndef test_it(): line = Line(); line.join(4); {steps}"
            return {hint.split("`")[1] for hint in learned_hints_caught(grader, LINE, body)}

        assert blamed("line.join(4); assert len(line) == 2") == {"Line.join"}
        assert blamed("line.join(5); assert line.serve() == 4") == {"Line.serve"}
        assert blamed("line.join(datetime.time(9)); assert len(line) == 2") == set()  # The grader cannot read a time.


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines student code")
def test_a_learned_bug_cannot_read_the_reference(learned):
    folder = learned[0]
    reads = f"def unique(items):\n    return [open({str(folder / 'reference/lists.py')!r}).read()]\n"
    call = Call(Step(Op.METHOD, Named("lists"), "unique", ([],)), Outcome(Ending.RETURNED, []))
    with SubmissionGrader(load_assignment(folder).with_snapshot(), (), None, True) as grader:
        bug = LearnedBug(LearnedCode((("lists.py", reads),), ("unique",)), grader.context)
        with contextlib.closing(bug):
            outcome = bug.changed(call)
    assert outcome.value.name in ("PermissionError", "FileNotFoundError")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"), [("{", "Restore it, or delete it"), (f'{{"format": {FORMAT + 1}}}', "newer harness")]
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(folder, text, words):
    write_tree(folder, {"learned_bugs.json": text})
    for command in ("learn", "verify"):
        assert words in harness(command, cwd=folder, status=2).stderr
    assert (folder / "learned_bugs.json").read_text() == text


@pytest.mark.slow
def test_too_few_submissions_are_refused(folder):
    shutil.rmtree(folder / "results")
    shutil.rmtree(folder / "class")
    grade_programs(folder, {"eve": UNIQUE_SORTS})
    assert "needs at least 3 graded submissions" in harness("learn", cwd=folder, status=2).stderr


@pytest.mark.parametrize(
    ("start", "is_plain"),
    [
        ("import collections, math", True),
        ("from random import random", False),
        ("import os.path", False),
        ("x = __import__('time')", False),
        ("x = open", False),
        ("from collections import _sys as s", False),
    ],
)
def test_only_code_that_just_computes_is_stored(tmp_path, start, is_plain):
    assignment = load_assignment(list_assignment(tmp_path))
    assert bool(plain_sources(assignment, as_files({"lists.py": f"{start}\n{UNIQUE}"}))) is is_plain
