"""Keeps track of which files of one submission will be graded, and under what paths."""

import re
from collections.abc import Iterable, Sequence

from harness.files import covers
from harness.intake.files.archives import MB
from harness.intake.files.expected_files import ExpectedFiles, has_form_of, is_named_as_notebook
from harness.intake.files.listing import EntryKind, FileEntry, PathParts, Unusable
from harness.intake.files.notebook_repair import (
    as_notebook,
    as_python_file,
    as_saved_if_possible,
    starts_like_a_notebook,
)
from harness.intake.files.source_encoding import repair_source
from harness.pytest_support.notebooks.cells import is_notebook
from harness.pytest_support.notebooks.script import python_of
from harness.text import listed

_UNPORTABLE = re.compile(
    r'[\x00-\x1f<>:"|?*\\]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)(\.|/|$)',
    re.IGNORECASE,
)
_LONGEST_PATH = 150  # In bytes. It has to fit below the results folder on Windows too.

Candidates = dict[str, list[FileEntry]]  # The files that could be each target.


class Selection:
    """The files chosen so far from one submission, and those that remain.

    A "target" is the path that a file is graded under.
    """

    def __init__(self, entries: Sequence[FileEntry], expected: ExpectedFiles) -> None:
        self.expected = expected
        self.file_size_limit = expected.rubric.limits.file_mb * MB
        self.files: dict[str, bytes] = {}  # By target.
        self.chosen: dict[str, FileEntry] = {}  # By target.
        self.remaining = list(entries)
        self.roots: set[PathParts] = set()  # The folders in which expected files were found.
        self.notes: list[str] = []
        self._reserved: dict[str, str] = {}  # Every path and folder in use, by its lower-case form.
        for name in expected.provided:
            self._reserve(name)

    def take(self, target: str, candidates: Sequence[FileEntry]) -> None:
        """Use the candidates as `target`, if that path is free. Raises Unusable if they differ."""
        if not self._reserve(target):
            return
        name = target.rpartition("/")[2]
        candidates = self._of_one_form(target, candidates)

        def drawbacks(entry: FileEntry) -> tuple[bool, bool]:
            return entry.kind is EntryKind.LINK, entry.path[-1] != name

        best, *copies = sorted(candidates, key=drawbacks)
        data, repairs = self._read(best, target)
        for copy in copies:
            copy_data, _ = self._read(copy, target)
            if copy_data.rstrip() != data.rstrip():
                found = _describe(candidates)
                raise Unusable(f"There is more than one candidate for {target}, and they differ: {found}.")
        if self._is_source(target) and is_notebook(target) and not repairs:
            data = as_saved_if_possible(best.read(), data, self.file_size_limit)
        self.files[target] = data
        self.chosen[target] = best
        if best.path[-1] != name:
            self.notes.append(f"{best.shown} was graded as {target}.")
        if copies:
            passed_over = listed(copy.shown for copy in copies)
            self.notes.append(f"Identical copies of {target} were passed over: {passed_over}.")
        if repairs:
            self.notes.append(f"{target}: {'; '.join(repairs)}.")

    def _of_one_form(self, target: str, candidates: Sequence[FileEntry]) -> Sequence[FileEntry]:
        """Of a notebook and a Python file, the one that was asked for, unless that is still the starter."""
        asked = [entry for entry in candidates if has_form_of(entry, target)]
        others = [entry for entry in candidates if entry not in asked]
        if not (asked and others):
            return candidates
        if all(self.expected.is_starter(target, self._read(entry, target)[0]) for entry in asked):
            self.notes.append(f"{_describe(asked)} is still the starter, and was passed over.")
            return others
        self.notes.append(f"Not used, since {target} is what counts: {_describe(others)}.")
        return asked

    def take_all(self, candidates: Candidates) -> Candidates:
        """Take each target, and return those that are now among the files."""
        for target, entries in candidates.items():
            self.take(target, entries)
        return {target: entries for target, entries in candidates.items() if target in self.files}

    def drop(self, entries: Iterable[FileEntry]) -> None:
        """Remove these from the remaining files, without a note."""
        dropped = set(entries)
        self.remaining = [entry for entry in self.remaining if entry not in dropped]

    def set_aside(self, entries: Sequence[FileEntry], reason: str) -> None:
        """Remove these from the remaining files, and tell the student why."""
        if entries:
            self.notes.append(f"{reason}: {listed(entry.shown for entry in entries)}.")
            self.drop(entries)

    def sources(self) -> dict[str, str]:
        """The Python of each source file chosen so far."""
        return {name: python_of(name, data).decode() for name, data in self.files.items() if self._is_source(name)}

    def _is_source(self, target: str) -> bool:
        """A notebook that the assignment does not ask for is only data."""
        if is_notebook(target):
            return any(covers(name, target) for name in self.expected.names)
        return target.endswith(".py")

    def path_from_root(self, entry: FileEntry) -> PathParts:
        """Its path from the nearest folder above it that holds expected files. Empty if there is none."""
        for depth in reversed(range(len(entry.path))):
            if entry.path[:depth] in self.roots:
                return entry.path[depth:]
        return ()

    def _reserve(self, target: str) -> bool:
        """Reserve a path, if it can lie beside the other files on any system's disk. Returns whether it can."""
        if _UNPORTABLE.search(target) or len(target.encode()) > _LONGEST_PATH:
            return False
        if target.lower() in self._reserved:
            return False
        # A folder is recorded with its slash, so that a file of the same name clashes with it.
        folders = [target[: slash.end()] for slash in re.finditer("/", target)]
        spellings = {folder.removesuffix("/").lower(): folder for folder in folders}
        if any(self._reserved.get(key, folder) != folder for key, folder in spellings.items()):
            return False
        self._reserved.update(spellings)
        self._reserved[target.lower()] = target
        return True

    def _read(self, entry: FileEntry, target: str) -> tuple[bytes, list[str]]:
        """The file's contents as they will be graded, and the repairs made to them."""
        if entry.kind is EntryKind.LINK:
            raise Unusable(f"{entry.shown} is a link that leads to no file in the submission, so it was not followed.")
        if not self._is_source(target):
            return entry.read(), []
        data = entry.read()
        is_named_notebook = is_named_as_notebook(entry.path[-1])
        if not (is_named_notebook or starts_like_a_notebook(data)):
            self._require_small(entry, entry.size, "bytes")
            if not is_notebook(target):
                return repair_source(data)
        if is_notebook(target):
            repaired = as_notebook(data, entry.shown, is_named_python=not is_named_notebook)
        elif self.expected.rubric.student_tests and target == self.expected.rubric.student_tests.file:
            raise Unusable(f"{entry.shown} is a notebook, and pytest finds tests only in a Python file: {target}.")
        else:
            repaired = as_python_file(data, entry.shown)
        self._require_small(entry, len(repaired.data), "bytes without its outputs")
        return repaired

    def _require_small(self, entry: FileEntry, size: int, unit: str) -> None:
        if size > self.file_size_limit:
            limit = f"{self.file_size_limit / MB:g} MB"
            raise Unusable(f"{entry.shown} is too large: {size:,} {unit}, over the limit of {limit} for a source.")


def _describe(candidates: Sequence[FileEntry]) -> str:
    names = [entry.shown for entry in candidates]
    if len(set(names)) == 1:  # An archive can hold one path twice.
        return f"{len(names)} files named {names[0]}"
    return listed(names)
