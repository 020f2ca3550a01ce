"""What the instructor gave, which no student is marked for."""

import ast
from dataclasses import dataclass

from harness.assignment.given import given_code, names_in_module
from harness.assignment.model import Assignment, StyleRule
from harness.assignment.starter import starter_files
from harness.assignment.style_rules import PRIVATE
from harness.assignment.syntax import FUNCTIONS
from harness.files import Files
from harness.parts.style.given_code import GivenFunctions
from harness.parts.style.rules.unfinished import same_code
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import Source, Unreadable, read_source
from harness.pytest_support.notebooks.script import is_source


@dataclass(frozen=True)
class Baseline:
    """The starter and provided files of an assignment, parsed, and the names that they dictate."""

    marked: tuple[str, ...]  # The files that share the points.
    starters: dict[str, Source]  # With stubs for the given functions, whose lines and variables excuse nothing.
    given_functions: dict[str, GivenFunctions]  # By file, for those that have any.
    provided: dict[str, Scopes]
    names: frozenset[str]  # Those that the starters use, and the provided methods that a subclass may override.
    attributes: frozenset[str]  # Those that the starters' classes have.

    @property
    def modules(self) -> list[str]:
        """The path of each starter and provided module."""
        return [*self.starters, *self.provided]

    def dictates(self, name: str, rule: str) -> bool:
        """Whether the student had no choice. A parameter in a starter does not excuse a public attribute."""
        return name in self.attributes or (rule != PRIVATE and name in self.names)


_latest: list[tuple[Assignment, Baseline]] = []  # At most one.


def baseline(assignment: Assignment) -> Baseline:
    """The assignment's baseline. It is kept until another assignment's is asked for."""
    for known, result in _latest:
        if known is assignment:
            return result
    result = _read_baseline(assignment)
    _latest[:] = [(assignment, result)]
    return result


def _read_baseline(assignment: Assignment) -> Baseline:
    solution = assignment.solution_files()
    given = {name: data for name, data in starter_files(assignment).items() if name in solution}
    starters = _sources(given)
    provided = _sources(assignment.provided_files())
    given_functions = {}
    for path, source in starters.items():
        if functions := given_code(source.tree, names_in_module(assignment.rubric.given, path)).functions:
            given_functions[path] = GivenFunctions(source, functions)
    with_stubs = starters | {path: found.with_stubs(found.starter) for path, found in given_functions.items()}
    names: set[str] = set()
    attributes: set[str] = set()
    for source in with_stubs.values():
        for scope, name in Scopes(source).bindings:
            names.add(name)
            if isinstance(scope, ast.ClassDef):
                attributes.add(name)
    for source in starters.values():
        attributes.update(node.attr for node in source.nodes if isinstance(node, ast.Attribute))
    for source in provided.values():
        names.update(node.name for node in source.nodes if isinstance(node, FUNCTIONS))
    return Baseline(
        marked=_marked_files(assignment.rubric.style, given, starters, _sources(solution)),
        starters=with_stubs,
        given_functions=given_functions,
        provided={name: Scopes(source) for name, source in provided.items()},
        names=frozenset(names),
        attributes=frozenset(attributes),
    )


def _marked_files(
    rule: StyleRule | None, given: Files, starters: dict[str, Source], references: dict[str, Source]
) -> tuple[str, ...]:
    """The files that the rubric names; or else each source with something to write; or else every source."""
    chosen = []
    if rule:
        chosen = [name for name in rule.files if name in given]
    sources = [name for name in given if is_source(name)]
    to_write = [name for name in sources if not _is_complete(starters.get(name), references.get(name))]
    return tuple(chosen or to_write or sources)


def _sources(files: Files) -> dict[str, Source]:
    sources = {}
    for name, data in files.items():
        try:
            if is_source(name):
                sources[name] = read_source(name, data)
        except Unreadable:  # An instructor's own starter may have gaps to fill in.
            continue
    return sources


def _is_complete(starter: Source | None, reference: Source | None) -> bool:
    """Whether there is nothing to write, as in a file of exception classes or a bare `__init__.py`."""
    if starter is None or reference is None:
        return False
    if same_code(starter, reference):
        return True
    has_functions = any(isinstance(node, FUNCTIONS) for node in reference.nodes)
    return starter.name.endswith("/__init__.py") and not has_functions
