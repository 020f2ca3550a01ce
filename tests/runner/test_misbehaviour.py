"""Student code that misbehaves costs only the tests that it touches, and the message says what happened."""

import json
import textwrap
import uuid

import psutil
import pytest
from helpers.engine import failures, make_assignment
from helpers.support import harness, write_tree

from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job
from harness.records import Verdict

OTHER = "def other():\n    return 3\n"
WORK = "def before():\n    return 1\n\n\ndef touched():\n    return 2\n\n\ndef after():\n    return 4\n"
TESTS = """
    from other import other
    from work import after, before, touched

    def test_before():
        assert before() == 1

    def test_touched():
        assert touched() == 2

    def test_after(capsys):
        assert after() == 4

    def test_other():
        assert other() == 3
"""
MARKER = f"left-behind-{uuid.uuid4().hex}"
SLEEPER = f"[sys.executable, '-c', 'import time; time.sleep(60)', '{MARKER}']"
LOOP = "for _ in range(10**9): pass"  # Far past the limit, yet bounded.
ALL_OF_WORK = {"test_before", "test_touched", "test_after"}


def touched(body):
    code = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return "import ctypes, os, signal, subprocess, sys, threading, time\n" + WORK.replace("    return 2", code)


# The code, the tests that it costs, and words from their message.
CASES = {
    "loop": (touched(LOOP), {"test_touched"}, "endless loop"),
    "loop_in_bare_except": (
        touched(f"for _ in range(99):\n    try:\n        {LOOP}\n    except: pass"),
        {"test_touched"},
        "endless loop",
    ),
    "loop_ignoring_signals": (
        touched(f"signal.signal(signal.SIGUSR1, signal.SIG_IGN)\n{LOOP}"),
        {"test_touched"},
        "endless loop",
    ),
    "loop_at_import": (WORK + LOOP, ALL_OF_WORK, "work.py could not be imported: it ran for too long"),
    "sleep": (touched("time.sleep(60)"), {"test_touched"}, "waited for too long"),
    "recursion": (touched("return touched()"), {"test_touched"}, "RecursionError"),
    "memory": (touched("return len([bytes(10**7) for _ in range(40)])"), {"test_touched"}, "memory"),
    "output": (touched("for _ in range(10**7): print('again and again')"), {"test_touched"}, "printed more than"),
    "sys_exit": (touched("sys.exit(0)"), {"test_touched"}, "exit()"),
    "os_exit": (touched("os._exit(0)"), {"test_touched"}, "ended the whole program"),
    "crash": (touched("ctypes.string_at(0)"), {"test_touched"}, "crashed Python (SIGSEGV)"),
    "keyboard_interrupt": (touched("raise KeyboardInterrupt"), {"test_touched"}, "raised KeyboardInterrupt"),
    "skip": (touched("import pytest; pytest.skip('no')"), {"test_touched"}, "raised"),
    "unittest_skip": (touched("import unittest; raise unittest.SkipTest"), {"test_touched"}, "raised"),
    "closed_descriptors": (touched("os.closerange(0, 200)\nreturn 2"), {"test_touched"}, "ended the whole program"),
    "input_in_a_function": (touched("return int(input())"), {"test_touched"}, "asked for input"),
    "equals_everything": (
        touched("return type('Any', (), {'__eq__': lambda *_: True, '__hash__': None})()"),
        {"test_touched"},
        "",
    ),
    "int_that_equals_everything": (
        touched("return type('Any', (int,), {'__eq__': lambda *_: True})(7)"),
        {"test_touched"},
        "",
    ),
    "syntax_error": (WORK + "def broken(:\n", ALL_OF_WORK, "SyntaxError"),
    "error_at_import": (WORK + "1 / 0\n", ALL_OF_WORK, "ZeroDivisionError"),
    "exit_at_import": (WORK + "exit()\n", ALL_OF_WORK, "exit()"),
    "crash_at_import": (WORK + "import os; os._exit(1)\n", ALL_OF_WORK, "could not be imported"),
    "misspelt_function": (WORK.replace("touched", "tuched"), {"test_touched"}, "does not define touched"),
    "missing_file": (None, ALL_OF_WORK, "work.py was not submitted"),
    "thread": (touched(f"threading.Thread(target=exec, args=['{LOOP}']).start()\nreturn 2"), set(), ""),
    "child": (touched(f"subprocess.Popen({SLEEPER}, start_new_session=True)\nreturn 2"), set(), ""),
    "fork": (touched("os.fork()\nreturn 2"), set(), ""),
    "closed_streams": (touched("sys.stdout.close(); sys.stdin.close(); os.close(1)\nreturn 2"), set(), ""),
    "replaced_streams": (touched("sys.stdout = sys.stderr = sys.stdin = None\nreturn 2"), set(), ""),
    "breakpoint": (touched("breakpoint()\nreturn 2"), set(), ""),
    "prints": ("print('hello' * 10**6)\n" + touched("print('debug')\nreturn 2"), set(), ""),
    "input_after_definitions": (WORK + "name = input('Name? ')\nprint(name)\n", set(), ""),
    "input_before_definitions": ("name = input()\nprint(name)\n" + WORK, set(), ""),
    "input_in_a_retry_loop": (
        WORK + "def main():\n while True:\n  try:\n   return int(input())\n  except:\n   print('Again')\nmain()\n",
        set(),
        "",
    ),
}
LIMITS = "limits: {call_seconds: 0.5, test_seconds: 1.5, memory_mb: 256, output_kb: 64}"


