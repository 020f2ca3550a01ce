"""A suite means the same behind the bridge as under plain pytest."""

import re
import shutil

import pytest
from helpers.engine import details_of, failures, make_assignment, plain_verdicts
from helpers.support import ROOT, harness

from harness.assignment.find import load_assignment
from harness.errors import GraderFault
from harness.grading.assignment_grader import AssignmentGrader
from harness.records import Verdict

FOLDER = ROOT / "tests/data/conformance"


def solution(assignment, wrong):
    files = assignment.solution_files()
    return {name: data.replace(b"WRONG = False", b"WRONG = %r" % wrong) for name, data in files.items()}


def bridged_verdicts(grader, files):
    return {test.id: test.verdict is Verdict.PASSED for test in details_of(grader, files).tests}


@pytest.fixture(scope="module")
def grader():
    with AssignmentGrader(load_assignment(FOLDER)) as opened:
        yield opened


@pytest.mark.parametrize("wrong", [False, True])
def test_verdicts_are_those_of_plain_pytest(grader, wrong, tmp_path):
    files = solution(grader.assignment, wrong)
    plain = plain_verdicts(grader.assignment, files, "public_tests", tmp_path)
    if wrong:  # The JSON report hides a failed subTest, though pytest counts it.
        plain["test_values.py::OldStyle::test_subtests"] = False
    assert len(plain) > 85
    assert {name for name, passed in plain.items() if passed == wrong} == set()
    assert bridged_verdicts(grader, files) == plain


@pytest.mark.slow
@pytest.mark.parametrize("wrong", [False, True])
def test_replayed_suites_give_the_same_verdicts(wrong, tmp_path):
    """Without the tests that use files, the suite is replayed instead of being run live."""
    folder = shutil.copytree(FOLDER, tmp_path / "pure", ignore=shutil.ignore_patterns("test_world.py", "__pycache__"))
    with AssignmentGrader(load_assignment(folder)) as grader:
        assert set(bridged_verdicts(grader, solution(grader.assignment, wrong)).values()) == {not wrong}
        assert grader._recordings["public"].replayable


@pytest.mark.slow
@pytest.mark.parametrize("system", ["macos", "windows", "no-landlock"])
def test_other_systems_give_the_same_verdicts(system, tmp_path):
    assignment = load_assignment(FOLDER)
    for name, wrong in (("right", False), ("wrong", True)):
        for path, data in solution(assignment, wrong).items():
            (tmp_path / "class" / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "class" / name / path).write_bytes(data)
    done = harness("grade", "class", "--assignment", FOLDER, cwd=tmp_path, env={"HARNESS_ISOLATION": system})
    rows = [line.split(",") for line in (tmp_path / "results/grades.csv").read_text("utf-8-sig").splitlines()]
    assert [float(row[rows[0].index("total")]) for row in rows[1:]] == [10, 0]
    assert ("no Landlock" if system == "no-landlock" else "not isolated on this system") in done.stdout + done.stderr


NEEDS_TOGETHER = {
    "assert work.apply(lambda _: monkeypatch)": "an object of type MonkeyPatch",
    "assert work.apply(lambda _: type('Spy', (list,), {})()) == []": "an object of type Spy",
    "monkeypatch.setattr(random, 'Random', int); assert work.chance() >= 0": "a patch of random.Random",
    "mock.patch('re.match').start(); assert work.chance() is not None": "a patch of re.match",
    "assert work.pattern().group() == 'a'": "the attribute group of an object of type Match",
    "assert work.pattern()": "a result of type Match",
    "type('Mine', (work.Thing,), {})": "Mine, a subclass of a submitted class",
    "assert vars(work.Thing()) == vars(work.Thing())": "the private name __dict__",
    "assert work._secret == 1": "the private name _secret",
}
WORK = """
    import random, re
    _secret = 1
    class Thing: pass
    def apply(function): return function(1)
    def chance(): return random.random()
    def pattern(): return re.match("a", "a")
"""


