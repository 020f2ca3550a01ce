"""Whose files are whose in a source, before any of them is read or repaired."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.intake.files.listing import FileEntry
from harness.intake.model import Submission


@dataclass(frozen=True)
class RawSubmission:
    """The files that a source holds under one person's id. One student may have several."""

    person: Submission  # As yet without files.
    entries: Sequence[FileEntry]
    origin: str  # Its name in the source.
    upload_number: int = 0  # Orders attempts where the LMS gives no time.
    possible_groups: tuple[str, ...] = ()  # Names in the source, any of which may be a group's.
    may_be_group_id: bool = False  # Under a group's name, the id is the group's and not a member's.
    is_of_default_group: bool = False  # Moodle's one submission for all who are in no group.
    is_anonymous: bool = False  # Its id is one that no gradebook has.


@dataclass
class SourceContents:
    """The submissions in one source, and the files in it that are nobody's."""

    layout: str  # What was recognised, in words: "a Canvas download".
    submissions: list[RawSubmission] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_unmatched(self, entries: Sequence[FileEntry], reason: str) -> None:
        """Report the top-level file or folder that these entries make up as nobody's."""
        first = entries[0]
        length_below_top = sum(len(f"/{name}") for name in first.path[1:])
        top = first.origin[: len(first.origin) - length_below_top]
        self.unmatched.append(f"{top}: {reason}")
