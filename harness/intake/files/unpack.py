"""Opens the archives in one submission, within the rubric's limits, and resolves the links that stay inside it."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from harness.intake.files.archives import MB, TooLarge, is_archive, list_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntryKind, FileEntry, PathParts, Unusable, tidy_name, without_junk

_LONGEST_LINK = 4096
_MOST_LINKS_FOLLOWED = 8


@dataclass
class Unpacked:
    """The files of one submission, with its archives opened."""

    files: list[FileEntry] = field(default_factory=list)  # An archive's members lie in a folder with its name.
    archives: list[FileEntry] = field(default_factory=list)
    junk: set[str] = field(default_factory=set)
    size: int = 0  # In bytes, as the files declare it.


def _add_entries(entries: Iterable[FileEntry], depth: int, unpacked: Unpacked, expected: ExpectedFiles) -> None:
    """Add the entries, which lie `depth` archives deep, and the members of the archives among them."""
    limits = expected.rubric.limits
    kept, junk = without_junk(entries)
    unpacked.junk.update(junk)
    unpacked.size += sum(entry.size for entry in kept)
    allowed = int(limits.unpacked_mb * MB)
    if unpacked.size > allowed:
        raise TooLarge
    for entry in kept:
        if entry.kind is EntryKind.UNREADABLE:
            entry.read()  # Raises Unusable, with the reason.
        elif entry.kind is EntryKind.FILE and is_archive(entry.path[-1]) and not expected.locate(entry.path):
            if depth >= limits.archive_depth:
                raise Unusable(f"{entry.shown}: archives are nested more than {limits.archive_depth} deep, the limit.")
            if depth == 0:  # An outermost archive counts only by what it holds.
                unpacked.size -= entry.size
            unpacked.archives.append(entry)
            members = list_archive(entry.read(), entry.shown, entry.origin, allowed - unpacked.size)
            members = [member.at(entry.path + member.path) for member in members]
            _add_entries(members, depth + 1, unpacked, expected)
        elif entry.kind is not EntryKind.FOLDER:
            unpacked.files.append(entry)


def _follow_link(entry: FileEntry, by_path: Mapping[PathParts, FileEntry]) -> FileEntry:
    """The file of the same submission that a link leads to, under the link's path.

    Any other entry is returned as it is. A link that leads elsewhere is never read through.
    """
    if entry.kind is not EntryKind.LINK:
        return entry
    link = entry
    for _ in range(_MOST_LINKS_FOLLOWED):
        if link.size > _LONGEST_LINK:
            break
        link_text = tidy_name(link.read().decode("utf-8", "replace"))
        target = posixpath.normpath(posixpath.join(*link.path[:-1], link_text))
        found = by_path.get(tuple(target.split("/")))
        if found is None:
            break
        if found.kind is EntryKind.FILE:
            return found.at(entry.path)
        link = found
    return entry


def unpack(entries: Iterable[FileEntry], expected: ExpectedFiles) -> Unpacked:
    """A submission's files, the shallowest first, without junk.

    Raises Unusable beyond a limit, which is judged by the sizes that are declared, before anything is read.
    """
    unpacked = Unpacked()
    limit = expected.rubric.limits.unpacked_mb
    too_large = Unusable(f"The submission is too large: unpacked, it is over the limit of {limit:g} MB.")
    try:
        _add_entries(entries, 0, unpacked, expected)
    except TooLarge:
        raise too_large from None
    by_path = {entry.path: entry for entry in unpacked.files}
    files = [_follow_link(entry, by_path) for entry in unpacked.files]
    if sum(entry.size for entry in files) > limit * MB:
        raise too_large
    unpacked.files = sorted(files, key=lambda entry: (len(entry.path), entry.path))
    return unpacked
