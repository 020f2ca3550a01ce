"""Who a source's files belong to, before anything is read or repaired."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.intake.files.listing import FileEntry
from harness.intake.model import Submission


@dataclass(frozen=True)
class Claim:
    person: Submission  # As yet without files.
    entries: Sequence[FileEntry]
    origin: str
    serial: int = 0  # Orders attempts where the LMS gives no time.
    labels: tuple[str, ...] = ()  # Names in the download, any of which may be a group's.
    may_be_group_id: bool = False  # Under a group's name, the id is the group's and not a member's.


@dataclass
class Reading:
    """What one source turned out to be."""

    layout: str
    claims: list[Claim] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def disown(self, entries: Sequence[FileEntry], reason: str) -> None:
        """Report a top-level file or folder as nobody's."""
        first = entries[0]
        below = len("/".join(("", *first.path[1:])))
        self.unmatched.append(f"{first.origin[: len(first.origin) - below]}: {reason}")
