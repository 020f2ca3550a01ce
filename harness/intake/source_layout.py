"""Decides what a source is: an LMS's download, a folder of submissions, or one submission."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from harness.intake.class_detection import ClassDetector, folders_and_archives, is_class_name
from harness.intake.files.archives import MB, list_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntryKind, FileEntry, Unusable, by_first_name, inside, is_folder, is_junk
from harness.intake.lms.downloads import read_download
from harness.intake.model import Submission
from harness.intake.raw_submissions import RawSubmission, SourceContents
from harness.intake.student_folders import read_student_folders

ONE_SUBMISSION = "one submission"
_CLASS_SIZE = 10  # A class's tar may unpack to this many times the limit for one submission.


@dataclass(frozen=True)
class ListedSource:
    """A folder or archive that the instructor named, with the list of what is in it."""

    name: str  # The student's id, should it be one submission.
    entries: Sequence[FileEntry]
    archive: FileEntry | None = None  # The file that the entries are in.


def unpacked_size_limit(name: str, expected: ExpectedFiles) -> int:
    """How many bytes an archive may unpack to before we know whether it is one student's."""
    limit = int(expected.rubric.limits.unpacked_mb * MB)
    if is_class_name(name):
        return limit * _CLASS_SIZE
    return limit


def as_one_submission(source: ListedSource) -> SourceContents:
    entries = [source.archive] if source.archive else source.entries
    submission = RawSubmission(Submission(source.name), entries, source.name)
    return SourceContents(ONE_SUBMISSION, [submission])


def _children(entries: Sequence[FileEntry]) -> dict[str, list[FileEntry]]:
    """The entries by their top-level name, without junk."""
    return {name: child for name, child in by_first_name(entries).items() if not is_junk(name)}


class LayoutReader:
    """A reader of sources in any layout, which looks inside the folders and archives that wrap them."""

    def __init__(self, expected: ExpectedFiles, on_roster: Container[str]) -> None:
        """`on_roster` holds the roster's ids and groups, which settle what names alone cannot."""
        self._expected = expected
        self._on_roster = on_roster
        self._detector = ClassDetector(expected, on_roster)

    def read(self, source: ListedSource, among_submissions: bool = False) -> SourceContents:
        """The submissions in a source.

        `among_submissions` says that other sources of this command are single submissions,
        so that this one probably is too.
        """
        return (
            self._as_download(source.entries)
            or self._as_wrapped_class(source)
            or self._as_class(source, among_submissions)
            or as_one_submission(source)
        )

    def _as_download(self, entries: Sequence[FileEntry]) -> SourceContents | None:
        """An LMS's download, maybe in wrapper folders and one archive.

        It is never looked for in one student's folder among others.
        """
        strays: list[list[FileEntry]] = []
        archive_opened = False
        while True:
            children = _children(entries)
            if download := read_download(children, self._expected, self._on_roster):
                for stray in strays:
                    download.add_unmatched(stray, "it lies beside the download, not in it.")
                return download
            wrappers = folders_and_archives(children)
            has_work_at_top = any(self._expected.locate_student_file((name,)) for name in children)
            if len(wrappers) != 1 or has_work_at_top:
                return None
            name = wrappers[0]
            wrapper = children.pop(name)
            strays += children.values()
            entries = inside(wrapper)
            if not entries and not archive_opened:
                archive_opened = True
                entries = self._archive_members(name, wrapper[0])

    def _archive_members(self, name: str, archive: FileEntry) -> list[FileEntry]:
        """The members, or none if it cannot be opened. Then it is a student's, who is held for it."""
        limit = unpacked_size_limit(name, self._expected)
        if archive.kind is not EntryKind.FILE or archive.size > limit:
            return []
        try:
            return list_archive(archive.read(), name, archive.origin, limit)
        except Unusable:
            return []

    def _as_wrapped_class(self, source: ListedSource) -> SourceContents | None:
        """A folder of submissions that lies inside the source's only folder, at any depth."""
        name = source.name
        children = _children(source.entries)
        strays: list[list[FileEntry]] = []
        while True:
            folders = [child for child in children if is_folder(children[child])]
            if len(folders) != 1 or name in self._on_roster:
                return None
            name = folders[0]
            entries = inside(children.pop(name))
            if any(map(self._expected.holds_work, children.values())):
                return None
            strays += children.values()
            children = _children(entries)
            if self._detector.is_wrapped_class(name, children, in_archive=source.archive is not None):
                return read_student_folders(entries, self._expected, strays)

    def _as_class(self, source: ListedSource, among_submissions: bool) -> SourceContents | None:
        is_clone = any(entry.path[0] == ".git" for entry in source.entries)
        lone_is_student = not (source.archive or among_submissions or is_clone)
        if self._detector.is_class(source.name, _children(source.entries), lone_is_student):
            return read_student_folders(source.entries, self._expected)
        return None
