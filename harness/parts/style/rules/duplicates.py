"""Finds stretches of statements that repeat an earlier stretch, but for variable names and a few constants."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.assignment.style_rules import DUPLICATED
from harness.assignment.syntax import FUNCTIONS
from harness.parts.style.nodes import blocks, children, is_text, literal
from harness.parts.style.scopes import Scopes
from harness.results.details import Finding

_MIN_LENGTH = 5  # Statements in a stretch.
# A statement weighs 1, each loop in it 1 more, and each changed constant -1. So three short searches that share a
# helper and differ in a number pass, and a nested counting loop that was pasted does not.
_MIN_WEIGHT = 7
# These bound the work on a huge file.
_MAX_LENGTH = 40
_MAX_CANDIDATES = 6  # Earlier stretches that each one is compared with.
_MAX_STATEMENTS = 3000

_IDLE = (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Pass, ast.Break, ast.Continue, ast.Global)
_LOOPS = (ast.For, ast.While, ast.comprehension)


@dataclass(frozen=True)
class _Statement:
    """A statement without the blocks under it."""

    file: str
    line: int
    function: ast.AST
    depth: int
    shape: tuple[object, ...]  # All of it but its variables and constants.
    variables: tuple[str, ...]
    constants: tuple[str, ...]
    weight: int


def duplicate_findings(files: Sequence[Scopes]) -> Iterator[Finding]:
    statements = []
    for scopes in files:
        statements += _statements(scopes)
    starts_by_shape: dict[tuple[object, ...], list[int]] = defaultdict(list)
    reported_to = 0
    for start in range(len(statements) - _MIN_LENGTH + 1):
        stretch = statements[start : start + _MIN_LENGTH]
        earlier = starts_by_shape[tuple(statement.shape for statement in stretch)]
        if start >= reported_to:
            for other in earlier:
                if length := _copied_length(statements, other, start):
                    yield _finding(statements[other], statements[start], length, files)
                    reported_to = start + length
                    break
        if len(earlier) < _MAX_CANDIDATES:
            earlier.append(start)


def _finding(original: _Statement, copy: _Statement, length: int, files: Sequence[Scopes]) -> Finding:
    source = next(scopes.source for scopes in files if scopes.source.name == original.file)
    place = str(source.place(original.line))
    if original.file != copy.file:
        place += f" of {original.file}"
    message = f"The {length} statements from here on repeat those from {place}. Put them in one helper function."
    return Finding(file=copy.file, line=copy.line, rule=DUPLICATED, message=message)


def _copied_length(statements: Sequence[_Statement], first: int, second: int) -> int:
    """How many statements from `second` on copy those from `first` on, or 0 if they weigh too little."""
    old_top = statements[first]
    new_top = statements[second]
    renamed: set[tuple[str, str]] = set()
    weight = 0
    length = 0
    for offset in range(min(second - first, len(statements) - second, _MAX_LENGTH)):
        old = statements[first + offset]
        new = statements[second + offset]
        if old.function is not old_top.function or new.function is not new_top.function:
            break
        depth = old.depth - old_top.depth
        if old.shape != new.shape or depth < 0 or depth != new.depth - new_top.depth:
            break
        renamed.update(zip(old.variables, new.variables, strict=True))
        if not _is_one_to_one(renamed):
            break
        constants = zip(old.constants, new.constants, strict=True)
        changed = sum(was != now for was, now in constants)
        weight += new.weight - changed
        if offset + 1 >= _MIN_LENGTH and weight >= _MIN_WEIGHT:
            length = offset + 1
    return length


def _is_one_to_one(renamed: set[tuple[str, str]]) -> bool:
    old_names = {old for old, _ in renamed}
    new_names = {new for _, new in renamed}
    return len(old_names) == len(new_names) == len(renamed)


def _statements(scopes: Scopes) -> list[_Statement]:
    """The statements that do something, in the order of the text."""
    found: list[_Statement] = []
    pending = [(node, 0) for node in reversed(scopes.source.tree.body)]
    while pending and len(found) < _MAX_STATEMENTS:
        node, depth = pending.pop()
        for block in reversed(list(blocks(node))):
            pending += [(inner, depth + 1) for inner in reversed(block)]
        is_in_class_body = isinstance(scopes.scope_of[node], ast.ClassDef)
        if not (isinstance(node, _IDLE) or is_text(node) or is_in_class_body):
            found.append(_describe(node, depth, scopes))
    return found


def _describe(statement: ast.stmt, depth: int, scopes: Scopes) -> _Statement:
    shape: list[object] = []
    variables = []
    constants = []
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        shape.append(_kind(node))
        if isinstance(node, ast.Constant):
            constants.append(literal(node))
        elif isinstance(node, ast.Attribute):
            shape.append(node.attr)
        elif isinstance(node, ast.Name):
            if node.id.isupper():
                constants.append(node.id)
            elif _is_variable(node, scopes):
                variables.append(node.id)
            else:
                shape.append(node.id)
        for part in children(node):
            if not isinstance(part, ast.stmt) and part not in scopes.annotations:
                pending.append(part)
    return _Statement(
        file=scopes.source.name,
        line=statement.lineno,
        function=scopes.scope_of[statement],
        depth=depth,
        shape=tuple(shape),
        variables=tuple(variables),
        constants=tuple(constants),
        weight=_weight(shape),
    )


def _kind(node: ast.AST) -> type:
    """The node's type. An annotation makes no difference, nor does giving a constant a name."""
    if isinstance(node, ast.AnnAssign):
        return ast.Assign
    if isinstance(node, ast.Name) and node.id.isupper():
        return ast.Constant
    return type(node)


def _is_variable(node: ast.Name, scopes: Scopes) -> bool:
    """Whether it is a variable or a parameter, rather than a function, a class or an import."""
    bindings = scopes.lookup(node)
    return bool(bindings) and isinstance(bindings[0].node, (ast.Name, ast.arg))


def _weight(shape: list[object]) -> int:
    if len(shape) == 3 and ast.List in shape:  # `cards = []` does no work.
        return _loops(shape)
    return 1 + _loops(shape)


def _loops(shape: list[object]) -> int:
    return sum(shape.count(loop) for loop in _LOOPS)
