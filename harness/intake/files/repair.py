"""Chooses the files to grade from what one student sent, repairs what is unambiguous, and notes each repair."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.assignment.model import HANDOUT_GRADER_FOLDER, HANDOUT_RECORD, RUBRIC_FILE
from harness.intake.files import import_repair
from harness.intake.files.archives import MB, is_archive
from harness.intake.files.expected_files import HANDOUT_FOLDERS, ExpectedFiles, has_side_effects, normalised_name
from harness.intake.files.listing import EntryKind, FileEntry, Parts, Unusable
from harness.intake.files.source_encoding import repair_source
from harness.intake.files.unpack import unpack
from harness.intake.model import Submission
from harness.text import listed

_SPARE_DATA = 5  # Data files that no source names come along up to this many times the limit for one file.
_UNPORTABLE = re.compile(r'[\x00-\x1f<>:"|?*\\]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)(\.|/|$)', re.IGNORECASE)
_DOCUMENTS = (".md", ".pdf", ".doc", ".docx", ".ipynb", ".whl")
_LONGEST_PATH = 150  # In bytes. It has to fit below the results folder on Windows too.


def without_handout(entries: Sequence[FileEntry], expected: ExpectedFiles) -> list[FileEntry]:
    """Leaves out the handout's own folders. One that is all alone is a wrapper that happens to have the name."""
    folders = HANDOUT_FOLDERS - expected.top_names
    kept = [entry for entry in entries if folders.isdisjoint(entry.path[:-1])]
    is_handout = any(entry.path[-1] in (RUBRIC_FILE, HANDOUT_RECORD) for entry in entries)
    if is_handout or any(expected.locate_student_file(entry.path) for entry in kept):
        return kept
    return [entry for entry in entries if (folders - {HANDOUT_GRADER_FOLDER}).isdisjoint(entry.path[:-1])]


