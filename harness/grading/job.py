"""A piece of grading work, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from harness.files import Files
from harness.results.details import Details, SuiteDetails

_OUR_FAULT = "A fault of the harness or the machine, not of the submission"


@dataclass(frozen=True)
class Job:
    """One set of files, and the parts to grade them on."""

    key: str  # The caller's own label, returned with the outcome.
    files: Files
    parts: tuple[str, ...]
    cross_check: bool = False  # Also ask plain pytest about each suite: those in `parts`, and those judged earlier.
    judged_earlier: Mapping[str, SuiteDetails] = field(default_factory=dict)

    @property
    def all_parts(self) -> set[str]:
        """The parts for which anything may be run."""
        return {*self.parts, *self.judged_earlier}


@dataclass(frozen=True)
class Outcome:
    """What came of a job: the details of its parts, or why some have none."""

    key: str
    details: Mapping[str, Details] = field(default_factory=dict)  # The parts that were finished.
    held: str = ""  # Why the other parts were not. It is for the instructor, and may name a hidden test.
    fault: bool = False  # The cause is ours, not the submission's.
    out_of_time: bool = False
    unprotected: tuple[str, ...] = ()  # What the machine that did the work could not isolate, as sentences.
    seconds: Mapping[str, float] = field(default_factory=dict, compare=False)  # How long each finished part took.


def fault_outcome(job: Job, cause: str) -> Outcome:
    """The outcome of a job that a fault of ours has kept from finishing."""
    return Outcome(job.key, held=f"{_OUR_FAULT}: {cause}", fault=True)
