"""Finds stretches of statements that repeat an earlier stretch, but for variable names and a few constants."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.parts.style.rules import DUPLICATED
from harness.parts.style.scopes import Scopes
from harness.parts.style.source import FUNCTIONS, blocks, children, is_text, literal
from harness.results.details import Finding

_SHORTEST = 5
# A statement weighs 1, each loop in it 1 more, and each changed constant -1. So three short searches that share a
# helper and differ in a number pass, and a nested counting loop that was pasted does not.
_WEIGHT = 7
# These bound the work on a huge file.
_LONGEST, _CANDIDATES, _STATEMENTS = 40, 6, 3000


@dataclass(frozen=True)
class _Statement:
    """A statement without the blocks under it."""

    file: str
    line: int
    function: ast.AST
    depth: int
    shape: tuple[object, ...]
    variables: tuple[str, ...]
    constants: tuple[str, ...]
    weight: int


def duplicate_findings(files: Sequence[Scopes]) -> Iterator[Finding]:
    statements = [statement for scopes in files for statement in _statements(scopes)]
    seen: dict[tuple[object, ...], list[int]] = defaultdict(list)
    reported_to = 0
    for start in range(len(statements) - _SHORTEST + 1):
        earlier = seen[tuple(statement.shape for statement in statements[start : start + _SHORTEST])]
        for other in earlier if start >= reported_to else ():
            length = _copied_length(statements, other, start)
            if length:
                yield _finding(statements[other], statements[start], length)
                reported_to = start + length
                break
        if len(earlier) < _CANDIDATES:
            earlier.append(start)


def _finding(original: _Statement, copy: _Statement, length: int) -> Finding:
    place = f"line {original.line}" + ("" if original.file == copy.file else f" of {original.file}")
    message = f"The {length} statements from here on repeat those from {place}. Put them in one helper function."
    return Finding(file=copy.file, line=copy.line, rule=DUPLICATED, message=message)


def _copied_length(statements: Sequence[_Statement], first: int, second: int) -> int:
    """How many statements from `second` on copy those from `first` on, or 0 if they weigh too little."""
    renamed: set[tuple[str, str]] = set()
    weight = length = 0
    old_top, new_top = statements[first], statements[second]
    for count in range(min(second - first, len(statements) - second, _LONGEST)):
        old, new = statements[first + count], statements[second + count]
        in_place = old.function is old_top.function and new.function is new_top.function
        if not (in_place and old.shape == new.shape and old.depth - old_top.depth == new.depth - new_top.depth >= 0):
            break
        renamed.update(zip(old.variables, new.variables, strict=True))
        if not len(renamed) == len({name for name, _ in renamed}) == len({name for _, name in renamed}):
            break
        weight += new.weight - sum(was != now for was, now in zip(old.constants, new.constants, strict=True))
        if count + 1 >= _SHORTEST and weight >= _WEIGHT:
            length = count + 1
    return length


def _statements(scopes: Scopes) -> list[_Statement]:
    """The statements that do something, in the order of the text."""
    found: list[_Statement] = []
    pending = [(node, 0) for node in reversed(scopes.source.tree.body)]
    while pending and len(found) < _STATEMENTS:
        node, depth = pending.pop()
        pending += [(inner, depth + 1) for block in reversed(list(blocks(node))) for inner in reversed(block)]
        idle = (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Pass, ast.Break, ast.Continue, ast.Global)
        if not (isinstance(node, idle) or is_text(node) or isinstance(scopes.scope_of[node], ast.ClassDef)):
            found.append(_describe(node, depth, scopes))
    return found


def _describe(statement: ast.stmt, depth: int, scopes: Scopes) -> _Statement:
    shape: list[object] = []
    variables, constants = [], []
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        shape.append(ast.Assign if isinstance(node, ast.AnnAssign) else type(node))
        if isinstance(node, ast.Constant):
            constants.append(literal(node))
        elif isinstance(node, ast.Attribute):
            shape.append(node.attr)
        elif isinstance(node, ast.Name):
            is_variable = any(isinstance(item.node, (ast.Name, ast.arg)) for item in scopes.lookup(node)[:1])
            if node.id.isupper():
                shape[-1] = ast.Constant
                constants.append(node.id)
            elif is_variable:
                variables.append(node.id)
            else:
                shape.append(node.id)
        pending += [part for part in children(node) if not (isinstance(part, ast.stmt) or part in scopes.annotations)]
    starts_a_list = len(shape) == 3 and ast.List in shape  # `cards = []` does no work.
    weight = (not starts_a_list) + sum(shape.count(loop) for loop in (ast.For, ast.While, ast.comprehension))
    file, function = scopes.source.name, scopes.scope_of[statement]
    return _Statement(file, statement.lineno, function, depth, tuple(shape), tuple(variables), tuple(constants), weight)
