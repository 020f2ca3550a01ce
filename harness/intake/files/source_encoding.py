"""Turns source files, however an editor saved them, into UTF-8 with LF line ends."""

import codecs
import re

_MARKS = {  # UTF-32's little-endian mark starts with UTF-16's, so it comes first.
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_COOKIE = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)", re.ASCII)  # PEP 263
_NAMES = {"cp1252": "Windows-1252", "latin-1": "Latin-1"}


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, declared: str = "utf-8") -> tuple[str, str, bytes]:
    """The text, its encoding and its byte order mark. Without a mark, `declared` is tried first."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    if mark:
        declared = _MARKS[mark]
    elif data[:2].count(0) == 1 and data[:200].count(0) * 3 > len(data[:200]):
        declared = "utf-16-le" if data[0] else "utf-16-be"
    body = data[len(mark) :]
    for encoding in (declared, "utf-8", "cp1252"):
        try:
            text = body.decode(encoding)
            text.encode()  # Some codecs yield lone surrogates.
        except (ValueError, LookupError):
            continue
        return text, encoding, mark
    return body.decode("latin-1"), "latin-1", mark


def repair_source(data: bytes) -> tuple[bytes, list[str]]:
    """The same program in UTF-8 with LF line ends, and what had to be done."""
    cookie = _COOKIE.match(_with_lf(data[:2000].decode("latin-1")))
    text, encoding, mark = decode(data, cookie[2].lower() if cookie else "utf-8")
    repairs = []
    if text.encode() != data[len(mark) :]:
        name = _NAMES.get(encoding, encoding.upper().removesuffix("-LE").removesuffix("-BE"))
        repairs.append(f"converted from {name} to UTF-8")
    elif mark:
        repairs.append("byte order mark (BOM) removed")
    if "\r" in text:
        repairs.append(("CRLF" if "\r\n" in text else "CR") + " line ends changed to LF")
        text = _with_lf(text)
    cookie = _COOKIE.match(text)
    if cookie and cookie[2].lower() not in ("utf-8", "utf8", "utf_8"):  # Python would decode the new bytes the old way.
        repairs.append(f"coding line changed from {cookie[2][:20]} to utf-8")
        text = f"{cookie[1]}utf-8{text[cookie.end() :]}"
    return text.encode(), repairs
