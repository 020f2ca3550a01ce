"""A piece of grading work, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from harness.files import Files
from harness.results.details import Details, SuiteDetails


@dataclass(frozen=True)
class Job:
    key: str  # The caller's own label, returned with the outcome.
    files: Files
    parts: tuple[str, ...]
    cross_check: bool = False  # Also ask plain pytest about each suite: those in `parts`, and those judged earlier.
    judged_earlier: Mapping[str, SuiteDetails] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    key: str
    details: Mapping[str, Details] = field(default_factory=dict)  # The parts that were finished.
    held: str = ""  # Why the other parts were not. It is for the instructor, and may name a hidden test.
    fault: bool = False  # The cause is ours, not the submission's.
    out_of_time: bool = False
    unprotected: tuple[str, ...] = ()  # What the machine that did the work could not isolate, as sentences.
