"""Names that say nothing, and attributes that should be private. Ruff judges how names are capitalised."""

import ast
import re
from collections.abc import Collection, Iterator

from harness.parts.style.rules import NAMES, PRIVATE
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import COMPREHENSIONS, FUNCTIONS, LONGEST_NAME, Source, line_of
from harness.results.details import Finding
from harness.text import shorten

_EMPTY = re.compile(r"[a-z]_?\d*|([a-z])\1+|(foo|baz|qux|asdf|qwerty|blah|abc|xyz|stuff|thing|thingy)\d*|var\d+")
_COORDINATE = re.compile(r"[xyz]_?\d?")
_SHORT_WORDS = {"n", "hh", "mm", "ss", "dd", "yyyy"}
_DRAWING = {"tkinter", "turtle", "pygame", "matplotlib", "math", "numpy"}
_INDICES = ("i", "j", "k", "m")


def name_findings(scopes: Scopes) -> Iterator[tuple[str, Finding]]:
    """Each meaningless name, with a finding where it is first given."""
    source = scopes.source
    has_coordinates = any(dotted.partition(".")[0] in _DRAWING for _, dotted in scopes.imports()) or any(
        isinstance(node, ast.Attribute) and node.attr in ("x", "y") for node in source.nodes
    )
    indices = _used_as_indices(source)
    places = [(name, found.node) for (_, name), bindings in scopes.bindings.items() for found in bindings]
    places += [(node.attr, node) for node in _stored_attributes(source)]
    for name, node in sorted(places, key=lambda place: line_of(place[1])):
        bare = name.strip("_").lower()
        if not _EMPTY.fullmatch(bare) or bare in _SHORT_WORDS or name in indices or _is_customary(name, node, scopes):
            continue
        if not (has_coordinates and _COORDINATE.fullmatch(bare)):
            message = f"The name `{shorten(name, LONGEST_NAME)}` does not say what it is for. Use a word that does."
            yield name, Finding(file=source.name, line=line_of(node), rule=NAMES, message=message)


def _stored_attributes(source: Source) -> list[ast.Attribute]:
    return [
        node
        for node in source.nodes
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and isinstance(node.value, ast.Name)
    ]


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
    parents = scopes.source.parents
    if isinstance(node, (ast.Import, ast.ImportFrom, ast.ExceptHandler)):
        return True
    if isinstance(node, ast.arg):
        return isinstance(parents[parents[node]], ast.Lambda)
    maker = getattr(getattr(parents[node], "value", None), "func", None)
    if maker and scopes.resolve(maker) in ("typing.TypeVar", "typing.ParamSpec"):
        return True
    owner = scopes.scope_of[node]
    if isinstance(owner, ast.ClassDef) and isinstance(node, ast.Name):  # Enum members, such as grades, and fields.
        return name.isupper() or bool(_COORDINATE.fullmatch(name))
    if isinstance(owner, ast.Module) and name.isupper() and len(name) == 1:  # Such as `K = 13` or `G = 9.81`.
        return True
    return isinstance(owner, COMPREHENSIONS) or (name == "f" and isinstance(parents[node], ast.withitem))


def private_findings(scopes: Scopes, classes: Collection[str]) -> Iterator[tuple[str, Finding]]:
    """Each attribute of those classes that has a public name. Constants and properties are not state."""
    source = scopes.source
    places: list[tuple[ast.AST, str, ast.AST]] = [
        (scope, name, bindings[0].node)
        for (scope, name), bindings in scopes.bindings.items()
        if isinstance(bindings[0].node, ast.Name) and not _is_property(scopes, scope, name)
    ]
    for node in _stored_attributes(source):
        method = scopes.scope_of[node]
        if isinstance(method, FUNCTIONS):
            selves = [argument.arg for argument in [*method.args.posonlyargs, *method.args.args][:1]]
            owner = scopes.scope_of[method]
            if vars(node.value)["id"] in selves and not _is_property(scopes, owner, node.attr):
                places.append((owner, node.attr, node))
    for owner, name, place in sorted(places, key=lambda place: line_of(place[2])):
        if isinstance(owner, ast.ClassDef) and owner.name in classes and not (name.startswith("_") or name.isupper()):
            shown = shorten(name, LONGEST_NAME)
            message = f"`{shown}` is part of {owner.name}'s private state. Call it `_{shown}`."
            yield name, Finding(file=source.name, line=line_of(place), rule=PRIVATE, message=message)


def _is_property(scopes: Scopes, owner: ast.AST, name: str) -> bool:
    """Also true for a method, and for another name for one."""
    for binding in scopes.bindings.get((owner, name), [])[:1]:
        if isinstance(binding.value, ast.Call):
            return scopes.resolve(binding.value.func) == "builtins.property"
        meant = scopes.lookup(binding.value) if isinstance(binding.value, ast.Name) else [binding]
        return any(isinstance(item.node, FUNCTIONS) for item in meant[:1])
    return False
