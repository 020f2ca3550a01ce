"""A failure's explanation is true: its calls give its actual value, and its hints have been checked."""

import random
import re

import msgspec
import pytest
from helpers.engine import as_files, failures, make_assignment
from helpers.generated_suites import GIVEN, make_solution, make_suite
from helpers.long_run import sized
from helpers.pasting import untrue
from helpers.support import ROOT, write_tree

from harness.assignment.find import load_assignment
from harness.errors import GraderFault
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job
from harness.runner.confirmation import NOT_CONFIRMED

EXPLAINED = ROOT / "tests/data/explained"
STUDENT = {path.name: path.read_text() for path in (EXPLAINED / "student").glob("*.py")}


def failed(grader, sources):
    """By the test's id, without the words that every id has."""
    found = failures_by_id(grader, sources)
    return {name.replace("test_", "").replace(".py", ""): failure for name, failure in found.items()}


def failures_by_id(grader, sources):
    outcome = grader.grade(Job("student", as_files(sources), ("public",)))
    return {test.id: test.failure for test in outcome.details["public"].failed_tests}


def untrue_of(found, assignment, sources, folder):
    write_tree(folder, {**assignment.provided_files(), **sources})
    return untrue(msgspec.to_builtins(list(found)), folder)


def without_imports(failure):
    return [line for line in failure.call.split("\n") if line and not line.startswith(("from ", "import "))]


