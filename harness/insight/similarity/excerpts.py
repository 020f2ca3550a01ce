"""Lays the blocks of two submissions side by side, each beside the one that it shares most with. Pure."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from harness.files import Files
from harness.insight.similarity.blocks import Block, read_blocks
from harness.insight.similarity.entries import Entry
from harness.insight.similarity.idle import without_idle_statements
from harness.insight.similarity.patterns import Pattern, occurrences
from harness.insight.similarity.sources import read_sources
from harness.results.similarity import Excerpt, ExcerptLine, Pair, SideBySide

_MOST_LINES = 200  # On each side of one pair.
_MOST_LINES_IN_ROW = 80
_CONTEXT = 3  # Lines on either side of a shared one.
_FEWEST_PATTERNS = 3  # For any row but the first. Fewer are an idiom, and not a stretch.
_MOST_BLOCKS = 200  # Of one submission.


@dataclass(frozen=True)
class _SharedBlock:
    """A block, and the lines on which each of the pair's shared patterns lies in it."""

    block: Block
    lines: Mapping[Pattern, Collection[range]]


_Match = tuple[_SharedBlock, _SharedBlock]


def side_by_side(pair: Pair, first: Entry, second: Entry, weights: Mapping[Pattern, float]) -> SideBySide:
    shared = weights.keys() & first.profile.patterns & second.profile.patterns
    lefts = _shared_blocks(first.submission.files, shared)
    rights = _shared_blocks(second.submission.files, shared)
    rows: list[tuple[Excerpt, Excerpt]] = []
    room = _MOST_LINES
    is_cut = False
    for left, right in _files_in_turn(_matched(lefts, rights, weights)):
        if room <= 0:
            return SideBySide(pair, tuple(rows), is_cut=True)
        patterns = left.lines.keys() & right.lines.keys()
        left_lines = list(_lines_around(left, patterns))
        right_lines = list(_lines_around(right, patterns))
        length = max(len(left_lines), len(right_lines))
        is_cut |= length > _MOST_LINES_IN_ROW
        room -= min(length, _MOST_LINES_IN_ROW)
        rows.append((_excerpt(left, left_lines), _excerpt(right, right_lines)))
    return SideBySide(pair, tuple(rows), is_cut)


def _shared_blocks(files: Files, shared: Collection[Pattern]) -> list[_SharedBlock]:
    found = []
    for block in without_idle_statements(read_blocks(list(read_sources(files)))):
        lines: dict[Pattern, set[range]] = defaultdict(set)
        for pattern, statements in occurrences(block):
            if pattern not in shared:
                continue
            if block.is_function and statements[0] is block.statements[0]:
                statements = statements[-1:]  # The `def` line is often the starter's.
            lines[pattern].update(statement.lines for statement in statements)
        if lines:
            found.append(_SharedBlock(block, lines))
    return sorted(found, key=lambda one: -len(one.lines))[:_MOST_BLOCKS]


def _matched(
    lefts: Sequence[_SharedBlock], rights: Sequence[_SharedBlock], weights: Mapping[Pattern, float]
) -> Iterator[_Match]:
    """The best matches first. A block may come twice, as when the other student has split it in two."""
    matches = [(left, right, left.lines.keys() & right.lines.keys()) for left in lefts for right in rights]
    matches.sort(key=lambda match: -sum(weights[pattern] for pattern in match[2]))
    shown: set[Pattern] = set()
    for left, right, patterns in matches:
        if not shown or len(patterns - shown) >= _FEWEST_PATTERNS:
            shown |= patterns
            yield left, right


def _files_in_turn(matches: Iterable[_Match]) -> Iterator[_Match]:
    """So that a long file of tests cannot crowd out the solution."""
    by_file = defaultdict(list)
    for left, right in matches:
        by_file[left.block.source.name].append((left, right))
    for turn in itertools.zip_longest(*by_file.values()):
        yield from filter(None, turn)


def _lines_around(shared: _SharedBlock, patterns: Collection[Pattern]) -> Iterator[ExcerptLine]:
    """The block's first line, and the lines with these patterns in their context."""
    stretches = {lines for pattern in patterns for lines in shared.lines[pattern]}
    marked = {index for lines in stretches for index in lines}
    statements = shared.block.statements
    start = statements[0].lines.start
    end = max(statement.lines.stop for statement in statements)
    near = {index + offset for index in marked for offset in range(-_CONTEXT, _CONTEXT + 1)}
    wanted = {start, *(index for index in near if start <= index < end)}
    for index in sorted(wanted):
        line = shared.block.source.lines[index]
        follows_gap = index > start and index - 1 not in wanted
        yield ExcerptLine(line.place, line.text, index in marked, follows_gap)


def _excerpt(shared: _SharedBlock, lines: Sequence[ExcerptLine]) -> Excerpt:
    return Excerpt(shared.block.source.name, tuple(lines[:_MOST_LINES_IN_ROW]))
