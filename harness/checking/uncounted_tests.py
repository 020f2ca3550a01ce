"""Notes on those of a student's tests that grading will leave out, as far as that shows without the reference."""

import ast
import builtins
import contextlib
import re
from collections.abc import Iterator

from harness.assignment.given import members_of
from harness.assignment.syntax import FUNCTIONS, parse_valid_sources
from harness.bridge.protocol import library_handles
from harness.bridge.protocol.codec import CannotCross
from harness.bridge.protocol.messages import Encoded, Op, Request, read_answer, read_request
from harness.checking.rehearsal import rehearse
from harness.files import Files
from harness.parts.student_tests.notes import list_tests
from harness.parts.student_tests.reading import mentioned_names, parse_or_none
from harness.parts.student_tests.targets import Targets
from harness.records import Failure, Verdict
from harness.results.details import ScoringRule, StudentTestsDetails
from harness.runner.events import COLLECTION, Case, Ending, Finished
from harness.runner.explain.value_text import tidy_text
from harness.runner.session import Run
from harness.runner.transcript import Segment
from harness.sandbox.frames import MalformedMessage
from harness.text import backquoted, listed

_ADVICE = "Use only the functions, classes and methods that the assignment describes."
_FAILS_APART = (
    "The grader keeps a test apart from the code that it tests, and hides names that start with `_`. "
    "That way this fails even with your own code"
)
_BY_NAME = (Op.GET, Op.SET, Op.METHOD)
_NAMES_FROM_PYTHON = {"name", "value", "args", "send", "throw", "close"}  # Of enums, exceptions and generators.
_SHARED_SET_UP = ("setUpClass", "setUpModule", "setup_class", "setup_module")
_MOST_CALLS_READ = 500  # Of each test.
_LONGEST_CAUSE = 200


def notes_on_uncounted_tests(targets: Targets, files: Files, on_own_code: StudentTestsDetails) -> list[str]:
    """`targets` are a handout's, and so hold the starter files."""
    tree = parse_or_none(files.get(targets.rule.file, b""))
    if tree is None or on_own_code.rule is ScoringRule.NO_FILE:
        return []
    notes = list(_notes_on_names(tree))
    was_stopped = any(test.verdict is not Verdict.FAILED for test in on_own_code.failing)
    failed = {test.id for test in on_own_code.failing}
    could_not_run = f"{targets.rule.file}::{targets.rule.file}" in failed
    if tree.body and not (was_stopped or could_not_run):
        notes += _notes_on_run(targets, rehearse(targets, files), failed, _has_shared_set_up(tree))
    return notes


def _notes_on_names(tree: ast.Module) -> Iterator[str]:
    """A function that asserts something, and that neither pytest nor any other code will call, was meant as a test."""
    used = mentioned_names(tree)
    misnamed = []
    for node in tree.body:
        if isinstance(node, FUNCTIONS) and not (node.decorator_list or node.name.startswith(("test", "setup", "tear"))):
            is_meant_as_test = any(isinstance(inner, ast.Assert) for inner in ast.walk(node))
        elif isinstance(node, ast.ClassDef) and not (node.bases or node.name.startswith("Test")):
            is_meant_as_test = any(
                isinstance(inner, FUNCTIONS) and inner.name.startswith("test") for inner in node.body
            )
        else:
            continue
        if is_meant_as_test and node.name not in used:
            misnamed.append(node.name)
    if misnamed:
        yield (
            f"Will not count: {list_tests(misnamed)}, which pytest does not run. "
            "A test's name must start with `test_`, and that of a class of tests with `Test`."
        )


def _has_shared_set_up(tree: ast.Module) -> bool:
    """Whether a fixture with a scope, or the like, may work for several tests at once."""
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg == "scope":
            return True
        if isinstance(node, FUNCTIONS) and node.name in _SHARED_SET_UP:
            return True
    return False


def _notes_on_run(targets: Targets, run: Run, failed_on_own_code: set[str], has_shared_set_up: bool) -> Iterator[str]:
    for failure in run.errors.values():
        cause = f"{_FAILS_APART}{_raised(failure)}"
        if need := _refused_need(failure):
            cause = f"The grader cannot run code that needs {need}"
        yield f"None of your tests will count, because of code outside the test functions. {cause}. {_ADVICE}"
        return
    interface = _StarterInterface(targets)
    # A test that makes no call may then check the answer to an earlier one.
    has_early_calls = has_shared_set_up or interface.calls_scored_code(run.transcript.get(COLLECTION))
    by_reason: dict[str, list[str]] = {}
    for case, finished in run.endings.items():
        segment = run.transcript.get(case)
        reason = _reason_in_ending(finished, Case(case).function in failed_on_own_code)
        if not reason and (refused := _refused_library_attributes(segment)):
            reason = (
                f"Will not count: {{tests}}. The grader does not let a test use {tidy_text(backquoted(refused))} on a "
                "plot or a groupby. Ask about a plot with its `get_` methods, and a groupby with `sum` or `size`."
            )
        if not reason and (unknown := interface.unknown_attributes(segment)):
            reason = (
                f"May not count: {{tests}}. A correct solution need not have {tidy_text(backquoted(unknown))}, "
                f"as the starter file has no such name. {_ADVICE}"
            )
        if not reason and run.passed(case) and not (has_early_calls or interface.calls_scored_code(segment)):
            reason = (
                f"May not count: {{tests}}, which called nothing that the grader puts bugs in. Those are the functions "
                f"and methods that you are asked to write in {listed(targets.files)}, "
                "and not your own helpers, given code, mocks, or the file run as a script."
            )
        if reason:
            by_reason.setdefault(reason, []).append(case)
    for reason, cases in by_reason.items():
        yield reason.replace("{tests}", list_tests(cases), 1)


