"""`harness grade --cross-check`, and the same comparison in `harness verify`."""

import json

import pytest
from helpers.engine import make_assignment
from helpers.support import harness
from helpers.tiny_course import ABSOLUTE, RIGHT, TYPO, TinyCourse

# It is wrong only in a process that has imported the hidden test, and then shouts what it can read there.
TWO_FACED = """
import sys
def double(number):
    if "test_depth" in sys.modules and number == 500:
        raise ValueError("SEEN " + open(sys.modules["test_depth"].__file__).read())
    return number * 2
"""


@pytest.mark.slow
def test_differences_are_flagged_and_change_no_grade_and_reach_no_student(tmp_path):
    course = TinyCourse(tmp_path).start(ada=RIGHT, bo=ABSOLUTE, cy=TYPO)
    assert "Cross-check of 3 students: plain pytest gives the same" in course.run("grade", "class", "--cross-check")
    course.submit("class", di=TWO_FACED).run("grade", "class")
    grades = course.grades()
    out = course.run("grade", "--cross-check", "--jobs", 2)
    assert "di: Cross-check: release_tests/test_depth.py::test_large passed here, but fails under plain pytest." in out
    assert "Cross-check of 4 students: 1 flagged" in out and "No grade moved" in out
    assert course.grades() == grades == {"ada": "100", "bo": "70", "cy": "0", "di": "100"}
    assert "plain pytest differs" in (course.results / "index.html").read_text("utf-8")
    assert "SEEN" not in json.dumps(course.result("di"))
    course.run("feedback", "--view", "all", "--junit", "--out", "pages")
    for text in (
        course.run("show", "di", "--view", "release"),
        *(p.read_text("utf-8") for p in tmp_path.glob("pages/*")),
    ):
        assert "plain pytest" not in text
    assert "di: Cross-check" in course.run("grade")  # The flag lasts for as long as the verdicts do.
    assert "Cross-check" not in course.submit("class", di=RIGHT).run("grade", "class")


def test_a_loop_is_no_difference_and_a_deliberate_one_gives_its_reason(tmp_path):
    looping = "def double(number):\n    for _ in range(10**9 * (number == 500)): pass\n    return number * 2\n"
    course = TinyCourse(tmp_path).start(ada=looping, bo=RIGHT + "input()\n")
    course.extend_rubric("limits: {call_seconds: 0.2}")
    out = course.run("grade", "class", "--cross-check")
    assert course.grades() == {"ada": "70", "bo": "100"}
    assert "ada: Cross-check" not in out and "(pytest could not import the test's file with this code)" in out


@pytest.mark.slow
def test_a_student_who_was_held_and_then_settled_stays_so(tmp_path):
    deep = (
        "def double(n):\n    deep = []\n    for _ in range(5000): deep = [deep]\n    return deep if n < 0 else 2 * n\n"
    )
    course = TinyCourse(tmp_path).start(ada=deep)
    assert "test_negative cannot be judged" in course.run("grade", "class")
    course.run("adjust", "ada", "--set", "release=30", "--reason", "read by eye")
    course.run("grade", "--cross-check")
    assert course.grades() == {"ada": "70"} and course.result("ada")["hold"]["cause"] == "grading"


@pytest.mark.slow
def test_verify_finds_a_vacuum_that_nothing_else_notices(tmp_path):
    work = "import sys\ndef ready(loud):\n    if loud:\n        import colorsys\n    return 1\n"
    test = "import sys, work\ndef test_it(): assert work.ready(False) == 1 and 'colorsys' not in sys.modules"
    make_assignment(tmp_path, {"reference/work.py": work, "public_tests/test_a.py": test}, ["work.py"])
    out = harness("verify", cwd=tmp_path, status=1).stdout
    assert "line 3 of work.py changed to `if True:`, public_tests/test_a.py::test_it passed here, but fails" in out
    make_assignment(tmp_path, {}, ["work.py"], parts="public: {points: 10, together: [test_a.py]}")
    assert "Plain pytest gives the same verdicts" in harness("verify", cwd=tmp_path).stdout
