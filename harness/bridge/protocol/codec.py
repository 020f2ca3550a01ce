"""Turns values into plain data and back. What comes back is always built from this side's own types.

None, booleans, floats, small ints and text stand for themselves. Bytes stand for a simple frozen object of a provided
class, which is the commonest value of all. Everything else is a list that starts with a tag.
"""

import dataclasses
import enum
from collections.abc import Callable
from typing import Any

import msgspec

from harness.bridge.protocol import exceptions, value_types
from harness.bridge.protocol.common_classes import CommonClasses, is_frozen, provided_name
from harness.bridge.protocol.messages import LARGE_ITEMS, Encoded, Extras, Interface, pack
from harness.bridge.protocol.provided_state import ProvidedState, variable_of
from harness.bridge.protocol.shared_objects import Key, SharedObjects
from harness.bridge.protocol.value_types import ATOMS
from harness.sandbox.frames import MalformedMessage
from harness.text import encodable

_INT_RANGE = range(-(2**63), 2**63)
_MEMO_SIZE = 20_000
_read_frozen = msgspec.msgpack.Decoder(tuple[str, dict[str, None | bool | int | float | str]]).decode


class CannotCross(BaseException):
    """A test needs something that only a `together` file can do. No `except Exception` in a test may hide it."""


def _same(value: Any) -> Any:
    return value


