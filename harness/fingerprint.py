"""Short digests that tell whether inputs have changed."""

import hashlib
from collections.abc import Mapping
from pathlib import Path


def fingerprint(*parts: str | bytes | Mapping[str, bytes]) -> str:
    """Digest texts and file trees. Line endings do not count, so a checkout on Windows gives the same digest."""
    digest = hashlib.sha256()
    for part in parts:
        pieces = [piece for item in sorted(part.items()) for piece in item] if isinstance(part, Mapping) else [part]
        digest.update(b"[%d]" % len(pieces))
        for piece in pieces:
            data = piece.encode("utf-8", "surrogatepass") if isinstance(piece, str) else piece
            data = data.replace(b"\r\n", b"\n")
            digest.update(b"%d:" % len(data) + data)
    return digest.hexdigest()[:24]


def with_exact_data(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """For `fingerprint`, where the line endings of data files count. Python ignores those of source files."""
    return {name: data if name.endswith(".py") else _exact(data).encode() for name, data in files.items()}


def file_fingerprint(path: str) -> str:
    """Of a file on disk, line endings included. Empty if it cannot be read."""
    try:
        return _exact(Path(path).read_bytes())
    except OSError:
        return ""


def _exact(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
