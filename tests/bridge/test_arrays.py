"""Suites that use NumPy, pandas, plots and long chains mean the same behind the bridge as under plain pytest."""

import random

import pytest
from helpers import generated_arrays
from helpers.engine import as_files, details_of, failures, make_assignment, plain_verdicts

from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.submission_grader import SubmissionGrader
from harness.records import Verdict

LIBRARIES = "libraries: [numpy, pandas, matplotlib]"


@pytest.mark.slow
def test_generated_suites_get_the_verdicts_of_plain_pytest(tmp_path):
    solutions = [generated_arrays.make_solution(lambda bodies, n=n: bodies[n % len(bodies)]) for n in range(4)]
    files = generated_arrays.make_suite(random.Random(0), value_count=60)
    files |= {"reference/given.py": generated_arrays.GIVEN, "reference/work.py": solutions[0]}
    assignment = make_assignment(tmp_path / "lab", files, ["work.py"], provided=["given.py"], more=LIBRARIES)
    failed = set()
    with SubmissionGrader(assignment, (), None, shortcuts=False) as grader:
        for number, solution in enumerate(solutions):
            sources = as_files({"work.py": solution})
            plain = plain_verdicts(assignment, sources, "public_tests", tmp_path / str(number))
            assert all(plain.values()) == (number == 0)
            run = grader.suite("public").run_bridged(sources)  # A whole grade would also try out each failure's calls.
            assert {case.id.removeprefix("public_tests/"): run.passed(case.id) for case in run.cases} == plain
            assert not any(ending.cannot_cross or ending.foreign for ending in run.endings.values())
            failed |= {name for name, passed in plain.items() if not passed}
    assert len(failed) > len(generated_arrays.CHECKS) * 0.8


CHAINS = """
import given, work
def test_doubly_linked():
    head = given.chain(20_000, doubly=True)
    second = head.next
    assert given.values(work.reverse(head)) == list(range(20_000))[::-1]
    assert head.back is second
"""
NODES = "class Node" + generated_arrays.GIVEN.partition("class Node")[2]
REVERSE = f"def reverse(node):\n    {generated_arrays.BODIES['reverse(node)'][0]}\n"


@pytest.mark.slow
def test_tens_of_thousands_of_nodes_are_changed_in_place(tmp_path):
    files = {"reference/given.py": NODES, "reference/work.py": REVERSE, "public_tests/test_a.py": CHAINS}
    with AssignmentGrader(make_assignment(tmp_path, files, ["work.py"], provided=["given.py"])) as grader:
        assert [test.verdict for test in details_of(grader, {"work.py": REVERSE}).tests] == [Verdict.PASSED]


DICE = """
import numpy as np, pandas as pd
def numbers(): return [np.random.rand(), np.random.default_rng().random(), pd.Series(range(10**4)).sample(1).item()]
def use(megabytes): return len(bytearray(megabytes * 2**20))
"""
SHOWING = """
import numpy as np, work
np.random.seed(1)
def test_a_seed_for_all_tests(): assert work.numbers()[0] == np.random.RandomState(1).rand()
def test_memory(): assert work.use(100)
def test_unseeded(): assert work.numbers()
"""


@pytest.mark.slow
def test_the_libraries_cost_no_memory_and_their_random_numbers_are_the_same_in_every_run(tmp_path):
    files = {"reference/work.py": DICE, "public_tests/test_a.py": SHOWING}
    more = "libraries: [pandas]\nlimits: {memory_mb: 256}"
    assignment = make_assignment(tmp_path, files, ["work.py"], more=more)
    telling = DICE.replace("def numbers(): return", "def drawn(): return") + "def numbers(): raise OSError(drawn())\n"
    shown = []
    for _ in range(2):
        with AssignmentGrader(assignment) as grader:
            failed = failures(grader, {"work.py": telling})
        assert list(failed) == ["test_a_seed_for_all_tests", "test_unseeded"]
        shown.append([test.failure.actual for test in failed.values()])
    assert shown[0] == shown[1]
    assert len(set(shown[0])) == 2
