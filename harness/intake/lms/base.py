"""What is common to every LMS that says in a file's name whose file it is."""

import abc
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntriesByName, FileEntry, inside
from harness.intake.model import Submission


@dataclass(frozen=True)
class ParsedName:
    """What the name of one top-level file or folder of a download says."""

    student: str
    name: str = ""  # The student's, or the group's.
    file: str = ""  # The name that the student gave; empty for a folder or a receipt.
    attempt: str = ""  # The same for all files of one attempt, where a download can hold several.
    time: datetime | None = None
    late: bool = False
    upload_number: int = 0  # Grows with each upload.
    is_work: bool = True  # False for a text entry, a link, a comment or a receipt.
    is_of_default_group: bool = False
    is_anonymous: bool = False

    def student_files(self, entries: Sequence[FileEntry]) -> list[FileEntry]:
        """The entries at this name, under the paths that the student gave them."""
        if not self.is_work:
            return []
        if not self.file:
            return inside(entries)
        return [entry.at((self.file, *entry.path[1:])) for entry in entries]


ParsedNames = Mapping[str, ParsedName]  # By the name in the download.


class Lms(abc.ABC):
    """One LMS's way of naming the files in a download. A subclass needs only `name` and `parse_name`."""

    name: str
    has_folders = True  # False if its downloads are always flat.
    own_files: tuple[str, ...] = ()  # What it adds to a download, and is passed over silently.
    groups_have_ids = False  # Whether a group's work bears the group's id, not a member's.
    names_have_dates = False  # If so, a date that cannot be read is worth a warning.

    @abc.abstractmethod
    def parse_name(self, name: str, on_roster: Container[str] = ()) -> ParsedName | None:
        """What a top-level name says, or None if it is not in this LMS's form."""

    def is_download(self, parsed: ParsedNames, children: EntriesByName, expected: ExpectedFiles) -> bool:
        """Whether this is a download, and not a folder in which a few names happen to look like one's."""
        return len(parsed) >= count_unparsed_work(parsed, children, expected)

    def refine(self, parsed: ParsedNames, children: EntriesByName, on_roster: Container[str]) -> ParsedNames:
        """The parsed names, corrected by what only the whole download shows."""
        return parsed

    def person(self, parsed: ParsedName) -> Submission:
        """Who handed this in: the id, the name and any other ids."""
        return Submission(parsed.student, parsed.name)

    def possible_groups(self, parsed: ParsedName) -> tuple[str, ...]:
        """The parts of the name that may be a group's name."""
        return (parsed.name,)


def count_unparsed_work(parsed: ParsedNames, children: EntriesByName, expected: ExpectedFiles) -> int:
    """How many top-level files and folders hold work, but are not named in the LMS's form."""
    unparsed = [entries for name, entries in children.items() if name not in parsed]
    return len([entries for entries in unparsed if expected.holds_work(entries)])
