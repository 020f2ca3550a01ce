"""The classes that both sides of the bridge can name: standard ones, provided ones, and records.

A record is a named tuple, enum or dataclass that only one side defines. The other side makes a class like it.
"""

import collections
import dataclasses
import enum
import importlib
from collections.abc import Iterable
from typing import Any

from harness.bridge.protocol import exceptions, library_values, value_types
from harness.bridge.protocol.messages import Encoded, is_public
from harness.sandbox.frames import MalformedMessage


class CommonClasses:
    """One side's directory of those classes: it gives each a name for messages, and finds it by that name."""

    def __init__(self, provided_modules: tuple[str, ...]) -> None:
        self._modules = provided_modules
        self._records: dict[tuple[Any, ...], type] = {}  # By shape, name and fields.

    def by_name(self, value: Any) -> Encoded | None:
        """The name of a class or function that the other side has too, or None if it has not."""
        module = getattr(value, "__module__", None)
        name = getattr(value, "__qualname__", "<")  # A local one has "<locals>" in its name.
        if module in self._modules and "<" not in name:
            return provided_name(value)
        if isinstance(value, type):
            if value_types.TYPES.get(name) is value:
                return ["type", name]
            if issubclass(value, BaseException) and value is exceptions.standard_class(str(module), name):
                return ["error type", module, name]
            return library_values.class_name(value)
        return None

    def provided(self, module: str, name: str) -> Any:
        """The class or function that a provided module defines under this name."""
        if module not in self._modules:
            raise MalformedMessage("a name is not from a provided module")
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = vars(found)[part]
        if found.__module__ != module:
            raise MalformedMessage("a name is not from a provided module")
        return found

    def describe_record(self, kind: type) -> Encoded | None:
        """A description from which the other side can make a class like this one, or None if it is no record."""
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            shape = "tuple"
            fields = list(kind._fields)
        elif issubclass(kind, enum.Enum) and all(type(member.value) in value_types.ATOMS for member in kind):
            shape = "int enum" if issubclass(kind, int) else "enum"
            fields = value_types.flatten({member.name: member.value for member in kind})
        elif dataclasses.is_dataclass(kind):
            shape = "frozen" if is_frozen_dataclass(kind) else "dataclass"
            fields = [field.name for field in dataclasses.fields(kind)]
        else:
            return None
        self._records[(shape, kind.__name__, *fields)] = kind
        return ["record", shape, kind.__name__, *fields]

    def known_record(self, kind: type) -> Encoded | None:
        """The description of a record class that has crossed before."""
        for key, record in self._records.items():
            if record is kind:
                return ["record", *key]
        return None

    def record(self, shape: str, name: str, *fields: Any) -> type:
        """The class for a description: the one that was described, or else one made like it."""
        key = (shape, name, *fields)
        if key not in self._records:
            self._records[key] = _make_record(shape, name, fields)
        return self._records[key]


def _make_record(shape: str, name: str, fields: tuple[Any, ...]) -> Any:
    # The factories compile their field names, but only after checking that each is an identifier.
    if shape == "tuple":
        return collections.namedtuple(name, fields)
    if shape.endswith("enum"):
        members = dict(value_types.pairs(fields))
        for member, value in members.items():
            if not is_public(member) or type(value) not in value_types.ATOMS:
                raise MalformedMessage("an enum has an improper member")
        factory: Any = enum.IntEnum if shape == "int enum" else enum.Enum
        return factory(name, members)
    if not are_proper_fields(fields):
        raise MalformedMessage("a dataclass has an improper field")
    return dataclasses.make_dataclass(name, fields, frozen=shape == "frozen")


def are_proper_fields(fields: Iterable[Any]) -> bool:
    """Whether a dataclass may be made with field names that the other side has sent."""
    return all(type(field) is str and not field.startswith("__") for field in fields)


def provided_name(value: Any) -> Encoded:
    return ["provided", value.__module__, value.__qualname__]


def is_frozen_dataclass(kind: type) -> bool:
    options = getattr(kind, "__dataclass_params__", None)
    return bool(getattr(options, "frozen", False))
