"""Decides what a source is: an LMS's download, a folder of submissions, or one submission."""

import contextlib
import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from harness.assignment.model import HANDOUT_GRADER_FOLDER, RUBRIC_FILE
from harness.intake.files.archives import MB, archive_stem, is_archive, list_archive
from harness.intake.files.expected_files import HANDOUT_FOLDERS, ExpectedFiles
from harness.intake.files.listing import EntryKind, FileEntry, Unusable, by_first_name, inside, is_folder, is_junk
from harness.intake.lms.downloads import Children, holds_work, is_lms_name, read_download
from harness.intake.model import Submission
from harness.intake.raw_submissions import Claim, Reading
from harness.intake.roster.roster import letters_and_digits

ONE_SUBMISSION, MANY = "one submission", "a folder of submissions"
_CLASS_SIZE = 10  # A class's tar may unpack to this many times the limit for one submission.

_CLASS_NAME = re.compile(
    r"submissions|students|gradebook|(?<![a-z])(class|section|downloads?|export|handins|clones|repos|subs)(?![a-z])"
)
# Folders that students make, and that are nobody's id.
_PROJECT_NAME = re.compile(
    r"((my|the|python|old|new|final|first|second)?"
    r"(src|source|code|lib|app|tests?|files?|folder|work|project|assignment|homework|hw|lab|handout|starter|submission"
    r"|solution|archive|backups?|bak|copy|drafts?|attempt|try|version|v|desktop|documents|main|master)?\d{0,2}){1,2}"
)


@dataclass(frozen=True)
class Source:
    name: str  # The student's id, should it be one submission.
    entries: Sequence[FileEntry]
    archive: FileEntry | None = None  # The file that the entries are in.


def is_class_name(name: str) -> bool:
    return _CLASS_NAME.search(name.lower()) is not None


def allowance(name: str, expected: ExpectedFiles) -> int:
    """How many bytes an archive may unpack to before we know whether it is one student's."""
    return int(expected.rubric.limits.unpacked_mb * MB) * (_CLASS_SIZE if is_class_name(name) else 1)


def _children(entries: Sequence[FileEntry]) -> dict[str, list[FileEntry]]:
    return {name: group for name, group in by_first_name(entries).items() if not is_junk(name)}


def one_submission(source: Source) -> Reading:
    entries = [source.archive] if source.archive else source.entries
    return Reading(ONE_SUBMISSION, [Claim(Submission(source.name), entries, source.name)])