# For each test: the listed calls, the expected value and the actual one.
VALUES = {
    "bridged::plain": (["double(5)"], "10", "7"),
    "bridged::expected_first": (["double(5)"], "10", "7"),
    "bridged::earlier_result": (["double(5)"], "10", "7"),
    "bridged::same_small_result": (["length(Link('a'))"], "1", "2"),
    "bridged::derived": (
        ["result = shout(['a', 'bb', 'ccc'])  # returns ['BB', 'CCC']", "[len(word) for word in result]"],
        "[1, 2, 3]",
        "[2, 3]",
    ),
    "bridged::length": (["result = shout(['a', 'b'])  # returns ['B']", "len(result)"], "2", "1"),
    "bridged::helper": (["result = shout(['a', 'b', 'c'])  # returns ['B', 'C']", "len(result)"], "3", "2"),
    "bridged::isinstance": (["result = pair(1, 2)  # returns (1, 1)", "isinstance(result, list)"], "True", "False"),
    "bridged::unpacked": (["result = pair(1, 2)  # returns (1, 1)", "result[1]"], "2", "1"),
    "bridged::member": (["shout(['a', 'b'])"], "something that contains 'A'", "['B']"),
    "bridged::one_of": (["double(5)"], "one of (10, 11)", "7"),
    "bridged::range": (["double(5)"], "more than 9", "7"),
    "bridged::either": (["double(5)  # returns 7", "double(6)  # returns 8"], "", ""),
    "bridged::in_place": (["items = [3, 1, 2]", "tidy(items)", "items"], "[1, 2, 3]", "[2, 1, 3]"),
    "bridged::result_that_a_later_call_should_change": (
        ["result = collect(3, [4])", "tidy(result)", "tidy(result)", "result"],
        "[3, 4]",
        "[4, 3]",
    ),
    "bridged::same_argument_twice": (
        ["table = {}", "enter(table, 'a')", "enter(table, 'b')", "table"],
        "{'a': 0, 'b': 1}",
        "{}",
    ),
    "bridged::chain": (["length(Link('a', Link('b', Link('c'))))"], "3", "2"),
    "bridged::filled_object": (["pile = Pile()", "pile._items = [7]", "height(pile)"], "1", "0"),
    "bridged::own_repr": (["worth([Coin(5), Coin(10)])  # [5c, 10c]"], "15", "2"),
    "bridged::counter": (["price('tea')", "given.looks"], "at most 1", "2"),
    "bridged::module_state": (["remember('Ada')", "remembered()"], "['Ada']", "[]"),
    "bridged::state_from_an_earlier_test": (
        ["# An earlier test made these calls, and their effect is still there:", "collect(1)"]
        + ["# This test:", "collect(2)"],
        "[2]",
        "[1, 2]",
    ),
    "bridged::generator": (["generator = countdown(3)", "list(generator)"], "[3, 2, 1]", "[3, 2]"),
    "bridged::typed": (["add_typed()  # typed: '3', '4'"], r"'First: Second: 7\n'", r"'First: Second: 34\n'"),
    "bridged::not_raised": (["root(-4)"], "raises ValueError", "returned 2.0"),
    "bridged::message_of_exception": (["root(-9)  # raises ValueError: too small"], "'negative'", "'too small'"),
    "bridged::raises": (["inverse(0)"], "None", "raised ZeroDivisionError: division by zero"),
    "bridged::related_object": (
        ["bag = Bag()", "bag.add(1)", "bag2 = Bag(bag)", "bag.add(2)", "bag2.size()"],
        "1",
        "2",
    ),
    "bridged::call_that_did_nothing": (
        ["bag = Bag()", "for number in range(10):", "    bag.add(number)", "bag.take()", "bag.size()"],
        "9",
        "10",
    ),
    "bridged::many_calls": (
        ["bag = Bag()", "for number in range(0, 600, 3):", "    bag.add(number)", "bag.size()"],
        "200",
        "30",
    ),
    "bridged::objects": (["Point(2) + Point(3)"], "Point(5)", "Point(6)"),
    "both::changed_by_the_test": (
        ["result = grid(2)", "result[0][0] = 1", "result"],
        "[[1, 0], [0, 0]]",
        "[[1, 0], [1, 0]]",
    ),
    "bridged::file": (
        ["Path('example_a.txt').write_text('abc', encoding='utf-8')", "size_of(Path('example_a.txt'))"],
        "3",
        "1",
    ),
    "bridged::fail": (["double(3)  # returns 5", "double(2)  # returns 4"], "", ""),
    "together::fixture": (["bag = Bag()", "bag.add(1)", "filled = bag", "filled.take()", "filled.size()"], "0", "1"),
    "bridged::script": (["python ask.py  # typed: '5'"], r"'n: 10\n'", r"'n: 7\n'"),
    "bridged::program": (["python ask.py  # typed: '5'"], r"'n: 10\n'", r"'n: 7\n'"),
    "bridged::script_that_asks_for_ever": (["python ask.py  # typed: '3'"], "", "no answer"),
    "bridged::Unit::expected_first": (["double(5)"], "10", "7"),
    "bridged::Unit::objects": (["Point(2) + Point(3)"], "Point(5)", "Point(6)"),
    "bridged::Unit::in": (["shout(['a', 'b'])"], "something that contains 'A'", "['B']"),
    "bridged::Unit::any_order": (["shout(['a', 'b'])"], "['B', 'A'], in any order", "['B']"),
    "together::helper_function": (["def add_three(number):", "    return number + 3", "twice(add_three, 1)"], "7", "4"),
    "together::parameter": (["len(work.shout(['a', 'b']))  # shout returns ['B']"], "2", "1"),
    "together::raises": (["work.inverse(0)"], "None", "raised ZeroDivisionError: division by zero"),
    "together::endless_loop": (["work.digits(10)"], "", ""),
    "together::Together::lambda": (["twice(lambda number: number + 3, 1)"], "7", "4"),
    "together::Together::expected_first": (["twice(lambda number: number * 2, 1)"], "4", "2"),
    "together::Together::set_up": (["bag = Bag()", "bag.add(1)", "bag.take()", "bag.size()"], "0", "1"),
    "together::Together::not_raised": (["work.root(-4)"], "raises ValueError", "no exception"),
}
# The expected and the actual value, in the tests that run both across the bridge and together.
SIDES = {
    "fixture": ("0", "1"),
    "model": ("less than 1", "3"),
    "class_variable": ("1", "0"),
    "before_and_after": ("0", "1"),
    "table_of_cases": ("6", "5"),
    "separate_objects": ("a separate object, not the very same [0, 0]", "[0, 0]"),
    "Attributes::in_place": ("[1, 2, 3]", "[2, 1, 3]"),
}
MESSAGES = {
    "bridged::plain": "",
    "bridged::type": "The actual value has the type `tuple`, and the expected one `list`.",
    "bridged::no_return": "`find` reached its end without a `return`, so its result is None.",
    "bridged::returns_none": "",
    "bridged::cannot_go_on": "The test could not go on at `len(work.nothing_found([2]) * [0])`: "
    "TypeError: can't multiply sequence by non-int of type 'NoneType'.",
    "bridged::prints_instead": "Your code prints the right value, but it must `return` it.",
    "bridged::either": "The test needs this to be true: `(7 == 10 or 8 == 12)`.",
    "bridged::Unit::expected_first": "Five and five.",
    "bridged::Unit::objects": "",
}
LINES_POINTED_AT = {
    "bridged::endless_loop": "while _is_large(number):",
    "bridged::loop_around_a_long_one": "while count:",
    "together::endless_loop": "while _is_large(number):",
    "bridged::program_that_never_ends": "while True:",
    "bridged::script_that_asks_for_ever": 'number = int(input("n: "))',
}


