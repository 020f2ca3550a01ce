"""Records as JSON files: whole or absent, with a format version, and rewritten only when they change."""

import json
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from harness.atomic import write_atomically
from harness.errors import InputError
from harness.results.model import FORMAT

T = TypeVar("T")


class DamagedFile(InputError):
    """A stored file that is not what we wrote."""


class _Header(msgspec.Struct):
    """The one field that a stored file has in every format."""

    format: int


def encode(record: object, exact: bool = False) -> bytes:
    """A record as JSON.

    Fractions become numbers for other programs to read, or with `exact`, text such as "1/3".
    """
    write_fraction: Callable[[Any], Any] = str if exact else _as_number
    try:
        return msgspec.json.encode(record, enc_hook=write_fraction)
    except UnicodeEncodeError:  # Student code can print half of a surrogate pair, which UTF-8 cannot hold.
        data = msgspec.to_builtins(record, enc_hook=write_fraction)
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return text.encode("utf-8", "replace")


def _as_number(value: Fraction) -> int | float:
    if value.denominator == 1:
        return value.numerator
    return float(value)


def decode(data: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(data, type=kind, dec_hook=_read_fraction)


def _read_fraction(kind: type, value: object) -> object:
    # By way of its text, so that 0.1 becomes 1/10 and not the float's exact value.
    return kind(str(value))


def load(path: Path, kind: type[T], advice: str) -> T | None:
    """Read a record, or None if there is no such file. `advice` says what to do about a damaged one."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    try:
        version = decode(data, _Header).format
        if version > FORMAT:
            raise InputError(
                f"{path} has format {version}, and this harness knows only format {FORMAT}. Upgrade grading-harness."
            )
        return decode(data, kind)
    except (msgspec.MsgspecError, UnicodeDecodeError, ZeroDivisionError) as error:
        raise DamagedFile(f"{path} is damaged ({error}). {advice}") from error


def save(path: Path, record: object, exact: bool = False) -> bool:
    """Write a record, and say whether the file changed."""
    indented = msgspec.json.format(encode(record, exact), indent=1)
    return write_if_changed(path, indented + b"\n")


def write_if_changed(path: Path, data: bytes) -> bool:
    """Replace the file whole, unless it holds this data already. Say whether it changed."""
    if path.is_file() and path.read_bytes() == data:
        return False
    try:
        write_atomically(path, data)
    except OSError as error:  # It names the draft, or no file at all.
        raise OSError(error.errno, error.strerror, str(path)) from error
    return True
