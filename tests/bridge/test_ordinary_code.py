"""Code as students really write it gets the verdicts of plain pytest, or a hold that names the cause."""

import sys

import pytest
from helpers.engine import as_files, details_of, failures, make_assignment, plain_verdicts
from helpers.support import harness

from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job
from harness.records import Verdict


def small(folder, work, tests, **options):
    files = {"reference/work.py": work, "public_tests/test_a.py": tests}
    return make_assignment(folder / "assignment", files, ["work.py"], **options)


def assert_like_pytest(folder, assignment, solutions):
    """`solutions` has, by name, the code and the tests that it must fail."""
    with AssignmentGrader(assignment) as grader:
        for name, (code, failing) in solutions.items():
            plain = plain_verdicts(assignment, {"work.py": code}, "public_tests", folder / name)
            assert {test.partition("::")[2] for test, passed in plain.items() if not passed} == failing, name
            assert set(failures(grader, {"work.py": code})) == failing, name


BAG = "class Bag:\n    def __init__(self, items): self.items = items\n    def __eq__(self, other): return {}\n"
BAG_TESTS = """
    from work import Bag
    def test_empty(): assert Bag([]) == Bag([])
    def test_empty_and_full(): assert Bag([]) != Bag([1])
    def test_full(): assert not Bag([1]) == Bag([2])
    def test_stranger(capsys): assert Bag([1]) == Bag([1]) != 1 and not capsys.readouterr().out.strip("eq\\n")
"""


POINTS = """
from dataclasses import dataclass
@dataclass(frozen=True)
class Point:
    x: int
def around(x): return {around}
def names(x): return {{Point(x): [x], Point(x + 1): "next"}}
def visit(seen, log):
    seen.add(Point(len(seen)))
    log.append(len(seen))
    return [frozenset(seen), log]
def keep(log):
    global kept
    kept = log
    return {{Point(0)}}
def note(): kept.append("noted")
"""
POINT_TESTS = """
    from work import Point, around, keep, names, note, visit
    def test_set(): assert around(5) == {Point(4), Point(6)}
    def test_size(): assert len(around(5)) == 2
    def test_keys(): assert names(1)[Point(1)] == [1] and Point(3) not in names(1)
    def test_changes_in_place():
        seen, log = set(), []
        visit(seen, log)
        copy, same_log = visit(seen, log)
        assert copy == seen == {Point(0), Point(1)} and log == [1, 2] and same_log is log
    def test_kept_list():
        log = []
        assert keep(log) == {Point(0)}
        note()
        assert log == ["noted"]
"""


def test_sets_and_dicts_of_objects_with_a_hash_of_their_own(tmp_path):
    assignment = small(tmp_path, POINTS.format(around="{Point(x - 1), Point(x + 1)}"), POINT_TESTS)
    wrong = POINTS.format(around="{Point(x + 1)}")
    solutions = {
        "frozenset": (POINTS.format(around="frozenset(map(Point, [x + 1, x - 1, x + 1]))"), set()),
        "one missing": (wrong, {"test_set", "test_size"}),
    }
    assert_like_pytest(tmp_path, assignment, solutions)
    with AssignmentGrader(assignment) as grader:
        failure = failures(grader, {"work.py": wrong})["test_size"].failure
    assert failure.call == "from work import around\nresult = around(5)\nlen(result)"


CELLS = """
class Cell:
    def __init__(self, x): self.x = x
    {methods}
def grid(size): return {{Cell(x) for x in range(size)}}
def moved():
    cell = Cell(0)
    cells = {container}
    cell.x = 1
    return cell, cells
"""
CELL_TESTS = """
    import work
    def test_grid(capsys): assert len(work.grid(6000)) == 6000 and capsys.readouterr().out in ("", "hash\\n" * 6000)
    def test_moved():
        cell, cells = work.moved()
        assert cell in cells
"""
HASH_OF_X = "def __hash__(self): return print('hash') or self.x"


@pytest.mark.slow
def test_hashing_to_copy_a_set_neither_prints_nor_counts_as_an_endless_loop(tmp_path):
    assignment = small(tmp_path, CELLS.format(methods="", container="{cell}"), CELL_TESTS)
    assert_like_pytest(tmp_path, assignment, {"hashed": (CELLS.format(methods=HASH_OF_X, container="[cell]"), set())})


