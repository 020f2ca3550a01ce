"""Turns values into data for a message, and back. What comes back is always built from this side's own types.

None, booleans, floats, 64-bit ints and text stand for themselves. Bytes are the compact form of a provided object
(see compact_values.py). Everything else is a list that starts with a tag: `(1, [2])` is `["tuple", 1, ["list", 2]]`.

Encoding and decoding recurse, so each further call between one level of a value and the next would lower the depth
of nesting that can cross. A chain of provided objects has no such limit. An object that lies too deep is written empty,
as `["later", class]`, and its contents follow the outermost object: `["deep", outermost, contents, contents, ...]`.
"""

import collections
import enum
from collections.abc import Callable
from typing import Any

from harness.bridge.protocol import exceptions, library_values, loans, value_types
from harness.bridge.protocol.common_classes import CommonClasses, is_frozen_dataclass, provided_name
from harness.bridge.protocol.compact_values import CompactValues
from harness.bridge.protocol.layouts import Uncopyable
from harness.bridge.protocol.library_codec import NAN_TAG, LibraryCodec
from harness.bridge.protocol.messages import LARGE_ITEMS, Encoded, Interface
from harness.bridge.protocol.provided_state import ProvidedState
from harness.bridge.protocol.shared_objects import Key, SharedObject, SharedObjects
from harness.bridge.protocol.value_types import ATOMS
from harness.sandbox.frames import MalformedMessage
from harness.text import encodable

Encoder = Callable[[Any], Encoded]

_INT_RANGE = range(-(2**63), 2**63)
_DEEPEST_OBJECT = 32  # Among the objects around it.


class CannotCross(BaseException):
    """The refusal of something that only a `together` file can do. No `except Exception` in a test may hide it."""


class _ChainBeingRead:
    """What is left to do while a "deep" value is read."""

    def __init__(self) -> None:
        self.empty: collections.deque[SharedObject] = collections.deque()  # Their contents follow, in this order.
        self.hashed: list[tuple[SharedObject, list[Any]]] = []  # Sets and dicts, which are filled last.


