"""Scores the random suites, with or without learning first, and compares each score with the faults exposed."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.processes import BenchmarkError
from benchmarks.real_faults import product
from benchmarks.real_faults.calls import pytest_source
from benchmarks.real_faults.measures import Prediction, prediction
from benchmarks.real_faults.sample import Sample


@dataclass(frozen=True)
class ScoringOutcome:
    verify_status: int
    prediction: Prediction


def measure_scoring(sample: Sample, folder: Path) -> ScoringOutcome:
    assignment = _write_assignment(sample, folder)
    return _score_suites(sample, assignment)


def measure_learning(sample: Sample, folder: Path) -> ScoringOutcome:
    assignment = _write_assignment(sample, folder)
    product.verify(assignment)
    programs = {name: sample.exercise.programs[name] for name in sample.learned}
    submissions = product.write_class(folder / "class", programs)
    grading = product.grade(assignment, submissions, folder / "class_results")
    product.run_harness("learn", assignment, "--results", grading.results)
    return _score_suites(sample, assignment)


def _write_assignment(sample: Sample, folder: Path) -> Path:
    if not sample.unseen_faults():
        raise BenchmarkError(f"no faulty program is left once {len(sample.learned)} are set aside for learning.")
    course_tests = pytest_source(sample.exercise.course_checks)
    return product.write_assignment(folder / "assignment", sample.exercise, course_tests, scores_tests=True)


def _score_suites(sample: Sample, assignment: Path) -> ScoringOutcome:
    status = product.verify(assignment)
    submissions = assignment.with_name("suites")
    students = [f"suite_{index:04}" for index in range(len(sample.suites))]
    for student, suite in zip(students, sample.suites, strict=True):
        tests = pytest_source(sample.truth.pool[index] for index in suite)
        files = {product.ANSWER_FILE: sample.exercise.reference, product.TESTS_FILE: tests}
        product.write_files(submissions / student, files)

    grading = product.grade(assignment, submissions, assignment.with_name("suite_results"))
    shares = grading.shares("student_tests")
    scores = []
    for student in students:
        share = shares.get(student)
        if share is None:
            raise BenchmarkError(f"`harness grade` gave {student} no score for its tests.")
        scores.append(share)
    return ScoringOutcome(status, prediction(sample.suites, scores, sample.unseen_faults()))
