"""The patterns in a block: the small pieces by which submissions are compared.

A pattern is a short run of one statement's tokens, a message, or two related statements with the names that they share.
Statements are related if one follows the other, stands under it, or reads what it set. An inserted or moved statement
breaks the first relation only.
"""

import functools
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.insight.similarity.blocks import Block, Statement
from harness.insight.similarity.tokens import ChosenName

Pattern = int  # A hash of integers, which unlike one of strings is the same in every process.

_RUN = 8  # Tokens.
_MOST_NAMES_FOLLOWED = 8  # Of one statement.


class Occurrence(NamedTuple):
    """A pattern, and the one or two statements that make it."""

    pattern: Pattern
    statements: tuple[Statement, ...]


class _Shape(NamedTuple):
    """Some tokens, apart from how their chosen names are spelled."""

    pattern: Pattern
    names: dict[str, int]  # Each is numbered by its first appearance.


def occurrences(block: Block) -> Iterator[Occurrence]:
    shapes: dict[Statement, _Shape] = {}
    last_writers: dict[str, Statement] = {}
    previous = None
    for statement in block.statements:
        tokens = statement.tokens
        shape = shapes[statement] = _shape(tokens.row)
        for pattern in (shape.pattern, *_runs(tokens.row), *map(_number, tokens.messages)):
            yield Occurrence(pattern, (statement,))
        names = list(shape.names)[:_MOST_NAMES_FOLLOWED]
        related = [previous, statement.parent, *map(last_writers.get, names)]
        for other in filter(None, dict.fromkeys(related)):
            shared_names = [shapes[other].names.get(name, -1) for name in names]
            yield Occurrence(hash((shapes[other].pattern, shape.pattern, *shared_names)), (other, statement))
        last_writers.update(dict.fromkeys(tokens.writes, statement))
        previous = statement


def patterns_of(block: Block) -> set[Pattern]:
    return {occurrence.pattern for occurrence in occurrences(block)}


def _runs(row: Sequence[str]) -> Iterator[Pattern]:
    for start in range(len(row) - _RUN + 1):
        yield _shape(row[start : start + _RUN]).pattern


def _shape(row: Sequence[str]) -> _Shape:
    names: dict[str, int] = {}
    numbers = []
    for token in row:
        if isinstance(token, ChosenName):
            numbers.append(names.setdefault(token, len(names)))
        else:
            numbers.append(_number(token))
    return _Shape(hash(tuple(numbers)), names)


@functools.lru_cache(maxsize=4096)
def _number(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "backslashreplace"))
