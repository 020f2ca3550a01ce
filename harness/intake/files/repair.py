"""Chooses the files to grade from what one student sent, repairs what is unambiguous, and notes each repair."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.assignment.model import HANDOUT_GRADER_FOLDER, HANDOUT_RECORD, RUBRIC_FILE
from harness.intake.files import student_modules
from harness.intake.files.archives import MB, is_archive
from harness.intake.files.expected_files import HANDOUT_FOLDERS, ExpectedFiles, has_side_effects, normalised_name
from harness.intake.files.listing import EntryKind, FileEntry, Unusable
from harness.intake.files.selection import Candidates, Selection
from harness.intake.files.source_encoding import repair_source
from harness.intake.files.stray_notebooks import take_stray_notebook
from harness.intake.files.unpack import Unpacked, unpack
from harness.intake.model import Submission
from harness.text import listed

_UNNAMED_DATA_FACTOR = 5  # Data files that no source names come along up to this many times the limit for one file.
_LEAST_DATA_FILE_COST = MB // 100  # So that many tiny files use up that allowance too.
_DOCUMENTS = (".md", ".pdf", ".doc", ".docx", ".ipynb", ".whl")
_MOST_BYTES_PER_CHARACTER = 4  # In UTF-32. A byte order mark is one more character.
# These are left out without a note.
_EVERYDAY_JUNK = {"__pycache__", ".DS_Store", ".git", ".gitignore", ".ipynb_checkpoints"}
_HANDOUT_FILE_ENDINGS = (RUBRIC_FILE, ".md", ".whl")


def without_handout(entries: Sequence[FileEntry], expected: ExpectedFiles) -> list[FileEntry]:
    """The entries outside the handout's own folders.

    A folder with the name of the handout's grader folder stays if nothing else shows a handout
    or holds any work. It is then a wrapper that happens to have the name.
    """

    def outside(folders: set[str]) -> list[FileEntry]:
        return [entry for entry in entries if folders.isdisjoint(entry.path[:-1])]

    handout_folders = HANDOUT_FOLDERS - expected.top_names
    kept = outside(handout_folders)
    is_handout = any(entry.path[-1] in (RUBRIC_FILE, HANDOUT_RECORD) for entry in entries)
    if is_handout or expected.targets(kept):
        return kept
    return outside(handout_folders - {HANDOUT_GRADER_FOLDER})


def _note_unpacking(selection: Selection, unpacked: Unpacked) -> None:
    if unpacked.archives:
        selection.notes.append(f"Unpacked {listed(entry.shown for entry in unpacked.archives)}.")
    if len(selection.remaining) < len(unpacked.files):
        selection.notes.append("The handout's own folders of tests and starter files were passed over.")
    if junk := sorted(unpacked.junk - _EVERYDAY_JUNK):
        selection.notes.append(f"Passed over: {listed(junk)}.")


def _set_aside_settings(selection: Selection) -> None:
    unexpected = [entry for entry in selection.remaining if entry.path[-1] not in selection.expected.names]
    settings = [entry for entry in unexpected if has_side_effects(entry.path)]
    selection.set_aside(settings, "Settings and compiled files have no effect on grading")


def _is_unchanged_copy(entry: FileEntry, provided: bytes) -> bool:
    """Whether a file says the same as a provided one, in whatever encoding."""
    largest_copy = _MOST_BYTES_PER_CHARACTER * (len(provided) + 1)
    if entry.kind is not EntryKind.FILE or entry.size > largest_copy:
        return False
    data = entry.read()
    return data == provided or repair_source(data).data == repair_source(provided).data


def _set_aside_provided_files(selection: Selection) -> None:
    provided = selection.expected.provided
    unchanged = []
    changed = []
    for entry in selection.remaining:
        location = selection.expected.locate(entry.path)
        if not location or location.target not in provided:
            continue
        if _is_unchanged_copy(entry, provided[location.target]):
            unchanged.append(entry)
        else:
            changed.append(entry)
    selection.drop(unchanged)
    selection.set_aside(changed, "The provided files are always used as they were handed out, so changes had no effect")


def _take_expected_files(selection: Selection) -> None:
    """Take the files that the assignment asks for. A near name counts only for a file that is otherwise missing."""
    candidates: Candidates = {}
    others = []
    for entry in selection.remaining:
        if location := selection.expected.locate_student_file(entry.path):
            candidates.setdefault(location.target, []).append(entry)
            selection.roots.add(location.root)
        else:
            others.append(entry)

    found_by_own_name = set(candidates)
    for entry in others:
        name = entry.path[-1]
        target = selection.expected.nearest_target(name)
        if target and target not in found_by_own_name:
            candidates.setdefault(target, []).append(entry)
            selection.roots.add(entry.path[:-1])
            if name == target.rpartition("/")[2]:  # `take` notes a new name, but not a new folder.
                selection.notes.append(f"{entry.shown} was graded as {target}.")

    taken = selection.take_all(candidates)
    selection.drop(entry for entries in taken.values() for entry in entries)


def _take_data_files(selection: Selection) -> None:
    """Take the data files beside the code: those that it names, and others while they are small."""
    if not selection.remaining:
        return
    code = "\n".join(selection.sources().values())
    allowance = _UNNAMED_DATA_FACTOR * selection.file_size_limit
    present_names = {entry.path[-1] for entry in selection.remaining}
    taken = []
    for entry in selection.remaining:
        path = selection.path_from_root(entry)
        normalised = normalised_name(entry.path[-1])
        if not path or entry.kind is EntryKind.LINK or normalised.endswith(".py") or normalised == RUBRIC_FILE:
            continue
        if path[-1] not in code:
            if normalised in code and normalised not in present_names:
                path = (*path[:-1], normalised)
            elif entry.size > min(selection.file_size_limit, allowance) or normalised.endswith(_DOCUMENTS):
                continue
            else:
                allowance -= max(entry.size, _LEAST_DATA_FILE_COST)
        target = "/".join(path)
        selection.take(target, [entry])
        if selection.chosen.get(target) is entry:
            taken.append(entry)
    selection.drop(taken)


def _note_folders_and_missing_files(selection: Selection) -> None:
    folders = ["/".join(root) for root in sorted(selection.roots) if root and not is_archive(root[-1])]
    if folders:
        selection.notes.append(f"Files were found inside a folder, and graded from there: {listed(folders)}.")
    for name in selection.expected.names:
        is_found_as_package = any(target.startswith(f"{name}/") for target in selection.files)
        if name not in selection.files and not is_found_as_package:
            selection.notes.append(f"{name} is missing from the submission.")


def _set_aside_the_rest(selection: Selection) -> None:
    links = [entry for entry in selection.remaining if entry.kind is EntryKind.LINK]
    selection.set_aside(links, "Links were not followed")
    unused = [entry for entry in selection.remaining if not entry.path[-1].endswith(_HANDOUT_FILE_ENDINGS)]
    selection.set_aside(unused, "Not used")


def _repaired(person: Submission, entries: Iterable[FileEntry], expected: ExpectedFiles) -> Submission:
    unpacked = unpack(entries, expected)
    if not unpacked.files:
        return replace(person, missing=True, notes=(*person.notes, "The submission is empty."))
    selection = Selection(without_handout(unpacked.files, expected), expected)
    _note_unpacking(selection, unpacked)
    _set_aside_settings(selection)
    _set_aside_provided_files(selection)
    _take_expected_files(selection)
    take_stray_notebook(selection)
    student_modules.take_imported_modules(selection)
    student_modules.set_aside_shadowing_modules(selection)
    student_modules.follow_renames(selection)
    _take_data_files(selection)
    _note_folders_and_missing_files(selection)
    _set_aside_the_rest(selection)
    files = dict(sorted(selection.files.items()))
    origins = {target: selection.chosen[target].origin for target in files}
    return replace(person, files=files, origins=origins, notes=(*person.notes, *selection.notes))


def repair(person: Submission, entries: Iterable[FileEntry], expected: ExpectedFiles) -> Submission:
    """`person` with the files to grade, or held with the reason."""
    if person.held:
        return person
    try:
        return _repaired(person, entries, expected)
    except Unusable as problem:
        return replace(person, held=str(problem))
