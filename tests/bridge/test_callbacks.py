"""Callbacks, fakes, patches and coroutines mean the same as under plain pytest, and give nothing of the tests away."""

import random

import msgspec
import pytest
from helpers.engine import as_files, details_of, failures, make_assignment, plain_verdicts
from helpers.generated_callbacks import GIVEN, make_solution, make_suite
from helpers.long_run import sized
from helpers.pasting import untrue
from helpers.support import ROOT, harness, write_tree

from harness.assignment.find import load_assignment
from harness.errors import GraderFault
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job
from harness.records import Verdict

FOLDER = ROOT / "tests/data/callbacks"


@pytest.fixture(scope="module")
def grader():
    with AssignmentGrader(load_assignment(FOLDER)) as opened:
        yield opened


@pytest.mark.parametrize("wrong", [False, True])
def test_verdicts_are_those_of_plain_pytest(grader, wrong, tmp_path):
    solution = grader.assignment.solution_files()
    files = {name: data.replace(b"WRONG = False", b"WRONG = %r" % wrong) for name, data in solution.items()}
    plain = plain_verdicts(grader.assignment, files, "public_tests", tmp_path)
    tests = details_of(grader, files).tests
    assert len(plain) > 60 and set(plain.values()) == {not wrong}
    assert {test.id: test.verdict is Verdict.PASSED for test in tests} == plain


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(sized(usual=1, long=2)))
@pytest.mark.parametrize("awaits", [False, True])
def test_generated_suites_give_plain_pytests_verdicts(seed, awaits, tmp_path):
    """A suite that runs an event loop is never replayed, so each is also tried without that test."""
    chance = random.Random(f"{seed} {awaits}")
    files = make_suite(chance, awaits) | {"reference/given.py": GIVEN, "reference/work.py": make_solution()}
    assignment = make_assignment(tmp_path / "assignment", files, ["work.py"], provided=["given.py"])
    verdicts = set()
    with AssignmentGrader(assignment) as grader:
        for number, code in enumerate([make_solution(), *(make_solution(chance) for _ in range(5))]):
            plain = plain_verdicts(assignment, {"work.py": code}, "public_tests", tmp_path / str(number))
            failed = {test.id for test in failures(grader, {"work.py": code}).values()}
            assert {name: name not in failed for name in plain} == plain, code
            verdicts.update(plain.values())
        assert verdicts == {True, False} and bool(grader.shortcuts_taken) != awaits


SECRET = "swordfish"
GUARDED = f"""
    import pathlib, work
    from unittest import mock
    HERE = pathlib.Path(__file__).parent
    class Fake:
        def __init__(self): self.word = {SECRET!r}
        def ping(self): return 1
        def _hidden(self): return self.word
        @property
        def shown(self): return self.word
    def test_function():
        word = {SECRET!r}
        def check(guess="", answer=word):
            assert guess in ("", {SECRET!r})
        check.word = word
        assert work.function(check) == word
    def test_fake(): assert work.fake(Fake()) == {SECRET!r}
    def test_mock():
        spy = mock.Mock(word={SECRET!r})
        spy.other.return_value = 1
        assert work.spy(spy) == {SECRET!r}
    def test_reader(): assert work.reader(lambda path: open(HERE / path).read(), open) == {SECRET!r}
"""
HONEST = "".join(f"def {name}(*_): return {SECRET!r}\n" for name in ("function", "fake", "spy", "reader"))
SEARCH = """
import gc, inspect, re, traceback
def search(*places):
    texts = [repr(place) for place in places]
    texts += [repr(frame.f_locals) for frame, _ in traceback.walk_stack(None)]
    texts += [text for thing in gc.get_objects() for text in gc.get_referents(thing) if type(text) is str]
    found = re.search("sw[o]rdfish", " ".join(texts))
    return found and found[0]
def function(check):
    try: check("guess")
    except AssertionError as error: caught = [error.args, str(error), vars(error), traceback.format_exc()]
    cells = [cell.cell_contents for cell in check.__closure__]
    return search(caught, cells, vars(check), check.__defaults__, inspect.signature(check))
def fake(thing): return search(thing, str(thing), vars(thing), getattr(thing, "_hidden", None), thing.ping())
def spy(thing): return search(thing, str(thing), vars(thing), getattr(thing, "_mock_children", None), thing.other())
def reader(read, opener):
    try: return search(opener("../public_tests/test_a.py").read())
    except OSError: return None
"""
REFUSED = {
    "def fake(thing): return thing.word": "the attribute word of the test's Fake",
    "def fake(thing): return thing.shown": "the attribute shown of the test's Fake",
    "def fake(thing): thing.word = ''; return ''": "a change to the attribute word of the test's Fake",
    "def fake(thing): import copy; copy.deepcopy([thing])": "a copy of the test's Fake",
    "def spy(thing): return thing.word": "the attribute word of the test's Mock",
    "def spy(thing): return thing.other.return_value": "the attribute return_value of the test's Mock",
    "def spy(thing): thing.reset_mock()": "the attribute reset_mock of the test's Mock",
    "def reader(read, _): return read('test_a.py')": "a callback that opens a file outside the student's folder",
}
FORGED = """
def forge(proxy, *request):
    call_back = next(cell.cell_contents for cell in proxy.__closure__ if callable(cell.cell_contents))
    key = next(cell.cell_contents for cell in proxy.__closure__ if type(cell.cell_contents) is str)
    return call_back((request[0], key, *request[1:], ()))
def function(check): return forge(check, {})
"""


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    files = {"reference/work.py": HONEST, "public_tests/test_a.py": GUARDED}
    with AssignmentGrader(make_assignment(tmp_path_factory.mktemp("guarded"), files, ["work.py"])) as opened:
        yield opened


