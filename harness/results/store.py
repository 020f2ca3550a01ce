"""The results folder. Readers need no lock, since each file is replaced whole; writers hold `lock()`."""

import contextlib
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from harness.assignment.model import Assignment, Rubric
from harness.errors import GraderFault, InputError
from harness.files import Files, read_files
from harness.records import Record
from harness.results import json_files
from harness.results.audit import Audit
from harness.results.file_lock import file_lock
from harness.results.mark_book import MARKS_FOLDER, MarkBook
from harness.results.model import FORMAT, Adjustment, Cause, Hold, Part, Result, Status
from harness.results.scores import with_marking
from harness.results.student_ids import FolderNames, find_student
from harness.results.work import Work

GRADES_FILE = "grades.csv"
CLASS_REPORT = "index.html"
SIMILAR_FILE = "similar.csv"
SIMILAR_PAGE = "similar.html"
CACHE_FOLDER = "cache"
DEMO_FOLDER = "demo-results"
_ASSIGNMENT_FILE = "assignment.json"
_ADJUSTMENTS_FILE = "adjustments.json"
_AUDIT_FILE = "audit.json"
_UNFINISHED_FILE = "unfinished.json"
_QUEUE_FOLDER = "queue"
_QUEUED_FILE = "students.json"  # In that folder, beside a file for each upload that has only just arrived.
_STUDENTS_FOLDER = "students"
_WORK_FILE = "submission.json"  # In a student's folder.
_TIMING_FILE = "timing.json"  # There too.
_OUTDATED = "The assignment has changed, and the regrade stopped before this student. Run `harness grade` again."
_QUEUED = "An upload is waiting in the server's queue."


class StoredAssignment(Record, frozen=True, kw_only=True):
    """The assignment that a results folder belongs to."""

    format: int = FORMAT
    rubric: Rubric
    folder: str
    version: str = ""  # What `graded_with.assignment` is in a result that is up to date.
    demo: bool = False  # It holds the example class and nobody else.


class _Adjustments(Record, frozen=True, kw_only=True):
    """The content of adjustments.json."""

    format: int = FORMAT
    adjustments: tuple[Adjustment, ...]


class _Timing(Record, frozen=True, kw_only=True):
    """How long each part took to grade. It is kept apart from the result, which is the same in every run."""

    format: int = FORMAT
    seconds: dict[str, float]


class _Unfinished(Record, frozen=True, kw_only=True):
    """The content of unfinished.json, which exists only while grades are being changed."""

    format: int = FORMAT
    before: tuple[Result, ...] | None = None


class _Queued(Record, frozen=True, kw_only=True):
    """The content of a file in queue/, which has any only while the server has uploads to grade."""

    format: int = FORMAT
    students: tuple[str, ...]