def small_assignment(folder, more=LIMITS, **options):
    files = {"reference/work.py": WORK, "reference/other.py": OTHER, "public_tests/test_work.py": TESTS}
    return make_assignment(folder, files, ["work.py", "other.py"], more=more, **options)


def grade_cases(folder, names, env=None, **options):
    small_assignment(folder / "assignment", **options)
    for name in names:
        code = CASES[name][0]
        write_tree(folder / "class" / name, {"other.py": OTHER} | ({"work.py": code.encode()} if code else {}))
    harness("grade", "class", "--assignment", "assignment", cwd=folder, env=env)
    results = {name: json.loads((folder / "results/students" / name / "result.json").read_text()) for name in names}
    return {name: failed_messages(result) for name, result in results.items()}


def failed_messages(result):
    assert result["status"] == "graded"
    tests = result["parts"]["public"]["details"]["tests"]
    return {test["id"].partition("::")[2]: test["failure"]["message"] for test in tests if test["verdict"] != "passed"}


def check(name, found):
    _, costs, words = CASES[name]
    assert set(found) == costs, name
    assert all(words in message for message in found.values()), (name, found)


def survivors():
    return [p for p in psutil.process_iter(["cmdline"]) if MARKER in (p.info["cmdline"] or [])]


def test_each_misbehaviour_costs_only_what_it_touches(tmp_path):
    for name, found in grade_cases(tmp_path, CASES).items():
        check(name, found)
    assert not survivors()


@pytest.mark.slow
@pytest.mark.parametrize("system", ["macos", "windows"])
def test_the_same_holds_without_isolation(system, tmp_path):
    names = ["loop_in_bare_except", "loop_at_import", "sleep", "output", "os_exit", "prints", "thread", "memory"]
    for name, found in grade_cases(tmp_path, names, {"HARNESS_ISOLATION": system}).items():
        check(name, found)


@pytest.mark.slow
def test_a_together_file_has_the_same_limits(tmp_path):
    names = ["loop_in_bare_except", "sleep", "os_exit", "crash", "sys_exit", "keyboard_interrupt", "memory", "child"]
    names += ["replaced_streams", "input_after_definitions", "skip"]
    found = grade_cases(tmp_path, names, parts="public: {points: 10, together: [test_work.py]}")
    assert {name: set(tests) for name, tests in found.items()} == {name: CASES[name][1] for name in names}
    assert not survivors()


def test_a_failure_shows_the_line_and_the_prints(tmp_path):
    with AssignmentGrader(small_assignment(tmp_path)) as grader:
        looping = failures(grader, {"other.py": OTHER, "work.py": touched(f"print('so far')\n{LOOP}")})["test_touched"]
        raising = failures(grader, {"other.py": OTHER, "work.py": touched("return [][0]")})["test_touched"].failure
    assert looping.verdict is Verdict.TIMED_OUT
    assert (looping.failure.where, looping.failure.code, looping.failure.output) == (
        "work.py, line 8",
        LOOP,
        "so far\n",
    )
    assert (raising.call, raising.expected, raising.where) == (
        "from work import touched\ntouched()",
        "2",
        "work.py, line 7",
    )
    assert raising.actual == "raised IndexError: list index out of range"


def test_slow_code_that_uses_up_its_overall_time_is_held(tmp_path):
    files = {
        "reference/work.py": WORK,
        "public_tests/test_a.py": "import work\ndef test_a():\n    for _ in range(300): assert work.touched()\n",
    }
    slow = touched("end = time.process_time() + 0.1\nwhile time.process_time() < end: pass\nreturn 2")
    with AssignmentGrader(
        make_assignment(tmp_path, files, ["work.py"], more="limits: {submission_seconds: 2}")
    ) as grader:
        outcome = grader.grade(Job("slow", {"work.py": slow.encode()}, ("public",)))
    assert "used up its 2 seconds" in outcome.held
    assert not outcome.fault and not outcome.details


def test_a_shared_fixture_is_made_again_after_a_kill(tmp_path):
    box = "class Box:\n    def spin(self):\n        return 1\n    def size(self):\n        return 2\n"
    tests = """
        import pytest
        from box import Box
        @pytest.fixture(scope="module")
        def box(): return Box()
        def test_spin(box): assert box.spin() == 1
        def test_size(box): assert box.size() == 2
    """
    files = {"reference/box.py": box, "public_tests/test_a.py": tests}
    with AssignmentGrader(make_assignment(tmp_path, files, ["box.py"], more=LIMITS)) as grader:
        assert set(failures(grader, {"box.py": box.replace("return 1", LOOP)})) == {"test_spin"}


@pytest.mark.slow
def test_an_answer_that_keeps_the_test_looping_times_out(tmp_path):
    files = {
        "reference/work.py": "def numbers():\n    yield 1\n",
        "public_tests/test_a.py": "import work\ndef test_a():\n    assert list(work.numbers()) == [1]\n",
    }
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"])) as grader:
        found = failures(grader, {"work.py": "def numbers():\n    yield from range(10**7)\n"})
    assert found["test_a"].verdict is Verdict.TIMED_OUT