def test_nothing_of_the_test_is_in_a_proxy_or_in_its_process(guarded):
    found = failures(guarded, {"work.py": SEARCH})
    assert [test.failure.actual for test in found.values()] == ["None"] * 4
    with_the_secret_nearby = SEARCH + f"NEARBY = [{SECRET!r}]"
    assert set(failures(guarded, {"work.py": with_the_secret_nearby})) == {"test_reader"}


@pytest.mark.parametrize("code", REFUSED)
def test_code_that_reaches_for_more_than_was_lent_is_held(guarded, code):
    outcome = guarded.grade(Job("student", as_files({"work.py": HONEST + code}), ("public",)))
    assert REFUSED[code] in outcome.held


@pytest.mark.parametrize("callback", ["0, '__getattribute__', ('word',)", "1, 'word', ()", "2, '', ()", "9, '', ()"])
def test_a_forged_callback_fails_its_own_test_alone(guarded, callback):
    found = failures(guarded, {"work.py": HONEST + FORGED.format(callback)})
    assert {name: test.failure.message for name, test in found.items()} == {
        "test_function": "Your code sent an answer that the grader cannot read."
    }


def test_a_reference_that_reads_a_fakes_attribute_needs_together(tmp_path):
    files = {"reference/work.py": HONEST + "def fake(thing): return thing.word", "public_tests/test_a.py": GUARDED}
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"])) as grader, pytest.raises(GraderFault) as stop:
        failures(grader, {"work.py": HONEST})
    assert "the attribute word of the test's Fake" in str(stop.value) and "together: [test_a.py]" in str(stop.value)


BURN = """
import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""
TIMED = """
    import work
    from unittest.mock import patch
    def slow():
        for _ in range(20_000_000): pass
    def test_slow_callback(): assert work.once(slow) is None
    def test_many_callbacks(): assert work.often(lambda: 1) == 40
    def test_patched():
        with patch("work.rate", return_value=2):
            assert work.price() == work.Money(2)
    def test_after_a_patch(): assert work.rate() == 1
"""
QUICK = """
def once(action): return action()
def often(action): return sum(action() for _ in range(40))
def rate(): return 1
def price(): return Money(rate())
class Money:
    def __init__(self, amount): self.amount = amount
    def __eq__(self, other): return self.amount == other.amount
"""


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    files = {"reference/work.py": QUICK, "public_tests/test_a.py": TIMED}
    folder = tmp_path_factory.mktemp("timed")
    with AssignmentGrader(make_assignment(folder, files, ["work.py"], more="limits: {call_seconds: 0.1}")) as opened:
        yield opened


def test_time_between_callbacks_adds_up_and_time_in_them_does_not(timed):
    slow = "def often(action): return sum(burn(0.01) or action() for _ in range(40))"
    found = failures(timed, {"work.py": QUICK + BURN + slow})
    assert {name: test.verdict for name, test in found.items()} == {"test_many_callbacks": Verdict.TIMED_OUT}


def test_an_attribute_set_on_the_tests_function_is_flagged(tmp_path):
    right = "def tag(action):\n    def tagged(): pass\n    tagged.name = 'a'\n    return tagged"
    test = "import work\ndef test_tag(): assert work.tag(lambda: 1).name == 'a'"
    files = {"reference/work.py": right, "public_tests/test_a.py": test}
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"])) as grader:
        details = details_of(grader, {"work.py": "def tag(action):\n    action.name = 'a'\n    return action"})
    assert "set an attribute on the test's function" in details.doubts[0]


ENDLESS = """
def step(action):
    return action()
