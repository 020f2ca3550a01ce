"""Migrates a bug set of format 1, which does not say which of its bugs are `alone`.

Version 0.1 decided that from the look of each file, by the rule below. The rule is kept only so that such a set goes on
meaning the same bugs, and giving the same scores. Nothing rests on its being true: either kind of bug suits any module.
"""

import ast
from collections.abc import Mapping

from harness.assignment.imports import import_names, imported_modules, reachable
from harness.assignment.model import Assignment
from harness.assignment.syntax import parse_sources

_MODULES = frozenset(
    "__future__ abc bisect builtins collections contextlib copy dataclasses datetime decimal enum fractions functools "  # noqa: SIM905
    "heapq io itertools json math numbers operator pytest re statistics string sys textwrap types typing "
    "unittest".split()
)
_WORDS = frozenset(
    "open FileIO tmp_path tmp_path_factory tmpdir tmpdir_factory chdir argv now today utcnow mock __file__ "  # noqa: SIM905
    "__import__ importorskip getfixturevalue SystemRandom setrecursionlimit".split()
)
_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.Call, ast.ListComp, ast.DictComp, ast.SetComp)


def files_with_bugs_alone(assignment: Assignment) -> set[str]:
    assert assignment.rubric.student_tests is not None
    solution = parse_sources(assignment.solution_files())
    trees = solution | parse_sources(assignment.provided_files())
    targets = assignment.rubric.student_tests.target_files(solution)
    allowed = _MODULES.union(["random"], *map(import_names, trees))
    for path in reachable(targets, trees):
        if not imported_modules(trees[path]) <= allowed or _WORDS & _words(trees[path]):
            return set()
    return {file for file in targets if _qualifies(reachable([file], trees), trees, solution)}


def _qualifies(used: set[str], trees: Mapping[str, ast.Module], solution: Mapping[str, ast.Module]) -> bool:
    if any("random" in imported_modules(trees[path]) for path in used):
        return False
    return not any(_has_classes_or_variables(solution[path]) for path in used if path in solution)


def _words(tree: ast.Module) -> set[str]:
    names = (getattr(node, field, None) for node in ast.walk(tree) for field in ("id", "attr", "arg", "name", "module"))
    return {word for name in names if isinstance(name, str) for word in name.split(".")}


def _has_classes_or_variables(tree: ast.Module) -> bool:
    for node in ast.walk(tree):
        if isinstance(node, (ast.ClassDef, ast.Global)):
            return True
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        if is_function and any(isinstance(default, _CONTAINERS) for default in node.args.defaults):  # type: ignore[attr-defined]
            return True
    for node in tree.body:
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and isinstance(node.value, _CONTAINERS):
            names = [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
            is_empty = not (getattr(node.value, "elts", None) or getattr(node.value, "keys", None))
            if is_empty or not all(name.isupper() for name in names):
                return True
    return False
