"""Short digests that tell whether inputs have changed."""

import hashlib
from collections.abc import Mapping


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
