"""Lists zip and tar archives in memory. Nothing is unpacked to disk, so no path in one can lead anywhere."""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import posixpath
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from harness.intake.files.listing import EntryKind, FileEntry, PathParts, Unusable, tidy_name, unreadable

MB = 2**20
_MOST_FOLDERS = 60  # Deeper ones are left out of a member's path, to keep the work on each path small.
_BYTES_PER_MEMBER = 4096  # What a member costs at least, as on a disk, so that a million empty ones are too many.
# Canvas and browsers number a repeated name before its last dot: work.tar-1.gz, work.tar (1).gz.
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|rar|7z|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz|zst))$", re.IGNORECASE)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNSUPPORTED = {b"Rar!": "RAR", b"7z\xbc\xaf": "7-Zip", b"\x28\xb5\x2f\xfd": "Zstandard"}

_ZIP_START = b"PK"
_ZIP_INDEX_RECORD = b"PK\x01\x02"  # How each member's record in a zip's index starts.
_ZIP_ENCRYPTED_FLAG = 0x1
_ZIP_UTF8_NAME_FLAG = 0x800
_ZIP_UNIX_MODE_SHIFT = 16
_SMALL_READ = 64
_LARGE_READ = 2**16
_LONGEST_MAGIC = 8
_TAR_MAGIC_PLACE = slice(257, 262)
_TAR_END = bytes(tarfile.BLOCKSIZE)


class TooLarge(Unusable):
    """An archive would unpack to more than it may."""


def is_archive(name: str) -> bool:
    return _SUFFIX.search(name) is not None


def archive_stem(name: str) -> str:
    """The name without an archive's extension."""
    return _SUFFIX.sub("", name) or name


@contextlib.contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    """Turn any error in reading the archive `name` into Unusable."""
    try:
        yield
    except Unusable:
        raise
    except Exception as error:  # The libraries answer damage with a dozen unrelated types.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise Unusable(f"The archive {name} cannot be read: it is damaged or incomplete ({cause}).") from error


def _member_path(name: str) -> PathParts:
    """A member's path, less whatever would lead out of the archive. Windows tools may write backslashes."""
    name = re.sub(r"^[A-Za-z]:(?=[\\/])", "", tidy_name(name))
    parts = [part for part in re.split(r"[\\/]", name) if part not in ("", ".", "..")]
    folders = parts[:-1]
    return tuple(folders[:_MOST_FOLDERS] + parts[-1:])


