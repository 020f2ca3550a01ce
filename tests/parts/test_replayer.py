"""A bug's answers are the same from a copy of a module process as from a new one, and are right where no copy is."""

import dataclasses
import sys

import pytest
from helpers.engine import as_files, make_assignment

from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_compiler import inverted_answer_bug
from harness.parts.student_tests.bug_set import Bug, Edit
from harness.parts.student_tests.replayer import Replayer
from harness.parts.student_tests.runs import StudentTestRuns
from harness.runner.transcript import as_one_segment
from harness.sandbox.launch import ForkLauncher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Module processes are copied on Linux only.")

WORK = """\
import random
{start}
LUCKY = random.random()
seen = []
def add(number):
    seen.append(number)
    return len(seen)
def total():
    return sum(seen)
def lucky():
    return LUCKY, random.random()
def apply(function):
    return function(2)
def read():
    return {read}
"""
TESTS = """
    import work
    def test_add(): assert work.add(5) == 1
    def test_many():
        for _ in range(600):
            work.total()
    def test_total(): assert work.total() == 5
    def test_lucky(): assert work.lucky()
    def test_apply(): assert work.apply(lambda number: number + 1) == 3
    def test_read(): work.read()
"""
WRITTEN = '''
    import work
    calls = []
    def add__forgets(number):
        """It leaves state behind that only another function shows."""
        calls.append(number)
        return len(calls)
    def total__negative():
        """It has the wrong sign."""
        return -sum(work.seen)
'''


def mutant(function, line, text, alone=True):
    return Bug(f"{function} {text}", "work.py", function, "", Edit(line, 1, f"    {text}"), alone=alone)


def written(name):
    return Bug(name, "work.py", name.partition("__")[0], "", alone=True)


HARMLESS = mutant("total", 9, "return sum(seen) + 0")
BUGS = [
    written("add__forgets"),
    written("add__forgets"),
    written("total__negative"),
    inverted_answer_bug("work.py", "total"),
    mutant("add", 6, "seen.append(number + 1)"),
    mutant("add", 6, "seen.append(number + 2)", alone=False),
    mutant("apply", 13, "return function(2) + 1"),
    HARMLESS,
]
BAD_ENDS = [
    mutant("total", 9, "while True: pass"),
    mutant("add", 6, "import os; os._exit(0)"),
    mutant("add", 6, "import os; os._exit(3)"),
    mutant("add", 6, "open('notes.txt', 'w').close()"),
]


@dataclasses.dataclass
class Replays:
    answers: list
    correct: list
    processes: int


def replay_both_ways(tmp_path, monkeypatch, bugs, start="", read="0"):
    """Returns what copies gave, after checking that new processes give the same."""
    files = {
        "reference/work.py": WORK.format(start=start, read=read),
        "reference/data.txt": "abcdef",
        "reference/bugs.py": WRITTEN,
        "public_tests/test_a.py": "def test_a(): pass",
    }
    assignment = make_assignment(
        tmp_path,
        files,
        ["work.py"],
        provided=["data.txt"],
        parts="public: {points: 1}, student_tests: {points: 1}",
        more="limits: {call_seconds: 0.3}",
    )
    student = as_files({"work.py": "", "student_tests.py": TESTS})
    started = []
    start_process = ForkLauncher.start
    monkeypatch.setattr(ForkLauncher, "start", lambda self, *args: started.append(1) or start_process(self, *args))
    with SubmissionGrader(assignment, [], None, shortcuts=True) as grader:
        runs = StudentTestRuns(grader.targets, student, seeds_by_position=True)
        runs.on_own_code()
        on_reference = runs.on_reference()
        assert len(on_reference.cases) == 6 and all(on_reference.passed(case.id) for case in on_reference.cases)
        calls = as_one_segment(on_reference.transcript)
        found = []
        for grader.context.shortcuts in (True, False):
            started.clear()
            replayer = Replayer(grader.targets, calls, student)
            answers = [replayer.answers(bug) for bug in bugs]
            replayer.close()
            found.append(Replays(answers, calls.answers, len(started)))
    copied, new = found
    assert copied.answers == new.answers
    assert new.processes == len(bugs)
    return copied


def test_each_bug_has_its_own_state_and_the_same_random_numbers_and_callbacks(tmp_path, monkeypatch):
    replays = replay_both_ways(tmp_path, monkeypatch, BUGS)
    assert replays.processes == 2  # One for bugs that follow the module, and one for those that replace it.
    assert None not in replays.answers
    assert [answers == replays.correct for answers in replays.answers] == [bug is HARMLESS for bug in BUGS]


def test_a_bug_that_ends_badly_has_no_answers_and_costs_no_other_its_own(tmp_path, monkeypatch):
    bugs = [bug for bad in BAD_ENDS for bug in (bad, HARMLESS)]
    replays = replay_both_ways(tmp_path, monkeypatch, bugs)
    assert replays.answers == [None, replays.correct] * len(BAD_ENDS)


# In each, the reference puts the thing back before it reads, and the bug does not.
SHARED_BY_COPIES = {
    "an open file": ("source = open('data.txt', 'rb', buffering=0)", "source.seek(0), source.read(1)"),
    "mapped memory": (
        "import mmap; source = mmap.mmap(-1, 8)",
        "source.__setitem__(0, 1), source[0]",
    ),
}
FORGETFUL = {"an open file": "return 0, source.read(1)", "mapped memory": "return None, source[0]"}


@pytest.mark.parametrize("thing", SHARED_BY_COPIES)
def test_no_bug_sees_what_another_left_in_something_that_copies_would_share(thing, tmp_path, monkeypatch):
    bug = mutant("read", 15, FORGETFUL[thing])
    replays = replay_both_ways(tmp_path, monkeypatch, [bug, bug], *SHARED_BY_COPIES[thing])
    assert replays.answers[0] == replays.answers[1] is not None


LOST_IN_A_COPY = {
    "a thread": (
        "import concurrent.futures as f; pool = f.ThreadPoolExecutor(1); pool.submit(int).result()",
        "return pool.submit(int).result()",
    ),
    "a child process": (
        "import subprocess, sys; child = subprocess.Popen([sys.executable, '-S', '-c', 'raise SystemExit(7)'])",
        "return child.wait()",
    ),
}


@pytest.mark.parametrize("thing", LOST_IN_A_COPY)
def test_a_bug_may_use_what_a_copy_would_lack(thing, tmp_path, monkeypatch):
    start, line = LOST_IN_A_COPY[thing]
    replays = replay_both_ways(tmp_path, monkeypatch, [mutant("read", 15, line)], start)
    assert replays.answers != [None]


def test_copies_are_not_used_if_one_without_a_bug_answers_differently(tmp_path, monkeypatch):
    start = "import os; FIRST = os.getpid()"
    replays = replay_both_ways(tmp_path, monkeypatch, [HARMLESS], start, read="os.getpid() == FIRST")
    assert replays.answers == [replays.correct]
