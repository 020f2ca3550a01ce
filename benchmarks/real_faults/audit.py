"""Audits the whole class, and tries the tests that the audit writes on every program with full marks."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.processes import BenchmarkError
from benchmarks.real_faults import product
from benchmarks.real_faults.calls import pytest_source
from benchmarks.real_faults.sample import Sample


@dataclass(frozen=True)
class AuditRun:
    seconds: float
    failed: frozenset[str]  # The programs with full marks that the audit's tests fail.


@dataclass(frozen=True)
class AuditOutcome:
    class_size: int
    grading_seconds: float
    full_marks: frozenset[str]
    wrong: frozenset[str]  # Those with full marks that are wrong on some call of the pool.
    strictly_wrong: frozenset[str]  # The same, on the stricter reading of valid.
    without_inputs: AuditRun
    with_inputs: AuditRun

    @property
    def right(self) -> frozenset[str]:
        return self.full_marks - self.wrong

    @property
    def strictly_right(self) -> frozenset[str]:
        return self.full_marks - self.strictly_wrong


def measure_audit(sample: Sample, folder: Path) -> AuditOutcome:
    exercise = sample.exercise
    assignment = product.write_assignment(folder / "assignment", exercise, pytest_source(exercise.course_checks))
    submissions = product.write_class(folder / "class", exercise.programs)
    grading = product.grade(assignment, submissions, folder / "results")
    full_marks = grading.full_marks("public")
    if not full_marks:
        raise BenchmarkError("no program earned full marks, so there is nothing to audit.")
    product.write_class(folder / "full_marks", {name: exercise.programs[name] for name in full_marks})

    # Each audit has its own copy of the results, so that the second gains no time from what the first has cached.
    second_results = shutil.copytree(grading.results, folder / "results_with_inputs")
    without_inputs = _audit(sample, assignment, grading.results, full_marks, "without_inputs")
    product.write_files(assignment, {"reference/inputs.py": sample.inputs.strategies})
    product.grade(assignment, submissions, second_results)  # The assignment has changed since these grades.
    with_inputs = _audit(sample, assignment, second_results, full_marks, "with_inputs")

    wrong_calls = sample.truth.wrong_calls
    strictly_valid = sample.strictly_valid_calls()
    return AuditOutcome(
        class_size=len(exercise.programs),
        grading_seconds=grading.seconds,
        full_marks=full_marks,
        wrong=frozenset(name for name in full_marks if wrong_calls[name]),
        strictly_wrong=frozenset(name for name in full_marks if wrong_calls[name] & strictly_valid),
        without_inputs=without_inputs,
        with_inputs=with_inputs,
    )


def _audit(sample: Sample, assignment: Path, results: Path, full_marks: frozenset[str], label: str) -> AuditRun:
    folder = assignment.parent
    out = folder / f"test_{label}.py"
    seconds = product.run_harness("audit", assignment, "--results", results, "--out", out).seconds
    if not out.exists():
        return AuditRun(seconds, frozenset())

    # The harness refuses a suite with nothing to run, and every test that the audit wrote may be a skipped one.
    # Every program with full marks passes this one, which is the course's.
    first_check = pytest_source(sample.exercise.course_checks[:1])
    trial = product.write_assignment(folder / f"trial_{label}", sample.exercise, first_check)
    shutil.copy(out, trial / "public_tests")
    grading = product.grade(trial, folder / "full_marks", folder / f"trial_results_{label}")
    return AuditRun(seconds, full_marks - grading.full_marks("public"))
