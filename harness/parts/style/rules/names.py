"""Finds names that say nothing. Ruff judges how names are capitalised: see capitals.py."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.assignment.style_rules import NAMES
from harness.parts.style.nodes import COMPREHENSIONS, line_of
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import LONGEST_NAME, Source
from harness.results.details import Finding
from harness.text import shorten

_MEANINGLESS = re.compile(r"[a-z]_?\d*|([a-z])\1+|(foo|baz|qux|asdf|qwerty|blah|abc|xyz|stuff|thing|thingy)\d*|var\d+")
_COORDINATE = re.compile(r"[xyz]_?\d?")
_SHORT_WORDS = {"n", "hh", "mm", "ss", "dd", "yyyy"}
_MODULES_WITH_COORDINATES = {"tkinter", "turtle", "pygame", "matplotlib", "math", "numpy"}
_INDICES = ("i", "j", "k", "m")


class NameFinding(NamedTuple):
    """A finding, with the name that it is about. That is empty if it is about none."""

    name: str
    finding: Finding


def name_findings(scopes: Scopes) -> Iterator[NameFinding]:
    """A finding for each place that gives a meaningless name, from the top of the file down."""
    source = scopes.source
    has_coordinates = _has_coordinates(scopes)
    indices = _used_as_indices(source)
    for name, node in _names_given(scopes):
        word = name.strip("_").lower()
        if not _MEANINGLESS.fullmatch(word) or word in _SHORT_WORDS:
            continue
        if name in indices or _is_customary(name, node, scopes):
            continue
        if has_coordinates and _COORDINATE.fullmatch(word):
            continue
        shown = shorten(name, LONGEST_NAME)
        message = f"The name `{shown}` does not say what it is for. Use a word that does."
        finding = Finding(file=source.name, line=line_of(node), rule=NAMES, message=message)
        yield NameFinding(name, finding)


def _has_coordinates(scopes: Scopes) -> bool:
    """Whether the file seems to deal in points, so that `x` and `y` do say what they are."""
    for _, dotted in scopes.imports():
        if dotted.partition(".")[0] in _MODULES_WITH_COORDINATES:
            return True
    return any(isinstance(node, ast.Attribute) and node.attr in ("x", "y") for node in scopes.source.nodes)


def _names_given(scopes: Scopes) -> list[tuple[str, ast.AST]]:
    places = []
    for (_, name), bindings in scopes.bindings.items():
        places += [(name, binding.node) for binding in bindings]
    places += [(node.attr, node) for node in scopes.source.stored_attributes()]
    return sorted(places, key=lambda place: line_of(place[1]))


def _used_as_indices(source: Source) -> set[str]:
    """Those of the usual index letters that count a loop or index a sequence."""
    counting: set[ast.AST] = set()
    for node in source.nodes:
        if isinstance(node, ast.Subscript):
            counting.add(node.slice)
        elif isinstance(node, ast.While):
            counting.add(node.test)
        elif isinstance(node, (ast.For, ast.AugAssign)):
            counting.add(node.target)
        if source.parents.get(node) in counting:
            counting.add(node)
    return {node.id for node in counting if isinstance(node, ast.Name) and node.id in _INDICES}


def _is_customary(name: str, node: ast.AST, scopes: Scopes) -> bool:
    """Whether a short name is usual where it stands, as in `except ValueError as e`."""
    parents = scopes.source.parents
    if isinstance(node, (ast.Import, ast.ImportFrom, ast.ExceptHandler)):
        return True
    if isinstance(node, ast.arg):
        return isinstance(parents[parents[node]], ast.Lambda)
    value = getattr(parents[node], "value", None)
    maker = getattr(value, "func", None)
    if maker and scopes.resolve(maker) in ("typing.TypeVar", "typing.ParamSpec"):
        return True
    owner = scopes.scope_of[node]
    if isinstance(owner, ast.ClassDef) and isinstance(node, ast.Name):  # Enum members, such as grades, and fields.
        return name.isupper() or bool(_COORDINATE.fullmatch(name))
    if isinstance(owner, ast.Module) and name.isupper() and len(name) == 1:  # Such as `K = 13` or `G = 9.81`.
        return True
    is_open_file = name == "f" and isinstance(parents[node], ast.withitem)
    return is_open_file or isinstance(owner, COMPREHENSIONS)
