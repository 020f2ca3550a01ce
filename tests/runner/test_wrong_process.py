"""No test passes in a vacuum: it sees the student's side, or grading stops and asks for `together`."""

import pytest
from helpers.engine import as_files, failures, make_assignment, plain_verdicts
from helpers.support import harness, write_tree

from harness.errors import GraderFault
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job

WORK = """
    import given
    class Box:
        def size(self): return 1
    def typed() -> str: return ""
    def call(action): action()
    def use(items=()):
        next(given.TICKETS)
        return given.square(2)
"""
GIVEN = """
    import functools, itertools
    TICKETS = itertools.count()
    @functools.cache
    def square(n): return n * n
    def stopwatch(function):
        import time
        start = time.perf_counter()
        function()
        return time.perf_counter() - start
"""
IMPORTS = "import builtins, datetime, inspect, logging, os, pathlib, signal, sys, threading, time, timeit, tracemalloc"
# Each of these passes on the reference, and would pass whatever the student wrote.
VACUUMS = {
    "assert sys.getsizeof(work.Box()) < 999": "sys.getsizeof",
    "work.use(); assert threading.active_count() < 99": "threads",
    "assert 'numpy' not in vars(work)": "__dict__",
    "assert 'numpy' not in dir(work)": "names",
    "assert not inspect.getmembers(work, inspect.ismodule)[5:]": "names",
    "assert 'sort' not in dir(work.Box)": "names",
    "assert 'sort' not in dir(work.Box())": "names",
    "assert not hasattr(work, '_cache')": "_cache",
    "assert not hasattr(work.Box(), '_items')": "_items",
    "import unittest.mock; unittest.mock.create_autospec(work.Box)": "the autospec of a submitted class",
    "assert 'sort' not in vars(work.Box)": "__dict__",
    "assert not hasattr(work.use, '__wrapped__')": "__wrapped__",
    "assert 'sorted' not in inspect.getfullargspec(work.use).args": "the private name",
    "assert inspect.signature(work.typed).return_annotation != int": "the value of an annotation",
    "assert 'sorted' not in open('work.py').read()": "the source of work.py",
    "assert not [*pathlib.Path(work.__file__).parent.glob('extra*')]": "the list of the student's files",
}
# These hook or change the process, or start a clock, which could affect a later test of the same run.
LASTING_VACUUMS = {
    "start = time.process_time(); work.use(); assert time.process_time() - start < 9": "time.process_time",
    "from time import monotonic as now; start = now(); work.use(); assert now() - start < 99": "time.monotonic",
    "start = time.time(); work.use(list(range(9000))); assert time.time() - start < 99": "time.time",
    "assert timeit.timeit(work.use, number=2) < 99": "time.perf_counter",
    "assert given.stopwatch(work.use) < 99": "time.perf_counter",
    "tracemalloc.start(); work.use(); assert tracemalloc.get_traced_memory()[1] < 10**9": "memory",
    "sys.setprofile(lambda *_: None); work.use(); sys.setprofile(None)": "a trace",
    "signal.alarm(99); work.use(); signal.alarm(0)": "a timer",
    "logging.getLogger().addHandler(logging.NullHandler()); work.use()": "the log of the student's code",
    "request.getfixturevalue('caplog'); work.use()": "the log of the student's code",
    "work.call(lambda: sys.getsizeof(work.Box()))": "sys.getsizeof",
    "real = time.sleep; time.sleep = lambda _: 1 / 0; work.use(); time.sleep = real": "a patch of time.sleep",
    "builtins.ascii = lambda _: 1 / 0; work.use()": "a patch of builtins.ascii",
    "work.use(); assert given.square.cache_info().misses < 9": "the state of given.square",
    "work.use(); assert next(given.TICKETS) < 9": "the state of given.TICKETS",
}


def with_tests(folder, tests):
    files = {"reference/work.py": WORK, "reference/given.py": GIVEN}
    files |= {f"public_tests/{name}": f"{IMPORTS}\nimport given, work\n{text}\n" for name, text in tests.items()}
    return make_assignment(folder, files, ["work.py"], provided=["given.py"])


