"""`harness check` names those of a student's tests that grading will leave out."""

import re

import pytest
from helpers.engine import as_files, make_assignment

from harness.checking.handout_grader import check_files
from harness.checking.public_copy import public_copy

REFERENCE = """
def load():
    return [1]

def double(number):
    return 2 * number

def play():
    print(double(int(input())))

class Stack:
    def __init__(self):
        self._items = []
    def push(self, item):
        self._items.append(item)
    def top(self):
        return self._items[-1]
"""
OWN_CODE = f"""{REFERENCE}
    def size(self):
        return len(self._items)

def _twice(text):
    return text + text

def triple(number):
    return 3 * number
"""
TESTS = """
import pytest
import work
from work import *

def test_plain(): assert double(2) == 4
def test_method(): s = Stack(); s.push(1); assert s.top() == 1
def test_with_a_helper_too(): assert double(triple(1)) == 6
def test_typed(run_script): run_script(play, [4]).expect(8)
def test_just_wrong(): assert double(2) == 5

@pytest.mark.skip
def test_skipped(): assert double(1) == 2
@pytest.mark.xfail
def test_xfail(): assert double(1) == 3
def test_private_attribute(): assert Stack()._items == []
def test_private_helper(): assert work._twice("a") == "aa"
def test_own_helper(): assert triple(1) == 3
def test_own_method(): assert Stack().size() == 0
def test_given(): assert load() == [1]
def test_script(run_script): run_script("work.py").expect_only("")
def test_mine():
    class Mine(Stack): pass
    s = Mine(); s.push(1); assert s.top() == 1
def check_double(): assert double(0) == 0
class StackTests:
    def test_inside(self): assert Stack()
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    parts = "student_tests: {points: 1, must_pass: false}"
    folder = tmp_path_factory.mktemp("course")
    assignment = make_assignment(
        folder, {"reference/work.py": REFERENCE}, ["work.py"], parts=parts, more="given: work.load"
    )

    def notes_on(tests):
        files = as_files({"work.py": OWN_CODE, "student_tests.py": tests})
        with public_copy(assignment) as handout:
            return check_files(handout, files, ("student_tests",), []).details["student_tests"].notes

    return notes_on


def test_each_test_that_catches_nothing_is_named_with_its_reason(notes):
    found = {}
    for note in notes(TESTS):
        found |= dict.fromkeys(re.findall(r"\b(?:test_\w+|check_double|StackTests)", note), note)
    reasons = {
        "test_skipped": "is skipped",
        "test_xfail": "xfail",
        "test_private_attribute": "_items",
        "test_private_helper": "called nothing that the grader puts bugs in",
        "test_own_helper": "called nothing",
        "test_given": "called nothing",
        "test_script": "called nothing",
        "test_own_method": "need not have `size`",
        "test_mine": "subclass",
        "check_double": "pytest does not run",
        "StackTests": "pytest does not run",
    }
    assert found.keys() == reasons.keys()
    for test, reason in reasons.items():
        assert reason in found[test]


def test_a_file_that_the_grader_cannot_import_is_told(notes):
    (note,) = notes("from work import *\nclass Mine(Stack): pass\ndef test_a(): assert double(1) == 2")
    assert note.startswith("None of your tests will count") and "subclass" in note


@pytest.mark.parametrize(
    "tests",
    [
        "ANSWER = double(1)\ndef test_a(): assert ANSWER == 2",
        "@pytest.fixture(scope='module')\ndef two(): return double(1)\n"
        "def test_a(two): assert two\ndef test_b(two): assert two == 2",
    ],
)
def test_a_test_of_an_earlier_answer_counts(notes, tests):
    assert notes(f"import pytest\nfrom work import *\n{tests}") == ()
