"""One listing for folders and archives alike. Nothing is read until it is needed, and no link is followed."""

import enum
import functools
import os
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness.errors import InputError

Parts = tuple[str, ...]

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules", "site-packages", "dist-packages"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
# `python -m venv .` puts these beside the student's own files, so the folder that holds them is not litter itself.
_ENVIRONMENT = {"bin", "etc", "include", "Include", "lib", "Lib", "lib64", "Library", "Scripts", "share", "conda-meta"}


class Unusable(InputError):
    """Why one submission cannot be graded as it is. It holds that student and never stops the class."""


class EntryKind(enum.Enum):
    FILE = enum.auto()
    FOLDER = enum.auto()  # Listed only so that an empty one is not overlooked.
    LINK = enum.auto()  # Reading it gives the path that it points to. Devices and pipes are links to nowhere.
    UNREADABLE = enum.auto()  # Reading it raises Unusable.


class FileEntry(NamedTuple):
    path: Parts
    origin: str  # Its whole path, starting with the name of the source.
    kind: EntryKind = EntryKind.FOLDER
    size: int = 0
    read: Callable[[], bytes] = bytes

    @property
    def shown(self) -> str:
        return "/".join(self.path)

    def at(self, path: Parts) -> "FileEntry":
        return FileEntry(path, self.origin, self.kind, self.size, self.read)


def unreadable(path: Parts, origin: str, reason: str) -> FileEntry:
    def refuse() -> bytes:
        raise Unusable(reason)

    return FileEntry(path, origin, EntryKind.UNREADABLE, 0, refuse)


def tidy_name(name: str) -> str:
    """A name as valid text, with accents composed, which macOS stores apart."""
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace"))


def is_junk(name: str) -> bool:
    """Whether a tool, not the student, left this file or folder."""
    return name.startswith(".") or name.lower() in _LITTER


def without_junk(entries: Iterable[FileEntry]) -> tuple[list[FileEntry], list[str]]:
    """The entries that may be somebody's work, and the names of what was passed over."""
    entries = list(entries)
    environments = {
        entry.path[:depth] for entry in entries for depth, name in enumerate(entry.path) if name in _ENVIRONMENT_MARKS
    }
    kept, dropped = [], set()
    for entry in entries:
        for depth, name in enumerate(entry.path):
            if is_junk(name):
                dropped.add(name)
                break
            if environments and entry.path[:depth] in environments and name in _ENVIRONMENT | _ENVIRONMENT_MARKS:
                dropped.add("a virtual environment")
                break
        else:
            kept.append(entry)
    return kept, sorted(dropped)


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
    return FileEntry(
        (name,), name, EntryKind.FILE, place.stat().st_size, functools.partial(_read_file, str(place), name)
    )


def _disk_entry(item: os.DirEntry[str], path: Parts, origin: str) -> FileEntry:
    status = item.stat(follow_symlinks=False)
    is_junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003  # Windows' other kind of link to a folder.
    if item.is_symlink() or is_junction:
        target = os.readlink(item.path)
        if os.path.dirname(target) == os.path.dirname(item.path):
            target = os.path.basename(target)
        return FileEntry(path, origin, EntryKind.LINK, 0, functools.partial(os.fsencode, target))
    if item.is_dir():
        return FileEntry(path, origin)
    if item.is_file():
        return FileEntry(
            path, origin, EntryKind.FILE, status.st_size, functools.partial(_read_file, item.path, path[-1])
        )
    return FileEntry(path, origin, EntryKind.LINK)


def list_folder(folder: Path, label: str, skip: Collection[Path] = ()) -> Iterator[FileEntry]:
    """Everything in a folder but what lies in `skip`. Litter is named and not entered."""
    skipped = {os.path.normcase(path.resolve()) for path in skip}
    pending: list[tuple[str, Parts]] = [(str(folder.resolve()), ())]
    while pending:
        place, parent = pending.pop()
        try:
            with os.scandir(place) as scan:
                items = sorted(scan, key=lambda item: item.name)
            items = [item for item in items if os.path.normcase(item.path) not in skipped]
            paths = [(*parent, tidy_name(item.name)) for item in items]
            entries = [_disk_entry(i, path, "/".join((label, *path))) for i, path in zip(items, paths, strict=True)]
        except OSError as error:
            if not parent:
                raise InputError(f"{folder}: {error.strerror}.") from error
            reason = f"The folder {parent[-1]} cannot be read: {error.strerror}."
            yield unreadable(parent, "/".join((label, *parent)), reason)
            continue
        yield from entries
        closed = _ENVIRONMENT if any(item.name in _ENVIRONMENT_MARKS for item in items) else ()
        for item, entry in zip(items, entries, strict=True):
            if entry.kind is EntryKind.FOLDER and not is_junk(item.name) and item.name not in closed:
                pending.append((item.path, entry.path))
