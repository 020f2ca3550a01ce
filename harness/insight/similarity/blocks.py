"""A submission as blocks of statements. A block is a function, a method, or the code between those."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from harness.assignment.syntax import FUNCTIONS
from harness.insight.similarity.parsing import Parsed, parse_leniently
from harness.insight.similarity.sources import Source
from harness.insight.similarity.tokens import Tokenizer, Tokens, bound_names, word_tokens

_HEADERS = (ast.If, ast.For, ast.While)
_NOT_COMPARED = (ast.Pass, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)
_MAY_BE_IDLE = (*_HEADERS, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Delete)


@dataclass(eq=False)
class Statement:
    """A simple statement, or the header of a compound one."""

    tokens: Tokens
    lines: range  # Indexes into its source's lines.
    parent: "Statement | None" = None  # The header that it stands under.


@dataclass(frozen=True, eq=False)
class Block:
    """Statements that are compared as one stretch, wherever in a submission they stand."""

    source: Source
    statements: list[Statement]
    is_function: bool = False


def read_blocks(sources: Sequence[Source]) -> list[Block]:
    parsed = [parse_leniently([line.python for line in source.lines]) for source in sources]
    attributes = {name for one in parsed if one for name in _own_attributes(one.tree)}
    blocks = []
    for source, one in zip(sources, parsed, strict=True):
        if one:
            blocks += _BlockReader(source, one, attributes).blocks()
        else:
            blocks.append(_block_of_words(source))
    return [block for block in blocks if block.statements]


def _own_attributes(tree: ast.Module) -> Iterator[str]:
    """The names that the file defines, and that may follow a dot."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        elif isinstance(node, (ast.Module, ast.ClassDef)):
            yield from _names_defined_in(node)


def _names_defined_in(scope: ast.Module | ast.ClassDef) -> set[str]:
    names = bound_names(scope.body)
    for statement in scope.body:
        if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            names |= bound_names(ast.walk(statement))
    return names


def _block_of_words(source: Source) -> Block:
    statements = []
    for index, line in enumerate(source.lines):
        tokens = word_tokens(line.python)
        if tokens.row:
            statements.append(Statement(tokens, range(index, index + 1)))
    return Block(source, statements)


class _BlockReader:
    """Divides one parsed file into blocks."""

    def __init__(self, source: Source, parsed: Parsed, attributes: Collection[str]) -> None:
        self._source = source
        self._parsed = parsed
        self._attributes = attributes
        self._globals = _names_defined_in(parsed.tree)

    def blocks(self) -> list[Block]:
        return self._blocks_in(self._parsed.tree.body)

    def _blocks_in(self, body: Sequence[ast.stmt]) -> list[Block]:
        blocks = []
        loose = Block(self._source, [])
        for node in body:
            if isinstance(node, ast.ClassDef):
                blocks += self._blocks_in(node.body)
            elif isinstance(node, FUNCTIONS):
                blocks.append(self._function(node))
            else:
                loose.statements.extend(self._statements(node, self._globals))
        return [*blocks, loose]

    def _function(self, function: ast.stmt) -> Block:
        nodes = list(ast.walk(function))
        statements = list(self._statements(function, self._globals | bound_names(nodes)))
        outer = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        for statement in statements:
            statement.tokens.has_effect |= not outer.isdisjoint(statement.tokens.writes)
        return Block(self._source, statements, is_function=True)

    def _statements(self, top: ast.stmt, variables: Collection[str]) -> Iterator[Statement]:
        tokenizer = Tokenizer(variables, self._attributes)
        waiting: list[tuple[ast.AST, Statement | None]] = [(top, None)]
        while waiting:  # No recursion, since each `elif` is one level deeper.
            node, parent = waiting.pop()
            if _does_nothing(node):
                continue
            inner = _inner_statements(node)
            if isinstance(node, (ast.stmt, ast.ExceptHandler)):
                parent = self._statement(node, tokenizer, parent)
                yield parent
            waiting += [(child, parent) for child in reversed(inner)]

    def _statement(
        self, node: ast.stmt | ast.ExceptHandler, tokenizer: Tokenizer, parent: Statement | None
    ) -> Statement:
        lines = range(node.lineno - 1, _last_line(node))
        if node.lineno in self._parsed.refused_lines:
            return Statement(word_tokens(self._source.lines[lines.start].python), lines, parent)
        tokens = tokenizer.tokens(node)
        tokens.has_effect |= not isinstance(node, _MAY_BE_IDLE)
        return Statement(tokens, lines, parent)


def _inner_statements(node: ast.AST) -> list[ast.AST]:
    kinds = (ast.stmt, ast.ExceptHandler, ast.match_case)
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, kinds)]


def _last_line(node: ast.stmt | ast.ExceptHandler) -> int:
    """For a compound statement, that of its header."""
    if not _inner_statements(node):
        return node.end_lineno or node.lineno
    header = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return max([node.lineno, *(child.end_lineno or 0 for child in header)])


def _does_nothing(node: ast.AST) -> bool:
    """Whether the statement can be seen to do nothing, whatever stands around it."""
    match node:
        case ast.Expr(value=ast.Constant() | ast.Name()) | ast.AnnAssign(value=None):
            return True
        case ast.Assert(test=ast.Constant(value=value)):
            return bool(value)
        case ast.If(test=ast.Constant(value=value), orelse=[]) | ast.While(test=ast.Constant(value=value), orelse=[]):
            return not value
        case ast.Assign(targets=[ast.Name(id=target)], value=ast.Name(id=source)):
            return target == source
    return isinstance(node, _NOT_COMPARED)
