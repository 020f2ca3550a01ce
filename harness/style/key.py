"""A fingerprint of everything on the assignment's side, but for the points, that can change a style result."""

from pathlib import Path

from harness.assignment.model import Assignment, read_files
from harness.fingerprint import fingerprint


def style_key(assignment: Assignment) -> str:
    from harness.assignment.starter import starter_files

    rubric, rule = assignment.rubric, assignment.rubric.style
    settings = rule and (rule.banned, rule.banned_modules, rule.private_state, rule.files)
    tests = rubric.student_tests and rubric.student_tests.file
    # The checker's own code counts too, so that an upgrade marks everyone by the same rules.
    checker = {name: data for name, data in read_files(Path(__file__).parent).items() if name.endswith(".py")}
    return fingerprint(
        repr((settings, tests, rubric.submitted)),
        starter_files(assignment),
        assignment.solution_files(),
        assignment.provided_files(),
        checker,
    )
