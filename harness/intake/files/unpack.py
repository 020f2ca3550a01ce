"""Opens the archives in one submission, within the rubric's limits, and resolves the links that stay inside it."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from harness.intake.files.archives import MB, TooLarge, is_archive, list_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntryKind, FileEntry, Parts, Unusable, tidy_name, without_junk

_LONGEST_LINK = 4096
_MOST_HOPS = 8


@dataclass
class Unpacked:
    files: list[FileEntry] = field(default_factory=list)  # An archive's members lie in a folder with its name.
    archives: list[FileEntry] = field(default_factory=list)
    litter: set[str] = field(default_factory=set)
    size: int = 0


def _add(entries: Iterable[FileEntry], depth: int, unpacked: Unpacked, expected: ExpectedFiles) -> None:
    limits = expected.rubric.limits
    kept, litter = without_junk(entries)
    unpacked.litter.update(litter)
    unpacked.size += sum(entry.size for entry in kept)
    allowed = int(limits.unpacked_mb * MB)
    if unpacked.size > allowed:
        raise TooLarge
    for entry in kept:
        if entry.kind is EntryKind.UNREADABLE:
            entry.read()
        elif entry.kind is EntryKind.FILE and is_archive(entry.path[-1]) and not expected.locate(entry.path):
            if depth >= limits.archive_depth:
                raise Unusable(f"{entry.shown}: archives are nested more than {limits.archive_depth} deep, the limit.")
            if depth == 0:
                unpacked.size -= entry.size
            unpacked.archives.append(entry)
            members = list_archive(entry.read(), entry.shown, entry.origin, allowed - unpacked.size)
            _add((member.at(entry.path + member.path) for member in members), depth + 1, unpacked, expected)
        elif entry.kind is not EntryKind.FOLDER:
            unpacked.files.append(entry)


def _follow(entry: FileEntry, by_path: Mapping[Parts, FileEntry]) -> FileEntry:
    """A link to a file of the same submission is that file. Any other stays a link, and is never read through."""
    found: FileEntry | None = entry
    for _ in range(_MOST_HOPS):
        if found is None or found.size > _LONGEST_LINK:
            break
        target = posixpath.join(*found.path[:-1], tidy_name(found.read().decode("utf-8", "replace")))
        found = by_path.get(tuple(posixpath.normpath(target).split("/")))
        if found and found.kind is EntryKind.FILE:
            return found.at(entry.path)
    return entry


def unpack(entries: Iterable[FileEntry], expected: ExpectedFiles) -> Unpacked:
    """Raises Unusable beyond a limit, which is judged by the sizes that are declared, before anything is read."""
    unpacked = Unpacked()
    limit = expected.rubric.limits.unpacked_mb
    too_large = Unusable(f"The submission is too large: unpacked, it is over the limit of {limit:g} MB.")
    try:
        _add(entries, 0, unpacked, expected)
    except TooLarge:
        raise too_large from None
    by_path = {entry.path: entry for entry in unpacked.files}
    files = [_follow(entry, by_path) if entry.kind is EntryKind.LINK else entry for entry in unpacked.files]
    if sum(entry.size for entry in files) > limit * MB:
        raise too_large
    unpacked.files = sorted(files, key=lambda entry: (len(entry.path), entry.path))
    return unpacked
