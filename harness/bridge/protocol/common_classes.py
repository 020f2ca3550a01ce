"""The classes that both sides of the bridge can name: standard ones, provided ones, and simple records."""

import collections
import dataclasses
import enum
import importlib
from typing import Any

from harness.bridge.protocol import exceptions, value_types
from harness.bridge.protocol.messages import Encoded, is_public
from harness.sandbox.frames import MalformedMessage


class CommonClasses:
    def __init__(self, provided_modules: tuple[str, ...]) -> None:
        self._modules = provided_modules
        self._records: dict[tuple[Any, ...], type] = {}

    def by_name(self, value: Any) -> Encoded | None:
        """A class or function that the other side has too."""
        module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", "<")
        if module in self._modules and "<" not in name:
            return provided_name(value)
        if isinstance(value, type):
            if value_types.TYPES.get(name) is value:
                return ["type", name]
            if issubclass(value, BaseException) and value is exceptions.standard_class(str(module), name):
                return ["error type", module, name]
        return None

    def provided(self, module: str, name: str) -> Any:
        if module not in self._modules:
            raise MalformedMessage("a name is not from a provided module")
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = vars(found)[part]
        if found.__module__ != module:
            raise MalformedMessage("a name is not from a provided module")
        return found

    def describe_record(self, kind: type) -> Encoded | None:
        """A named tuple, enum or dataclass, described so that the other side can make a class like it."""
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            shape, fields = "tuple", list(kind._fields)
        elif issubclass(kind, enum.Enum) and all(type(member.value) in value_types.ATOMS for member in kind):
            shape = "int enum" if issubclass(kind, int) else "enum"
            fields = [part for member in kind for part in (member.name, member.value)]
        elif dataclasses.is_dataclass(kind):
            shape, fields = "frozen" if is_frozen(kind) else "dataclass", [f.name for f in dataclasses.fields(kind)]
        else:
            return None
        self._records[(shape, kind.__name__, *fields)] = kind
        return ["record", shape, kind.__name__, *fields]

    def known_record(self, kind: type) -> Encoded | None:
        """The description of a record class that has crossed before."""
        return next((["record", *key] for key, record in self._records.items() if record is kind), None)

    def record(self, shape: str, name: str, *fields: Any) -> type:
        key = (shape, name, *fields)
        if key not in self._records:
            self._records[key] = _make_record(shape, name, fields)
        return self._records[key]


def _make_record(shape: str, name: str, fields: tuple[Any, ...]) -> Any:
    """The factories compile their field names, after checking that each is an identifier."""
    if shape == "tuple":
        return collections.namedtuple(name, fields)
    if shape.endswith("enum"):
        members = dict(zip(fields[::2], fields[1::2], strict=True))
        if not all(is_public(member) and type(value) in value_types.ATOMS for member, value in members.items()):
            raise MalformedMessage("an enum has an improper member")
        factory: Any = enum.IntEnum if shape == "int enum" else enum.Enum
        return factory(name, members)
    if not all(type(field) is str and not field.startswith("__") for field in fields):
        raise MalformedMessage("a dataclass has an improper field")
    return dataclasses.make_dataclass(name, fields, frozen=shape == "frozen")


def provided_name(value: Any) -> Encoded:
    return ["provided", value.__module__, value.__qualname__]


def is_frozen(kind: type) -> bool:
    return bool(getattr(getattr(kind, "__dataclass_params__", None), "frozen", False))