class Layouts:
    def __init__(self, expected: ExpectedFiles, known: Container[str]) -> None:
        """`known` holds the roster's ids and groups, which settle what names alone cannot."""
        self.expected, self.known = expected, known

    def read(self, source: Source, among_submissions: bool = False) -> Reading:
        """`among_submissions`: other sources of this command are single submissions, so this one probably is too."""
        if download := self._download(source.entries):
            return download
        return self._class(source, among_submissions) or one_submission(source)

    def _download(self, entries: Sequence[FileEntry], archives: int = 1) -> Reading | None:
        """A download, maybe wrapped. It is never looked for in one student's folder among others."""
        beside = Reading("")
        while True:
            children = _children(entries)
            if reading := read_download(children, self.expected, self.known):
                reading.unmatched += beside.unmatched
                return reading
            wrappers = [name for name in children if is_folder(children[name]) or is_archive(name)]
            if len(wrappers) != 1 or any(self.expected.locate_student_file((name,)) for name in children):
                return None
            wrapper = children.pop(wrappers[0])
            for stray in children.values():
                beside.disown(stray, "it lies beside the download, not in it.")
            entries = inside(wrapper)
            limit = allowance(wrappers[0], self.expected)
            if not entries and archives and wrapper[0].kind is EntryKind.FILE and wrapper[0].size <= limit:
                archives -= 1
                with contextlib.suppress(Unusable):  # Then it is a student's, who is held for it.
                    entries = list_archive(wrapper[0].read(), wrappers[0], wrapper[0].origin, limit)

    def _targets(self, entries: Sequence[FileEntry]) -> set[str]:
        """The expected files and packages among these. An archive is taken to hold them all."""
        names = self.expected.names
        if entries and is_archive(entries[0].path[0]) and not is_folder(entries):
            return set(names)
        entries = [entry for entry in entries if not any(map(is_junk, entry.path))]
        found = {f"{place.target}/" for entry in entries if (place := self.expected.locate_student_file(entry.path))}
        if not found and holds_work(entries, self.expected):
            return set(names)
        return {name for name in names if any(target.startswith(f"{name}/") for target in found)}

    def _is_personal(self, name: str) -> bool:
        """Whether a folder or archive may be named after a student, as `src` and `old` are not."""
        stem = archive_stem(name)
        if stem in self.known:
            return True
        word = letters_and_digits(stem).replace(letters_and_digits(self.expected.rubric.name) or "project", "project")
        is_ours = name in HANDOUT_FOLDERS or name in self.expected.top_names
        return not is_ours and (word.isdigit() or not word or len(word) > 40 or not _PROJECT_NAME.fullmatch(word))

    def _survey(self, children: Children) -> tuple[set[str], dict[str, set[str]]]:
        """The expected files at the top, and those in each folder or archive that has any."""
        top, work = set(), {}
        for name, entries in children.items():
            at_top = [
                entry
                for entry in entries
                if (place := self.expected.locate_student_file(entry.path)) and not place.home
            ]
            if at_top:
                top |= self._targets(at_top)
            elif name != HANDOUT_GRADER_FOLDER and (targets := self._targets(entries)):
                work[name] = targets
        return top, work

    def _is_class(self, name: str, children: Children, lone_is_student: bool) -> bool:
        """`lone_is_student`: a single folder of work is a class of one, not a wrapper."""
        top, work = self._survey(children)
        personal = [child for child in work if self._is_personal(child)]
        if name in self.known and not any(archive_stem(child) in self.known for child in children):
            return False
        if any(archive_stem(child) in self.known and archive_stem(child) != name for child in personal):
            return True
        if top:  # A stray file beside students' folders, or a submission with a copy in a folder.
            rivals = [child for child in personal if work[child] & top]
            is_poorer = len(rivals) == 1 and (top < work[rivals[0]] or is_class_name(name))
            return len(rivals) > 1 or (is_poorer and RUBRIC_FILE not in children)
        folders = [child for child in children if is_folder(children[child]) or is_archive(child)]
        if is_class_name(name) or not work:
            return bool(folders) if is_class_name(name) else sum(map(self._is_personal, folders)) > 1
        if len(work) > 1:
            most_copies = max(Counter(target for targets in work.values() for target in targets).values())
            return len(personal) > 1 or most_copies > 2 or (bool(personal) and most_copies > 1)
        is_wrapper = not personal or archive_stem(personal[0]) == name
        return not is_wrapper and (lone_is_student or sum(map(self._is_personal, folders)) > 1)

    def _wraps_class(self, name: str, children: Children, in_archive: bool) -> bool:
        """Whether a source's only folder holds the class. Otherwise it is one student's, perhaps with two versions."""
        top, work = self._survey(children)
        if name in self.known or not self._is_class(name, children, lone_is_student=False):
            return False
        on_roster = any(archive_stem(child) in self.known for child in work)
        return in_archive or on_roster or is_class_name(name) or (not top and sum(map(self._is_personal, work)) > 2)

    def _class(self, source: Source, among_submissions: bool) -> Reading | None:
        reading = Reading(MANY)
        entries, children = source.entries, _children(source.entries)
        wrappers: list[tuple[Children, str]] = []
        inner, name = children, source.name
        while len(folders := [child for child in inner if is_folder(inner[child])]) == 1:
            others = {child: group for child, group in inner.items() if child != folders[0]}
            if name in self.known or any(holds_work(group, self.expected) for group in others.values()):
                break
            name, below = folders[0], inside(inner[folders[0]])
            wrappers.append((others, name))
            inner = _children(below)
            if self._wraps_class(name, inner, source.archive is not None):
                for stray in (group for others, _ in wrappers for group in others.values()):
                    reading.disown(stray, "it is in no student's folder.")
                return self._students(below, reading)
        is_clone = any(entry.path[0] == ".git" for entry in entries)
        lone_is_student = not (source.archive or among_submissions or is_clone)
        return self._students(entries, reading) if self._is_class(source.name, children, lone_is_student) else None

    def _students(self, entries: Sequence[FileEntry], reading: Reading) -> Reading:
        for name, group in by_first_name(entries).items():
            contents = inside(group)
            names = {entry.path[0] for entry in contents}
            if is_junk(name):
                if name.startswith(".") and name != ".git" and is_folder(group):
                    reading.disown(group, "hidden folders are passed over.")
            elif {"grades.csv", "students"} <= names:
                reading.disown(group, "it is a results folder.")
            elif "pyvenv.cfg" in names and not holds_work(contents, self.expected):
                reading.disown(group, "it is a virtual environment.")
            elif is_folder(group) or (group[0].kind is EntryKind.UNREADABLE and "." not in name):
                unread = [entry for entry in group if len(entry.path) == 1 and entry.kind is EntryKind.UNREADABLE]
                held = self._holds_download(contents)
                reading.claims.append(Claim(Submission(name, held=held), contents + unread, name, labels=(name,)))
            elif group[0].kind is EntryKind.LINK and not self.expected.locate((name,)):
                held = f"{name} is a link, and links are not followed. To grade what it leads to, name it as a SOURCE."
                reading.claims.append(Claim(Submission(archive_stem(name), held=held), (), name))
            elif is_archive(name):
                stem = archive_stem(name)
                reading.claims.append(Claim(Submission(stem), group, name, labels=(stem,)))
            else:
                reading.disown(group, "it is in no student's folder.")
        if len(reading.claims) == 1:
            reading.warnings.append(
                f"This was read as a class of one: {reading.claims[0].person.student}. "
                "If that holds the whole class, name it as the SOURCE."
            )
        return reading

    def _holds_download(self, contents: Sequence[FileEntry]) -> str:
        if holds_work(contents, self.expected) or not any(is_lms_name(entry.path[0]) for entry in contents):
            return ""
        return "This folder seems to hold an LMS's download, not one student's work. Name it as a SOURCE of its own."
