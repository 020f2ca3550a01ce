"""Leaves out idle statements: those on which nothing that the program does can depend."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.insight.similarity.blocks import Block, Statement

_LONGEST_IDLE_GLOBAL = 3  # In tokens, as in `unused = 0`.


def without_idle_statements(blocks: Sequence[Block]) -> list[Block]:
    names_read = {name for block in blocks for statement in block.statements for name in statement.tokens.reads}
    kept = []
    for block in blocks:
        roots = [statement for statement in block.statements if statement.tokens.has_effect]
        if not block.is_function:
            roots += [statement for statement in block.statements if _may_be_seen(statement, names_read)]
        needed = _needed_by(roots, block)
        kept.append(replace(block, statements=[statement for statement in block.statements if statement in needed]))
    return [block for block in kept if block.statements]


def _may_be_seen(statement: Statement, names_read: set[str]) -> bool:
    """Outside a function, a test may read any variable, and a notebook shows an expression's value."""
    tokens = statement.tokens
    return len(tokens.row) > _LONGEST_IDLE_GLOBAL or not names_read.isdisjoint(tokens.writes)


def _needed_by(roots: Iterable[Statement], block: Block) -> set[Statement]:
    """The roots, the headers above them, the statements that set what they read, and so on."""
    writers = defaultdict(list)
    for statement in block.statements:
        for name in statement.tokens.writes:
            writers[name].append(statement)
    needed = set()
    waiting = list(roots)
    while waiting:
        statement = waiting.pop()
        if statement in needed:
            continue
        needed.add(statement)
        if statement.parent:
            waiting.append(statement.parent)
        for name in statement.tokens.reads:
            waiting += writers.pop(name, [])
    return needed