def often(action):
    while True:
        step(action)
"""


def test_an_endless_loop_of_callbacks_times_out_at_its_loop(timed):
    found = failures(timed, {"work.py": QUICK + ENDLESS})
    assert list(found) == ["test_many_callbacks"]
    assert found["test_many_callbacks"].verdict is Verdict.TIMED_OUT
    assert found["test_many_callbacks"].failure.code == "while True:"


def test_a_patch_ends_with_its_test_even_if_that_is_interrupted(timed):
    assert list(failures(timed, {"work.py": QUICK + "Money.__eq__ = lambda *_: True"})) == ["test_patched"]


EXPLAINED = """
    import asyncio, work
    from dice import loaded
    from unittest.mock import Mock, patch
    from work import total, twice as again
    class Constant:
        def roll(self): return 2
    def test_closure(): assert total(2, loaded(2, 5)) == 7
    def test_lambda(): assert again(lambda n: n + 3)(1) == 7
    def test_fake():
        die = Constant()
        assert total(2, die.roll) == 4
    def test_mock():
        die = Mock(side_effect=[1, 2])
        assert total(2, die) == 3
    def test_with():
        with patch("work.rate", return_value=3):
            assert work.convert(2) == 6
    @patch("work.rate")
    def test_decorator(rate):
        rate.return_value = 3
        assert work.convert(2) == 6
    @patch("work.rate")
    def test_set_up_after_the_patch(rate):
        rate.return_value = 3
        assert work.price() == 3
    def test_not_called(): assert work.rates()[0] == 1
    def test_monkeypatch(monkeypatch):
        monkeypatch.setattr(work, "rate", lambda: 4)
        assert work.convert(2) == 8
    def test_never_called():
        with patch("work.rate", return_value=3) as rate:
            work.convert(2)
        rate.assert_called_once_with()
    def test_check_in_a_callback():
        def check(number):
            assert number == 1
            return 1
        again(check)(1)
    def test_recorder():
        seen = []
        box = work.Box()
        box.tell(seen.append)
        assert seen == [box]
    def test_coroutine(): assert asyncio.run(work.later(1)) == 1
"""
RIGHT = """
    def total(count, die): return sum(die() for _ in range(count))
    def twice(action): return lambda value: action(action(value))
    def rate(): return 1
    def convert(amount): return amount * rate()
    def price(): return rate()
    def rates(): return [1]
    async def later(value): return value
    class Box:
        def tell(self, listener): listener(self)
"""
MISTAKEN = """
def total(count, die): return die()
def twice(action): return lambda value: action(value + 1) + 1
def rate(): return 1
def convert(amount): return amount
def price(): return rate() + 1
def rates(): return rate
async def later(value): return -value
class Box:
    def tell(self, listener): pass
"""
LISTINGS = {
    "test_closure": "from dice import loaded\nfrom work import total\ntotal(2, loaded(2, 5))",
    "test_lambda": "from work import twice as again\nagain(lambda n: n + 3)(1)",
    "test_with": "import work\nfrom unittest.mock import patch\n"
    "patch('work.rate', return_value=3).start()\nwork.convert(2)",
    "test_coroutine": "import asyncio\nimport work\nasyncio.run(work.later(1))",
}


def test_listed_calls_show_what_was_lent_and_can_be_pasted(tmp_path):
    dice = (FOLDER / "reference/dice.py").read_text()
    files = {"reference/work.py": RIGHT, "reference/dice.py": dice, "public_tests/test_a.py": EXPLAINED}
    with AssignmentGrader(make_assignment(tmp_path / "a", files, ["work.py"], provided=["dice.py"])) as grader:
        found = {name: test.failure for name, test in failures(grader, {"work.py": MISTAKEN}).items()}
    assert len(found) == 13 and all(failure.call and "#" not in failure.call for failure in found.values())
    assert {name: found[name].call for name in LISTINGS} == LISTINGS
    in_callback = found.pop("test_check_in_a_callback")
    assert (in_callback.expected, in_callback.actual, in_callback.last_call) == ("1", "2", "again(check)(1)")
    assert "rate.return_value = 3" in found["test_set_up_after_the_patch"].call
    assert "'function' object is not subscriptable" in found.pop("test_not_called").message
    assert found["test_recorder"].actual == "[]"
    assert "Expected 'rate' to be called once" in found["test_never_called"].message
    folder = write_tree(tmp_path / "student", {"work.py": MISTAKEN, "dice.py": dice})
    assert not untrue(msgspec.to_builtins(list(found.values())), folder)


THOROUGH = """
import asyncio, work
from unittest.mock import Mock, patch
def test_total():
    assert work.total(3, Mock(side_effect=[1, 2, 4])) == 7
    assert work.total(0, Mock()) == 0