class _Choice:
    """The files chosen so far from one submission, and those that remain."""

    def __init__(self, entries: Sequence[FileEntry], expected: ExpectedFiles) -> None:
        self.expected = expected
        self.largest = expected.rubric.limits.file_mb * MB
        self.files: dict[str, bytes] = {}
        self.chosen: dict[str, FileEntry] = {}
        self.notes: list[str] = []
        self.homes: set[Parts] = set()
        self.rest = list(entries)
        self._taken: dict[str, str] = {}  # Every path and folder in use, by its lower-case form.
        for name in expected.provided:
            self._claim(name)

    def _claim(self, target: str) -> bool:
        """Whether `target` can lie beside the other files on any system's disk."""
        if _UNPORTABLE.search(target) or len(target.encode()) > _LONGEST_PATH or target.lower() in self._taken:
            return False
        folders = {target[: slash.start()]: target[: slash.end()] for slash in re.finditer("/", target)}
        if any(self._taken.get(folder.lower(), spelled) != spelled for folder, spelled in folders.items()):
            return False
        self._taken.update({folder.lower(): spelled for folder, spelled in folders.items()})
        self._taken[target.lower()] = target
        return True

    def _read(self, entry: FileEntry, target: str) -> tuple[bytes, list[str]]:
        if entry.kind is EntryKind.LINK:
            raise Unusable(f"{entry.shown} is a link that leads to no file in the submission, so it was not followed.")
        if not target.endswith(".py"):
            return entry.read(), []
        if entry.size > self.largest:
            limit = f"{self.largest / MB:g} MB"
            raise Unusable(f"{entry.shown} is too large: {entry.size:,} bytes, over the limit of {limit} for a source.")
        return repair_source(entry.read())

    def take(self, target: str, candidates: Sequence[FileEntry]) -> None:
        """Use the candidates as `target`, if they all say the same."""
        if not self._claim(target):
            return
        name = target.rpartition("/")[2]
        first, *others = sorted(candidates, key=lambda entry: (entry.kind is EntryKind.LINK, entry.path[-1] != name))
        data, repairs = self._read(first, target)
        if any(self._read(other, target)[0].rstrip() != data.rstrip() for other in others):
            names = [entry.shown for entry in candidates]
            found = listed(names) if len(set(names)) > 1 else f"{len(names)} files named {names[0]}"
            raise Unusable(f"There is more than one candidate for {target}, and they differ: {found}.")
        self.files[target], self.chosen[target] = data, first
        if first.path[-1] != name:
            self.notes.append(f"{first.shown} was graded as {target}.")
        if others:
            self.notes.append(f"Identical copies of {target} were passed over: {listed(e.shown for e in others)}.")
        if repairs:
            self.notes.append(f"{target}: {'; '.join(repairs)}.")

    def _drop(self, entries: Iterable[FileEntry]) -> None:
        gone = set(entries)
        self.rest = [entry for entry in self.rest if entry not in gone]

    def take_all(self, groups: dict[str, list[FileEntry]]) -> None:
        for target, candidates in groups.items():
            self.take(target, candidates)
        self._drop(entry for target in groups if target in self.files for entry in groups[target])

    def set_aside(self, entries: Sequence[FileEntry], why: str) -> None:
        if entries:
            self.notes.append(f"{why}: {listed(entry.shown for entry in entries)}.")
            self._drop(entries)

    def take_expected(self) -> None:
        groups: dict[str, list[FileEntry]] = {}
        homes: list[Parts] = []
        ours: list[FileEntry] = []
        changed: list[FileEntry] = []
        for entry in self.rest:
            if place := self.expected.locate(entry.path):
                if place.target not in self.expected.provided:
                    groups.setdefault(place.target, []).append(entry)
                    homes.append(place.home)
                else:
                    (ours if self._is_untouched(entry, place.target) else changed).append(entry)
        self._drop(ours)
        self.set_aside(changed, "The provided files are always used as they were handed out, so changes had no effect")
        exact = set(groups)
        placed = {entry for candidates in groups.values() for entry in candidates}
        for entry in self.rest:
            if entry not in placed and (target := self.expected.guess(entry.path[-1])) and target not in exact:
                groups.setdefault(target, []).append(entry)
                homes.append(entry.path[:-1])
                if entry.path[-1] == target.rpartition("/")[2]:
                    self.notes.append(f"{entry.shown} was graded as {target}.")
        self.homes = set(homes)
        self.take_all(groups)

    def _is_untouched(self, entry: FileEntry, target: str) -> bool:
        ours = self.expected.provided[target]
        if entry.kind is not EntryKind.FILE or entry.size > 4 * len(ours) + 4:
            return False
        theirs = entry.read()
        return theirs == ours or repair_source(theirs)[0] == repair_source(ours)[0]

    def _from_home(self, entry: FileEntry) -> Parts | None:
        """Its path from the nearest folder above it that holds expected files."""
        depths = reversed(range(len(entry.path)))
        return next((entry.path[depth:] for depth in depths if entry.path[:depth] in self.homes), None)

    def _sources(self) -> dict[str, str]:
        return {name: data.decode() for name, data in self.files.items() if name.endswith(".py")}

    def _module(self, entry: FileEntry) -> str:
        """The top-level name that would import this file where it lies."""
        path = self._from_home(entry)
        return path[0].removesuffix(".py") if path and path[-1].endswith(".py") else ""

    def _helpers(self) -> dict[str, dict[str, list[FileEntry]]]:
        """For each module or package beside the student's code, its files."""
        beside: dict[str, dict[str, list[FileEntry]]] = {}
        for entry in self.rest:
            if module := self._module(entry):
                beside.setdefault(module, {}).setdefault("/".join(self._from_home(entry) or ()), []).append(entry)
        return beside

    def take_helpers(self) -> None:
        """Only what is imported comes along, so a scratch file can neither hold a student nor cost style points."""
        beside = self._helpers()
        mangled: dict[str, list[FileEntry]] = {}
        for entry in self.rest:
            mangled.setdefault(normalised_name(entry.path[-1]), []).append(entry)
        pending = list(self._sources().values()) if self.rest else []
        seen, taken = {"__init__"}, []
        while pending:
            source = pending.pop()
            wanted = (
                import_repair.imported(source) | (set(beside) if import_repair.imports_by_call(source) else set())
            ) - seen
            seen |= wanted
            for module in sorted(wanted):
                groups = beside.get(module) or {f"{module}.py": mangled.get(f"{module.lower()}.py", [])}
                if all(groups.values()) and not self.expected.shadows(module):
                    for target in groups:
                        self.take(target, groups[target])
                    taken += [(target, groups[target]) for target in groups if target in self.files]
                    pending += [self.files[target].decode() for target in groups if target in self.files]
        if taken:
            self.notes.append(f"Your own modules were graded with the rest: {listed(target for target, _ in taken)}.")
            self._drop(entry for _, candidates in taken for entry in candidates)
        shadowing = [entry for entry in self.rest if (name := self._module(entry)) and self.expected.shadows(name)]
        self.set_aside(shadowing, "Left out, as Python or the grader has a module of the same name")

    def follow_renames(self) -> None:
        """A student whose file is `Stack.py` has written `from Stack import ...` in the others."""
        for target, entry in self.chosen.items():
            old, new = entry.path[-1].partition(".")[0], target.removesuffix(".py")
            if old != new and old.isidentifier() and new.isidentifier() and not self.expected.shadows(old):
                for name, source in self._sources().items():
                    if (mended := import_repair.redirect(source, old, new)) != source:
                        self.files[name] = mended.encode()
                        self.notes.append(f"{name}: the import of {old} was changed to {new}.")

    def take_data(self) -> None:
        code = "\n".join(self._sources().values()) if self.rest else ""
        spare = _SPARE_DATA * self.largest
        taken, names = [], {entry.path[-1] for entry in self.rest}
        for entry in self.rest:
            path, name = self._from_home(entry), normalised_name(entry.path[-1])
            if not path or entry.kind is EntryKind.LINK or name.endswith(".py") or name == RUBRIC_FILE:
                continue
            if path[-1] not in code:
                if name in code and name not in names:
                    path = (*path[:-1], name)
                elif entry.size > min(self.largest, spare) or name.endswith(_DOCUMENTS):
                    continue
                else:
                    spare -= max(entry.size, MB // 100)
            self.take("/".join(path), [entry])
            if self.chosen.get("/".join(path)) is entry:
                taken.append(entry)
        self._drop(taken)

    def note_places(self) -> None:
        if folders := ["/".join(home) for home in sorted(self.homes) if home and not is_archive(home[-1])]:
            self.notes.append(f"Files were found inside a folder, and graded from there: {listed(folders)}.")
        for name in self.expected.names:
            if name not in self.files and not any(path.startswith(f"{name}/") for path in self.files):
                self.notes.append(f"{name} is missing from the submission.")


def _repaired(person: Submission, entries: Iterable[FileEntry], expected: ExpectedFiles) -> Submission:
    unpacked = unpack(entries, expected)
    if not unpacked.files:
        return replace(person, missing=True, notes=(*person.notes, "The submission is empty."))
    choice = _Choice(without_handout(unpacked.files, expected), expected)
    if unpacked.archives:
        choice.notes.append(f"Unpacked {listed(entry.shown for entry in unpacked.archives)}.")
    if len(choice.rest) < len(unpacked.files):
        choice.notes.append("The handout's own folders of tests and starter files were passed over.")
    if litter := sorted(unpacked.litter - {"__pycache__", ".DS_Store", ".git", ".gitignore"}):
        choice.notes.append(f"Passed over: {listed(litter)}.")
    active = [e for e in choice.rest if has_side_effects(e.path) and e.path[-1] not in expected.names]
    choice.set_aside(active, "Settings and compiled files have no effect on grading")
    choice.take_expected()
    choice.take_helpers()
    choice.follow_renames()
    choice.take_data()
    choice.note_places()
    choice.set_aside([entry for entry in choice.rest if entry.kind is EntryKind.LINK], "Links were not followed")
    choice.set_aside([e for e in choice.rest if not e.path[-1].endswith((RUBRIC_FILE, ".md", ".whl"))], "Not used")
    files = dict(sorted(choice.files.items()))
    origins = {name: choice.chosen[name].origin for name in files}
    return replace(person, files=files, origins=origins, notes=(*person.notes, *choice.notes))


def repair(person: Submission, entries: Iterable[FileEntry], expected: ExpectedFiles) -> Submission:
    """`person` with the files to grade, or held with the reason."""
    if person.held:
        return person
    try:
        return _repaired(person, entries, expected)
    except Unusable as problem:
        return replace(person, held=str(problem))
