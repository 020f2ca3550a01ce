"""A script that a test starts is a real process, in the student's sandbox."""

import sys

import pytest
from helpers.engine import failures, make_assignment, plain_verdicts

from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job
from harness.records import Verdict

TESTS = """
    import os, subprocess, sys
    from pathlib import Path
    SCRIPT = Path(__file__).parent.parent / "reference" / "tally.py"
    def run(tmp_path, **options):
        command = [sys.executable, "-u", SCRIPT, tmp_path / "out.txt"]
        return subprocess.run(command, input="3 4\\n", text=True, stdout=subprocess.PIPE, **options)
    def test_output(tmp_path): assert run(tmp_path).stdout == run(tmp_path, timeout=20).stdout == "7\\n"
    def test_status(tmp_path): run(tmp_path, check=True)
    def test_file(tmp_path):
        run(tmp_path)
        assert (tmp_path / "out.txt").read_text() == "7"
    def test_variable_and_errors(tmp_path):
        assert run(tmp_path, env={**os.environ, "LOUD": "!"}, stderr=subprocess.STDOUT).stdout == "!7\\n"
"""
SCRIPT = """
import atexit, io, os, sys, threading, time
sys.stderr.write(os.environ.get("LOUD", ""))
def finish(text):
    total = str(sum(map(int, text.split())))
    global out
    out = open(sys.argv[1], "w")
    out.write(total)  # It is never closed.
    print(total)
{}
"""
RIGHT = SCRIPT.format("finish(input())")
STYLES = {
    "descriptor": ("finish(os.read(sys.stdin.fileno(), 99).decode())", set()),
    "open 0": ("finish(open(0).read())", set()),
    "device": ("finish(open('/dev/stdin').read())", set()),
    "wrapped": ("sys.stdout = io.TextIOWrapper(sys.stdout.buffer); finish(sys.stdin.buffer.read())", set()),
    "thread": ("threading.Thread(target=lambda: time.sleep(0.05) or finish(input())).start()", set()),
    "at exit": ("atexit.register(finish, input())", set()),
    "fresh state": ("os.runs = getattr(os, 'runs', 0) + 1; finish(input() * os.runs)", set()),
    "status": ("finish(input()); sys.exit('bye')", {"test_status", "test_variable_and_errors"}),
    "no flush": ("finish(input()); os._exit(0)", {"test_file"}),
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    files = {"reference/tally.py": RIGHT, "public_tests/test_a.py": TESTS}
    limits = "limits: {test_seconds: 1, output_kb: 64}"
    with AssignmentGrader(
        make_assignment(tmp_path_factory.mktemp("scripts"), files, ["tally.py"], more=limits)
    ) as opened:
        yield opened


@pytest.mark.parametrize("style", STYLES)
def test_a_script_gets_the_verdicts_of_plain_pytest(grader, style, tmp_path):
    line, failing = STYLES[style]
    files = {"tally.py": SCRIPT.format(line)}
    plain = plain_verdicts(grader.assignment, files, "public_tests", tmp_path)
    assert set(failures(grader, files)) == failing == {name.split("::")[1] for name in plain if not plain[name]}


def test_a_script_is_held_to_the_limits(grader):
    only_once = "if 'LOUD' in os.environ:\n    {}\nfinish(input())"
    (looping,) = failures(grader, {"tally.py": SCRIPT.format(only_once.format("for _ in range(10**9): pass"))}).values()
    assert looping.verdict is Verdict.TIMED_OUT and "endless loop" in looping.failure.message
    assert looping.failure.code == "for _ in range(10**9): pass" and "# typed: '3 4'" in looping.failure.call
    (noisy,) = failures(grader, {"tally.py": SCRIPT.format(only_once.format("print('x' * 10**7)"))}).values()
    assert "printed more than the limit" in noisy.failure.message


def test_a_script_cannot_read_the_tests_and_has_pinned_random_numbers(grader):
    hidden = grader.assignment.root / "public_tests/test_a.py"
    code = f"import os, random\nprint(random.random())\ntry: open({str(hidden)!r})\nexcept OSError: print('refused')"
    first, second = (failures(grader, {"tally.py": code})["test_variable_and_errors"].failure for _ in range(2))
    assert first.actual == second.actual and "refused" in first.actual


def test_a_script_may_use_a_pool_and_a_helper_named_like_a_standard_module(grader):
    pool = "import multiprocessing as mp, dis\nwith mp.Pool(1) as pool: finish(pool.apply(str, [dis.read()]))"
    assert not failures(grader, {"tally.py": SCRIPT.format(pool), "dis.py": "read = input"})


def test_a_script_can_create_a_file_with_touch(grader):
    code = "import pathlib\nnotes = pathlib.Path('notes'); notes.touch(); notes.unlink(); finish(input())"
    assert not failures(grader, {"tally.py": SCRIPT.format(code)})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a sandbox that refuses it")
def test_a_script_that_the_sandbox_cannot_serve_is_held(grader):
    files = {"tally.py": b"import multiprocessing\nmultiprocessing.Manager()"}
    assert "multiprocessing" in grader.grade(Job("", files, ("public",))).held


@pytest.mark.slow
def test_a_tests_own_timeout_holds(tmp_path):
    test = "import subprocess, sys\ndef test_it(): subprocess.check_call([sys.executable, '-m', 'nap'], timeout=1)"
    with AssignmentGrader(
        make_assignment(tmp_path, {"reference/nap.py": "", "public_tests/test_a.py": test}, ["nap.py"])
    ) as grader:
        assert failures(grader, {"nap.py": "import time; time.sleep(8)"})["test_it"].verdict is Verdict.TIMED_OUT


READERS = {
    "sys.stdin.buffer.read().decode()": {"test_text"},
    "sys.stdin.reconfigure(encoding='utf-8') or sys.stdin.read()": {"test_text"},
    "io.TextIOWrapper(sys.stdin.buffer).read()": {"test_text"},
    "getattr(sys.stdin, 'buffer', sys.stdin).readline()": set(),
}


def test_standard_input_has_a_buffer_just_if_the_tests_has(tmp_path):
    tests = """
        import io, sys, work
        def test_bytes(monkeypatch):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"7")))
            assert work.read() == 7
        def test_text(monkeypatch):
            monkeypatch.setattr(sys, "stdin", io.StringIO("7"))
            assert work.read() == 7
    """
    work = "import io, sys\ndef read(): return int({})"
    files = {"reference/work.py": work.format("input()"), "public_tests/test_a.py": tests}
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"])) as grader:
        assert {code: set(failures(grader, {"work.py": work.format(code)})) for code in READERS} == READERS
