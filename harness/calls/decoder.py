"""Turns the data in messages into the grader's values, and follows the lists that the two sides share."""

import math
from typing import Any

import msgspec

from harness.bridge.protocol import handles, library_codec, value_types
from harness.bridge.protocol.messages import Encoded, Extras
from harness.calls.arrays import as_lists
from harness.calls.values import (
    COMPOSITES,
    CONTAINERS,
    FROZEN_CONTAINERS,
    Instance,
    Named,
    Record,
    Unreadable,
    Variable,
)

_ARRAY = object()  # It has the number of an array, whose later changes are not followed.
_DEEPEST = 30
_MOST_PARTS = 20_000
_MOST_HEX_DIGITS = 1000  # Python refuses to write a much larger number in decimal.
_unpack_record = msgspec.msgpack.Decoder(tuple[str, dict[str, None | bool | int | float | str]]).decode


class Decoder:
    """The grader's own reading of one connection's values.

    A module process may send anything, so any exception from here means that a message cannot be read.
    """

    def __init__(self, *, reads_arrays: bool = False) -> None:
        """With `reads_arrays`, an array of numbers is read as a list. That tells its kind, but cannot be sent again."""
        self._reads_arrays = reads_arrays
        self.handles: dict[Variable, str] = {}  # The key of each object that has been seen.
        self.numbered: list[Any] = []  # The mutable objects of this exchange, as shared_objects.py counts them.
        self._lasting: dict[str, Any] = {}
        self._variables: dict[str, Variable] = {}
        self._descriptions: dict[str, handles.ClassDescription] = {}

    def decode(self, data: Encoded) -> Any:
        """The value, which later changes may still reach. `snapshot` makes it safe to keep."""
        if type(data) in value_types.ATOMS:
            return data
        if type(data) is bytes:
            label, fields = _unpack_record(data)
            return Record(Named(*label.split(":")), tuple(fields.items()))
        match data:
            case [tag, *parts] if tag in CONTAINERS:
                return self._filled(value_types.empty(value_types.MUTABLE[tag]), parts)
            case [tag, *parts] if tag in FROZEN_CONTAINERS:
                return value_types.IMMUTABLE[tag].build(*map(self.decode, parts))
            case [tag, *parts] if tag in COMPOSITES:
                return _composite(tag, list(map(self.decode, parts)))
            case ["same", int(number)]:
                return _unless_array(self.numbered[number])
            case ["same", str(key)]:
                return _unless_array(self._lasting[key])
            case ["int", str(digits)] if len(digits) <= _MOST_HEX_DIGITS:
                return int(digits, 16)
            case ["str", bytes(text)]:
                return text.decode("utf-8", "surrogatepass")
            case ["bytes", bytes(content)]:
                return content
            case [library_codec.NUMBER_TAG, _, number]:
                return self.decode(number)
            case [library_codec.MUTABLE_TAG, _, ["bytes", bytes(layout)]] if self._reads_arrays:
                self.numbered.append(_ARRAY)
                return as_lists(layout)
            case [library_codec.NAN_TAG]:
                return math.nan
            case ["copy", bytes(record)]:
                return self.decode(record)
        return self._decode_object(data)

    def _decode_object(self, data: Encoded) -> Any:
        match data:
            case ["handle", str(key)]:
                return self._variables[key]
            case ["handle", str(key), ["class", str(class_key), *_] as described, carried]:
                self.decode(described)
                for part in carried or ():
                    self.decode(part)
                return self._variable(key, class_key)
            case ["class", str(key), *described]:
                if described:
                    self._descriptions[key] = handles.ClassDescription(*described)
                return _class_named(key)
            case ["module", str(module)]:
                return Named(module)
            case ["method", ["module", str(module)], str(name)]:
                return Named(module, name)
            case ["object", ["provided", str(module), str(name)], *parts]:
                return self._filled(Instance("object", Named(module, name), []), parts)
            case ["fields" | "member" as tag, ["provided", str(module), str(name)], *parts]:
                return Instance(tag, Named(module, name), list(map(self.decode, parts)))
            case ["fields", _, *parts]:  # A named tuple that only one side defines.
                return tuple(map(self.decode, parts))
        raise Unreadable

    def decode_error(self, data: Encoded) -> Named:
        """The class of an exception that was raised."""
        match data:
            case ["error", [_, str(module), str(name)], _, args, attributes, *_]:
                for part in (*args, *attributes):
                    self.decode(part)
                return Named(module, name)
            case ["handle", *_]:
                variable: Variable = self.decode(data)
                return variable.of
        raise Unreadable

    def _filled(self, container: Any, parts: list[Encoded]) -> Any:
        self.numbered.append(container)
        _fill(container, list(map(self.decode, parts)))
        return container

    def _variable(self, key: str, class_key: str) -> Variable:
        if key not in self._variables:
            description = self._descriptions.get(class_key)
            is_foreign = description is None or handles.FOREIGN in description.traits
            is_iterator = description is not None and is_foreign and "__next__" in description.operators
            variable = Variable(len(self._variables), _class_named(class_key), is_foreign, is_iterator)
            self._variables[key] = variable
            self.handles[variable] = key
        return self._variables[key]

    def follow(self, extras: Extras) -> None:
        """Make the changes that a message tells of, in the order in which the codec reads them."""
        for _, _, data in extras.variables:
            self.decode(data)
        for key, parts in extras.changed:
            contents = list(map(self.decode, parts))
            if isinstance(key, int):
                _fill(self.numbered[key], contents)
            elif key in self._lasting:
                _fill(self._lasting[key], contents)
        for number, lasting_key in extras.kept:
            self._lasting[lasting_key] = self.numbered[number]
        for lasting_key in extras.forgotten:
            self._lasting.pop(lasting_key, None)

    @property
    def lasting_keys(self) -> list[str]:
        return list(self._lasting)


def snapshot(value: Any) -> Any:
    """A copy that shares nothing. Raises Unreadable if the value holds itself, or is very deep or large."""
    parts_left = _MOST_PARTS

    def copy(part: Any, depth: int) -> Any:
        nonlocal parts_left
        parts_left -= 1
        if type(part) in value_types.ATOMS:
            return part
        if depth > _DEEPEST or parts_left < 0:
            raise Unreadable
        if type(part) is tuple:
            return tuple(copy(item, depth + 1) for item in part)
        if isinstance(part, Instance):
            return Instance(part.tag, part.of, [copy(item, depth + 1) for item in part.parts])
        if type(part) in value_types.MUTABLE.values():
            container = value_types.empty(type(part))
            value_types.fill(container, [copy(item, depth + 1) for item in value_types.contents(part)])
            return container
        return part

    return copy(value, 0)


def _unless_array(shared: Any) -> Any:
    if shared is _ARRAY:
        raise Unreadable
    return shared


def _fill(container: Any, contents: list[Any]) -> None:
    if isinstance(_unless_array(container), Instance):
        container.parts = contents
    else:
        value_types.fill(container, contents)


def _class_named(key: str) -> Named:
    module, name, *_ = key.split(":")
    return Named(module, name)


def _composite(tag: str, parts: list[Any]) -> Any:
    # From text, Fraction would work out a number of any size.
    if tag != "Decimal" and not all(type(part) in (int, float) for part in parts):
        raise Unreadable
    value = value_types.IMMUTABLE[tag].build(*parts)
    if tag == "Decimal" and not value.is_finite():  # Comparing some of those raises.
        raise Unreadable
    return value