class Store:
    """A results folder: one assignment's grades, its students' files and its adjustments."""

    def __init__(self, root: Path) -> None:
        """Use `open` or `create`."""
        self.root = root
        self.marks = MarkBook(root)

    @classmethod
    def open(cls, root: Path) -> "Store":
        """An existing results folder."""
        if not cls.exists(root):
            advice = "Name their folder with --results."
            if root.name and cls.exists(root.with_name(DEMO_FOLDER)):
                advice = f"For the demo's, add --results {root.with_name(DEMO_FOLDER)}."
            raise InputError(f"there are no results in {root}. `harness grade` writes them. {advice}")
        return cls(root)

    @classmethod
    def create(cls, root: Path, assignment: Assignment, demo: bool = False) -> "Store":
        """The results folder for this assignment, made if need be. Another assignment's is refused."""
        store = cls(root)
        if not cls.exists(root):
            folder = str(assignment.root.resolve())
            store._claim(StoredAssignment(rubric=assignment.rubric, folder=folder, demo=demo))
        store.refuse_other_assignment(assignment)
        return store

    @staticmethod
    def exists(root: Path) -> bool:
        return (root / _ASSIGNMENT_FILE).is_file()

    def owns(self, path: Path) -> bool:
        """Whether writing to this path would harm the results."""
        own = (
            GRADES_FILE,
            CLASS_REPORT,
            SIMILAR_FILE,
            SIMILAR_PAGE,
            _ASSIGNMENT_FILE,
            _ADJUSTMENTS_FILE,
            _AUDIT_FILE,
            _UNFINISHED_FILE,
            _QUEUE_FOLDER,
            _STUDENTS_FOLDER,
            MARKS_FOLDER,
            "tokens",
        )
        return any(path.resolve().is_relative_to(self.root.resolve() / name) for name in own)

    def _claim(self, stored_assignment: StoredAssignment) -> None:
        """Make this the assignment's results folder, unless another command has just done so."""
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root} is a file. --results takes a folder.")
        written = (GRADES_FILE, CLASS_REPORT, _STUDENTS_FOLDER)
        foreign = [name for name in written if (self.root / name).exists()]
        if foreign and not self.exists(self.root):
            raise InputError(
                f"{self.root} is not a results folder, and its {foreign[0]} would be overwritten. "
                "Name a new folder with --results."
            )
        with file_lock(self.root / ".claim.lock"):
            if not self.exists(self.root):
                self.save_assignment(stored_assignment)

    def refuse_other_assignment(self, assignment: Assignment) -> None:
        """Raise InputError unless these are the grades of this assignment."""
        ours = self.rubric
        theirs = assignment.rubric
        if ours.name != theirs.name:
            other = f"'{theirs.name}'"
        elif not set(ours.submitted) & set(theirs.submitted):
            other = "this assignment, which has the same name but other files"
        else:
            return
        raise InputError(
            f"{self.root} holds the grades of '{ours.name}' ({self.stored_assignment.folder}), not of {other}. "
            "Name another folder with --results, or that assignment with --assignment."
        )

    @contextlib.contextmanager
    def lock(self, waiting: Callable[[], None] = lambda: None, seconds: float | None = None) -> Iterator[None]:
        """Be the only writer of grades. The arguments are those of `file_lock`."""
        with file_lock(self.root / ".lock", waiting, seconds):
            self._clear_caches()  # That command may have changed anything.
            yield

    def _clear_caches(self) -> None:
        """Make the cached properties read the disk again."""
        vars(self).pop("queued", None)
        vars(self).pop("stored_assignment", None)
        vars(self).pop("_folder_names", None)

    # The assignment

    @cached_property
    def stored_assignment(self) -> StoredAssignment:
        path = self.root / _ASSIGNMENT_FILE
        stored_assignment = json_files.load(path, StoredAssignment, "Restore it, or grade into a new folder.")
        if stored_assignment is None:
            raise InputError(f"{path} is missing.")
        return stored_assignment

    @property
    def rubric(self) -> Rubric:
        """The rubric that the grades were worked out with."""
        return self.stored_assignment.rubric

    def save_assignment(self, stored_assignment: StoredAssignment) -> None:
        json_files.save(self.root / _ASSIGNMENT_FILE, stored_assignment, exact=True)
        self.stored_assignment = stored_assignment

    # Reading

    @cached_property
    def _folder_names(self) -> FolderNames:
        return FolderNames(folder.name for folder in self.folders())

    def folders(self) -> list[Path]:
        """Every student's folder."""
        return sorted(path for path in (self.root / _STUDENTS_FOLDER).glob("*") if path.is_dir())

    def folder(self, student: str) -> Path:
        """RESULTS/students/ID. Its last component is safe and unique, so it also serves to name other files."""
        return self.root / _STUDENTS_FOLDER / self._folder_names.name(student)

    def files(self, student: str) -> dict[str, bytes]:
        """The student's files as graded."""
        folder = self.folder(student) / "files"
        if not folder.is_dir():
            return {}
        return read_files(folder)

    def has_any_files(self) -> bool:
        """Whether any student's files are stored."""
        return any((self.root / _STUDENTS_FOLDER).glob("*/files"))

    def work_saved_at(self, student: str) -> datetime:
        return datetime.fromtimestamp((self.folder(student) / _WORK_FILE).stat().st_mtime, timezone.utc)

    @property
    def change_markers(self) -> list[Path]:
        """A command that changes the grades writes at least one of these files."""
        return [self.root / name for name in (_ASSIGNMENT_FILE, _ADJUSTMENTS_FILE, GRADES_FILE, MARKS_FOLDER)]

    def read_all(self) -> list[Result]:
        """Every result, in the order of the ids."""
        results = []
        for folder in self.folders():
            if result := self.result_in(folder):
                results.append(self.as_it_stands(result))
        return sorted(results, key=lambda result: result.student)

    def read_for_marking(self, folders: Iterable[Path] | None = None) -> list[Result]:
        """As `read_all`, or for some folders. Nobody is held for being outdated, since their files can be marked."""
        stored = filter(None, map(self.result_in, self.folders() if folders is None else folders))
        return sorted(map(self.with_latest_marking, stored), key=lambda result: result.student)

    def read(self, student: str) -> Result:
        """One result, by id, alias or name. An unknown student is an InputError that suggests others."""
        result = self.result_in(self.folder(student))
        if result and result.student == student:
            return self.as_it_stands(result)
        self._clear_caches()  # Asking for the folder has reserved a name.
        return find_student(student, self.read_all())

    def as_it_stands(self, result: Result) -> Result:
        """A stored result as every report must give it: with the latest marking, and held if it is outdated."""
        if self.held_if_outdated(result) is result:
            result = self.with_latest_marking(result)
        return self.held_if_outdated(result)

    def with_latest_marking(self, result: Result) -> Result:
        """Markers save without waiting for the grades to be written, so a stored result may be behind."""
        marking = self.marks.marking(result.student)
        if json_files.encode(marking) == json_files.encode(result.marking):
            return result
        return with_marking(result, marking, self.rubric)

    def held_if_outdated(self, result: Result) -> Result:
        """The result, or a held one if a newer upload or a newer version of the assignment has overtaken it.

        That way no report mixes two versions, or calls a student missing whose work is in the queue.
        """
        if result.student in self.queued and result.status is not Status.EXCUSED:
            hold = Hold(cause=Cause.QUEUED, reason=_QUEUED)
        elif result.is_tested and result.graded_with.assignment != self.stored_assignment.version:
            hold = Hold(cause=Cause.OUTDATED, reason=_OUTDATED)
        else:
            return result
        parts = {name: Part(possible=possible) for name, possible in self.rubric.points.items()}
        return replace(result, status=Status.HELD, hold=hold, parts=parts, total=None, steps=())

    @cached_property
    def queued(self) -> frozenset[str]:
        """The students for whom the server has an upload that may change the grade."""
        # New uploads come first, since the server adds them to the other file before it removes theirs.
        return frozenset(self.students_of([*self.new_uploads(), self.root / _QUEUE_FOLDER / _QUEUED_FILE]))

    def students_of(self, queue_files: Iterable[Path]) -> set[str]:
        found = [json_files.load(path, _Queued, "Delete it, and start `harness serve`.") for path in queue_files]
        return {student for queued in found if queued for student in queued.students}

    def new_uploads(self) -> list[Path]:
        """A file for each upload that the server has stored, and has yet to look at."""
        return sorted((self.root / _QUEUE_FOLDER).glob("upload-*.json"))

    def result_in(self, folder: Path) -> Result | None:
        """The result in a student's folder, just as it is stored."""
        return json_files.load(folder / "result.json", Result, "`harness grade` makes it afresh.")

    def work_in(self, folder: Path) -> Work | None:
        advice = "Delete it, and grade that student's submission again."
        return json_files.load(folder / _WORK_FILE, Work, advice)

    def seconds(self, student: str) -> dict[str, float]:
        """How long the student's parts took to grade, as far as that is known."""
        with contextlib.suppress(json_files.DamagedFile):
            if found := json_files.load(self.folder(student) / _TIMING_FILE, _Timing, ""):
                return found.seconds
        return {}

    def adjustments(self) -> tuple[Adjustment, ...]:
        """All that were ever made, withdrawn ones too."""
        advice = "Fix it, or restore it from a backup."
        found = json_files.load(self.root / _ADJUSTMENTS_FILE, _Adjustments, advice)
        return found.adjustments if found else ()

    def audit(self) -> Audit | None:
        """The latest audit. A damaged one counts as none, since it must not keep grades from being written."""
        with contextlib.suppress(json_files.DamagedFile):
            return json_files.load(self.root / _AUDIT_FILE, Audit, "")
        return None

    @property
    def unfinished(self) -> bool:
        """A command that changes grades is running, or was stopped. Some students may be absent or out of date."""
        return (self.root / _UNFINISHED_FILE).exists()

    def results_before_unfinished(self) -> tuple[Result, ...] | None:
        """The grades as they stood before an unfinished `grade`."""
        with contextlib.suppress(json_files.DamagedFile):
            found = json_files.load(self.root / _UNFINISHED_FILE, _Unfinished, "")
            if found:
                return found.before
        return None

    # Writing

    def mark_unfinished(self, before: tuple[Result, ...] | None = None) -> None:
        """Mark the folder as unfinished until `mark_finished`. With `before`, a later run can say what changed."""
        json_files.save(self.root / _UNFINISHED_FILE, _Unfinished(before=before))

    def mark_finished(self) -> None:
        (self.root / _UNFINISHED_FILE).unlink(missing_ok=True)

    def save(self, result: Result, work: Work | None = None) -> None:
        """Store a result, and the work that it is for if that is given.

        The result is written last: once it is there, so is everything that it speaks of.
        """
        folder = self.folder(result.student)
        if work is not None:
            self.save_work(work)
            _mirror(folder / "files", work.files)
            original = work.submission.files if work.mend else {}
            _mirror(folder / "original", original)
        json_files.save(folder / "result.json", result)

    def save_work(self, work: Work) -> None:
        json_files.save(self.folder(work.submission.student) / _WORK_FILE, work)

    def save_seconds(self, student: str, seconds: dict[str, float]) -> None:
        path = self.folder(student) / _TIMING_FILE
        if seconds:
            json_files.save(path, _Timing(seconds=seconds))
        else:
            path.unlink(missing_ok=True)

    def save_adjustments(self, adjustments: Sequence[Adjustment]) -> None:
        json_files.save(self.root / _ADJUSTMENTS_FILE, _Adjustments(adjustments=tuple(adjustments)))

    def save_new_upload(self, receipt: str, students: Collection[str]) -> None:
        """This needs no lock."""
        json_files.save(self.root / _QUEUE_FOLDER / f"upload-{receipt}.json", _Queued(students=tuple(students)))

    def save_queued(self, students: Collection[str]) -> None:
        path = self.root / _QUEUE_FOLDER / _QUEUED_FILE
        if students:
            json_files.save(path, _Queued(students=tuple(sorted(students))))
        else:
            path.unlink(missing_ok=True)
        self.queued = frozenset(students)

    def save_audit(self, audit: Audit) -> None:
        json_files.save(self.root / _AUDIT_FILE, audit)

    def remove_drafts(self) -> None:
        """Remove the drafts that a killed command left."""
        for pattern in (".*.tmp", f"{CACHE_FOLDER}/.*.tmp", "students/**/.*.tmp"):
            for draft in list(self.root.glob(pattern)):
                draft.unlink(missing_ok=True)

    def remove(self, student: str) -> None:
        _mirror(self.folder(student), {})

    def clear(self) -> None:
        """Forget every student."""
        reports = (GRADES_FILE, CLASS_REPORT, SIMILAR_FILE, SIMILAR_PAGE)
        for name in (*reports, _ADJUSTMENTS_FILE, _AUDIT_FILE, _UNFINISHED_FILE):
            (self.root / name).unlink(missing_ok=True)
        _mirror(self.root / _STUDENTS_FOLDER, {})
        _mirror(self.marks.folder, {})
        self._clear_caches()


def _mirror(folder: Path, files: Files) -> None:
    """Make `folder` hold these files and no others."""
    if folder.exists() and (not files or read_files(folder).keys() - files.keys()):
        shutil.rmtree(folder)
    for name, data in files.items():
        path = folder.joinpath(*PurePosixPath(name).parts)
        if ".." in path.parts[len(folder.parts) :] or not path.is_relative_to(folder):
            raise GraderFault(f"refusing to store {name!r} outside {folder}.")
        json_files.write_if_changed(path, data)