@pytest.mark.parametrize("body", NEEDS_TOGETHER)
def test_a_test_that_needs_one_process_stops_grading_and_names_the_line_to_add(body, tmp_path):
    test = f"import random, work\nfrom unittest import mock\ndef test_it(monkeypatch):\n    {body}\n"
    assignment = make_assignment(tmp_path, {"reference/work.py": WORK, "public_tests/test_a.py": test}, ["work.py"])
    with AssignmentGrader(assignment) as grader, pytest.raises(GraderFault) as caught:
        failures(grader, {"work.py": WORK})
    for expected in ("public_tests/test_a.py::test_it", NEEDS_TOGETHER[body], "together: [test_a.py]"):
        assert expected in str(caught.value)


HABITS = """
    import importlib, sys, warnings, pytest, work
    def test_reload():
        work.add(1)
        importlib.reload(work)
        assert work.count() == 0
    def test_new_import():
        work.add(1)
        del sys.modules["work"]
        assert importlib.import_module("work").count() == 0
    def test_warns():
        with pytest.warns(work.Old, match="use add"):
            work.append(1)
    def test_is_quiet():
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            work.add(1)
    @pytest.mark.filterwarnings("error")
    def test_is_quiet_by_mark():
        work.add(1)
    def test_a_warning_is_not_printed(capsys):
        work.append(1)
        assert capsys.readouterr().err == ""
    def test_raised_recursion_limit():
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(3000)
        try:
            assert work.total([1] * 1500) == 1500
        finally:
            sys.setrecursionlimit(usual)
    def test_usual_recursion_limit():
        assert work.total([1] * 1500) == 1500
    def test_mapping():
        assert work.prices() == {"tea": 2}
    @pytest.mark.parametrize("box", [work.Box(), work.Box()], ids=repr)
    def test_ids_from_the_module(box):
        assert box.size == 1
    def test_record():
        assert work.box().size == 1
    def test_default():
        assert work.stock()["tea"] == 0
    def test_input_without_a_prompt(monkeypatch):
        monkeypatch.setattr("builtins.input", lambda: "tea")
        assert work.ask() == "tea"
    def test_control_c(monkeypatch):
        def interrupt(*_): raise KeyboardInterrupt
        monkeypatch.setattr("builtins.input", interrupt)
        assert work.ask() == "bye"
"""
PLAIN_WORK = """
    import collections, types, warnings
    class Old(UserWarning): pass
    class Box: size = 1
    items = []
    def add(item): items.append(item)
    def append(item): warnings.warn("use add", Old)
    def count(): return len(items)
    def total(numbers): return sum(numbers)
    def prices(): return {"tea": 2}
    def box(): return Box()
    def stock(): return collections.Counter()
    def ask():
        try: return input()
        except KeyboardInterrupt: return "bye"
"""
OTHER_WORK = """
    Box.__repr__ = lambda box: "a box"
    def add(item): items.append(item); warnings.warn("slow")
    def append(item): pass
    def total(numbers): return numbers[0] + total(numbers[1:]) if numbers else 0
    def prices(): return types.MappingProxyType({"tea": 2})
    def box(): return types.SimpleNamespace(size=1)
    def stock(): return collections.defaultdict(lambda: 0)
"""


def test_reloads_warnings_and_recursion_limits_work_as_under_plain_pytest(tmp_path):
    files = {"reference/work.py": PLAIN_WORK, "public_tests/test_a.py": HABITS}
    assignment, other = make_assignment(tmp_path / "a", files, ["work.py"]), {"work.py": PLAIN_WORK + OTHER_WORK}
    with AssignmentGrader(assignment) as grader:
        assert bridged_verdicts(grader, other) == plain_verdicts(assignment, other, "public_tests", tmp_path)
        failed = {"test_warns", "test_is_quiet", "test_is_quiet_by_mark", "test_usual_recursion_limit"}
        assert set(failures(grader, other)) == failed