class Codec:
    """One side's encoder and decoder. Subclasses say what becomes of the objects that do not cross by value."""

    marks_copies = False  # See CompactValues.
    is_test_side = False

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.classes = CommonClasses(interface.provided)
        self.shared_objects = SharedObjects()
        self.provided_state = ProvidedState(interface.provided, self.shared_objects)
        self.items_encoded = 0
        self.on_large_value: Callable[[], None] = lambda: None  # Called while `items_encoded` is large.
        self._compact = CompactValues(self.classes, marks_copies=self.marks_copies)
        self._libraries = LibraryCodec(self.shared_objects, self.encode_all, self._decode_all, self._count_items)
        self._object_depth = 0
        self._tuple_depth = 0  # Of named tuples, which cannot be built empty.
        self._unwritten: collections.deque[SharedObject] = collections.deque()  # Those written as "later".
        self._chain: _ChainBeingRead | None = None
        # By exact type. Others are added as they are met.
        self._encoders: dict[type, Encoder] = {
            type(None): _unchanged,
            bool: _unchanged,
            float: _encode_float,
            int: _encode_int,
            str: _encode_str,
            bytes: lambda value: ["bytes", value],
            library_values.Refusal: _refuse,
        }
        # By tag. Each is called with the rest of the list.
        self._decoders: dict[str, Callable[..., Any]] = {
            "int": lambda digits: int(digits, 16),
            "str": lambda data: data.decode("utf-8", "surrogatepass"),
            "bytes": lambda data: b"" + data,  # `bytes(data)` would accept a number.
            "same": self.same,
            "copy": self._compact.build,
            "type": value_types.TYPES.__getitem__,
            "provided": self._decode_provided,
            "error type": exceptions.standard_class,
            "record": self.classes.record,
            "object": self._decode_object,
            "fields": self._decode_fields,
            "member": self._decode_member,
            "error": self._decode_error,
            "deep": self._decode_deep,
            "links": self._decode_links,
            "later": self._decode_later,
            **self._libraries.decoders,
        }

    def begin_test(self) -> None:
        """Forget what is remembered for the length of one test."""
        self._compact.clear()
        self._libraries.begin_test()

    def encode(self, value: Any) -> Encoded:
        kind = type(value)
        encoder = self._encoders.get(kind)
        if encoder is None:
            encoder = self._encoders[kind] = self.encoder_for(kind)
        return encoder(value)

    def encode_all(self, values: Any) -> list[Encoded]:
        values = list(values)
        self._count_items(len(values))
        find_encoder = self._encoders.get
        encode = self.encode
        return [find_encoder(type(value), encode)(value) for value in values]

    def _count_items(self, count: int) -> None:
        self.items_encoded += count
        if self.items_encoded > LARGE_ITEMS:
            self.on_large_value()

    def decode(self, data: Encoded) -> Any:
        """The value that the data stands for. Raises MalformedMessage if it stands for none."""
        return self.decode_all([data])[0]

    def decode_all(self, items: list[Encoded]) -> list[Any]:
        try:
            return self._decode_all(items)
        except (MalformedMessage, MemoryError):
            raise
        except Exception as error:
            raise as_malformed(error) from None

    def _decode_all(self, items: Any) -> list[Any]:
        remembered = self._compact.remembered
        decode = self._decode
        return [remembered[item] if type(item) is bytes and item in remembered else decode(item) for item in items]

    def _decode(self, data: Encoded) -> Any:
        kind = type(data)
        if kind in ATOMS:
            return data
        if kind is bytes:
            compact = self._compact
            value = compact.remembered[data] = compact.build(data)
            compact.received.add(data)
            return value
        if kind is not list:
            raise MalformedMessage("a value has no tag")
        tag = data[0]
        if tag in value_types.MUTABLE:
            empty = value_types.empty(value_types.MUTABLE[tag])
            return self._decode_mutable(empty, data[1:])
        if tag in value_types.IMMUTABLE:
            parts = self._decode_all(data[1:])
            return value_types.IMMUTABLE[tag].build(*parts)
        return self._decoders[tag](*data[1:])

    def _decode_provided(self, module: str, name: str) -> Any:
        """A function keeps its name while a test has patched another into its place."""
        return self.provided_state.first_functions.get((module, name)) or self.classes.provided(module, name)

    # Mutable objects, which are numbered so that they can be referred to again (see shared_objects.py).

    def same(self, key: Key) -> Any:
        """The object that has crossed before under this key."""
        return self.shared_objects.get(key)

    def _encode_mutable(self, head: list[Encoded], value: Any) -> Encoded:
        key = self.shared_objects.key(value)
        if key is not None:
            return ["same", key]
        self.check_container(value)
        shared = self.shared_objects.add(value)
        shared.agreed = contents = value_types.contents(value)
        return head + self.encode_all(contents)

    def check_container(self, value: Any) -> None:
        """A hook that is called before a container's items are written, and may raise to refuse it."""

    def _decode_mutable(self, value: Any, data: Any) -> Any:
        shared = self.shared_objects.add(value)
        self._fill(shared, self._decode_all(data))
        return value

    def _fill(self, shared: SharedObject, contents: list[Any]) -> None:
        if self._chain and isinstance(shared.value, (set, dict)):  # A key's hash may need an object that is empty yet.
            self._chain.hashed.append((shared, contents))
            contents = value_types.contents(shared.value)
        value_types.fill(shared.value, contents)
        shared.agreed = value_types.contents(shared.value)

    # Objects that cross by their attributes, and chains of them.

    def _encode_object(self, head: list[Encoded], value: Any) -> Encoded:
        depth = self._object_depth
        if depth >= _DEEPEST_OBJECT and self.shared_objects.key(value) is None:
            self._unwritten.append(self.shared_objects.add(value))
            return ["later", head[1]]
        self._object_depth += 1
        try:
            encoded = self._encode_mutable(head, value)
            if depth == 0 and self._unwritten:
                return ["deep", encoded, *self._encode_unwritten()]
            return encoded
        finally:
            self._object_depth = depth
            if depth == 0:
                self._unwritten.clear()

    def _encode_unwritten(self) -> list[list[Encoded]]:
        written = []
        while self._unwritten:
            shared = self._unwritten.popleft()
            self.check_container(shared.value)
            shared.agreed = value_types.contents(shared.value)
            written.append(self.encode_all(shared.agreed))
        return written

    def _decode_later(self, name: Encoded) -> Any:
        if self._chain is None:
            raise MalformedMessage("an object's contents never follow")
        value = self._empty_object(name)
        self._chain.empty.append(self.shared_objects.add(value))
        return value

    def _decode_deep(self, outermost: Encoded, *later_contents: list[Encoded]) -> Any:
        outer_chain = self._chain
        self._chain = chain = _ChainBeingRead()
        try:
            value = self._decode(outermost)
            for data in later_contents:
                self._fill(chain.empty.popleft(), self._decode_all(data))
            if chain.empty:
                raise MalformedMessage("an object's contents never follow")
            self._chain = None
            for shared, contents in chain.hashed:
                self._fill(shared, contents)
        finally:
            self._chain = outer_chain
        return value

    # Choosing how a type crosses.

    def encoder_for(self, kind: type) -> Encoder:
        if encoder := self.standard_encoder(kind):
            return encoder
        if issubclass(kind, BaseException):
            return self.encode_error
        if encoder := self._libraries.encoder_for(kind):
            return _refusing(encoder)
        if kind.__module__ in self.interface.provided and "<" not in kind.__qualname__:
            return self.record_encoder(kind, provided_name(kind))
        return self.encode_other

    def standard_encoder(self, kind: type) -> Encoder | None:
        """The encoder for a type that value_types.py lists, or None for any other."""
        for tag, mutable in value_types.MUTABLE.items():
            if kind is mutable:
                return lambda value: self._encode_mutable([tag], value)
        if kind is frozenset:
            return self._encode_frozenset
        for tag, immutable in value_types.IMMUTABLE.items():
            if kind is immutable.kind:
                return lambda value: [tag, *self.encode_all(immutable.parts(value))]
        return None

    def _encode_frozenset(self, value: Any) -> Encoded:
        self.check_container(value)
        return ["frozenset", *self.encode_all(frozenset.__iter__(value))]

    def encode_other(self, value: Any) -> Encoded:
        """Encode an object that does not cross by value."""
        raise NotImplementedError

    # Objects that cross by their attributes: those of provided classes, and records that only one side defines.

    def record_encoder(self, kind: type, name: Encoded) -> Encoder:
        if issubclass(kind, enum.Enum):
            return lambda value: ["member", name, self.encode(value.value)]
        if issubclass(kind, tuple):
            return lambda value: self._encode_fields(name, value)
        if is_frozen_dataclass(kind) and name[0] == "provided" and "__slots__" not in vars(kind):
            return self._compact.encoder(name, self._encode_object)
        return lambda value: self._encode_object(["object", name], value)

    def _record_class(self, name: Encoded, base: type) -> Any:
        """The provided class or record of this name, which must extend `base`."""
        if name[0] in ("provided", "record"):
            kind = self._decode(name)
            if isinstance(kind, type) and issubclass(kind, base):
                return kind
        raise MalformedMessage("a value's class does not fit it")

    def _decode_object(self, name: Encoded, *data: Encoded) -> Any:
        return self._decode_mutable(self._empty_object(name), data)

    def _empty_object(self, name: Encoded) -> Any:
        kind = self._record_class(name, object)
        containers = (base for base in kind.__mro__ if base in value_types.MUTABLE.values())
        base = next(containers, object)
        return base.__new__(kind)

    def _encode_fields(self, name: Encoded, value: Any) -> Encoded:
        if self._tuple_depth >= _DEEPEST_OBJECT and _next_link(value) is not None:
            return self._encode_links(name, value)
        self._tuple_depth += 1
        try:
            return ["fields", name, *self.encode_all(tuple.__iter__(value))]
        finally:
            self._tuple_depth -= 1

    def _encode_links(self, name: Encoded, value: Any) -> Encoded:
        """A chain of named tuples, flat: for each the position of the next and its other fields, and then the last."""
        links = []
        while (position := _next_link(value)) is not None:
            fields = list(tuple.__iter__(value))
            value = fields.pop(position)
            links.append([position, *self.encode_all(fields)])
        return ["links", name, links, self.encode(value)]

    def _decode_links(self, name: Encoded, links: list[list[Encoded]], last: Encoded) -> Any:
        kind = self._record_class(name, tuple)
        decoded = [(position, self._decode_all(data)) for position, *data in links]
        value = self._decode(last)
        for position, fields in reversed(decoded):
            fields.insert(position, value)
            value = tuple.__new__(kind, fields)
        return value

    def _decode_fields(self, name: Encoded, *data: Encoded) -> Any:
        kind = self._record_class(name, tuple)
        return tuple.__new__(kind, self._decode_all(data))

    def _decode_member(self, name: Encoded, data: Encoded) -> Any:
        kind = self._record_class(name, enum.Enum)
        return kind(self._decode(data))

    # Exceptions.

    def encode_error(self, error: BaseException) -> Encoded:
        name = self._nearest_common_class(type(error))
        args = self.encode_all(error.args)
        attributes = self.encode_all(exceptions.attributes(error))
        text = exceptions.error_text(error)
        return ["error", name, text, args, attributes, type(error).__name__]

    def _nearest_common_class(self, kind: type[BaseException]) -> Encoded:
        for base in kind.__mro__[:-1]:  # The last is `object`.
            if name := self.classes.by_name(base):
                return name
        return self.classes.by_name(Exception)

    def _decode_error(
        self, name: Encoded, text: str, args: list[Encoded], attributes: list[Encoded], real_class_name: str = ""
    ) -> BaseException:
        """Build an exception. `name` is that of its nearest class that both sides have."""
        kind = None
        if name[0] in ("provided", "error type", loans.TAG):
            kind = self._decode(name)
        if not isinstance(kind, type) or not issubclass(kind, BaseException) or type(text) is not str:
            raise MalformedMessage("an exception's class does not fit it")
        decoded_args = tuple(self._decode_all(args))
        decoded_attributes = self._decode_all(attributes)
        return exceptions.rebuild(kind, real_class_name, text, decoded_args, decoded_attributes)