def test_each_way_to_check_a_result_is_explained(tmp_path):
    assignment = load_assignment(EXPLAINED)
    with AssignmentGrader(assignment) as grader:
        found = failed(grader, STUDENT)
    assert {name: (without_imports(found[name]), found[name].expected, found[name].actual) for name in VALUES} == VALUES
    assert {name: found[name].message for name in MESSAGES} == MESSAGES
    assert {name: found[name].code for name in LINES_POINTED_AT} == LINES_POINTED_AT
    assert (found["bridged::pairs_in_a_loop"].expected, found["bridged::pairs_in_a_loop"].actual) == ("2", "1")
    for file in ("both", "together"):
        assert {name: (found[f"{file}::{name}"].expected, found[f"{file}::{name}"].actual) for name in SIDES} == SIDES
        assert "model" not in repr(found[f"{file}::model"])
    assert found["bridged::raises_before_a_message"].expected == "None"
    assert found["bridged::raises_before_the_expected_value_is_known"].expected == ""
    for name in ("bridged::raises", "together::raises"):
        assert found[name].code == "return top / bottom"
        assert re.fullmatch(r"work.py, line \d+: return _divide\(1, number\)", found[name].callers)
    assert "asked for input again and again" in found["bridged::script_that_asks_for_ever"].message
    assert "at line 22:\n- 22 times seven is 154\n+ 22 times seven is 154·" in found["bridged::output"].diff
    assert not untrue_of(found.values(), assignment, STUDENT, tmp_path)


def test_the_check_of_listed_calls_notices_a_call_that_is_left_out(tmp_path):
    write_tree(tmp_path, {**STUDENT, "given.py": ""})
    failure = {"call": "from work import collect\ncollect(2)", "actual": "[1, 2]", "message": ""}
    assert [seen["returns"] for _, seen in untrue([failure], tmp_path)] == ["[2]"]


@pytest.mark.parametrize("seed", range(sized(usual=1, long=2)))
def test_listed_calls_give_the_actual_value_for_generated_suites_and_faults(tmp_path, seed):
    chance = random.Random(seed)
    files = {"reference/work.py": make_solution(), "reference/given.py": GIVEN}
    for _ in range(20):  # Some generated suites fail the reference, since their tests share a fixture.
        assignment = make_assignment(tmp_path / "a", files | make_suite(chance), ["work.py"], provided=["given.py"])
        try:
            with AssignmentGrader(assignment) as grader:
                solutions = [{"work.py": make_solution(chance)} for _ in range(8)]
                outcomes = [grader.grade(Job("student", as_files(sources), ("public",))) for sources in solutions]
            break
        except GraderFault:
            continue
    checked = 0
    for sources, outcome in zip(solutions, outcomes, strict=True):
        found = [] if outcome.held else [test.failure for test in outcome.details["public"].failed_tests]
        checked += len(found)
        assert not untrue_of(found, assignment, sources, tmp_path / "student")
    assert checked >= 3


