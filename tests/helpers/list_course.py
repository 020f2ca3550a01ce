"""An assignment with a function and a class, whose suites have holes, and a class of students who fall into them."""

import json

from helpers.engine import make_assignment
from helpers.support import harness, write_tree

UNIQUE = """
def unique(items):
    kept = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept
"""
UNIQUE_BY_DICT = "def unique(items):\n    return list(dict.fromkeys(items))\n"
# It is wrong where an item appears three times.
UNIQUE_DROPS_ONE = """
def unique(items):
    backwards = items[::-1]
    for item in set(items):
        if backwards.count(item) > 1:
            backwards.remove(item)
    return backwards[::-1]
"""
UNIQUE_SORTS = "def unique(items):\n    return sorted(set(items))\n"  # It fails a public test.
LINE = """
class Line:
    def __init__(self):
        self._waiting = []

    def join(self, number):
        self._waiting.append(number)

    def serve(self):
        if not self._waiting:
            raise IndexError("nobody waits")
        return self._waiting.pop(0)

    def __len__(self):
        return len(self._waiting)
"""
LINE_IGNORES_REPEATS = LINE.replace("self._waiting.append", "if number not in self._waiting: self._waiting.append")
UNIQUE_TESTS = """
from lists import unique

def test_empty():
    assert unique([]) == []

def test_no_repeat():
    assert unique([3, 1, 2]) == [3, 1, 2]

def test_repeat():
    assert unique([4, 9, 4, 6]) == [4, 9, 6]
"""
LINE_TESTS = """
import pytest
from lists import Line

def test_first_come_first_served():
    line = Line()
    line.join(5)
    line.join(2)
    line.join(8)
    assert line.serve() == 5
    assert len(line) == 2

def test_nobody_waits():
    with pytest.raises(IndexError):
        Line().serve()
"""
SECRET_CALL = "unique([7, 7, 1])"
SECRET_TESTS = f"from lists import unique\n\ndef test_side_by_side():\n    assert {SECRET_CALL} == [7, 1]\n"
RIGHT = {"ada": UNIQUE + LINE, "ben": UNIQUE_BY_DICT + LINE, "cy": f"# Mine.\n{UNIQUE}{LINE}"}


def list_assignment(folder, changes=None, *, with_line=False, settings=None):
    """With `settings`, even empty ones, the rubric scores students' tests."""
    tests = UNIQUE_TESTS + (LINE_TESTS if with_line else "")
    files = {
        "reference/lists.py": UNIQUE + (LINE if with_line else ""),
        "public_tests/test_lists.py": tests,
        "secret_tests/test_more.py": SECRET_TESTS,
    }
    parts = "public: {points: 5}, secret: {points: 5}"
    if settings is not None:
        parts += f", student_tests: {{points: 10, must_pass: false{settings}}}"
        files["reference/student_tests.py"] = tests + SECRET_TESTS
    more = "limits: {call_seconds: 0.3}"
    return make_assignment(folder, files | (changes or {}), ["lists.py"], parts=parts, more=more).root


def grade_programs(folder, programs):
    write_tree(folder / "class", {f"{student}/lists.py": code for student, code in programs.items()})
    harness("grade", "class", "--jobs", 1, cwd=folder)


def read_json(path):
    return json.loads(path.read_bytes())
