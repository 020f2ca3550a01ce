"""What the instructor gave, which no student is marked for."""

import ast
from dataclasses import dataclass

from harness.assignment.model import Assignment
from harness.assignment.starter import starter_files
from harness.files import Files
from harness.parts.style.rules import PRIVATE
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import FUNCTIONS, Source, Unreadable, read_source, same_code


@dataclass(frozen=True)
class Baseline:
    marked: tuple[str, ...]  # The files that share the points.
    starters: dict[str, Source]
    provided: dict[str, Scopes]
    names: frozenset[str]  # Those that the starters use, and the provided methods that a subclass may override.
    attributes: frozenset[str]  # Those that the starters' classes have.

    def dictates(self, name: str, rule: str) -> bool:
        """Whether the student had no choice. A parameter in a starter does not excuse a public attribute."""
        return name in self.attributes or (rule != PRIVATE and name in self.names)


_known: list[tuple[Assignment, Baseline]] = []


def baseline(assignment: Assignment) -> Baseline:
    """Worked out once for each loaded assignment, and kept for the last one."""
    for known, result in _known:
        if known is assignment:
            return result
    result = _read_baseline(assignment)
    _known[:] = [(assignment, result)]
    return result


def _read_baseline(assignment: Assignment) -> Baseline:
    solution = assignment.solution_files()
    given = {name: data for name, data in starter_files(assignment).items() if name in solution}
    starters, references, provided = map(_sources, (given, solution, assignment.provided_files()))
    sources = [name for name in given if name.endswith(".py")]
    to_write = [name for name in sources if not _is_complete(starters.get(name), references.get(name))]
    chosen = assignment.rubric.style.files if assignment.rubric.style else ()
    bound = [binding for source in starters.values() for binding in Scopes(source).bindings]
    names = {name for _, name in bound}
    names |= {node.name for source in provided.values() for node in source.nodes if isinstance(node, FUNCTIONS)}
    attributes = {name for scope, name in bound if isinstance(scope, ast.ClassDef)}
    attributes |= {node.attr for item in starters.values() for node in item.nodes if isinstance(node, ast.Attribute)}
    return Baseline(
        marked=tuple(name for name in chosen if name in given) or tuple(to_write or sources),
        starters=starters,
        provided={name: Scopes(source) for name, source in provided.items()},
        names=frozenset(names),
        attributes=frozenset(attributes),
    )


def _sources(files: Files) -> dict[str, Source]:
    sources = {}
    for name, data in files.items():
        try:
            if name.endswith(".py"):
                sources[name] = read_source(name, data)
        except Unreadable:  # An instructor's own starter may have gaps to fill in.
            continue
    return sources


def _is_complete(starter: Source | None, reference: Source | None) -> bool:
    """Whether there is nothing to write, as in a file of exception classes or a bare `__init__.py`."""
    if starter is None or reference is None:
        return False
    is_bare = not any(isinstance(node, FUNCTIONS) for node in reference.nodes)
    return same_code(starter, reference) or (is_bare and starter.name.endswith("/__init__.py"))