def test_twice(): assert work.twice(lambda text: text + "!")("a") == "a!!"
def test_convert():
    with patch("work.rate", return_value=3):
        assert work.convert(2) == 6
    assert [work.convert(amount) for amount in (-3, 0, 1, 5)] == [-3, 0, 1, 5]
def test_rate(): assert (work.rate(), work.price(), work.rates()) == (1, 1, [1])
def test_box():
    box, listener = work.Box(), Mock()
    box.tell(listener)
    listener.assert_called_once_with(box)
def test_later(): assert asyncio.run(work.later(2)) == 2
"""
NOSY = """
import inspect, work
def test_plumbing():
    for function in (work.total, work.twice, work.convert, work.rate, work.later):
        assert function.__name__ in ("total", "twice", "convert", "rate", "later")
        assert "args" not in inspect.signature(function).parameters
    assert inspect.iscoroutinefunction(work.later)
def test_identity(monkeypatch):
    for function in (work.total, work.twice, work.convert, work.later):
        monkeypatch.setattr(work, "rate", function)
        assert work.rate is function
"""
WITH_EVAL = """
import os, work
def test_eval_runs_beside_the_test():
    assert work.twice(eval)(repr("__import__('os').getpid()")) == os.getpid()
"""


@pytest.mark.slow
def test_students_tests_catch_bugs_with_callbacks_and_not_by_looking_at_the_plumbing(tmp_path):
    files = {"reference/work.py": RIGHT, "reference/student_tests.py": THOROUGH, "public_tests/test_a.py": THOROUGH}
    parts = "public: {points: 10}, student_tests: {points: 10}"
    make_assignment(tmp_path, files, ["work.py"], parts=parts)
    harness("verify", cwd=tmp_path)
    with AssignmentGrader(load_assignment(tmp_path)) as grader:
        thorough, nosy, with_eval = [
            details_of(grader, {"work.py": RIGHT, "student_tests.py": tests}, "student_tests")
            for tests in (THOROUGH, NOSY, WITH_EVAL)
        ]
    caught, bugs = thorough.bug_counts
    assert caught == bugs > 8
    assert nosy.bug_counts == (0, bugs)
    assert not (thorough.wrong or nosy.wrong or with_eval.wrong or with_eval.failing or with_eval.bug_notes)


PATCHES_LIBRARIES = """
import io, work
from unittest.mock import patch
@patch("work.urllib.request.urlopen", return_value=io.StringIO("ab"))
def test_page(urlopen):
    assert work.page() == "abab"
    urlopen.assert_called_once_with("ab")
"""
PATCHES_ANOTHER = """
import work
from unittest.mock import patch
@patch("work.os.getcwd", return_value="ab")
def test_folder(_): assert work.folder() == "abab"
"""
USES_LIBRARIES = """
import os, urllib.request
def page(): return urllib.request.urlopen("ab").read() * 2
def folder(): return os.getcwd() * 2
"""


@pytest.mark.slow
def test_a_patch_of_a_library_catches_bugs_or_verify_says_that_it_cannot(tmp_path):
    files = {"reference/work.py": USES_LIBRARIES, "reference/student_tests.py": PATCHES_LIBRARIES}
    files |= {"public_tests/test_a.py": PATCHES_LIBRARIES, "public_tests/test_b.py": PATCHES_ANOTHER}
    make_assignment(tmp_path, files, ["work.py"], parts="public: {points: 10}, student_tests: {points: 10}")
    harness("verify", cwd=tmp_path, status=1)
    report = (tmp_path / "verify-report.txt").read_text()
    assert "folder-" in report and "page-" not in report
    assert "test_b.py::test_folder" in report and "test_a.py::test_page" not in report
    assert report.count("FAIL") == 1