def as_malformed(error: Exception) -> MalformedMessage:
    """What to raise for any error that the other side's data has caused."""
    return MalformedMessage(f"{type(error).__name__}: {error}")


def _next_link(value: Any) -> int | None:
    """The position of a field of the tuple's own class. One that has such a field itself is preferred to a leaf."""
    kind = type(value)
    links = {position: field for position, field in enumerate(tuple.__iter__(value)) if type(field) is kind}
    return max(links, key=lambda position: kind in map(type, tuple.__iter__(links[position])), default=None)


def _unchanged(value: Any) -> Encoded:
    return value


def _refuse(refusal: library_values.Refusal) -> Encoded:
    raise CannotCross(refusal.reason)


def _refusing(encoder: Encoder) -> Encoder:
    def encode(value: Any) -> Encoded:
        try:
            return encoder(value)
        except Uncopyable as reason:
            raise CannotCross(str(reason)) from None

    return encode


def _encode_float(value: float) -> Encoded:
    if value != value and library_values.is_numpy_nan(value):  # Tests write `is np.nan`.
        return [NAN_TAG]
    return value


def _encode_int(value: int) -> Encoded:
    if value in _INT_RANGE:
        return value
    return ["int", hex(value)]


def _encode_str(value: str) -> Encoded:
    if value.isascii() or encodable(value) == value:
        return value
    return ["str", value.encode("utf-8", "surrogatepass")]
