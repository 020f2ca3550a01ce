"""The note on a solution that was pasted into the test file."""

import ast

from harness.assignment.starter import starter_files
from harness.assignment.syntax import parse_valid_sources
from harness.files import module_name
from harness.parts.student_tests.reading import DEFINITIONS, mentioned_names
from harness.parts.student_tests.targets import Targets
from harness.text import backquoted


def notes_on_copied_code(targets: Targets, tree: ast.Module) -> list[str]:
    """A note if the file defines a function or class of the assignment's, and uses that in place of the real one."""
    own = _stand_alone_definitions(tree)
    if not any(_defined_in(targets.trees[file], own) for file in targets.files):
        return []
    # Only the starter's names are told: the reference may have others, which are secret.
    for file, starter in parse_valid_sources(starter_files(targets.context.assignment)).items():
        names = _defined_in(starter, own)
        if names and file in targets.files:
            return [
                f"{targets.rule.file} has its own copy of {backquoted(names, before_last=' and ')}. "
                f"The grader puts its bugs in {file}, so testing a copy catches none of them. "
                f"Delete the copy, and write `from {module_name(file)} import {', '.join(names)}` at the top."
            ]
    return []


def _defined_in(module: ast.Module, names: set[str]) -> list[str]:
    return [node.name for node in module.body if isinstance(node, DEFINITIONS) and node.name in names]


def _stand_alone_definitions(tree: ast.Module) -> set[str]:
    """The functions and classes that the file defines and uses, with no sign that it reaches others of their names.

    A test may well work out its answers with a function of its own, and compare them with `module.function(...)`.
    """
    defined: set[str] = set()
    used: set[str] = set()
    for node in tree.body:
        if isinstance(node, DEFINITIONS):
            used |= mentioned_names(node) - {node.name}
            if not _is_fixture_or_subclass(node):
                defined.add(node.name)
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            defined.clear()  # It may replace any of them.
        elif isinstance(node, ast.ImportFrom):
            defined -= {alias.name for alias in node.names}
    return (defined & used) - _reached_otherwise(tree)


def _reached_otherwise(tree: ast.Module) -> set[str]:
    """The names that the file imports under another name or inside a definition, or takes from a module by a dot."""
    aliases = [node for node in ast.walk(tree) if isinstance(node, ast.alias)]
    modules = {alias.asname or alias.name.rpartition(".")[2] for alias in aliases}
    names = {alias.name for alias in aliases if alias.asname}
    for statement in tree.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute) and _last_name(node.value) in modules:
                names.add(node.attr)
            elif isinstance(node, ast.ImportFrom) and node is not statement:
                names.update(alias.name for alias in node.names)
    return names


def _is_fixture_or_subclass(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> bool:
    if isinstance(node, ast.ClassDef):
        return node.name in map(_last_name, node.bases)
    return any("fixture" in mentioned_names(decorator) for decorator in node.decorator_list)


def _last_name(node: ast.expr) -> str:
    """`b` for the expressions `b` and `a.b`, and otherwise nothing."""
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))