def _zip_name(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & _ZIP_UTF8_NAME_FLAG:
        with contextlib.suppress(UnicodeError):  # macOS and several LMSs write UTF-8 without saying so.
            return member.filename.encode("cp437").decode("utf-8")
    return member.filename


def _read_from_zip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    with _reporting_damage(name), archive.open(member) as stream:
        step = MB
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # For these zipfile expands all that it has read, whatever size the member claims.
            step = stream.MIN_READ_SIZE = _SMALL_READ  # type: ignore[attr-defined]
        return b"".join(iter(lambda: stream.read(step), b""))


def _why_unreadable(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> str:
    """Why a member cannot be read, or "" if it can.

    Each is opened, since a name that is garbled in the index would otherwise pass for a file that the student forgot.
    """
    if member.flag_bits & _ZIP_ENCRYPTED_FLAG:
        return f"The archive {name} is encrypted: it cannot be read without its password."
    try:
        with _reporting_damage(name):
            archive.open(member).close()
    except Unusable as problem:
        return str(problem)
    if _ZIP_INDEX_RECORD in member.extra + member.comment:  # A damaged length has swallowed the next record.
        return f"The archive {name} is damaged."
    return ""


def _zip_entries(source: Path | bytes, name: str, origin: str, limit: int) -> Iterator[FileEntry]:
    if isinstance(source, bytes):
        if source.count(_ZIP_INDEX_RECORD) * _BYTES_PER_MEMBER > limit:
            raise TooLarge  # Reading the index alone would take minutes.
        archive = zipfile.ZipFile(io.BytesIO(source))
    else:
        archive = zipfile.ZipFile(source)
    for member in archive.infolist():
        path = _member_path(_zip_name(member))
        member_origin = "/".join((origin, *path))
        if member.filename.endswith(("/", "\\")):
            yield FileEntry(path, member_origin, EntryKind.FOLDER)
        elif reason := _why_unreadable(archive, member, name):
            yield unreadable(path, member_origin, reason)
        else:
            mode = member.external_attr >> _ZIP_UNIX_MODE_SHIFT
            kind = EntryKind.LINK if stat.S_ISLNK(mode) else EntryKind.FILE
            read = functools.partial(_read_from_zip, archive, member, name)
            yield FileEntry(path, member_origin, kind, member.file_size, read)


class _LimitedStream:
    """A stream that ends at `limit`. tarfile would otherwise swallow a header of any size."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream = stream
        self._limit = limit
        self.seek = stream.seek
        self.tell = stream.tell

    def read(self, size: int) -> bytes:
        if size < 0 or self.tell() + size > self._limit + MB:
            raise TooLarge
        return self._stream.read(size)


def _open(source: Path | bytes) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    return source.open("rb")


def _decompressed(raw: IO[bytes]) -> Any:
    start = raw.read(_LONGEST_MAGIC)
    raw.seek(0)
    for magic, open_compressed in _COMPRESSIONS.items():
        if start.startswith(magic):
            return open_compressed(raw)
    return raw


@contextlib.contextmanager
def _open_tar(source: Path | bytes, limit: int) -> Iterator[tarfile.TarFile]:
    with _open(source) as raw:
        stream: Any = _LimitedStream(_decompressed(raw), limit)
        with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
            yield archive


def _contents(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    stream = archive.extractfile(member)
    return stream.read() if stream else b""


def _read_from_tar(source: Path | bytes, limit: int, member: tarfile.TarInfo, name: str) -> bytes:
    with _reporting_damage(name), _open_tar(source, limit) as archive:
        return _contents(archive, member)


def _link_target(member: tarfile.TarInfo) -> bytes:
    target = member.linkname
    if member.islnk():  # A hard link's target is given from the top of the archive.
        target = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{member.name}"))
    return tidy_name(target).encode()


def _tar_entries(source: Path | bytes, name: str, origin: str, limit: int) -> Iterator[FileEntry]:
    with _open_tar(source, limit) as archive:
        for member in archive:
            path = _member_path(member.name)
            member_origin = "/".join((origin, *path))
            if member.isdir():
                yield FileEntry(path, member_origin, EntryKind.FOLDER)
            elif not member.isfile():
                yield FileEntry(path, member_origin, EntryKind.LINK, 0, functools.partial(_link_target, member))
            elif member.size > MB:
                read = functools.partial(_read_from_tar, source, limit, member, name)
                yield FileEntry(path, member_origin, EntryKind.FILE, member.size, read)
            else:  # Going back in a compressed stream means starting over, so small files are read in passing.
                read = functools.partial(bytes, _contents(archive, member))
                yield FileEntry(path, member_origin, EntryKind.FILE, member.size, read)
        _check_end(archive)


def _check_end(archive: tarfile.TarFile) -> None:
    """Raise an error unless the tar ends as it should.

    tarfile takes a cut or a damaged header for the end, and stops before gzip has compared its checksum.
    """
    stream: Any = archive.fileobj
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != _TAR_END:
        raise tarfile.ReadError("it ends too soon")
    while stream.read(_LARGE_READ):
        pass


def _first_block(source: Path | bytes) -> bytes:
    with _open(source) as stream:
        return stream.read(tarfile.BLOCKSIZE)


def _is_tar(start: bytes) -> bool:
    return start.startswith(tuple(_COMPRESSIONS)) or start[_TAR_MAGIC_PLACE] == b"ustar" or start == _TAR_END


def looks_like_archive(file: Path) -> bool:
    """Whether a file is an archive, by its name or, for a download that has lost its extension, by how it starts."""
    if file.suffix:
        return is_archive(file.name)
    start = _first_block(file)
    return start.startswith(_ZIP_START) or _is_tar(start)


def list_archive(source: Path | bytes, name: str, origin: str, limit: int) -> list[FileEntry]:
    """The members of a zip or a tar, whatever the extension says. Raises Unusable if it cannot be read.

    `name` is for messages, and `origin` starts each member's origin.
    A tar has no index, so listing one raises TooLarge beyond `limit` bytes.
    """
    with _reporting_damage(name):
        start = _first_block(source)
        for magic, kind in _UNSUPPORTED.items():
            if start.startswith(magic):
                raise Unusable(f"The archive {name} cannot be read: it is a {kind} file, not a zip or a tar.")
        if start.startswith(_ZIP_START) or not _is_tar(start):
            return [entry for entry in _zip_entries(source, name, origin, limit) if entry.path]
        entries = []
        total = 0
        for entry in _tar_entries(source, name, origin, limit):
            total += max(entry.size, _BYTES_PER_MEMBER)
            if total > limit:
                raise TooLarge
            entries.append(entry)
        return [entry for entry in entries if entry.path]