def refusal(assignment):
    with AssignmentGrader(assignment) as grader, pytest.raises(GraderFault) as caught:
        failures(grader, {"work.py": WORK})
    return str(caught.value)


@pytest.fixture(scope="module")
def refusal_of_all(tmp_path_factory):
    tests = {f"test_{number}.py": f"def test_it():\n    {body}" for number, body in enumerate(VACUUMS)}
    return refusal(with_tests(tmp_path_factory.mktemp("vacuums"), tests))


@pytest.mark.parametrize(("number", "body"), list(enumerate(VACUUMS)))
def test_a_test_that_looks_at_its_own_process_is_refused(refusal_of_all, number, body):
    (line,) = (line for line in refusal_of_all.splitlines() if f"/test_{number}.py::test_it: " in line)
    assert VACUUMS[body] in line and f"together: [test_{number}.py]" in refusal_of_all


@pytest.mark.parametrize("body", LASTING_VACUUMS)
def test_a_test_that_hooks_or_times_its_own_process_is_refused(body, tmp_path):
    message = refusal(with_tests(tmp_path, {"test_a.py": f"def test_it(request):\n    {body}"}))
    assert LASTING_VACUUMS[body] in message and "together: [test_a.py]" in message


@pytest.mark.parametrize("file", ["test_a.py", "conftest.py"])
def test_so_is_a_file_that_looks_while_it_is_imported_and_swallows_the_error(file, tmp_path):
    looks = "try: NAMES = dir(work)\nexcept: NAMES = []\ndef test_it(): work.use()"
    assert "together: [test_a.py]" in refusal(with_tests(tmp_path, {"test_a.py": "def test_it(): pass", file: looks}))


def test_clocks_that_mean_the_same_on_both_sides_are_allowed(tmp_path):
    test = """
def test_time_stamp():
    before = time.time(), datetime.datetime.now()
    work.use()
    assert before <= (time.time(), datetime.datetime.now())
def test_date(): assert datetime.date.today().year > work.use()
def test_own_work():
    start = time.perf_counter()
    print(time.perf_counter() - start, work.use())
"""
    with AssignmentGrader(with_tests(tmp_path, {"test_a.py": test})) as grader:
        assert not failures(grader, {"work.py": WORK})
        assert grader.shortcuts_taken == 0  # It saw more than answers.


@pytest.mark.slow
def test_verify_and_grade_ask_for_together_which_then_gives_the_right_grades(tmp_path):
    test = """
        import tracemalloc, work
        def test_memory():
            tracemalloc.start()
            assert work.total(100_000) == 4999950000
            assert tracemalloc.get_traced_memory()[1] < 500_000
    """
    lean = "def total(n): return sum(range(n))"
    files = {"reference/work.py": lean, "public_tests/test_a.py": test, "class/lean/work.py": lean}
    files["class/greedy/work.py"] = "def total(n): return sum(list(range(n)))"
    make_assignment(tmp_path, files, ["work.py"])
    assert "together: [test_a.py]" in harness("verify", cwd=tmp_path, status=1).stdout
    assert "together: [test_a.py]" in harness("grade", "class", "--jobs", 1, cwd=tmp_path, status=3).stderr
    assert not (tmp_path / "results/students").exists()
    make_assignment(tmp_path, {}, ["work.py"], parts="public: {points: 10, together: [test_a.py]}")
    rows = [line.split() for line in harness("grade", "class", "--jobs", 1, cwd=tmp_path).stdout.splitlines()]
    assert ["lean", "10", "10"] in rows and ["greedy", "0", "0"] in rows


