"""What is kept of a student's work, so that it can be graded again without the download."""

from harness.files import Files
from harness.fingerprint import fingerprint
from harness.intake.model import Submission
from harness.records import Record
from harness.results.model import FORMAT


class MendedCopy(Record, frozen=True, kw_only=True):
    """The instructor's mended copy, graded in the submission's place."""

    files: dict[str, bytes]
    changed: tuple[str, ...]  # The files that differ from the student's own.
    of: str  # The fingerprint of the submission that it was made from.


class Work(Record, frozen=True, kw_only=True):
    """A student's submission, and the instructor's mended copy if there is one: submission.json."""

    format: int = FORMAT
    submission: Submission
    mend: MendedCopy | None = None

    @property
    def files(self) -> Files:
        """What is graded."""
        if self.mend:
            return self.mend.files
        return self.submission.files

    @property
    def original_fingerprint(self) -> str:
        """A fingerprint of what the student handed in."""
        state = "held" if self.submission.held else ""
        return fingerprint(self.submission.files, state)
