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
    format: int


def encode(record: object, exact: bool = False) -> bytes:
    """Fractions become plain numbers for other programs to read, or with `exact`, text such as "1/3"."""
    hook: Callable[[Any], Any] = str if exact else _number
    try:
        return msgspec.json.encode(record, enc_hook=hook)
    except UnicodeEncodeError:  # Student code can print half of a surrogate pair, which UTF-8 cannot hold.
        plain = msgspec.to_builtins(record, enc_hook=hook)
        return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")


def _number(value: Fraction) -> int | float:
    return value.numerator if value.denominator == 1 else float(value)


def decode(data: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(data, type=kind, dec_hook=lambda wanted, value: wanted(str(value)))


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
    return write_if_changed(path, msgspec.json.format(encode(record, exact), indent=1) + b"\n")


def write_if_changed(path: Path, data: bytes) -> bool:
    if path.is_file() and path.read_bytes() == data:
        return False
    try:
        write_atomically(path, data)
    except OSError as error:  # It names the draft, or no file at all.
        raise OSError(error.errno, error.strerror, str(path)) from error
    return True
