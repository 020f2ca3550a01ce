"""The folder `marks` in a results folder: each student's marking, and what the markers share.

It has a lock of its own, so that a marker can save while the class is being graded. Readers need no lock.
"""

import contextlib
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from harness.errors import InputError
from harness.records import Record
from harness.results import json_files
from harness.results.file_lock import file_lock
from harness.results.marks import NO_MARKING, Comment, Marking
from harness.results.model import FORMAT
from harness.results.student_ids import coded_name

MARKS_FOLDER = "marks"
_SHARED_FILE = "shared.json"  # No student's file has this name, since each of theirs has a tilde.
_ADVICE = "Fix it, or restore it from a backup."
_LOCK_SECONDS = 20


class ReusableComment(Record, frozen=True, kw_only=True):
    """A comment that any marker can give to any student. A change to it reaches all who have it."""

    number: int = 0  # Never used again, once it has been given.
    text: str
    part: str = ""
    cost: Fraction = Fraction(0)
    changed_by: str

    def given_as(self, comment: Comment) -> Comment:
        """That comment, with this one's words and points."""
        return replace(comment, text=self.text, part=self.part, cost=self.cost, reusable=self.number)


class SharedMarking(Record, frozen=True, kw_only=True):
    """The content of shared.json."""

    format: int = FORMAT
    reusable: tuple[ReusableComment, ...] = ()
    last_number: int = 0
    markers: tuple[str, ...] = ()  # Those among whom the class is divided.
    marker_of: dict[str, str] = {}  # By student.
    hides_names: bool = False

    def reusable_comment(self, number: int) -> ReusableComment | None:
        return next((comment for comment in self.reusable if comment.number == number), None)


class _StoredMarking(Record, frozen=True, kw_only=True):
    """The content of a student's file."""

    format: int = FORMAT
    student: str
    marking: Marking


class MarkBook:
    """The marks of one results folder."""

    def __init__(self, results: Path) -> None:
        self.folder = results / MARKS_FOLDER

    def lock(self) -> contextlib.AbstractContextManager[None]:
        """Be the only writer of marks."""
        return file_lock(self.folder / ".lock", seconds=_LOCK_SECONDS)

    def shared(self) -> SharedMarking:
        return json_files.load(self.folder / _SHARED_FILE, SharedMarking, _ADVICE) or SharedMarking()

    def save_shared(self, shared: SharedMarking) -> None:
        json_files.save(self.folder / _SHARED_FILE, shared, exact=True)

    def marking(self, student: str) -> Marking:
        """The student's marking, with each reusable comment as it is now."""
        stored = json_files.load(self._path(student), _StoredMarking, _ADVICE)
        if stored is None:
            return NO_MARKING
        comments = stored.marking.comments
        if all(comment.reusable is None for comment in comments):
            return stored.marking
        shared = self.shared()
        return replace(stored.marking, comments=tuple(self._as_it_is_now(comment, shared) for comment in comments))

    def is_in_use(self, reusable: int) -> bool:
        """Whether any student has the reusable comment with this number, even one who is no longer in the results."""
        found = (json_files.load(path, _StoredMarking, _ADVICE) for path in self.folder.glob("*~*.json"))
        return any(comment.reusable == reusable for stored in found if stored for comment in stored.marking.comments)

    def save(self, student: str, marking: Marking) -> None:
        json_files.save(self._path(student), _StoredMarking(student=student, marking=marking), exact=True)

    def _path(self, student: str) -> Path:
        return self.folder / f"{coded_name(student)}.json"

    def _as_it_is_now(self, comment: Comment, shared: SharedMarking) -> Comment:
        if comment.reusable is None:
            return comment
        source = shared.reusable_comment(comment.reusable)
        if source is None:
            raise InputError(f"{self.folder / _SHARED_FILE} lacks the reusable comment {comment.reusable}. {_ADVICE}")
        return source.given_as(comment)
