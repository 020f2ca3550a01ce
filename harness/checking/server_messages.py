"""What the server tells `harness submit`, as JSON. Students keep old copies, so fields may only be added."""

from harness.records import Record


class OfferedAssignment(Record, frozen=True, kw_only=True):
    """An assignment that is open to the student."""

    id: int
    folder: str
    name: str


class CourseOffer(Record, frozen=True, kw_only=True):
    """The answer to GET api/assignments/."""

    course: str
    person: str
    upload_mb: int
    assignments: tuple[OfferedAssignment, ...]


class Progress(Record, frozen=True, kw_only=True):
    """How far an attempt's check or token has got."""

    is_done: bool
    text: str  # The result, or else the place in the queue.
    is_declined: bool = False


class AttemptState(Record, frozen=True, kw_only=True):
    """The answer to an upload, and to GET api/attempts/RECEIPT/."""

    receipt: str
    text: str  # The receipt, in full.
    page: str
    check: Progress
    token: Progress | None = None
    poll_seconds: float  # How long to wait before asking again.

    @property
    def is_done(self) -> bool:
        return self.check.is_done and (self.token is None or self.token.is_done)


class Refused(Record, frozen=True, kw_only=True):
    """The answer with any status from 400 up."""

    error: str