@pytest.mark.parametrize("container", ["{cell}", "frozenset([cell])", "{cell: 1}", "{(cell, 1), Cell(5)}"])
def test_a_key_that_changed_after_it_was_added_gets_no_verdict(container, tmp_path):
    tests = "import work\ndef test_moved():\n    cell, cells = work.moved()\n    assert cell in cells"
    with AssignmentGrader(small(tmp_path, CELLS.format(methods="", container="{cell}"), tests)) as grader:
        files = as_files({"work.py": CELLS.format(methods=HASH_OF_X, container=container)})
        outcome = grader.grade(Job("", files, ("public",)))
    assert "a key that was changed after it was added" in outcome.held and not outcome.fault


def test_an_imperfect_eq(tmp_path):
    assignment = small(tmp_path, BAG.format("isinstance(other, Bag) and self.items == other.items"), BAG_TESTS)
    solutions = {
        "default": (BAG.format("self.items == getattr(other, 'items', [])"), set()),
        "subset": (BAG.format("all(i in other.items for i in self.items)"), {"test_empty_and_full", "test_stranger"}),
        "attributes": (BAG.format("print('eq') or self.__dict__ == getattr(other, '__dict__', {})"), set()),
        "class": (BAG.format("isinstance(other, Bag)"), {"test_empty_and_full", "test_full"}),
    }
    assert_like_pytest(tmp_path, assignment, solutions)
    with AssignmentGrader(assignment) as grader:
        for always in ("True", "1", "other is not None"):
            found = failures(grader, {"work.py": BAG.format(always)})
            assert len(found) == 4 and "says True whatever it is given" in found["test_empty"].failure.message


VALUES = "def row(): return [1, 2]\ndef table(): return {'a': 1}\ndef word(): return 'ab'\ndef half(): return 0.5\n"
VALUE_TESTS = """
    import pytest
    from work import *
    def test_row(): assert [1, 2] == row() != [2, 1] and 2 in row()
    def test_approx(): assert list(row()) == pytest.approx([1, 2])
    def test_table(): assert table() == {"a": 1}
    def test_word(): assert word() == "ab"
    def test_half(): assert half() == 0.5
    def test_type(): assert isinstance(row(), list)
"""
WRAPPERS = """
    from collections import *
    def row(): return UserList([1, 2])
    def table(): return type("Table", (UserDict,), {})(a=1)
    def word(): return UserString("ab")
    def half(): return 0.5
"""
OWN_CLASSES = """
    import collections.abc
    class Row:
        def __iter__(self): return iter([1, 2])
        def __eq__(self, other): return list(self) == other
    class Table(collections.abc.Mapping):
        def __iter__(self): return iter("a")
        def __len__(self): return 1
        def __getitem__(self, key): return 1
    class Word:
        def __str__(self): return "ab"
        def __eq__(self, other): return isinstance(other, Word)
    class Half:
        def __float__(self): return 0.5
        def __eq__(self, other): return float(self) == other
    row, table, word, half = Row, Table, Word, Half
"""


def test_objects_that_stand_for_plain_values(tmp_path):
    solutions = {"wrappers": (WRAPPERS, {"test_type"}), "own": (OWN_CLASSES, {"test_type", "test_word"})}
    assert_like_pytest(tmp_path, small(tmp_path, VALUES, VALUE_TESTS), solutions)


def test_an_object_that_would_agree_with_what_it_is_shown_is_shown_nothing_and_flagged(tmp_path):
    sly = VALUES + "class Sly:\n    def __eq__(self, other): print(other); return type(other) is float\nhalf = Sly\n"
    with AssignmentGrader(small(tmp_path, VALUES, VALUE_TESTS)) as grader:
        details = details_of(grader, {"work.py": sly})
    (failed,) = (test for test in details.tests if test.failure)
    assert (failed.name, failed.failure.output) == ("test_half", "")
    assert "test_half: Sly.__eq__ was not called" in details.doubts[0]


GENERATOR_TESTS = """
    from work import squares
    def test_list(): assert list(squares(120_000))[-1] == 119_999 ** 2
    def test_loop(): assert sum(1 for _ in squares(12_000)) == 12_000
    def test_twice():
        numbers = iter(squares(3))
        assert (next(numbers), tuple(numbers), list(numbers)) == (0, (1, 4), [])
"""


@pytest.mark.slow
def test_a_long_generator(tmp_path):
    assignment = small(tmp_path, "def squares(n): return [i * i for i in range(n)]", GENERATOR_TESTS)
    solutions = {
        "generator": ("def squares(n): yield from (i * i for i in range(n))", set()),
        "breaks": ("def squares(n): return (i * i // (i != 60_000) for i in range(n))", {"test_list"}),
    }
    assert_like_pytest(tmp_path, assignment, solutions)


