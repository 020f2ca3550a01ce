"""What `harness audit` found, as audit.json stores it. No grade depends on it."""

from collections.abc import Iterable

from harness.assignment.model import SUITES
from harness.fingerprint import fingerprint
from harness.records import Record
from harness.results.model import FORMAT, Result

DISPUTED = "Most of the class disagrees with the reference here. The input may be invalid, or the reference wrong."


class WrongAnswer(Record, frozen=True, kw_only=True):
    """What some students' programs do on a fault's input."""

    answer: str  # As in "returns 3".
    students: tuple[str, ...]


class AuditFault(Record, frozen=True, kw_only=True):
    """An input on which programs that pass the tests differ from the reference."""

    steps: tuple[str, ...]  # Lines of Python. The last is the one that goes wrong.
    reference: str  # As in "returns 2".
    answers: tuple[WrongAnswer, ...]  # The commonest first.
    tried: int  # How many programs pass the tests of that function or class.
    disputed: bool  # Most of those differ.

    @property
    def students(self) -> list[str]:
        return [student for answer in self.answers for student in answer.students]


class Audit(Record, frozen=True, kw_only=True):
    """The content of audit.json."""

    format: int = FORMAT
    graded: str  # See `class_fingerprint`.
    submissions: int
    inputs: int  # How many were generated.
    faults: tuple[AuditFault, ...]
    assumptions: tuple[str, ...]  # For each function, what was taken to make an input valid.
    notes: tuple[str, ...]

    @property
    def students(self) -> set[str]:
        """Those with a fault that is not disputed."""
        return {student for fault in self.faults if not fault.disputed for student in fault.students}


def class_fingerprint(results: Iterable[Result]) -> str:
    """A fingerprint of the graded files and the suites, which tells whether an audit is still current."""
    graded = [result for result in results if result.is_tested]
    return fingerprint(*(f"{result.student} {result.graded_with.files} {_suite_keys(result)}" for result in graded))


def _suite_keys(result: Result) -> list[str | None]:
    return [result.graded_with.parts.get(suite) for suite in SUITES]