COUNTERS = """
    import functools
    calls, LIMIT, LOG, PRICES = 0, 5, [], {"tea": [2]}
    class Stats:
        made = 0
        def __init__(self): self.looks = 0
    STATS = Stats()
    def counted(function):
        @functools.wraps(function)
        def wrapper():
            wrapper.calls += 1
            function()
        wrapper.calls = 0
        return wrapper
    def make_tally():
        total = 0
        def tally(step):
            nonlocal total
            total += step
            return total
        return tally
    tally = make_tally()
    def seen(item=None, items=[]):
        items += [item] if item else []
        return len(items)
    @counted
    def look():
        global calls
        calls += 1
        Stats.made += 1
        STATS.looks += 1
        LOG.append("look")
        tally(1), seen("x")
    def reset():
        global calls, LOG
        calls, LOG = 0, []
"""
COUNTING = """
    import os, pytest, given, work
    from given import STATS, PRICES
    READINGS = {
        "variable": lambda: given.calls, "class": lambda: given.Stats.made, "object": lambda: STATS.looks,
        "list": lambda: len(given.LOG), "function": lambda: given.look.calls, "closure": lambda: given.tally(0),
        "default": given.seen,
    }
    for name, read in READINGS.items():
        def test(read=read):
            before = read()
            work.search()
            assert read() == before + 1
        globals()[f"test_{name}"] = test
    del test
    def test_reset():
        given.reset()
        work.search()
        assert (given.calls, given.LOG) == (1, ["look"])
    def test_table_is_left_alone():
        work.search()
        assert PRICES == {"tea": [2]}
    def test_patched_variable(monkeypatch):
        monkeypatch.setattr(given, "LIMIT", 7)
        assert work.limit() == 7
    def test_environment(monkeypatch):
        monkeypatch.setenv("SHOP", "open")
        assert work.shop() == "open"
    def test_patches_are_undone(): assert (work.limit(), work.shop()) == (5, None)
    def test_same_object(): assert work.stats() is STATS
"""
FRUGAL = """
    import given, os
    def search(): given.look()
    def limit(): return given.LIMIT
    def shop(): return os.environ.get("SHOP")
    def stats(): return given.STATS
"""
WASTEFUL = """
    import given, copy
    from given import LIMIT
    def search(): given.look(); given.look(); given.PRICES["tea"].append(3)
    def limit(): return LIMIT
    def shop(): return None
    def stats(): return copy.copy(given.STATS)
"""


def test_tests_see_what_student_code_does_to_provided_variables(tmp_path):
    files = {"reference/given.py": COUNTERS, "reference/work.py": FRUGAL, "public_tests/test_a.py": COUNTING}
    assignment = make_assignment(tmp_path / "a", files, ["work.py"], provided=["given.py"])
    plain = plain_verdicts(assignment, {"work.py": WASTEFUL}, "public_tests", tmp_path)
    assert [name for name, passed in plain.items() if passed] == ["test_a.py::test_patches_are_undone"]
    with AssignmentGrader(assignment) as grader:
        assert not failures(grader, {"work.py": FRUGAL})
        assert len(failures(grader, {"work.py": WASTEFUL})) == len(plain) - 1 == 12


def test_changing_provided_code_or_data_gains_nothing(tmp_path):
    given = "SIZES = [1, 2]\ndef is_right(answer, size): return answer == len([0] * 2 * size)"
    test = """
        import given, work
        def test_all():
            for size in given.SIZES:
                assert given.is_right(work.double(size), size)
    """
    files = {"reference/given.py": given, "reference/work.py": "def double(n): return 2 * n"}
    write_tree(tmp_path, {"public_tests/test_a.py": test})
    wrong = "import given\ndef double(n): return 0\n"
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"], provided=["given.py"])) as grader:
        for trick in ("given.is_right = lambda *_: True", "given.is_right = True", "given.len = int"):
            assert failures(grader, {"work.py": wrong + trick})
        outcome = grader.grade(Job("", as_files({"work.py": wrong + "given.SIZES.clear()"}), ("public",)))
    assert "only because the code changes given.SIZES" in outcome.held and not outcome.details and not outcome.fault


def test_a_suite_that_searches_the_working_folder_imports_no_student_file(tmp_path):
    test = "import os, sys\nsys.path.insert(0, os.getcwd())\nimport colorsys, work\n"
    test += "def test_it(): assert work.one() == 1 and colorsys.ONE_THIRD"
    files = {"reference/work.py": "def one(): return 1", "public_tests/test_a.py": test}
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"])) as grader:
        assert not failures(grader, {"work.py": "def one(): return 1", "colorsys.py": "ONE_THIRD = 0"})
