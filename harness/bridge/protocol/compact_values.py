"""The compact form of the commonest value of all: an object of a provided `frozen=True` dataclass, such as a card.

If its attributes are all atoms (None, booleans, numbers and text), it is written as one string of bytes, which holds
its class's label and its attributes. Those bytes are also the key under which the object is remembered, so an object
that comes back is the one that was sent.
"""

import dataclasses
from collections.abc import Callable, Container
from typing import Any

import msgspec

from harness.bridge.protocol import value_types
from harness.bridge.protocol.common_classes import CommonClasses, is_frozen_dataclass
from harness.bridge.protocol.messages import Encoded, pack
from harness.sandbox.frames import MalformedMessage

_MOST_REMEMBERED = 20_000
_Attributes = dict[str, None | bool | int | float | str]
_unpack = msgspec.msgpack.Decoder(tuple[str, _Attributes]).decode


class CompactValues:
    """One side's writer, reader and memory of objects in the compact form."""

    def __init__(self, classes: CommonClasses, *, marks_copies: bool) -> None:
        """With `marks_copies`, an object that only equals a received one is tagged "copy", so `is` can tell."""
        self._classes = classes
        self._marks_copies = marks_copies
        self.remembered: dict[bytes, Any] = {}
        self.received: set[bytes] = set()
        self._checked_classes: dict[str, tuple[Any, frozenset[str]]] = {}  # By label: a class and its fields' names.

    def clear(self) -> None:
        self.remembered.clear()
        self.received.clear()

    def encoder(
        self, name: Encoded, encode_mutable: Callable[[list[Encoded], Any], Encoded]
    ) -> Callable[[Any], Encoded]:
        """The encoder for the provided class of this name. What has no compact form goes to `encode_mutable`."""
        _, module, class_name = name
        label = f"{module}:{class_name}"
        remembered = self.remembered
        are_atoms = value_types.ATOMS.issuperset
        originals: Container[bytes] = self.received if self._marks_copies else frozenset()

        def encode(value: Any) -> Encoded:
            attributes = value.__dict__
            if not are_atoms(map(type, attributes.values())):
                return encode_mutable(["object", name], value)
            try:
                data = pack((label, attributes))
            except (OverflowError, UnicodeError):  # A huge integer, or a lone surrogate.
                return encode_mutable(["object", name], value)
            if data in originals and remembered.get(data) is not value:
                return ["copy", data]
            if len(remembered) > _MOST_REMEMBERED:
                self.clear()
            remembered[data] = value
            return data

        return encode

    def build(self, data: bytes) -> Any:
        """A new object from its compact form. None of its class's code is run."""
        label, attributes = _unpack(data)
        if label not in self._checked_classes:
            self._check_class(label)
        kind, fields = self._checked_classes[label]
        value = object.__new__(kind)
        if fields.issuperset(attributes):
            value.__dict__.update(attributes)
        else:
            value_types.fill(value, value_types.flatten(attributes))
        return value

    def _check_class(self, label: str) -> None:
        kind = self._classes.provided(*label.split(":"))
        if not is_frozen_dataclass(kind):
            raise MalformedMessage("a value's class is not frozen")
        fields = frozenset(field.name for field in dataclasses.fields(kind))
        self._checked_classes[label] = (kind, fields)
