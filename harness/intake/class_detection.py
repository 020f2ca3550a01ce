"""Decides whether a folder that is no LMS's download holds a class or one submission.

docs/submissions.md gives the rules, under "One submission or a class?".
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from harness.assignment.model import HANDOUT_GRADER_FOLDER, RUBRIC_FILE
from harness.intake.files.archives import archive_stem, is_archive
from harness.intake.files.expected_files import HANDOUT_FOLDERS, ExpectedFiles
from harness.intake.files.listing import EntriesByName, FileEntry, is_folder, is_junk
from harness.intake.roster.names import letters_and_digits

_CLASS_NAME = re.compile(
    r"submissions|students|gradebook"
    r"|(?<![a-z])(class|section|downloads?|export|handins|clones|repos|subs)(?![a-z])"
)
# Folders that students make, and that are nobody's id.
_PROJECT_NAME = re.compile(
    r"((my|the|python|old|new|final|first|second)?"
    r"(src|source|code|lib|app|tests?|files?|folder|work|project|assignment|homework|hw|lab"
    r"|handout|starter|submission|solution|archive|backups?|bak|copy|drafts?|attempt|try"
    r"|version|v|desktop|documents|main|master)?\d{0,2}){1,2}"
)
_LONGEST_PROJECT_NAME = 40
_MOST_VERSIONS = 2  # One student may hand in this many copies of a file. More are different students'.


def is_class_name(name: str) -> bool:
    """Whether a folder's or archive's name says that it holds a class, as `submissions.zip` does."""
    return _CLASS_NAME.search(name.lower()) is not None


def folders_and_archives(children: EntriesByName) -> list[str]:
    return [name for name, entries in children.items() if is_folder(entries) or is_archive(name)]


class _FoundWork(NamedTuple):
    """Where in a folder the expected files and packages lie."""

    at_top: set[str]
    by_child: dict[str, set[str]]  # For each subfolder or archive that has any.


class ClassDetector:
    """The rules that tell a folder of submissions from one submission."""

    def __init__(self, expected: ExpectedFiles, on_roster: Container[str]) -> None:
        """`on_roster` holds the roster's ids and groups, which settle what names alone cannot."""
        self._expected = expected
        self._on_roster = on_roster

    def is_class(self, name: str, children: EntriesByName, lone_is_student: bool) -> bool:
        """Whether the folder `name` holds a class.

        With `lone_is_student`, a single subfolder of work is a class of one, not a wrapper.
        """
        if name in self._on_roster and not self._any_on_roster(children):
            return False
        work = self._find_work(children)
        students = self._named_for_students(work.by_child)
        if self._any_on_roster(child for child in students if archive_stem(child) != name):
            return True

        if work.at_top:  # A stray file beside students' folders, or a submission with a copy in a folder.
            rivals = [child for child in students if work.by_child[child] & work.at_top]
            if len(rivals) != 1:
                return len(rivals) > 1
            top_is_stray = work.at_top < work.by_child[rivals[0]] or is_class_name(name)
            return top_is_stray and RUBRIC_FILE not in children

        folders = folders_and_archives(children)
        if is_class_name(name):
            return bool(folders)
        has_several_students = len(self._named_for_students(folders)) > 1
        if not work.by_child:
            return has_several_students
        if len(work.by_child) == 1:
            is_wrapper = not students or archive_stem(students[0]) == name
            return not is_wrapper and (lone_is_student or has_several_students)

        copies = Counter(target for targets in work.by_child.values() for target in targets)
        most_copies = max(copies.values())
        if len(students) > 1 or most_copies > _MOST_VERSIONS:
            return True
        return bool(students) and most_copies > 1

    def is_wrapped_class(self, name: str, children: EntriesByName, in_archive: bool) -> bool:
        """Whether a source's only folder holds the class. Otherwise it is one student's, perhaps with two versions."""
        if name in self._on_roster or not self.is_class(name, children, lone_is_student=False):
            return False
        work = self._find_work(children)
        if in_archive or is_class_name(name) or self._any_on_roster(work.by_child):
            return True
        students = self._named_for_students(work.by_child)
        return not work.at_top and len(students) > _MOST_VERSIONS

    def _any_on_roster(self, names: Iterable[str]) -> bool:
        return any(archive_stem(name) in self._on_roster for name in names)

    def _named_for_students(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self._may_be_student(name)]

    def _may_be_student(self, name: str) -> bool:
        """Whether a folder or archive may be named after a student, as `src` and `old` are not."""
        stem = archive_stem(name)
        if stem in self._on_roster:
            return True
        if name in HANDOUT_FOLDERS or name in self._expected.top_names:
            return False
        word = letters_and_digits(stem)
        if assignment_name := letters_and_digits(self._expected.rubric.name):
            word = word.replace(assignment_name, "project")
        if not word or word.isdigit() or len(word) > _LONGEST_PROJECT_NAME:
            return True
        return not _PROJECT_NAME.fullmatch(word)

    def _find_work(self, children: EntriesByName) -> _FoundWork:
        work = _FoundWork(at_top=set(), by_child={})
        for name, entries in children.items():
            if at_top := [entry for entry in entries if self._is_expected_at_top(entry)]:
                work.at_top.update(self._expected_names(at_top))
            elif name != HANDOUT_GRADER_FOLDER and (found := self._expected_names(entries)):
                work.by_child[name] = found
        return work

    def _is_expected_at_top(self, entry: FileEntry) -> bool:
        location = self._expected.locate_student_file(entry.path)
        return location is not None and not location.root

    def _expected_names(self, entries: Sequence[FileEntry]) -> set[str]:
        """The expected files and packages among these. An archive is taken to hold them all."""
        expected = self._expected
        if entries and is_archive(entries[0].path[0]) and not is_folder(entries):
            return set(expected.names)
        entries = [entry for entry in entries if not any(map(is_junk, entry.path))]
        targets = expected.targets(entries)
        if not targets and expected.holds_work(entries):
            return set(expected.names)
        found = set()
        for name in expected.names:
            if any(target == name or target.startswith(f"{name}/") for target in targets):
                found.add(name)
        return found
