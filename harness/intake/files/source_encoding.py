"""Turns source files, however an editor saved them, into UTF-8 with LF line ends."""

import re
from typing import NamedTuple

from harness.decoding import decode
from harness.text import encodable

# PEP 263: a comment on the first line, or on the second if the first holds no code.
_CODING_LINE = re.compile(
    r"\A(?P<before>(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)(?P<encoding>[-\w.]+)",
    re.ASCII,
)
_BYTES_SEARCHED_FOR_CODING_LINE = 2000
_LONGEST_SHOWN_ENCODING = 20
_UTF_8_SPELLINGS = ("utf-8", "utf8", "utf_8")
_WIDE_ENCODING = re.compile(r"utf[-_]?(16|32)")
_COMMON_NAMES = {"cp1252": "Windows-1252", "latin-1": "Latin-1"}


class RepairedSource(NamedTuple):
    """A source in UTF-8 with LF line ends, and what had to be done to it, in words."""

    data: bytes
    repairs: list[str]


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _declared_encoding(data: bytes) -> str:
    """The value of the coding line, or "" if there is none or it cannot be true."""
    start = data[:_BYTES_SEARCHED_FOR_CODING_LINE].decode("latin-1")
    coding_line = _CODING_LINE.match(_with_lf(start))
    if not coding_line:
        return ""
    encoding = coding_line["encoding"].lower()
    if _WIDE_ENCODING.match(encoding):  # A line that can be read as ASCII is not in these.
        return ""
    return encoding


def _common_name(encoding: str) -> str:
    """What a student's editor calls this encoding, without the byte order."""
    if encoding in _COMMON_NAMES:
        return _COMMON_NAMES[encoding]
    return re.sub(r"(?<=16|32)[-_]?[LB]E$", "", encoding.upper())


def repair_source(data: bytes) -> RepairedSource:
    """The same program in UTF-8 with LF line ends."""
    decoded = decode(data, _declared_encoding(data))
    text = encodable(decoded.text)  # Some codecs, such as UTF-7, yield lone surrogates.
    repairs = []
    if decoded.byte_order_mark + text.encode() != data:
        repairs.append(f"converted from {_common_name(decoded.encoding)} to UTF-8")
    elif decoded.byte_order_mark:
        repairs.append("byte order mark (BOM) removed")

    if "\r" in text:
        line_end = "CRLF" if "\r\n" in text else "CR"
        repairs.append(f"{line_end} line ends changed to LF")
        text = _with_lf(text)

    # If the coding line stayed, Python would decode the new bytes the old way.
    coding_line = _CODING_LINE.match(text)
    if coding_line and coding_line["encoding"].lower() not in _UTF_8_SPELLINGS:
        declared = coding_line["encoding"][:_LONGEST_SHOWN_ENCODING]
        repairs.append(f"coding line changed from {declared} to utf-8")
        text = coding_line["before"] + "utf-8" + text[coding_line.end() :]
    return RepairedSource(text.encode(), repairs)
