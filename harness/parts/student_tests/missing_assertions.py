"""The note on tests that have no assertion."""

import ast
import collections
import re
from collections.abc import Iterator, Sequence

from harness.assignment.syntax import FUNCTIONS
from harness.files import Files
from harness.parts.student_tests.notes import list_tests
from harness.parts.student_tests.reading import DEFINITIONS, mentioned_names
from harness.parts.student_tests.targets import Targets
from harness.runner.session import Run

# The names of what can check an answer without an `assert` statement: `assertEqual`, `pytest.raises` and so on.
_CHECKING_NAME = re.compile(
    r"assert|raises|warns|deprecated_call|^fail|^expect(_no|_only)?$|doctest|^exec$", re.IGNORECASE
)
_CHECKING_MODULE = re.compile(r"[Aa]ssert|pytest|unittest")
_DEFINED_NAME = re.compile(r"\b(?:def|class) +(\w+)")


def notes_on_missing_assertions(targets: Targets, files: Files, tree: ast.Module, run: Run) -> list[str]:
    """A note on the tests that have passed in the run, and have no assertion of their own or in a helper."""
    parts = list(_top_level_parts(tree, targets.rule.file))
    # A fixture or a `tearDown` can check something for a test that never mentions it.
    if any(_has_check(node) for _, node in parts if _may_run_unasked(node)):
        return []
    passed = {case.function for case in run.cases if run.passed(case.id)}
    unchecked = {name: node for name, node in dict(parts).items() if name in passed and not _has_check(node)}
    if not unchecked:
        return []
    helpers = _checking_names([node for _, node in parts], _imported_checks(targets, files))
    names = [name for name, node in unchecked.items() if helpers.isdisjoint(mentioned_names(node))]
    if not names:
        return []
    return [
        f"There is no `assert` in {list_tests(names)}. Printing, returning or comparing an answer does not check it. "
        "Write `assert answer == expected`, unless the test is only there to see that no error is raised."
    ]


def _top_level_parts(tree: ast.Module, file: str) -> Iterator[tuple[str, ast.stmt]]:
    """Each statement of the module or of one of its classes, with the id that it has if it is a test."""
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            for member in node.body:
                yield f"{file}::{node.name}::{getattr(member, 'name', '')}", member
        else:
            yield f"{file}::{getattr(node, 'name', '')}", node


def _may_run_unasked(node: ast.stmt) -> bool:
    if not isinstance(node, FUNCTIONS):
        return False
    name = node.name.lower()
    return not name.startswith("test") and (bool(node.decorator_list) or name.startswith(("setup", "teardown", "__")))


def _imported_checks(targets: Targets, files: Files) -> set[str]:
    """What is defined in those of the student's own and provided modules that could check an answer."""
    names = set()
    for name, data in {**files, **targets.context.assignment.provided_files()}.items():
        if name.endswith(".py") and name not in (targets.rule.file, *targets.files):
            text = data.decode("utf-8", "replace")
            if _CHECKING_MODULE.search(text):
                names.update(_DEFINED_NAME.findall(text))
    return names


def _checking_names(statements: Sequence[ast.stmt], imported: set[str]) -> set[str]:
    """The names that lead to a check: those imported, and those of each statement that has one or uses such a name."""
    users: dict[str, list[ast.stmt]] = collections.defaultdict(list)
    for statement in statements:
        for name in mentioned_names(statement):
            users[name].append(statement)
    waiting = [statement for statement in statements if _has_check(statement)]
    for name in imported:
        waiting += users.pop(name, ())
    found = set(imported)
    done = set()
    while waiting:
        statement = waiting.pop()
        if statement not in done:
            done.add(statement)
            for name in _names_given(statement):
                found.add(name)
                waiting += users.pop(name, ())
    return found


def _names_given(statement: ast.stmt) -> Iterator[str]:
    """The names by which other code reaches this statement's work. A function's variables are not among them."""
    if isinstance(statement, FUNCTIONS):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias) and node.asname:
            yield node.asname
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _has_check(node: ast.AST) -> bool:
    has_statement = any(isinstance(inner, (ast.Assert, ast.Raise)) for inner in ast.walk(node))
    return has_statement or any(map(_CHECKING_NAME.search, mentioned_names(node)))
