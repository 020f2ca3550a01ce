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

from harness.intake.files.listing import EntryKind, FileEntry, Parts, Unusable, tidy_name, unreadable

MB = 2**20
_DEEPEST = 60  # Folders. Below that they are run together, to keep the work on each path small.
_BYTES_PER_MEMBER = 4096  # What a member costs at least, as on a disk, so that a million empty ones are too many.
# Canvas and browsers number a repeated name before its last dot: work.tar-1.gz, work.tar (1).gz.
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|rar|7z|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz|zst))$", re.IGNORECASE)
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNSUPPORTED = {b"Rar!": "RAR", b"7z\xbc\xaf": "7-Zip", b"\x28\xb5\x2f\xfd": "Zstandard"}
_ENCRYPTED, _UTF8_NAMES = 0x1, 0x800  # Flags of a zip member.


class TooLarge(Unusable):
    """An archive would unpack to more than it may."""


def is_archive(name: str) -> bool:
    return _SUFFIX.search(name) is not None


def archive_stem(name: str) -> str:
    return _SUFFIX.sub("", name) or name


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except Unusable:
        raise
    except Exception as error:  # The libraries answer damage with a dozen unrelated types.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise Unusable(f"The archive {name} cannot be read: it is damaged or incomplete ({cause}).") from error


def _parts(name: str) -> Parts:
    """A member's path, less whatever would lead out of the archive. Windows tools may write backslashes."""
    name = re.sub(r"^[A-Za-z]:(?=[\\/])", "", tidy_name(name))
    parts = [part for part in re.split(r"[\\/]", name) if part not in ("", ".", "..")]
    return (*parts[:-1][:_DEEPEST], *parts[-1:])


def _zip_name(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & _UTF8_NAMES:
        with contextlib.suppress(UnicodeError):  # macOS and several LMSs write UTF-8 without saying so.
            return member.filename.encode("cp437").decode("utf-8")
    return member.filename


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    with _reading(name), archive.open(member) as stream:
        step = MB
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # For these zipfile expands all that it has read, whatever size the member claims.
            step = stream.MIN_READ_SIZE = 64  # type: ignore[attr-defined]
        return b"".join(iter(lambda: stream.read(step), b""))


def _damage(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> str:
    """A name that is garbled in the index would otherwise pass for a file that the student forgot."""
    try:
        with _reading(name), archive.open(member):
            return "" if b"PK\x01\x02" not in member.extra + member.comment else f"The archive {name} is damaged."
    except Unusable as problem:
        return str(problem)


def _zip_entries(source: Path | bytes, name: str, origin: str, limit: int) -> Iterator[FileEntry]:
    if isinstance(source, bytes) and source.count(b"PK\x01\x02") * _BYTES_PER_MEMBER > limit:
        raise TooLarge  # Reading the index alone would take minutes.
    archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    for member in archive.infolist():
        path = _parts(_zip_name(member))
        whole = "/".join((origin, *path))
        if member.filename.endswith(("/", "\\")):
            yield FileEntry(path, whole)
        elif member.flag_bits & _ENCRYPTED:
            yield unreadable(path, whole, f"The archive {name} is encrypted: it cannot be read without its password.")
        elif damage := _damage(archive, member, name):
            yield unreadable(path, whole, damage)
        else:
            kind = EntryKind.LINK if stat.S_ISLNK(member.external_attr >> 16) else EntryKind.FILE
            yield FileEntry(path, whole, kind, member.file_size, functools.partial(_read_zipped, archive, member, name))


class _Capped:
    """A stream that ends at `limit`. tarfile would otherwise swallow a header of any size."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream, self._limit = stream, limit
        self.seek, self.tell = stream.seek, stream.tell

    def read(self, size: int) -> bytes:
        if size < 0 or self.tell() + size > self._limit + MB:
            raise TooLarge
        return self._stream.read(size)


def _open(source: Path | bytes) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


@contextlib.contextmanager
def _open_tar(source: Path | bytes, limit: int) -> Iterator[tarfile.TarFile]:
    with _open(source) as raw:
        start = raw.read(8)
        raw.seek(0)
        stream = next((opener(raw) for magic, opener in _COMPRESSIONS.items() if start.startswith(magic)), raw)
        capped: Any = _Capped(stream, limit)
        with tarfile.open(fileobj=capped, mode="r:", encoding="utf-8") as archive:
            yield archive


def _contents(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    stream = archive.extractfile(member)
    return stream.read() if stream else b""


def _read_again(source: Path | bytes, limit: int, member: tarfile.TarInfo, name: str) -> bytes:
    with _reading(name), _open_tar(source, limit) as archive:
        return _contents(archive, member)


def _link_target(member: tarfile.TarInfo) -> bytes:
    target = member.linkname
    if member.islnk():  # A hard link's target is given from the top of the archive.
        target = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{member.name}"))
    return tidy_name(target).encode()


def _tar_entries(source: Path | bytes, name: str, origin: str, limit: int) -> Iterator[FileEntry]:
    with _open_tar(source, limit) as archive:
        for member in archive:
            path = _parts(member.name)
            whole = "/".join((origin, *path))
            if member.isdir():
                yield FileEntry(path, whole)
            elif not member.isfile():
                yield FileEntry(path, whole, EntryKind.LINK, 0, functools.partial(_link_target, member))
            elif member.size > MB:
                read = functools.partial(_read_again, source, limit, member, name)
                yield FileEntry(path, whole, EntryKind.FILE, member.size, read)
            else:  # Going back in a compressed stream means starting over, so small files are read in passing.
                yield FileEntry(
                    path, whole, EntryKind.FILE, member.size, functools.partial(bytes, _contents(archive, member))
                )
        _check_end(archive)


def _check_end(archive: tarfile.TarFile) -> None:
    """tarfile takes a cut or a damaged header for the end, and stops before gzip has compared its checksum."""
    stream: Any = archive.fileobj
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("it ends too soon")
    while stream.read(2**16):
        pass


def _start(source: Path | bytes) -> bytes:
    with _open(source) as stream:
        return stream.read(tarfile.BLOCKSIZE)


def _is_tar(start: bytes) -> bool:
    return start.startswith(tuple(_COMPRESSIONS)) or start[257:262] == b"ustar" or start == bytes(tarfile.BLOCKSIZE)


def looks_like_archive(file: Path) -> bool:
    """By its name or, for a download that has lost its extension, by how it starts."""
    if file.suffix:
        return is_archive(file.name)
    start = _start(file)
    return start.startswith(b"PK") or _is_tar(start)


def list_archive(source: Path | bytes, name: str, origin: str, limit: int) -> list[FileEntry]:
    """The members, whatever the extension claims. A tar has no index, so listing one stops at `limit` bytes."""
    with _reading(name):
        start = _start(source)
        for magic, kind in _UNSUPPORTED.items():
            if start.startswith(magic):
                raise Unusable(f"The archive {name} cannot be read: it is a {kind} file, not a zip or a tar.")
        if start.startswith(b"PK") or not _is_tar(start):
            return [entry for entry in _zip_entries(source, name, origin, limit) if entry.path]
        entries, total = [], 0
        for entry in _tar_entries(source, name, origin, limit):
            total += max(entry.size, _BYTES_PER_MEMBER)
            if total > limit:
                raise TooLarge
            entries.append(entry)
        return [entry for entry in entries if entry.path]
