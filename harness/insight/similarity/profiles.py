"""What is kept of a submission's code in order to compare it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from harness.files import Files
from harness.insight.similarity.blocks import read_blocks
from harness.insight.similarity.idle import without_idle_statements
from harness.insight.similarity.patterns import Pattern, patterns_of
from harness.insight.similarity.sources import read_sources

Patterns = frozenset[Pattern]


@dataclass(frozen=True)
class Profile:
    """The patterns of one submission, less those of the code that was handed out."""

    patterns: Patterns
    by_file: dict[str, Patterns]
    cut_files: tuple[str, ...]  # Those that were not read to their end.


def handed_out_patterns(file_sets: Iterable[Files]) -> Patterns:
    """A statement that is idle in a starter may not be so once the rest is written, so both readings count."""
    patterns: set[Pattern] = set()
    for files in file_sets:
        blocks = read_blocks(list(read_sources(files)))
        for block in (*blocks, *without_idle_statements(blocks)):
            patterns |= patterns_of(block)
    return frozenset(patterns)


def profile_of(files: Files, handed_out: Patterns) -> Profile:
    sources = list(read_sources(files))
    found: dict[str, set[Pattern]] = defaultdict(set)
    for block in without_idle_statements(read_blocks(sources)):
        found[block.source.name] |= patterns_of(block) - handed_out
    by_file = {name: frozenset(patterns) for name, patterns in found.items()}
    cut_files = tuple(source.name for source in sources if not source.is_whole)
    return Profile(frozenset().union(*by_file.values()), by_file, cut_files)
