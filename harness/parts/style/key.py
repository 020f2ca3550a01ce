"""A fingerprint of everything on the assignment's side, but for the points, that can change a style result."""

from dataclasses import replace
from fractions import Fraction

from harness.assignment.model import Assignment
from harness.fingerprint import fingerprint


def style_key(assignment: Assignment) -> str:
    from harness.assignment.starter import starter_files

    rubric = assignment.rubric
    rule = rubric.style
    settings = rule and replace(rule, points=Fraction(0), banned_penalty=Fraction(0))
    tests = rubric.student_tests and rubric.student_tests.file
    return fingerprint(
        repr((settings, tests, rubric.submitted, rubric.given)),
        starter_files(assignment),
        assignment.solution_files(),
        assignment.provided_files(),
    )
