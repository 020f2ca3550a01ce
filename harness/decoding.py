"""Turns the bytes of a user's file into text, however an editor or a spreadsheet saved it.

Beautiful Soup's UnicodeDammit does the work. It goes by the byte order mark, or else takes
the first of the given encodings that fits every byte. Statistical detectors are not used:
even when limited to these encodings, charset-normalizer misreads some valid UTF-8, and
chardet takes a source that starts with `BMI` for a bitmap.
"""

import json
import logging
from typing import NamedTuple

# Latin-1 fits any bytes, so UnicodeDammit never goes on to guess.
_ENCODINGS = ("utf-8", "cp1252", "latin-1")

# For an empty file it logs, wrongly, that characters were replaced.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Decoded(NamedTuple):
    """A file's text, and what it takes to write the same bytes again."""

    text: str
    encoding: str
    byte_order_mark: bytes

    def encode(self, text: str) -> bytes:
        """Any text, saved in the way that this file was."""
        return self.byte_order_mark + text.encode(self.encoding)


def decode(data: bytes, declared: str = "") -> Decoded:
    """The text of any bytes. `declared` is the encoding that the file says it has, which may be wrong."""
    from bs4.dammit import UnicodeDammit  # Slow to import, and many commands decode nothing.

    # UnicodeDammit does not know UTF-16 without a byte order mark. The json module does.
    hint = declared or json.detect_encoding(data)
    found = UnicodeDammit(data, user_encodings=[hint, *_ENCODINGS])
    assert found.unicode_markup is not None and found.original_encoding
    byte_order_mark = data.removesuffix(found.markup)
    return Decoded(found.unicode_markup, found.original_encoding, byte_order_mark)