@pytest.mark.slow
def test_listed_calls_give_the_actual_value_for_small_changes_to_the_reference(tmp_path):
    assignment = load_assignment(EXPLAINED)
    solution = {name: data.decode() for name, data in assignment.solution_files().items()}
    changes = {" + ": " - ", " - ": " + ", "return ": "", "0": "1", "1": "2", "list(": "tuple(", " < ": " > "}
    places = list(re.finditer("|".join(map(re.escape, changes)), solution["work.py"]))
    chance = random.Random(0)
    checked = 0
    with AssignmentGrader(assignment) as grader:
        for _ in range(4):
            text = solution["work.py"]
            for place in sorted(chance.sample(places, 12), key=lambda place: -place.start()):
                text = text[: place.start()] + changes[place[0]] + text[place.end() :]
            sources = solution | {"work.py": text}
            found = failed(grader, sources).values()
            checked += len(found)
            assert not untrue_of(found, assignment, sources, tmp_path)
    assert checked > 40


def small(folder, work, tests, **options):
    files = {"reference/work.py": work, "public_tests/test_a.py": tests}
    return make_assignment(folder, files, ["work.py"], **options)


def test_calls_that_need_a_folder_say_that_they_are_not_enough(tmp_path):
    tests = """
        import work
        def test_size(tmp_path):
            (tmp_path / "a.txt").write_text("abc")
            assert work.size(tmp_path) == 3
    """
    with AssignmentGrader(small(tmp_path, "def size(path): return len((path / 'a.txt').read_text())", tests)) as grader:
        failure = failures(grader, {"work.py": "def size(path): return len((path / 'a.txt').read_text()) + 1"})[
            "test_size"
        ].failure
    assert failure.call.startswith(NOT_CONFIRMED)
    assert "harness-" not in failure.call


def test_a_value_that_is_too_large_to_list_says_so(tmp_path):
    tests = "import work\ndef test_a(): assert work.size([n * n for n in range(50_000)]) == 50_000"
    with AssignmentGrader(small(tmp_path, "size = lambda items: len(items)", tests)) as grader:
        failure = failures(grader, {"work.py": "def size(items): return 0"})["test_a"].failure
    assert failure.call.startswith("# These calls cannot be pasted")
    assert "size([0, 1, 4, 9" in failure.call and len(failure.call) < 1000


def test_a_special_method_whose_result_python_refuses(tmp_path):
    work = "class Clock:\n    def __str__(self): return 'noon'\n    def __len__(self): return 1"
    tests = """
        from work import Clock
        def test_str(): assert str(Clock()) == 'noon'
        def test_len(): assert len(Clock()) == 1
    """
    with AssignmentGrader(small(tmp_path, work, tests)) as grader:
        found = failures(grader, {"work.py": work.replace("return", "")})
    for function in ("str", "len"):
        failure = found[f"test_{function}"].failure
        assert failure.call == f"from work import Clock\n{function}(Clock())"
        assert failure.actual.startswith("raised TypeError")


def test_a_name_that_student_code_chose_is_never_run_as_code(tmp_path):
    """The listed calls are tried out beside the reference too."""
    tests = "import work\ndef test_a():\n    work.make()\n    assert work.use(work.make()) == 1\n"
    student = "def make(): return type('x\\nimport evil\\ny', (), {})()\ndef use(thing): return 2"
    with AssignmentGrader(small(tmp_path, "def make(): return 0\ndef use(thing): return 1", tests)) as grader:
        failure = failures(grader, {"work.py": student})["test_a"].failure
    assert without_imports(failure) == ["value = make()", "use(value)"]
    assert "evil" not in failure.call


@pytest.mark.parametrize(
    ("work", "parts", "advice"),
    [
        ("def f():\n    for _ in range(10**9): pass", "public: {points: 1}", "call_seconds: 0.25"),
        ("def f():\n    for _ in range(10**9): pass", "public: {points: 1, together: [test_a.py]}", "test_seconds: 5"),
        ("def f(): print('x' * 5000)", "public: {points: 1}", "output_kb: 5"),
    ],
)
def test_a_reference_that_meets_a_limit_is_told_to_raise_it(tmp_path, work, parts, advice):
    limits = "limits: {call_seconds: 0.05, test_seconds: 1, output_kb: 1}"
    assignment = small(tmp_path, work, "import work\ndef test_a(): work.f()", parts=parts, more=limits)
    with pytest.raises(GraderFault) as caught, AssignmentGrader(assignment) as grader:
        failures(grader, {"work.py": work})
    assert f"limits: {{{advice}}}" in str(caught.value)
    assert "together" not in str(caught.value)
