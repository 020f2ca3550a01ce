"""Reads an array or a series of plain numbers as nested lists, without NumPy."""

import struct
from typing import Any

import msgspec

from harness.calls.values import Unreadable

_FORMATS = {"|b1": "?", "|u1": "B", "<i4": "i", "<i8": "q", "<f4": "f", "<f8": "d"}  # By dtype: the code for `struct`.


def as_lists(layout: bytes) -> list[Any]:
    """The items of the value with this layout (see bridge/protocol/layouts.py), or else Unreadable is raised."""
    match msgspec.msgpack.decode(layout):
        case ["numpy", ["array", _, _, array]] | ["pandas", ["series", ["numpy", array], *_]]:
            return _items(array)
    raise Unreadable


def _items(array: Any) -> list[Any]:
    match array:
        case [str(dtype), [_, *inner_shape], bytes(data)] if dtype in _FORMATS and all(inner_shape):
            items: list[Any] = [number for (number,) in struct.iter_unpack(f"<{_FORMATS[dtype]}", data)]
            for length in reversed(inner_shape):
                items = [items[start : start + length] for start in range(0, len(items), length)]
            return items
    raise Unreadable
