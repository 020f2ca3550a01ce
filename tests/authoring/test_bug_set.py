"""The bug set that `harness verify` builds from the reference and the suites alone."""

import shutil

import msgspec
import pytest
from helpers.engine import details_of, make_assignment
from helpers.list_course import LINE, SECRET_CALL, UNIQUE, list_assignment, read_json
from helpers.made_once import made_once
from helpers.support import harness, write_tree

from harness.assignment.find import load_assignment
from harness.calls.kinds import Kind
from harness.grading.assignment_grader import AssignmentGrader
from harness.results.bug_score import function_worths, share_caught

pytestmark = pytest.mark.slow

EMPTY = "Try `unique` where `items` is empty."
FIRST_JOIN = "Try `Line.join` where the object is new, and check what it has done."
SECOND_JOIN = "Try `Line.join` where `join` has been used once before, and check what it has done."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def make(root):
        return harness("verify", cwd=list_assignment(root, with_line=True, settings="")).stdout

    root, said = made_once(tmp_path_factory, "lists", make)
    assert "probably equivalent" in said
    return root


@pytest.fixture(scope="module")
def grader(folder):
    with AssignmentGrader(load_assignment(folder)) as grader:
        yield grader


def judged(grader, body):
    tests = f"from lists import *\ndef test_it(): {body}\n"
    return details_of(grader, {"lists.py": UNIQUE + LINE, "student_tests.py": tests}, "student_tests")


def verify_module(folder, work, tests, settings="", status=0):
    files = {"reference/work.py": work, "public_tests/test_work.py": tests, "reference/student_tests.py": tests}
    make_assignment(folder, files, ["work.py"], parts=f"public: {{points: 5}}, student_tests: {{points: 5{settings}}}")
    return harness("verify", cwd=folder, status=status).stdout


def bugs_in(folder):
    return read_json(folder / "bug_set.json")["bugs"]


@pytest.mark.parametrize(
    ("body", "hint", "is_caught"),
    [
        ("assert unique([]) == []", EMPTY, True),
        ("assert unique([8, 8, 0]) == [8, 0]", EMPTY, False),
        ("line = Line(); line.join('a'); line.join('b'); assert len(line) == 2", SECOND_JOIN, True),
        ("line = Line(); line.join('a'); line.join('b'); assert line.serve() == 'a'", SECOND_JOIN, False),
        ("line = Line(); line.join('a'); assert len(line) == 1", SECOND_JOIN, False),
        ("line = Line(); line.join('a'); assert len(line) == 1", FIRST_JOIN, True),
        ("assert Line().join('a') is None; assert unique([]) == []", FIRST_JOIN, False),
    ],
)
def test_a_kind_bug_is_caught_by_doing_what_its_hint_says(grader, body, hint, is_caught):
    bugs = [bug for function in judged(grader, body).functions for bug in function.bugs]
    assert [bug.caught for bug in bugs if bug.hint == hint] == [is_caught]


@pytest.mark.parametrize(
    "check", ["unique(items)", "assert type(unique(items)) is list", "assert unique(items) == unique(items)"]
)
def test_tests_that_know_no_answer_earn_nothing(grader, check):
    details = judged(grader, f"\n    for items in ([], [1], [2, 1, 2], [1, 2, 3]): {check}")
    assert share_caught(details, 3) == 0


def test_a_bug_of_two_kinds_needs_a_call_that_is_of_both(folder, grader):
    pairs = [bug for bug in bugs_in(folder) if "also" in bug.get("when", {})]
    assert pairs and all(" and " in bug["hint"] for bug in pairs)
    for items in ([], [4, 9, 4, 6], [7, 7, 1], [3, 1, 2], [1, 2]):
        right = list(dict.fromkeys(items))
        details = judged(grader, f"assert unique({items}) == {right}")
        caught = {bug.hint for function in details.functions for bug in function.caught}
        for bug in pairs:
            first, second = (msgspec.convert(bug["when"][key], Kind).words for key in ("kind", "also"))
            singles = {f"Try `unique` where {words}." for words in (first, second)}
            assert (bug["hint"] in caught) is (singles <= caught)


def test_each_hint_names_its_function_and_none_shows_a_hidden_test(folder):
    for bug in bugs_in(folder):
        assert bug["hint"].startswith(f"Try `{bug['function']}` ") and SECRET_CALL not in bug["hint"]


def test_a_function_counts_by_what_can_go_wrong_in_it(grader):
    worths = function_worths(judged(grader, "assert unique([]) == []").functions, 3)
    assert worths["unique"] > 2 * worths["Line.__len__"]


def test_a_student_is_told_what_each_function_is_worth(folder, tmp_path):
    harness("grade", "reference", "--results", tmp_path, cwd=folder)
    shown = harness("show", "reference", "--results", tmp_path, cwd=folder).stdout
    assert len([line for line in shown.splitlines() if "bugs" in line and "points" in line and " / " in line]) == 5


def test_verify_says_what_a_new_set_will_move(decorated, tmp_path):
    copy = shutil.copytree(decorated, tmp_path / "copy")
    assert any("weight" in bug for bug in bugs_in(copy))
    rubric = (copy / "rubric.yaml").read_text()
    write_tree(copy, {"rubric.yaml": rubric.replace("student_tests: {", "student_tests: {equal_functions: true, ")})
    assert "stale" in harness("grade", "reference", cwd=copy, status=2).stderr
    said = harness("verify", cwd=copy).stdout
    assert "the next `harness grade` may move test scores" in said and " to 1.67," in said
    assert not any("weight" in bug for bug in bugs_in(copy))