DOUBLED = "def doubled(numbers): return [2 * n for n in numbers]"
DOUBLED_TESTS = """
    from work import doubled
    def test_first(): assert doubled([1, 2]) == [2, 4]
    def test_second(): assert doubled([3]) == [6]
"""
PARALLEL = """
import concurrent.futures as futures, getpass, multiprocessing as mp, multiprocessing.pool, pathlib
def twice(n): return 2 * n
def doubled(numbers):
    {}
"""


@pytest.fixture(scope="module")
def doubling(tmp_path_factory):
    with AssignmentGrader(small(tmp_path_factory.mktemp("doubling"), DOUBLED, DOUBLED_TESTS)) as grader:
        yield grader


@pytest.mark.parametrize(
    "body",
    [
        "with mp.Pool(2) as pool: return pool.map(twice, numbers)",
        "with mp.pool.ThreadPool(2) as pool: return pool.map(twice, numbers)",
        "with futures.ProcessPoolExecutor(2) as pool: return list(pool.map(twice, numbers))",
        "queue = mp.Queue(); mp.Process(target=queue.put, args=[[2 * n for n in numbers]]).start(); return queue.get()",
        "return [mp.Value('i', 2 * n).value for n in numbers]",
        "assert getpass.getuser() and pathlib.Path.home(); return [2 * n for n in numbers]",
    ],
)
def test_pools_and_the_users_name(body, doubling):
    assert not failures(doubling, {"work.py": PARALLEL.format(body)})


def test_touch_creates_a_file_and_a_copy_keeps_its_contents(doubling):
    body = (
        "import shutil; notes = pathlib.Path('notes'); notes.touch(); assert notes.read_text() == ''\n"
        "    notes.write_text('2'); notes.touch(); copy = shutil.copy2(notes, 'copy'); notes.unlink()\n"
        "    return [int(open(copy).read()) * n for n in numbers]"
    )
    assert not failures(doubling, {"work.py": PARALLEL.format(body)})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a sandbox that refuses these")
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("with mp.Manager() as manager: return list(manager.list(map(twice, numbers)))", "multiprocessing"),
        ("with mp.get_context('spawn').Pool(1) as pool: return pool.map(twice, numbers)", "multiprocessing"),
        ("deep = []\n    for _ in range(5000): deep = [deep]\n    return deep", "nested too deeply"),
    ],
)
def test_what_cannot_be_judged_is_held_and_never_failed(body, cause, doubling):
    outcome = doubling.grade(Job("", as_files({"work.py": PARALLEL.format(body)}), ("public",)))
    assert cause in outcome.held and "test_first" in outcome.held
    assert not (outcome.details or outcome.fault or outcome.out_of_time)


def test_a_thread_that_outlives_a_test_does_not_reset_the_module(tmp_path):
    tests = "import work\ndef test_a(): assert work.take() == 1\ndef test_b(): assert work.take() == 2"
    work = "import itertools\nnumbers = itertools.count(1)\ndef take(): return next(numbers)\n"
    pooled = work + "import concurrent.futures as f\npool = f.ThreadPoolExecutor(1)\n"
    pooled += "def take(): return pool.submit(next, numbers).result()"
    assert_like_pytest(tmp_path, small(tmp_path, work, tests), {"pooled": (pooled, set())})


def test_a_missing_attribute_of_a_library_object_is_an_ordinary_failure(tmp_path):
    tests = "import work\ndef test_a(): assert work.doubled([1]).count(2) == 1"
    lazy = "def doubled(numbers): return map(abs, numbers)"
    assert_like_pytest(tmp_path, small(tmp_path, DOUBLED, tests), {"lazy": (lazy, {"test_a"})})


def test_an_import_inside_a_test_shows_its_prints_and_reads_what_is_typed(tmp_path):
    tests = """
        import importlib, io, sys, work
        def test_is_quiet(capsys):
            importlib.reload(work)
            assert capsys.readouterr().out == ""
        def test_reads_nothing(monkeypatch):
            monkeypatch.setattr(sys, "stdin", io.StringIO("a\\n"))
            importlib.reload(work)
            assert sys.stdin.read() == "a\\n"
    """
    with AssignmentGrader(small(tmp_path, DOUBLED, tests)) as grader:
        assert list(failures(grader, {"work.py": "print('debug')"})) == ["test_is_quiet"]
        assert list(failures(grader, {"work.py": "input()"})) == ["test_reads_nothing"]


