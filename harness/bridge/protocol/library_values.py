"""The way to the code for NumPy's and pandas' values. Neither library is imported until one of its values is met."""

import functools
import importlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import is_
from typing import Any, TypeVar

from harness.bridge.protocol.layouts import LayoutReader, LayoutWriter, Uncopyable

LIBRARIES = ("numpy", "pandas")
# Their exceptions and warnings, by the public modules that list them.
ERROR_MODULES = ("numpy.exceptions", "numpy.linalg", "pandas.errors")

_Fact = TypeVar("_Fact")


@dataclass(frozen=True)
class Refusal:
    """What stands for the contents of a value that cannot be copied. It is the sending of it that raises."""

    reason: str


def _remembered(function: Callable[[type], _Fact]) -> Callable[[type], _Fact]:
    """`functools.cache`, with a signature by which mypy takes a class for hashable."""
    return functools.cache(function)


def _code_for(library: str) -> Any:
    """The module that has `is_mutable`, `is_immutable`, `write`, `read`, `fill` and `TYPES` for this library."""
    if library == "numpy":
        from harness.bridge.protocol import numpy_values

        return numpy_values
    if library == "pandas":
        from harness.bridge.protocol import pandas_values

        return pandas_values
    raise ValueError("a library is not listed")


@_remembered
def library_of(kind: type) -> str:
    """The library that defines this class or one of its bases, or nothing."""
    packages = {str(base.__module__).partition(".")[0] for base in kind.__mro__}
    return next((library for library in LIBRARIES if library in packages), "")


@_remembered
def is_mutable(kind: type) -> bool:
    """Whether this is an array, a frame or the like, which crosses by value and may be changed in place."""
    return bool(library_of(kind) and _code_for(library_of(kind)).is_mutable(kind))


@_remembered
def is_immutable(kind: type) -> bool:
    """Whether this is a library's scalar or dtype."""
    return bool(library_of(kind) and _code_for(library_of(kind)).is_immutable(kind))


def is_plain_array(value: Any) -> bool:
    kind = type(value)
    return kind.__name__ == "ndarray" and kind.__module__ == "numpy"


def is_numpy_nan(value: object) -> bool:
    return type(value) is float and value is getattr(sys.modules.get("numpy"), "nan", None)


def contents(value: Any) -> list[Any]:
    """The value's flat form (see layouts.py), or else a list of one Refusal."""
    library = library_of(type(value))
    writer = LayoutWriter()
    try:
        return writer.flat([library, _code_for(library).write(value, writer)])
    except Uncopyable as reason:
        return [Refusal(str(reason))]


def are_same_contents(one: list[Any], other: list[Any]) -> bool:
    return len(one) == len(other) and one[0] == other[0] and all(map(is_, one[1:], other[1:]))


def build(flat: Sequence[Any]) -> Any:
    """The reverse of `contents`. Any exception means that the flat form is malformed."""
    reader = LayoutReader(flat)
    library, layout = reader.layout
    return _code_for(library).read(layout, reader)


def fill(value: Any, flat: Sequence[Any]) -> None:
    """Give a mutable value these contents. Raises Uncopyable if that cannot be done in place."""
    new = build(flat)
    if type(new) is not type(value):
        raise ValueError("a value cannot change its type")
    _code_for(library_of(type(value))).fill(value, new)


def class_name(kind: type) -> list[str] | None:
    """How a message names one of the libraries' classes that both sides have, or None for any other class."""
    library = library_of(kind)
    if not library:
        return None
    if _code_for(library).TYPES.get(kind.__name__) is kind:
        return ["library type", library, kind.__name__]
    for module in ERROR_MODULES:
        if module.startswith(library) and issubclass(kind, Exception) and error_class(module, kind.__name__) is kind:
            return ["error type", module, kind.__name__]
    return None


def named_class(library: str, name: str) -> Any:
    return _code_for(library).TYPES[name]


def error_class(module: str, name: str) -> type[Exception]:
    """The exception class of this name in one of ERROR_MODULES, or Exception itself if there is none."""
    kind = vars(importlib.import_module(module)).get(name)
    if isinstance(kind, type) and issubclass(kind, Exception):
        return kind
    return Exception
