"""Finds public attributes in the classes that the rubric lists under `private_state`."""

import ast
from collections.abc import Collection, Iterator
from typing import NamedTuple

from harness.assignment.style_rules import PRIVATE
from harness.assignment.syntax import FUNCTIONS
from harness.parts.style.nodes import line_of
from harness.parts.style.rules.names import NameFinding
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import LONGEST_NAME
from harness.results.details import Finding
from harness.text import shorten


class _Variable(NamedTuple):
    """A place that assigns to a variable of a scope, or to an attribute of `self`."""

    owner: ast.AST  # The scope; for an attribute, the one that the method stands in.
    name: str
    line: int


def private_findings(scopes: Scopes, classes: Collection[str]) -> Iterator[NameFinding]:
    """Each attribute of those classes that has a public name. Constants and properties are not state."""
    for owner, name, line in sorted(_variables(scopes), key=lambda variable: variable.line):
        if not isinstance(owner, ast.ClassDef) or owner.name not in classes:
            continue
        if name.startswith("_") or name.isupper():
            continue
        shown = shorten(name, LONGEST_NAME)
        message = f"`{shown}` is part of {owner.name}'s private state. Call it `_{shown}`."
        finding = Finding(file=scopes.source.name, line=line, rule=PRIVATE, message=message)
        yield NameFinding(name, finding)


def _variables(scopes: Scopes) -> Iterator[_Variable]:
    for (scope, name), bindings in scopes.bindings.items():
        first = bindings[0].node
        if isinstance(first, ast.Name) and not _is_property_or_method(scopes, scope, name):
            yield _Variable(scope, name, line_of(first))
    for node in scopes.source.stored_attributes():
        method = scopes.scope_of[node]
        owner = scopes.scope_of[method]
        if _is_self(node.value, method) and not _is_property_or_method(scopes, owner, node.attr):
            yield _Variable(owner, node.attr, line_of(node))


def _is_self(node: ast.expr, method: ast.AST) -> bool:
    """Whether the node names the method's first parameter."""
    if not isinstance(method, FUNCTIONS) or not isinstance(node, ast.Name):
        return False
    parameters = [*method.args.posonlyargs, *method.args.args]
    return bool(parameters) and parameters[0].arg == node.id


def _is_property_or_method(scopes: Scopes, owner: ast.AST, name: str) -> bool:
    """Another name for a method counts too."""
    bindings = scopes.bindings.get((owner, name))
    if not bindings:
        return False
    value = bindings[0].value
    if isinstance(value, ast.Call):
        return scopes.resolve(value.func) == "builtins.property"
    if isinstance(value, ast.Name):
        bindings = scopes.lookup(value)
    return bool(bindings) and isinstance(bindings[0].node, FUNCTIONS)