EXPLAINED = """
    import io, pytest, unittest
    from work import *
    @pytest.fixture(scope="module")
    def opened(): return opening(5)
    def test_first_use_of_a_fixture(opened): assert opened == 5
    def test_second_use_of_a_fixture(opened): assert opened > 0
    def test_earlier_call():
        first, second = double(2), double(50)
        assert first == 4
    def test_part_of_a_result(): assert len(evens([1, 2])) == 1
    def test_changed_argument():
        numbers = evens([4, 2])
        order(numbers)
        assert numbers == [2, 4]
    def test_objects(): assert Box(1) == Box(1)
    def test_missing_exception():
        with pytest.raises(Empty): take()
    def test_missing_function():
        with pytest.raises(Exception): take()
    def test_module_state():
        store(7)
        assert latest() == 7
    def test_too_much_input(monkeypatch):
        monkeypatch.setattr("builtins.input", lambda _="", lines=iter("a"): next(lines))
        assert ask() == "a"
    def test_typing(monkeypatch):
        monkeypatch.setattr("sys.stdin", io.StringIO("north\\nquit\\n"))
        assert play() == 2
    class Old(unittest.TestCase):
        def test_raises(self):
            with self.assertRaises(ValueError): opening(-1)
"""
RIGHT = """
    class Empty(Exception): pass
    class Box:
        def __init__(self, size): self.size = size
        def __eq__(self, other): return self.size == other.size
    kept = []
    def opening(n):
        if n < 0: raise ValueError
        return n
    def double(n): return 2 * n
    def evens(numbers): return [n for n in numbers if n % 2 == 0]
    def order(numbers): numbers.sort()
    def take(): raise Empty
    def store(n): kept.append(n)
    def latest(): return kept[-1]
    def ask(): return input()
    def play(): return len([input(), input()])
"""
MISTAKEN = """
    class Box:
        def __init__(self, size): pass
    def opening(n): return 1 // (n - 5)
    def double(n): return 3 * n
    def evens(numbers): return list(numbers)
    def order(numbers): pass
    def store(n): pass
    def latest(): return 0
    def ask(): return input() and input()
    def play(): return len(input() + input())
"""
ACCOUNTS = {
    "test_second_use_of_a_fixture": ("Your code raised ZeroDivisionError.", "opening(5)", ""),
    "test_earlier_call": ("", "double(2)", "4"),
    "test_part_of_a_result": ("", "result = evens([1, 2])  # returns [1, 2]\nlen(result)", "1"),
    "test_changed_argument": ("", "result = evens([4, 2])\norder(result)\nresult", "[2, 4]"),
    "test_missing_exception": ("work.py does not define Empty. Check its spelling.", "", ""),
    "test_missing_function": ("work.py does not define take. Check its spelling.", "", ""),
    "test_module_state": ("", "store(7)\nlatest()", "7"),
    "test_typing": ("", "play()  # typed: 'north', 'quit'", "2"),
    "test_too_much_input": ("Your code asked for more input than this test types.", "ask()  # typed: 'a'", "'a'"),
    "test_raises": ("No exception was raised.", "opening(-1)", "raises ValueError"),
}


def test_a_failure_tells_the_call_that_the_values_belong_to(tmp_path):
    files = {"reference/work.py": RIGHT, "public_tests/test_a.py": EXPLAINED}
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"])) as grader:
        found = {name.split("::")[-1]: test.failure for name, test in failures(grader, {"work.py": MISTAKEN}).items()}
    calls = {name: re.sub("from work import .*\n", "", failure.call) for name, failure in found.items()}
    assert {name: (found[name].message, calls[name], found[name].expected) for name in ACCOUNTS} == ACCOUNTS
    assert "`Box` has no `__eq__`" in found["test_objects"].message
    assert (found["test_objects"].expected, found["test_objects"].actual) == ("Box(1)", "Box()")