def test_a_survivor_is_shown_with_its_missing_test_and_can_be_marked_as_equivalent(tmp_path):
    work = "def is_adult(age):\n    return age > 17\n"
    tests = "from work import *\ndef test_it(): assert [is_adult(age) for age in (2, 17, 41)] == [False, False, True]\n"
    said = verify_module(tmp_path, work, tests, status=1)
    assert "Missing test: is_adult(18) returns True." in said
    advice = next(line.strip() for line in said.splitlines() if line.strip().startswith("equivalent:"))
    assert "1 (marked as equivalent)" in verify_module(tmp_path, work, tests, f", {advice}")


def test_a_boundary_inside_a_text_is_a_missing_test(tmp_path):
    work = "def is_valid(time):\n    return int(time[2:]) < 60\n"
    tests = "from work import *\ndef test_it(): assert [is_valid('1:15'), is_valid('1:75')] == [True, False]\n"
    assert "Missing test: is_valid('1:60') returns False." in verify_module(tmp_path, work, tests, status=1)


def test_an_argument_counts_by_position_by_keyword_and_as_a_default(tmp_path):
    work = "def order(items, down=False):\n    return sorted(items, reverse=down)\n"
    start = "from work import order\ndef test_it(): "
    tests = f"{start}assert [order([2, 3, 1], down=down) for down in (False, True)] == [[1, 2, 3], [3, 2, 1]]"
    assert "Missing test: order([2, 3, 1]) returns [1, 2, 3]." in verify_module(tmp_path, work, tests, status=1)
    with AssignmentGrader(load_assignment(tmp_path)) as grader:
        for call in ("order([5, 4])", "order([5, 4], False)", "order(down=False, items=[5, 4])"):
            files = {"work.py": work, "student_tests.py": f"{start}assert {call} == [4, 5]"}
            (function,) = details_of(grader, files, "student_tests").functions
            assert "Try `order` where `down` is `False`." in {bug.hint for bug in function.caught}


def test_no_hint_has_a_text_that_only_a_hidden_test_has(tmp_path):
    work = "def greet(name):\n    return name.title() if name.islower() else name\n"
    public = "from work import greet\ndef test_small(): assert greet('ann') == 'Ann'\n"
    secret = "from work import greet\ndef test_large(): assert greet('ZELDA') == 'ZELDA'\n"
    files = {"reference/work.py": work, "reference/student_tests.py": public + secret}
    files |= {"public_tests/test_open.py": public, "secret_tests/test_closed.py": secret}
    parts = "public: {points: 5}, secret: {points: 5}, student_tests: {points: 5}"
    harness("verify", cwd=make_assignment(tmp_path, files, ["work.py"], parts=parts).root)
    hints = [bug["hint"] for bug in bugs_in(tmp_path)]
    assert "Try `greet` where `name` has a capital letter." in hints and "ZELDA" not in "".join(hints)


def test_an_answer_too_large_to_print_is_left_alone(tmp_path):
    tests = "from work import power\ndef test_it(): assert [power(3), power(20000)] == [8, 2**20000]\n"
    assert "ready to release" in verify_module(tmp_path, "def power(n):\n    return 2**n\n", tests)


def test_a_helper_that_no_test_calls_belongs_to_its_caller(tmp_path):
    work = "def is_adult(age):\n    return age >= 18\n\ndef fee(age):\n    return 9 if is_adult(age) else 5\n"
    verify_module(tmp_path, work, "from work import *\ndef test_it(): assert list(map(fee, (17, 18, 19))) == [5, 9, 9]")
    assert {bug["function"] for bug in bugs_in(tmp_path)} == {"fee"}
    assert any(bug["id"].startswith("fee:is_adult-") for bug in bugs_in(tmp_path))


@pytest.fixture(scope="module")
def decorated(tmp_path_factory):
    work = """
        import functools

        @functools.cache
        def is_many(number):
            return number > 3

        class Box:
            def __init__(self, side):
                self._side = side

            @property
            def is_large(self):
                return self._side > 3
    """
    tests = """
        from work import Box, is_many
        def test_many(): assert [is_many(3), is_many(4)] == [False, True]
        def test_large(): assert [Box(3).is_large, Box(4).is_large] == [False, True]
    """
    root, _ = made_once(tmp_path_factory, "decorated", lambda root: verify_module(root, work, tests))
    return root


def test_decorated_functions_and_properties_are_mutated(decorated):
    off_by_one = [bug for bug in bugs_in(decorated) if ">= 3" in bug.get("edit", {}).get("inserted", "")]
    assert {bug["function"] for bug in off_by_one} == {"is_many", "Box.is_large"}


def test_a_catch_by_lucky_random_numbers_earns_nothing(tmp_path):
    work = "import random\n\ndef spin():\n    return random.randint(1, 6)\n"
    thorough = "from work import spin\ndef test_it(): assert {spin() for _ in range(100)} == set(range(1, 7))\n"
    verify_module(tmp_path, work, thorough)
    few = "from work import spin\ndef test_{}(): assert all(spin() in range(1, 7) for _ in range(4))\n"
    with AssignmentGrader(load_assignment(tmp_path)) as grader:

        def share(tests):
            return share_caught(details_of(grader, {"work.py": work, "student_tests.py": tests}, "student_tests"), 3)

        assert share(thorough) == 1
        assert {share(few.format(name)) for name in ("a", "die", "faces", "range", "roll", "spin")} == {0}
