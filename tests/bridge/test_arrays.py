"""Suites that use NumPy, pandas, plots and long chains mean the same behind the bridge as under plain pytest."""

import random

import pytest
from helpers import generated_arrays
from helpers.engine import as_files, details_of, make_assignment, plain_verdicts

from harness.grading.assignment_grader import AssignmentGrader
from harness.records import Verdict

LIBRARIES = "libraries: [numpy, pandas, matplotlib]"


@pytest.mark.slow
def test_generated_suites_get_the_verdicts_of_plain_pytest(tmp_path):
    solutions = [generated_arrays.make_solution(lambda bodies, n=n: bodies[n % len(bodies)]) for n in range(4)]
    files = generated_arrays.make_suite(random.Random(0), value_count=60)
    files |= {"reference/given.py": generated_arrays.GIVEN, "reference/work.py": solutions[0]}
    assignment = make_assignment(tmp_path / "lab", files, ["work.py"], provided=["given.py"], more=LIBRARIES)
    failed = set()
    with AssignmentGrader(assignment) as grader:
        for number, solution in enumerate(solutions):
            sources = as_files({"work.py": solution})
            plain = plain_verdicts(assignment, sources, "public_tests", tmp_path / str(number))
            assert all(plain.values()) == (number == 0)
            assert {test.id: test.verdict is Verdict.PASSED for test in details_of(grader, sources).tests} == plain
            failed |= {name for name, passed in plain.items() if not passed}
    assert len(failed) > len(generated_arrays.CHECKS)
