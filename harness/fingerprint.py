"""Short digests that tell whether inputs have changed."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

_LENGTH = 24  # Hexadecimal digits.


def fingerprint(*parts: str | bytes | Mapping[str, bytes]) -> str:
    """A digest of texts and sets of files.

    Line endings do not count, so a checkout on Windows gives the same digest.
    """
    digest = hashlib.sha256()
    for part in parts:
        pieces = _pieces(part)
        digest.update(b"[%d]" % len(pieces))
        for piece in pieces:
            if isinstance(piece, str):
                piece = piece.encode("utf-8", "surrogatepass")
            data = piece.replace(b"\r\n", b"\n")
            digest.update(b"%d:" % len(data) + data)
    return digest.hexdigest()[:_LENGTH]


def _pieces(part: str | bytes | Mapping[str, bytes]) -> list[str | bytes]:
    """A text is one piece. A set of files gives each file's name and content in turn."""
    if not isinstance(part, Mapping):
        return [part]
    pieces: list[str | bytes] = []
    for name, content in sorted(part.items()):
        pieces += [name, content]
    return pieces


def with_exact_data(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files in a form that makes `fingerprint` notice the line endings of data files.

    Source files stay as they are, since Python ignores their line endings.
    """
    prepared = dict(files)
    for name, data in files.items():
        if not name.endswith(".py"):
            prepared[name] = _exact_digest(data).encode()
    return prepared


def file_fingerprint(path: str) -> str:
    """A digest of a file on disk, line endings included. Empty if it cannot be read."""
    try:
        return _exact_digest(Path(path).read_bytes())
    except OSError:
        return ""


def _exact_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_LENGTH]
