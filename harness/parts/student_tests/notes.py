"""Remarks on a student's tests that change no score. Each `notes_on_` function gives one note or none."""

import ast
import collections
from collections.abc import Iterable, Sequence

from harness.assignment.model import StudentTestsRule
from harness.bridge.protocol.messages import Encoded, read_request
from harness.parts.student_tests.failures import missing_fixture
from harness.parts.student_tests.runs import FILE_CALLS_FACTOR
from harness.results.details import CheckedTest
from harness.runner.events import COLLECTION, Ending
from harness.runner.explain.value_text import tidy_text
from harness.runner.session import Run
from harness.text import listed

CUT_SHORT = "Cut short"  # How the note on such tests begins.
_NO_CONFTEST = "No module named 'conftest'"
_MOST_TESTS_NAMED = 5
_MOST_CALLS_SEARCHED = 200  # Of each test, for a repeated item.


def list_tests(cases: Iterable[str]) -> str:
    """Test ids as a student knows them: without the file, and without a case's parameters."""
    names = []
    for case in cases:
        name_and_parameters = case.partition("::")[2]
        names.append(name_and_parameters.partition("[")[0] or case)
    return tidy_text(listed(names, most=_MOST_TESTS_NAMED))


def notes_on_conftest(rule: StudentTestsRule, failing: Sequence[CheckedTest]) -> list[str]:
    """A note if a failure shows that the tests need what a conftest.py would give. The file itself never gets here."""
    failures = [test.failure for test in failing if test.failure]
    if fixtures := [f"`{name}`" for name in map(missing_fixture, failures) if name]:
        return [
            f"A test's parameters name its fixtures, and pytest found no fixture for {tidy_text(listed(fixtures))}. "
            f"The grader does not read conftest.py. If you define a fixture there, move it into {rule.file}."
        ]
    if any(_NO_CONFTEST in f"{failure.message} {failure.actual}" for failure in failures):
        return [f"The grader does not read conftest.py. Move what you import from it into {rule.file}."]
    return []


def notes_on_starter_files(rule: StudentTestsRule, starters: Iterable[str]) -> list[str]:
    return [f"{rule.file} cannot be imported with your {listed(starters)}, so it was scored with the starter version."]


def notes_on_cut_short_tests(rule: StudentTestsRule, run: Run) -> list[str]:
    cases = [case for case, end in run.endings.items() if end.ending is Ending.CUT_SHORT]
    if not cases:
        return []
    return [
        f"{CUT_SHORT}, not failed: {list_tests(cases)}. "
        f"A test may call the code {rule.max_calls:,} times "
        f"and the whole file {FILE_CALLS_FACTOR * rule.max_calls:,} times. "
        "What was checked until then still counts."
    ]


def notes_on_repeated_names(tree: ast.Module) -> list[str]:
    """A note if two tests have one name, since Python keeps only the last of them."""
    repeated = _repeated_test_names(tree.body)
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            repeated += _repeated_test_names(node.body)
    if not repeated:
        return []
    names = list_tests(repeated)
    return [f"Two tests have the same name ({names}), so only the last of them runs. Rename the others."]


def _repeated_test_names(body: list[ast.stmt]) -> list[str]:
    names = [node.name for node in body if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
    counts = collections.Counter(name for name in names if name.lower().startswith("test"))
    return [name for name, count in counts.items() if count > 1]


def notes_on_repeated_items(rule: StudentTestsRule, run: Run) -> list[str]:
    """The rubric's `repeated_item_note`, if a test passes a list that holds the same provided value twice."""
    if not rule.repeated_item_note:
        return []
    cases = []
    for case, segment in run.transcript.items():
        requests = segment.requests[:_MOST_CALLS_SEARCHED]
        if case != COLLECTION and any(map(_passes_a_repeated_item, requests)):
            cases.append(case)
    if not cases:
        return []
    return [f"{rule.repeated_item_note} See {list_tests(cases)}."]


def _passes_a_repeated_item(request: bytes) -> bool:
    return any(map(_repeats_an_item, read_request(request).args))


def _repeats_an_item(argument: Encoded) -> bool:
    match argument:
        case ["list" | "tuple", *items]:
            # The codec writes an immutable value of a provided class as bytes.
            provided_values = [item for item in items if isinstance(item, bytes)]
            return len(set(provided_values)) < len(provided_values)
    return False