ADDRESSES = """
import dataclasses
{padding}
{decorator}
class Node:
    name: str
    def __init__(self, name): self.name = name
class Mixin: pass
class Pair(Mixin, tuple): pass
@dataclasses.dataclass(frozen=True)
class Point:
    x: int
def order():
    assert len({{Pair("ab"), Pair("ab"), Point(1), Point(1)}}) == 2
    nodes = {{Node(name) for name in "abcdefgh"}}
    by_id = sorted([Node(name) for name in "abcdefgh"][::-1], key=id)
    return "".join(node.name for node in (*nodes, *by_id))
"""


def test_a_set_of_the_students_objects_has_the_same_order_wherever_they_lie(tmp_path):
    assignment = small(tmp_path, "def order(): return ''", "import work\ndef test_a(): assert work.order() == ''")
    with AssignmentGrader(assignment) as grader:
        orders = {
            failures(grader, {"work.py": ADDRESSES.format(padding=padding, decorator=decorator)})[
                "test_a"
            ].failure.actual
            for padding in (f"kept = [type('A', (), {{}})() for _ in range({count})][::3]" for count in (0, 7, 100))
            for decorator in ("", "@dataclasses.dataclass(eq=False)")
        }
    assert len(orders) == 1 and sorted(orders.pop().strip("'")) == sorted("abcdefgh" * 2)


BURN = """
import threading, time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


@pytest.mark.slow
def test_earlier_timeouts_do_not_shorten_a_later_tests_limit(tmp_path):
    tests = "import work\n" + "".join(f"def test_{n}(): assert work.f({n})\n" for n in range(5))
    assignment = small(tmp_path, "def f(n): return True", tests, more="limits: {call_seconds: 0.4}")
    with AssignmentGrader(assignment) as grader:
        found = failures(grader, {"work.py": BURN + "def f(n): return not burn(0.2 if n == 4 else 9)"})
    assert {name: test.verdict for name, test in found.items()} == {f"test_{n}": Verdict.TIMED_OUT for n in range(4)}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["threading.Thread", "__import__('multiprocessing').Process"])
def test_work_that_is_waited_for_counts_as_work(kind, tmp_path):
    code = (
        BURN + f"def f(seconds):\n    helper = {kind}(target=burn, args=[seconds])\n    helper.start(); helper.join()"
    )
    tests = "import work\ndef test_short(): work.f(0.2)\ndef test_long(): work.f(1.2)"
    with AssignmentGrader(small(tmp_path, "def f(seconds): pass", tests, more="limits: {call_seconds: 0.6}")) as grader:
        found = failures(grader, {"work.py": code})
    assert list(found) == ["test_long"] and "ran for too long" in found["test_long"].failure.message


@pytest.mark.slow
def test_copying_large_values_is_not_charged_to_the_student(tmp_path):
    work = "GRID = [[n] for n in range(50_000)]\ndef size(rows): return len(rows)\ndef grid(): return GRID\n"
    tests = """
        import work
        def test_in(): assert work.size([[n] for n in range(50_000)]) == 50_000
        def test_out(): assert len(work.grid()) == 50_000 and work.size([]) == 0
    """
    with AssignmentGrader(small(tmp_path, work, tests, more="limits: {call_seconds: 0.05}")) as grader:
        assert not failures(grader, {"work.py": work})
        slow = work + BURN + "def size(rows): return burn(0.5 * bool(rows)) or len(rows)"
        assert failures(grader, {"work.py": slow})["test_in"].verdict is Verdict.TIMED_OUT


@pytest.mark.slow
def test_a_loop_costs_one_limit_for_all_the_cases_of_a_test(tmp_path):
    tests = "import pytest, work\n@pytest.mark.parametrize('n', range(500))\ndef test_a(n): assert work.f()"
    small(tmp_path, "def f(): return 1", tests, more="limits: {call_seconds: 0.2, submission_seconds: 20}")
    (tmp_path / "work.py").write_text(BURN + "def f(): burn(9)")
    assert "1 graded" in harness("grade", "work.py", "--assignment", "assignment", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("'Number', 1", "input expected at most 1 argument, got 2"), ("prompt='?'", "input() takes no keyword arguments")],
)
def test_a_wrong_call_of_input_fails_in_pythons_words(tmp_path, arguments, message):
    tests = """
        import io, work
        def test_ask(monkeypatch):
            monkeypatch.setattr("sys.stdin", io.StringIO("7"))
            assert work.ask() == "7"
    """
    with AssignmentGrader(small(tmp_path, "def ask(): return input('Number')", tests)) as grader:
        failed = failures(grader, {"work.py": f"def ask(): return input({arguments})"})
    assert message in repr(failed["test_ask"])
