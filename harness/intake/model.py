"""What intake hands to grading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Submission:
    """One student's work, repaired. Each member of a group has one, with the same files."""

    student: str
    name: str = ""
    # The expected files that were found and the student's own helpers, by the path that they are graded under.
    # Sources are UTF-8 with LF line ends. Provided files and files that must have no effect are left out.
    files: Mapping[str, bytes] = field(default_factory=dict)
    origins: Mapping[str, str] = field(default_factory=dict)  # Where in the source each file came from.
    notes: tuple[str, ...] = ()  # Repairs and oddities; the student may read them.
    held: str = ""  # Why a person must look at it instead.
    missing: bool = False  # On the roster, with nothing submitted.
    submitted_at: datetime | None = None  # A naive one is in the course's time zone.
    time_is_from_roster: bool = False  # If so, another roster may correct it.
    marked_late: bool = False  # The LMS says late, and may not say by how much.
    aliases: tuple[str, ...] = ()  # Other ids that the roster or the LMS gives this student: login, e-mail, SIS id.
    receipt: str = ""  # If it was uploaded to the server.
    partners: tuple[str, ...] = ()  # The ids of the others for whom this work, or another attempt, was handed in.
    group: str | None = None  # The roster's Group column, which alone shares no work. None if no roster was given.


@dataclass(frozen=True)
class Intake:
    """Everything that was found in the sources of one command."""

    layout: str  # What was recognised, in words: "a Canvas download".
    submissions: tuple[Submission, ...]
    unmatched: tuple[str, ...] = ()  # Files that belong to nobody, each with the reason.
    warnings: tuple[str, ...] = ()
