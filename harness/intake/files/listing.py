"""One listing for folders and archives alike. Nothing is read until it is needed, and no link is followed."""

import enum
import functools
import os
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import InputError

PathParts = tuple[str, ...]

_JUNK = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules", "site-packages", "dist-packages"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
# `python -m venv .` puts these beside the student's own files, so the folder that holds them is not junk itself.
_ENVIRONMENT_FOLDERS = {
    "bin",
    "etc",
    "include",
    "Include",
    "lib",
    "Lib",
    "lib64",
    "Library",
    "Scripts",
    "share",
    "conda-meta",
}
_JUNCTION_TAG = 0xA0000003  # Windows' other kind of link to a folder.


class Unusable(InputError):
    """Why one submission cannot be graded as it is. It holds that student and never stops the class."""


class EntryKind(enum.Enum):
    """What an entry of a listing is."""

    FILE = enum.auto()
    FOLDER = enum.auto()  # Listed only so that an empty one is not overlooked.
    LINK = enum.auto()  # Reading it gives the path that it points to. Devices and pipes are links to nowhere.
    UNREADABLE = enum.auto()  # Reading it raises Unusable.


class FileEntry(NamedTuple):
    """One file, folder or link, on disk or in an archive, with a way to read it."""

    path: PathParts
    origin: str  # Its whole path, starting with the name of the source.
    kind: EntryKind = EntryKind.FOLDER
    size: int = 0
    read: Callable[[], bytes] = bytes

    @property
    def shown(self) -> str:
        return "/".join(self.path)

    def at(self, path: PathParts) -> "FileEntry":
        """The same entry under another path."""
        return FileEntry(path, self.origin, self.kind, self.size, self.read)


EntriesByName = Mapping[str, list[FileEntry]]  # As `by_first_name` groups them.


def unreadable(path: PathParts, origin: str, reason: str) -> FileEntry:
    """An entry that raises Unusable, with this reason, when it is read."""

    def refuse() -> bytes:
        raise Unusable(reason)

    return FileEntry(path, origin, EntryKind.UNREADABLE, 0, refuse)


def tidy_name(name: str) -> str:
    """A name as valid text, with accents composed, which macOS stores apart."""
    if name.isascii():
        return name
    valid = name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    return unicodedata.normalize("NFC", valid)


def is_junk(name: str) -> bool:
    """Whether a tool, not the student, left this file or folder."""
    return name.startswith(".") or name.lower() in _JUNK


def _virtual_environments(entries: Iterable[FileEntry]) -> set[PathParts]:
    """The folders that a virtual environment was made in."""
    folders = set()
    for entry in entries:
        for depth, name in enumerate(entry.path):
            if name in _ENVIRONMENT_MARKS:
                folders.add(entry.path[:depth])
    return folders


def _junk_name(path: PathParts, environments: set[PathParts]) -> str:
    """What to call the junk that this path lies in, or "" if it is none."""
    for depth, name in enumerate(path):
        if is_junk(name):
            return name
        is_environment_name = name in _ENVIRONMENT_FOLDERS or name in _ENVIRONMENT_MARKS
        if is_environment_name and path[:depth] in environments:
            return "a virtual environment"
    return ""


def without_junk(entries: Iterable[FileEntry]) -> tuple[list[FileEntry], list[str]]:
    """The entries that may be somebody's work, and the names of what was passed over."""
    entries = list(entries)
    environments = _virtual_environments(entries)
    kept = []
    passed_over = set()
    for entry in entries:
        if junk := _junk_name(entry.path, environments):
            passed_over.add(junk)
        else:
            kept.append(entry)
    return kept, sorted(passed_over)


def by_first_name(entries: Iterable[FileEntry]) -> dict[str, list[FileEntry]]:
    """The entries in or at each top-level name, with their paths unchanged."""
    groups: dict[str, list[FileEntry]] = {}
    for entry in entries:
        groups.setdefault(entry.path[0], []).append(entry)
    return dict(sorted(groups.items()))


def inside(entries: Iterable[FileEntry]) -> list[FileEntry]:
    """The contents of one top-level folder, as seen from within it."""
    return [entry.at(entry.path[1:]) for entry in entries if len(entry.path) > 1]


def is_folder(entries: Iterable[FileEntry]) -> bool:
    """Whether the entries at one top-level name are a folder's."""
    return any(len(entry.path) > 1 or entry.kind is EntryKind.FOLDER for entry in entries)


def _read_file(place: str, name: str) -> bytes:
    try:
        with open(place, "rb") as stream:
            return stream.read()
    except OSError as error:
        raise Unusable(f"{name} cannot be read: {error.strerror}.") from error


def file_entry(place: Path, name: str) -> FileEntry:
    """The entry for a file that was named by itself."""
    read = functools.partial(_read_file, str(place), name)
    return FileEntry((name,), name, EntryKind.FILE, place.stat().st_size, read)


def _disk_entry(item: os.DirEntry[str], parent: PathParts, source_name: str) -> FileEntry:
    path = (*parent, tidy_name(item.name))
    origin = "/".join((source_name, *path))
    status = item.stat(follow_symlinks=False)
    is_junction = getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG
    if item.is_symlink() or is_junction:
        target = os.readlink(item.path)
        if os.path.dirname(target) == os.path.dirname(item.path):
            target = os.path.basename(target)
        return FileEntry(path, origin, EntryKind.LINK, 0, functools.partial(os.fsencode, target))
    if item.is_dir():
        return FileEntry(path, origin, EntryKind.FOLDER)
    if item.is_file():
        read = functools.partial(_read_file, item.path, path[-1])
        return FileEntry(path, origin, EntryKind.FILE, status.st_size, read)
    return FileEntry(path, origin, EntryKind.LINK)


def _scan(folder: str, skipped: set[str]) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as scan:
        items = sorted(scan, key=lambda item: item.name)
    return [item for item in items if os.path.normcase(item.path) not in skipped]


def _junk_names(items: Sequence[os.DirEntry[str]]) -> set[str]:
    """The names in one folder that are junk, or part of a virtual environment."""
    names = {item.name for item in items}
    junk = set(filter(is_junk, names))
    if names & _ENVIRONMENT_MARKS:
        junk |= _ENVIRONMENT_FOLDERS
    return junk


def list_folder(folder: Path, source_name: str, skip: Collection[Path] = ()) -> Iterator[FileEntry]:
    """Everything in a folder but what lies in `skip`. A folder of junk is listed, but not entered."""
    skipped = {os.path.normcase(path.resolve()) for path in skip}
    pending: list[tuple[str, PathParts]] = [(str(folder.resolve()), ())]
    while pending:
        place, parent = pending.pop()
        try:
            items = _scan(place, skipped)
            entries = [_disk_entry(item, parent, source_name) for item in items]
        except OSError as error:
            if not parent:
                raise InputError(f"{folder}: {error.strerror}.") from error
            reason = f"The folder {parent[-1]} cannot be read: {error.strerror}."
            yield unreadable(parent, "/".join((source_name, *parent)), reason)
            continue
        yield from entries
        junk = _junk_names(items)
        for item, entry in zip(items, entries, strict=True):
            if entry.kind is EntryKind.FOLDER and item.name not in junk:
                pending.append((item.path, entry.path))
