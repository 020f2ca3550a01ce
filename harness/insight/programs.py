"""The graded class's programs, as `audit` and `learn` take them."""

from collections.abc import Iterator
from typing import NamedTuple

from harness.assignment.model import Assignment
from harness.errors import InputError
from harness.files import Files
from harness.grading.assignment_grader import shortcuts_are_on
from harness.grading.keys import engine_key, part_keys
from harness.parts.suites.suite_files import SuiteFiles
from harness.results.details import SuiteDetails
from harness.results.model import Result
from harness.results.store import Store
from harness.results.wording import count


class Program(NamedTuple):
    """One student's files, and the tests that they fail."""

    student: str
    files: Files
    failed_tests: frozenset[str]  # As "public_tests/test_a.py::test_sum".


def graded_programs(store: Store, results: list[Result]) -> list[Program]:
    """Those of the students who have a grade and a verdict from some suite."""
    programs = []
    for result in results:
        if result.is_tested and any(_suites(result)):
            failed = [f"{part}_tests/{test.id}" for part, details in _suites(result) for test in details.failed_tests]
            programs.append(Program(result.student, store.files(result.student), frozenset(failed)))
    return programs


def require_programs(store: Store, programs: list[Program], fewest: int, command: str) -> None:
    if len(programs) < fewest:
        raise InputError(
            f"`harness {command}` needs at least {count(fewest, 'graded submission')}, and {store.root} has "
            f"{len(programs)}. Grade the class first: harness grade SOURCE"
        )


def require_current_verdicts(assignment: Assignment, store: Store, results: list[Result]) -> None:
    """Raise InputError unless the verdicts are those of today's suites."""
    suites = {rule.name: SuiteFiles(assignment, rule) for rule in assignment.rubric.suites}
    keys = part_keys(assignment, suites, None, engine_key(assignment.rubric, shortcuts_are_on()))
    for result in results:
        is_current = all(result.graded_with.parts.get(name) == keys[name] for name in suites)
        if result.is_tested and any(_suites(result)) and not is_current:
            raise InputError(
                f"the suites, the reference or the harness have changed since {store.root} was graded, so it does "
                "not say what the suites miss now. Run `harness grade` first."
            )


def _suites(result: Result) -> Iterator[tuple[str, SuiteDetails]]:
    for name, part in result.parts.items():
        if isinstance(part.details, SuiteDetails):
            yield name, part.details
