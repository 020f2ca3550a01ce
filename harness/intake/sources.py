"""Lists the folders, archives and files that an instructor names, and finds the submissions in each."""

import os
from collections.abc import Container, Sequence
from pathlib import Path

from harness.assignment.model import Assignment
from harness.errors import InputError
from harness.intake.class_detection import is_class_name
from harness.intake.files.archives import TooLarge, archive_stem, is_archive, list_archive, looks_like_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import FileEntry, Unusable, by_first_name, file_entry, list_folder, tidy_name
from harness.intake.lms.downloads import is_lms_name, read_download
from harness.intake.raw_submissions import SourceContents
from harness.intake.source_layout import (
    ONE_SUBMISSION,
    LayoutReader,
    ListedSource,
    as_one_submission,
    unpacked_size_limit,
)
from harness.text import listed


def _source_name(path: Path) -> str:
    """A source's own name, or the student's if it is a submission stored in a results folder."""
    path = Path(os.path.abspath(path))  # `.` has a name too, and a link keeps its own.
    if path.name in ("files", "original") and path.with_name("result.json").is_file():
        path = path.parent
    return tidy_name(path.name) or "submission"


def list_path(path: Path, skip: Sequence[Path] = ()) -> list[FileEntry]:
    """A folder's contents, or a file by itself."""
    name = _source_name(path)
    if path.is_dir():
        return list(list_folder(path, name, skip))
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if not path.is_file():
        raise InputError(f"{path}: not a file or a folder.")
    entry = file_entry(path, name)
    if not is_archive(name) and looks_like_archive(path):
        entry = entry.at((f"{name}.zip",))
    return [entry]


def _archive_source(path: Path, expected: ExpectedFiles, is_only_source: bool) -> ListedSource:
    """An archive and its members. One student's that cannot be read gets none, and is held later."""
    [archive] = list_path(path)
    name = archive_stem(archive.path[0])
    limit = unpacked_size_limit(name, expected)
    try:
        members = list_archive(path, archive.origin, archive.origin, limit)
    except TooLarge:
        if is_class_name(name):
            raise InputError(f"{path} is too large to read as a tar. Unpack it, and name the folder.") from None
        members = []
    except Unusable:
        # It may be a whole class, which must not be taken for one held student.
        if is_only_source or is_class_name(name):
            raise
        members = []
    return ListedSource(name, members, archive)


def _folder_source(path: Path, assignment: Assignment, skip: Sequence[Path]) -> ListedSource:
    if path.resolve() in map(Path.resolve, assignment.private_folders):
        raise InputError(f"{path} is the assignment's own folder. Name the submissions, or its reference folder.")
    entries = list_path(path, [*skip, *assignment.private_folders])
    return ListedSource(_source_name(path), entries)


def _read_as_one_download(
    paths: Sequence[Path], expected: ExpectedFiles, on_roster: Container[str]
) -> SourceContents | None:
    """Several things from one download, as `harness grade submissions/*` names them."""
    entries = []
    for path in paths:
        if path.is_dir():
            name = _source_name(path)
            entries.append(FileEntry((name,), name))
            entries += [entry.at((name, *entry.path)) for entry in list_path(path)]
        else:
            entries += list_path(path)
    return read_download(by_first_name(entries), expected, on_roster)


def _read_single_files(
    folder: Path, paths: Sequence[Path], expected: ExpectedFiles, are_strays: bool
) -> SourceContents:
    """Files of one folder, named one by one."""
    entries = [entry for path in paths for entry in list_path(path)]
    if not are_strays and expected.targets(entries):
        return as_one_submission(ListedSource(_source_name(folder), entries))
    reason = f"it is not a folder, an archive or a whole submission ({listed(expected.names)})."
    return SourceContents("", unmatched=[f"{entry.origin}: {reason}" for entry in entries])


def _read_layouts(sources: Sequence[ListedSource], reader: LayoutReader) -> list[SourceContents]:
    """What each source holds. Beside single submissions, what looked like a class of one is read again."""
    found = [reader.read(source) for source in sources]
    if any(contents.layout == ONE_SUBMISSION for contents in found):
        for index, source in enumerate(sources):
            if len(found[index].submissions) == 1:
                found[index] = reader.read(source, among_submissions=True)
    return found


def read_sources(
    paths: Sequence[Path],
    assignment: Assignment,
    expected: ExpectedFiles,
    on_roster: Container[str],
    skip: Sequence[Path],
) -> list[SourceContents]:
    """What the paths hold. Those that make up one download, or one submission, are read together."""
    found = []
    lms_paths = [path for path in paths if is_lms_name(_source_name(path))]
    other_paths = list(paths)
    if download := _read_as_one_download(lms_paths, expected, on_roster):
        found.append(download)
        other_paths = [path for path in paths if path not in lms_paths]

    sources = []
    files_by_folder: dict[Path, list[Path]] = {}
    for path in other_paths:
        if path.is_dir():
            sources.append(_folder_source(path, assignment, skip))
        elif is_archive(list_path(path)[0].path[0]):
            sources.append(_archive_source(path, expected, is_only_source=len(paths) == 1))
        else:
            files_by_folder.setdefault(path.parent, []).append(path)
    found += _read_layouts(sources, LayoutReader(expected, on_roster))

    for folder, files in files_by_folder.items():
        siblings = [path for path in paths if path.parent == folder]
        are_strays = len(siblings) > len(files)
        found.append(_read_single_files(folder, files, expected, are_strays))
    return found