def _reason_in_ending(finished: Finished, fails_on_own_code: bool) -> str:
    """A note, with `{tests}` where the names go, if a test that ends so catches no bug."""
    if need := tidy_text(finished.cannot_cross, _LONGEST_CAUSE) or _refused_need(finished.failure):
        return f"Will not count: {{tests}}. The grader cannot run a test that needs {need}. {_ADVICE}"
    if finished.ending is Ending.SKIPPED:
        return "Will not count: {tests}. A test that is skipped catches no bug."
    if finished.ending is Ending.EXPECTED_FAILURE:
        return "May not count: {tests}. A test that is marked `xfail` is allowed to fail, so that catches no bug."
    if finished.is_failure and not fails_on_own_code:
        return f"Will not count: {{tests}}. {_FAILS_APART}{_raised(finished.failure)}. {_ADVICE}"
    return ""


def _refused_need(failure: Failure | None) -> str:
    """What the bridge has refused, if that is why a test failed."""
    return _raised(failure).partition(f"raised {CannotCross.__name__}: ")[2]


def _raised(failure: Failure | None) -> str:
    """The end of a sentence, as in ": it raised KeyError", or nothing."""
    if failure and failure.actual.startswith("raised"):
        return f": it {tidy_text(failure.actual, _LONGEST_CAUSE).rstrip('.')}"
    return ""


class _StarterInterface:
    """What a student can know of the reference: the names in the starter files, provided files and public tests."""

    def __init__(self, targets: Targets) -> None:
        assignment = targets.context.assignment
        self._given = {name for file in targets.files for name in targets.given_functions(file)}
        self._attributes = set(_NAMES_FROM_PYTHON)
        others = parse_valid_sources(assignment.provided_files() | assignment.read(["public_tests"]))
        for tree in [*targets.trees.values(), *others.values()]:
            self._attributes.update(name.rpartition(".")[2] for name in members_of(tree))
            for node in ast.walk(tree):
                self._attributes.update(_attributes_shown_by(node))

    def unknown_attributes(self, segment: Segment | None) -> list[str]:
        """The attributes of the student's objects and classes that a test has used, and the starter does not show."""
        requests = [request for request in _requests(segment) if request.op in _BY_NAME]
        of_libraries = _library_objects(segment)
        requests = [request for request in requests if request.subject not in of_libraries]
        names = {request.name for request in requests if not _is_to_a_module(request)}
        return sorted(name for name in names - self._attributes if not name.startswith("_"))

    def calls_scored_code(self, segment: Segment | None) -> bool:
        for request in _requests(segment):
            if _is_to_a_module(request):
                if request.op is Op.METHOD and request.name not in self._given:
                    return True
            elif request.op in (*_BY_NAME, Op.CALL, Op.OPERATOR):
                return True
        return segment is not None and len(segment.requests) > _MOST_CALLS_READ


def _attributes_shown_by(node: ast.AST) -> list[str]:
    """An attribute may also be a named tuple's field, come from a built-in base, or be in a class's docstring."""
    if isinstance(node, ast.Attribute):
        return [node.attr]
    if isinstance(node, ast.Call) and ast.unparse(node.func).lower().endswith("namedtuple"):
        return re.findall(r"\w+", ast.unparse(node))
    if isinstance(node, ast.ClassDef):
        bases = [getattr(builtins, ast.unparse(base), object) for base in node.bases]
        return [name for base in bases for name in dir(base)] + re.findall(r"\w+", ast.get_docstring(node) or "")
    return []


def _requests(segment: Segment | None) -> list[Request]:
    if segment is None:
        return []
    return list(map(read_request, segment.requests[:_MOST_CALLS_READ]))


def _refused_library_attributes(segment: Segment | None) -> list[str]:
    """What a test has used of a plot or the like, and may not use of a correct solution's."""
    of_libraries = _library_objects(segment)
    requests = [request for request in _requests(segment) if request.op in _BY_NAME and request.subject in of_libraries]
    return sorted({request.name for request in requests if not library_handles.only_asks(request.name)})


def _library_objects(segment: Segment | None) -> list[Encoded]:
    """The plots and the like that a test has got."""
    found: list[Encoded] = [[library_handles.PYPLOT_TAG]]
    for frame in segment.answers[:_MOST_CALLS_READ] if segment else []:
        with contextlib.suppress(MalformedMessage, RecursionError):
            found += library_handles.subjects_in(read_answer(frame).value)
    return found


def _is_to_a_module(request: Request) -> bool:
    match request.subject:
        case ["module", _]:
            return True
    return False