class Codec:
    """Subclasses say what becomes of the objects that do not cross by value."""

    marks_copies = False  # Whether to say that a frozen value only equals one that was received, so `is` can tell.
    is_test_side = False

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.classes = CommonClasses(interface.provided)
        self.shared_objects = SharedObjects()
        self.provided_state = ProvidedState(interface.provided, self.shared_objects)
        self.items_encoded = 0
        self.on_large_value: Callable[[], None] = lambda: None  # Called while `items_encoded` is large.
        self._frozen: dict[bytes, Any] = {}
        self._received: set[bytes] = set()
        self._frozen_classes: dict[str, tuple[Any, frozenset[str]]] = {}
        self._encoders: dict[type, Callable[[Any], Encoded]] = dict.fromkeys((type(None), bool, float), _same)
        self._encoders |= {int: _encode_int, str: _encode_str, bytes: lambda value: ["bytes", value]}
        self._decoders: dict[str, Callable[..., Any]] = {
            "int": lambda digits: int(digits, 16),
            "str": lambda data: data.decode("utf-8", "surrogatepass"),
            "bytes": lambda data: b"" + data,
            "same": self.same,
            "copy": self._build_frozen,
            "type": value_types.TYPES.__getitem__,
            "provided": self.classes.provided,
            "error type": exceptions.standard_class,
            "record": self.classes.record,
            "object": self._decode_object,
            "fields": self._decode_fields,
            "member": self._decode_member,
            "error": self._decode_error,
        }

    def begin_test(self) -> None:
        self._frozen.clear()
        self._received.clear()

    def encode(self, value: Any) -> Encoded:
        kind = type(value)
        encoder = self._encoders.get(kind)
        if encoder is None:
            encoder = self._encoders[kind] = self.encoder_for(kind)
        return encoder(value)

    def encode_all(self, values: Any) -> list[Encoded]:
        values = list(values)
        self.items_encoded += len(values)
        if self.items_encoded > LARGE_ITEMS:
            self.on_large_value()
        known, encode = self._encoders.get, self.encode
        return [known(type(value), encode)(value) for value in values]

    def decode(self, data: Encoded) -> Any:
        """Raises Garbled for anything that `encode` could not have written."""
        return self.decode_all([data])[0]

    def decode_all(self, items: list[Encoded]) -> list[Any]:
        try:
            return self._decode_all(items)
        except (MalformedMessage, MemoryError):
            raise
        except Exception as error:
            raise MalformedMessage(f"{type(error).__name__}: {error}") from None

    def _decode_all(self, items: Any) -> list[Any]:
        frozen, decode = self._frozen, self._decode
        return [frozen[item] if type(item) is bytes and item in frozen else decode(item) for item in items]

    def _decode(self, data: Encoded) -> Any:
        kind = type(data)
        if kind in ATOMS:
            return data
        if kind is bytes:
            value = self._frozen[data] = self._build_frozen(data)
            self._received.add(data)
            return value
        if kind is not list:
            raise MalformedMessage("a value has no tag")
        tag = data[0]
        if tag in value_types.MUTABLE:
            return self._decode_mutable(value_types.empty(value_types.MUTABLE[tag]), data[1:])
        if tag in value_types.IMMUTABLE:
            return value_types.IMMUTABLE[tag].build(*self._decode_all(data[1:]))
        return self._decoders[tag](*data[1:])

    # Changes in place.

    def write_changes(self, extras: Extras) -> None:
        """Add what has changed on this side: provided variables, then shared objects."""
        for key, name, value in self.provided_state.changes(with_code=self.is_test_side):
            extras.variables.append((key, name, self.encode(value)))
        extras.changed = [(key, self.encode_all(flat)) for key, flat in self.shared_objects.changes()]

    def apply_changes(self, extras: Extras, follows: Callable[[str], bool] = lambda variable: True) -> None:
        """Make the other side's changes here. `follows` is asked about each provided variable that they touch."""
        try:
            for key, name, data in extras.variables:
                value = self._decode(data)
                if follows(variable_of(key, name)):
                    self.provided_state.assign(key, name, value, with_code=not self.is_test_side)
            for object_key, items in extras.changed:
                flat, variable = self._decode_all(items), variable_of(object_key)
                if self.shared_objects.knows(object_key) and (not variable or follows(variable)):
                    value_types.fill(self.shared_objects.get(object_key), flat)
                    self.shared_objects.agree(object_key)
        except (MalformedMessage, MemoryError):
            raise
        except Exception as error:
            raise MalformedMessage(f"{type(error).__name__}: {error}") from None

    def same(self, key: Key) -> Any:
        return self.shared_objects.get(key)

    def _encode_mutable(self, head: list[Encoded], value: Any) -> Encoded:
        key = self.shared_objects.key(value)
        if key is not None:
            return ["same", key]
        entry = self.shared_objects.add(value)
        entry[1] = flat = value_types.contents(value)
        return head + self.encode_all(flat)

    def _decode_mutable(self, value: Any, data: Any) -> Any:
        entry = self.shared_objects.add(value)
        value_types.fill(value, self._decode_all(data))
        entry[1] = value_types.contents(value)
        return value

    # Choosing how a type crosses.

    def encoder_for(self, kind: type) -> Callable[[Any], Encoded]:
        if encoder := self.plain_encoder(kind):
            return encoder
        if issubclass(kind, BaseException):
            return self.encode_error
        if kind.__module__ in self.interface.provided and "<" not in kind.__qualname__:
            return self.record_encoder(kind, provided_name(kind))
        return self.encode_other

    def plain_encoder(self, kind: type) -> Callable[[Any], Encoded] | None:
        for tag, mutable in value_types.MUTABLE.items():
            if kind is mutable:
                return lambda value: self._encode_mutable([tag], value)
        for tag, immutable in value_types.IMMUTABLE.items():
            if kind is immutable.kind:
                return lambda value: [tag, *self.encode_all(immutable.parts(value))]
        return None

    def encode_other(self, value: Any) -> Encoded:
        raise NotImplementedError

    # Objects that cross by their attributes: those of provided classes, and simple records that only one side defines.

    def record_encoder(self, kind: type, name: Encoded) -> Callable[[Any], Encoded]:
        if issubclass(kind, enum.Enum):
            return lambda value: ["member", name, self.encode(value.value)]
        if issubclass(kind, tuple):
            return lambda value: ["fields", name, *self.encode_all(tuple.__iter__(value))]
        if is_frozen(kind) and name[0] == "provided" and "__slots__" not in vars(kind):
            return self._frozen_encoder(name)
        return lambda value: self._encode_mutable(["object", name], value)

    def _frozen_encoder(self, name: Encoded) -> Callable[[Any], Encoded]:
        label, memo, simple = f"{name[1]}:{name[2]}", self._frozen, ATOMS.issuperset
        received = self._received if self.marks_copies else frozenset()

        def encode(value: Any) -> Encoded:
            state = value.__dict__
            if simple(map(type, state.values())):
                try:
                    data = pack((label, state))
                except (OverflowError, UnicodeError):
                    return self._encode_mutable(["object", name], value)
                if data in received and memo.get(data) is not value:
                    return ["copy", data]
                if len(memo) > _MEMO_SIZE:
                    self.begin_test()
                memo[data] = value  # So an object that comes back is the one that was sent.
                return data
            return self._encode_mutable(["object", name], value)

        return encode

    def _build_frozen(self, data: bytes) -> Any:
        label, state = _read_frozen(data)
        if label not in self._frozen_classes:
            kind = self.classes.provided(*label.split(":"))
            if not is_frozen(kind):
                raise MalformedMessage("a value's class is not frozen")
            self._frozen_classes[label] = kind, frozenset(field.name for field in dataclasses.fields(kind))
        kind, fields = self._frozen_classes[label]
        value = object.__new__(kind)
        if fields.issuperset(state):
            value.__dict__.update(state)
        else:
            value_types.fill(value, [part for item in state.items() for part in item])
        return value

    def _record_class(self, name: Encoded, base: type) -> Any:
        kind = self._decode(name) if name[0] in ("provided", "record") else None
        if not isinstance(kind, type) or not issubclass(kind, base):
            raise MalformedMessage("a value's class does not fit it")
        return kind

    def _decode_object(self, name: Encoded, *data: Encoded) -> Any:
        kind = self._record_class(name, object)
        container = next((base for base in kind.__mro__ if base in value_types.MUTABLE.values()), object)
        return self._decode_mutable(container.__new__(kind), data)

    def _decode_fields(self, name: Encoded, *data: Encoded) -> Any:
        return tuple.__new__(self._record_class(name, tuple), self._decode_all(data))

    def _decode_member(self, name: Encoded, data: Encoded) -> Any:
        return self._record_class(name, enum.Enum)(self._decode(data))

    # Exceptions.

    def encode_error(self, error: BaseException) -> Encoded:
        by_name = self.classes.by_name
        name = next(filter(None, map(by_name, type(error).__mro__[:-1])), by_name(Exception))
        parts = self.encode_all(error.args), self.encode_all(exceptions.attributes(error))
        return ["error", name, exceptions.error_text(error), *parts, type(error).__name__]

    def _decode_error(
        self, name: Encoded, text: str, args: list[Encoded], attributes: list[Encoded], called: str = ""
    ) -> BaseException:
        """The class is the nearest one that both sides have; `called` is the name of the real one."""
        kind = self._decode(name) if name[0] in ("provided", "error type") else None
        if not isinstance(kind, type) or not issubclass(kind, BaseException) or type(text) is not str:
            raise MalformedMessage("an exception's class does not fit it")
        return exceptions.rebuild(kind, called, text, tuple(self._decode_all(args)), self._decode_all(attributes))


def _encode_int(value: int) -> Encoded:
    return value if value in _INT_RANGE else ["int", hex(value)]


def _encode_str(value: str) -> Encoded:
    if value.isascii() or encodable(value) == value:
        return value
    return ["str", value.encode("utf-8", "surrogatepass")]
