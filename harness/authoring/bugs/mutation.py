"""What each source of mutants gives."""

from typing import NamedTuple


class Mutation(NamedTuple):
    """A file's source with one small change."""

    source: str
    hint: str  # A sentence for students about the kind of change.
