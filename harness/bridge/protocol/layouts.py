"""The flat form of a value of NumPy or pandas: its layout as bytes, and then the Python objects that it holds.

A layout is nested lists, each of which starts with a tag, such as `["series", values, index, name, attrs]`. It holds
numbers, text and raw bytes. Any other object is referred to by its position, and crosses as any value does.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from harness.bridge.protocol.messages import pack

Layout = Any

_NUMPY_NAN: list[int] = []  # As a cell: the very object `np.nan`, which `in` and `==` on lists find by identity.
_TEXT_TYPES = frozenset({str, type(None)})
_INT_RANGE = range(-(2**63), 2**63)


class Uncopyable(Exception):
    """The error for a value that cannot be copied truly. Its text completes "The test cannot work with ..."."""


class LayoutWriter:
    """A collector of the objects that one layout refers to."""

    def __init__(self) -> None:
        self._objects: list[Any] = []
        self._nan = sys.modules["numpy"].nan

    def cell(self, value: Any) -> Layout:
        """Any Python object, as a part of the layout."""
        kind = type(value)
        if value is self._nan:
            return _NUMPY_NAN
        if value is None or kind is bool or kind is float or (kind is int and value in _INT_RANGE):
            return value
        if kind is str and (value.isascii() or value.isprintable()):  # So it has no lone surrogate.
            return value
        self._objects.append(value)
        return [len(self._objects) - 1]

    def cells(self, values: Iterable[Any]) -> list[Layout]:
        values = list(values)
        if _TEXT_TYPES.issuperset(map(type, values)) and "".join(filter(None, values)).isprintable():
            return values  # The usual column, without a call for each cell.
        return list(map(self.cell, values))

    def flat(self, layout: Layout) -> list[Any]:
        return [pack(layout), *self._objects]


class LayoutReader:
    """The reverse of a LayoutWriter. What it is given may come from a sandbox, so any method may raise."""

    def __init__(self, flat: Sequence[Any]) -> None:
        self.layout = msgspec.msgpack.decode(flat[0])
        self._objects = flat[1:]

    def cell(self, layout: Layout) -> Any:
        if layout is None or type(layout) in (str, float, int, bool):
            return layout
        if layout == _NUMPY_NAN:
            return sys.modules["numpy"].nan
        (position,) = layout
        return self._objects[position]

    def cells(self, layouts: list[Layout]) -> list[Any]:
        return list(map(self.cell, layouts))
