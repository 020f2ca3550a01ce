"""Migrates a bug set of format 1, which does not say which of its bugs are `alone`.

Version 0.1 decided that from the look of each file, by the rule below. The rule is kept
only so that such a set goes on meaning the same bugs, and giving the same scores.
Nothing rests on its being true: either kind of bug suits any module.
"""

import ast
from collections.abc import Mapping

from harness.assignment.imports import import_names, imported_modules, reachable
from harness.assignment.model import Assignment
from harness.assignment.syntax import FUNCTIONS, parse_sources

_ALLOWED_MODULES = frozenset(
    "__future__ abc bisect builtins collections contextlib copy dataclasses datetime decimal enum fractions functools "  # noqa: SIM905
    "heapq io itertools json math numbers operator pytest re statistics string sys textwrap types typing "
    "unittest".split()
)
_FORBIDDEN_WORDS = frozenset(
    "open FileIO tmp_path tmp_path_factory tmpdir tmpdir_factory chdir argv now today utcnow mock __file__ "  # noqa: SIM905
    "__import__ importorskip getfixturevalue SystemRandom setrecursionlimit".split()
)
_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.Call, ast.ListComp, ast.DictComp, ast.SetComp)


def files_with_bugs_alone(assignment: Assignment) -> set[str]:
    """The target files whose bugs version 0.1 took to be `alone`."""
    assert assignment.rubric.student_tests is not None
    solution = parse_sources(assignment.solution_files())
    trees = solution | parse_sources(assignment.provided_files())
    targets = assignment.rubric.student_tests.target_files(solution)
    own_modules = map(import_names, trees)
    allowed_modules = _ALLOWED_MODULES.union(["random"], *own_modules)
    for path in reachable(targets, trees):
        if not imported_modules(trees[path]) <= allowed_modules:
            return set()
        if _FORBIDDEN_WORDS & _words(trees[path]):
            return set()
    return {file for file in targets if _looks_stateless(file, trees, solution)}


def _looks_stateless(file: str, trees: Mapping[str, ast.Module], solution: Mapping[str, ast.Module]) -> bool:
    for path in reachable([file], trees):
        if "random" in imported_modules(trees[path]):
            return False
        if path in solution and _has_classes_or_variables(solution[path]):
            return False
    return True


def _words(tree: ast.Module) -> set[str]:
    words: set[str] = set()
    for node in ast.walk(tree):
        for field in ("id", "attr", "arg", "name", "module"):
            name = getattr(node, field, None)
            if isinstance(name, str):
                words.update(name.split("."))
    return words


def _has_classes_or_variables(tree: ast.Module) -> bool:
    for node in ast.walk(tree):
        if isinstance(node, (ast.ClassDef, ast.Global)):
            return True
        if isinstance(node, FUNCTIONS) and _has_container_default(node.args):
            return True
    return any(map(_assigns_a_container_variable, tree.body))


def _has_container_default(arguments: ast.arguments) -> bool:
    return any(isinstance(default, _CONTAINERS) for default in arguments.defaults)


def _assigns_a_container_variable(statement: ast.stmt) -> bool:
    """Whether it assigns a container, other than a filled display under a name in capitals."""
    if not isinstance(statement, (ast.Assign, ast.AnnAssign)):
        return False
    value = statement.value
    if not isinstance(value, _CONTAINERS):
        return False
    has_items = getattr(value, "elts", None) or getattr(value, "keys", None)
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    assigned = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return not (has_items and all(name.isupper() for name in assigned))
