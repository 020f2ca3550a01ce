"""A piece of grading work, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from harness.assignment.model import Files
from harness.results.details import Details


@dataclass(frozen=True)
class Job:
    key: str  # The caller's own label, returned with the outcome.
    files: Files
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    key: str
    details: Mapping[str, Details] = field(default_factory=dict)  # The parts that were finished.
    held: str = ""  # Why the other parts were not. It is for the instructor, and may name a hidden test.
    fault: bool = False  # The cause is ours, not the submission's.
    unprotected: tuple[str, ...] = ()  # What the machine that did the work could not isolate, as sentences.
