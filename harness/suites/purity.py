"""Decides whether code can depend on anything but the calls that it makes and the answers that it gets.

Only then does a transcript say all that matters about a run. When in doubt the answer is no, which only costs time.
"""

import ast
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from harness.bridge.interface import imported_modules

_PURE_MODULES = frozenset(
    "__future__ abc bisect builtins collections contextlib copy dataclasses datetime decimal enum fractions functools "  # noqa: SIM905
    "heapq io itertools json math numbers operator pytest random re statistics string sys textwrap types typing "
    "unittest".split()
)
_IMPURE_NAMES = frozenset(
    "open FileIO tmp_path tmp_path_factory tmpdir tmpdir_factory chdir argv now today utcnow mock __file__ "  # noqa: SIM905
    "__import__ importorskip getfixturevalue SystemRandom".split()
)


def reachable(start: Iterable[str], trees: Mapping[str, ast.Module]) -> set[str]:
    """These files, and those of `trees` that they import, directly or not."""
    found, waiting = set(), [path for path in start if path in trees]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            wanted = imported_modules(trees[path]) | _from_names(trees[path])
            waiting += [other for other in trees if wanted & _names_of(other)]
    return found


def is_pure(paths: Iterable[str], trees: Mapping[str, ast.Module], others: Iterable[str] = ()) -> bool:
    """`others` are modules that need no look, such as those across the bridge."""
    allowed = _PURE_MODULES.union(others, *(_names_of(path) for path in trees))
    return all(
        imported_modules(trees[path]) <= allowed and not _IMPURE_NAMES & words(trees[path])
        for path in reachable(paths, trees)
    )


def words(tree: ast.Module) -> set[str]:
    """Every identifier in a file."""
    found: set[str] = set()
    for node in ast.walk(tree):
        for field in ("id", "attr", "arg", "name", "module"):
            if isinstance(word := getattr(node, field, None), str):
                found.update(word.split("."))
    return found


def _names_of(path: str) -> set[str]:
    return set(PurePosixPath(path).with_suffix("").parts)


def _from_names(tree: ast.Module) -> set[str]:
    relative = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level]
    return {name for node in relative for name in (*str(node.module).split("."), *(a.name for a in node.names))}
