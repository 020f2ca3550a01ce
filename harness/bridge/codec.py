"""Turns values into plain data and back. What comes back is always built from this side's own types.

None, booleans, floats, small ints and text stand for themselves. Bytes stand for a simple frozen object of a provided
class, which is the commonest value of all. Everything else is a list that starts with a tag.
"""

import builtins
import collections
import dataclasses
import enum
import importlib
import sys
from collections.abc import Callable
from typing import Any

import msgspec

from harness.bridge import plain
from harness.bridge.messages import Encoded, Interface, clean, is_public, pack
from harness.bridge.sharing import Key, Sharing
from harness.sandbox.wire import Garbled

_ATOMS = frozenset({type(None), bool, int, float, str})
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

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.sharing = Sharing()
        self._frozen: dict[bytes, Any] = {}
        self._received: set[bytes] = set()
        self._frozen_classes: dict[str, tuple[Any, frozenset[str]]] = {}
        self._records: dict[tuple[Any, ...], type] = {}
        self._encoders: dict[type, Callable[[Any], Encoded]] = dict.fromkeys((type(None), bool, float), _same)
        self._encoders |= {int: _encode_int, str: _encode_str, bytes: lambda value: ["bytes", value]}
        self._decoders: dict[str, Callable[..., Any]] = {
            "int": lambda digits: int(digits, 16),
            "str": lambda data: data.decode("utf-8", "surrogatepass"),
            "bytes": lambda data: b"" + data,
            "same": self.same,
            "copy": self._build_frozen,
            "type": plain.TYPES.__getitem__,
            "provided": self._provided,
            "error type": _error_type,
            "record": self._record,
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
        known, encode = self._encoders.get, self.encode
        return [known(type(value), encode)(value) for value in values]

    def decode(self, data: Encoded) -> Any:
        """Raises Garbled for anything that `encode` could not have written."""
        return self.decode_all([data])[0]

    def decode_all(self, items: list[Encoded]) -> list[Any]:
        try:
            return self._decode_all(items)
        except Garbled:
            raise
        except Exception as error:
            raise Garbled(f"{type(error).__name__}: {error}") from None

    def _decode_all(self, items: Any) -> list[Any]:
        frozen, decode = self._frozen, self._decode
        return [frozen[item] if type(item) is bytes and item in frozen else decode(item) for item in items]

    def _decode(self, data: Encoded) -> Any:
        kind = type(data)
        if kind in _ATOMS:
            return data
        if kind is bytes:
            value = self._frozen[data] = self._build_frozen(data)
            self._received.add(data)
            return value
        if kind is not list:
            raise Garbled("a value has no tag")
        tag = data[0]
        if tag in plain.MUTABLE:
            return self._decode_mutable(plain.MUTABLE[tag](), data[1:])
        if tag in plain.IMMUTABLE:
            return plain.IMMUTABLE[tag].build(*self._decode_all(data[1:]))
        return self._decoders[tag](*data[1:])

    # Changes in place.

    def changes(self) -> list[tuple[Key, list[Encoded]]]:
        return [(key, self.encode_all(flat)) for key, flat in self.sharing.changes()]

    def apply(self, changes: list[tuple[Key, list[Encoded]]]) -> None:
        for key, data in changes:
            flat = self.decode_all(data)
            try:
                if self.sharing.knows(key):
                    plain.fill(self.sharing.get(key), flat)
                    self.sharing.agree(key)
            except Exception as error:
                raise Garbled(f"{type(error).__name__}: {error}") from None

    def same(self, key: Key) -> Any:
        return self.sharing.get(key)

    def _encode_mutable(self, head: list[Encoded], value: Any) -> Encoded:
        key = self.sharing.key(value)
        if key is not None:
            return ["same", key]
        entry = self.sharing.add(value)
        entry[1] = flat = plain.contents(value)
        return head + self.encode_all(flat)

    def _decode_mutable(self, value: Any, data: Any) -> Any:
        entry = self.sharing.add(value)
        plain.fill(value, self._decode_all(data))
        entry[1] = plain.contents(value)
        return value

    # Choosing how a type crosses.

    def encoder_for(self, kind: type) -> Callable[[Any], Encoded]:
        if encoder := self.plain_encoder(kind):
            return encoder
        if issubclass(kind, BaseException):
            return self.encode_error
        if kind.__module__ in self.interface.provided and "<" not in kind.__qualname__:
            return self.record_encoder(kind, _provided_name(kind))
        return self.encode_other

    def plain_encoder(self, kind: type) -> Callable[[Any], Encoded] | None:
        for tag, mutable in plain.MUTABLE.items():
            if kind is mutable:
                return lambda value: self._encode_mutable([tag], value)
        for tag, immutable in plain.IMMUTABLE.items():
            if kind is immutable.kind:
                return lambda value: [tag, *self.encode_all(immutable.parts(value))]
        return None

    def encode_other(self, value: Any) -> Encoded:
        raise NotImplementedError

    def by_name(self, value: Any) -> Encoded | None:
        """A class or function that the other side has too."""
        module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", "<")
        if module in self.interface.provided and "<" not in name:
            return _provided_name(value)
        if isinstance(value, type):
            if plain.TYPES.get(name) is value:
                return ["type", name]
            if issubclass(value, BaseException) and value is _error_type(str(module), name):
                return ["error type", module, name]
        return None

    def _provided(self, module: str, name: str) -> Any:
        if module not in self.interface.provided:
            raise Garbled("a name is not from a provided module")
        found: Any = importlib.import_module(module)
        for part in name.split("."):
            found = vars(found)[part]
        if found.__module__ != module:
            raise Garbled("a name is not from a provided module")
        return found

    # Objects that cross by their attributes: those of provided classes, and simple records that only one side defines.

    def record_encoder(self, kind: type, name: Encoded) -> Callable[[Any], Encoded]:
        if issubclass(kind, enum.Enum):
            return lambda value: ["member", name, self.encode(value.value)]
        if issubclass(kind, tuple):
            return lambda value: ["fields", name, *self.encode_all(tuple.__iter__(value))]
        if _is_frozen(kind) and name[0] == "provided" and "__slots__" not in vars(kind):
            return self._frozen_encoder(name)
        return lambda value: self._encode_mutable(["object", name], value)

    def _frozen_encoder(self, name: Encoded) -> Callable[[Any], Encoded]:
        label, memo, simple = f"{name[1]}:{name[2]}", self._frozen, _ATOMS.issuperset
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
            kind = self._provided(*label.split(":"))
            if not _is_frozen(kind):
                raise Garbled("a value's class is not frozen")
            self._frozen_classes[label] = kind, frozenset(field.name for field in dataclasses.fields(kind))
        kind, fields = self._frozen_classes[label]
        value = object.__new__(kind)
        if fields.issuperset(state):
            value.__dict__.update(state)
        else:
            plain.fill(value, [part for item in state.items() for part in item])
        return value

    def describe_record(self, kind: type) -> Encoded | None:
        """A named tuple, enum or dataclass, described so that the other side can make a class like it."""
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            shape, fields = "tuple", list(kind._fields)
        elif issubclass(kind, enum.Enum) and all(type(member.value) in _ATOMS for member in kind):
            shape = "int enum" if issubclass(kind, int) else "enum"
            fields = [part for member in kind for part in (member.name, member.value)]
        elif dataclasses.is_dataclass(kind):
            shape, fields = "frozen" if _is_frozen(kind) else "dataclass", [f.name for f in dataclasses.fields(kind)]
        else:
            return None
        self._records[(shape, kind.__name__, *fields)] = kind
        return ["record", shape, kind.__name__, *fields]

    def _record(self, shape: str, name: str, *fields: Any) -> type:
        key = (shape, name, *fields)
        if key not in self._records:
            # Both factories compile their field names, after checking that each is an identifier.
            if shape == "tuple":
                self._records[key] = collections.namedtuple(name, fields)
            elif shape.endswith("enum"):
                members = dict(zip(fields[::2], fields[1::2], strict=True))
                if not all(is_public(member) and type(value) in _ATOMS for member, value in members.items()):
                    raise Garbled("an enum has an improper member")
                factory: Any = enum.IntEnum if shape == "int enum" else enum.Enum
                self._records[key] = factory(name, members)
            elif all(type(field) is str and not field.startswith("__") for field in fields):
                self._records[key] = dataclasses.make_dataclass(name, fields, frozen=shape == "frozen")
        return self._records[key]

    def _record_class(self, name: Encoded, base: type) -> Any:
        kind = self._decode(name) if name[0] in ("provided", "record") else None
        if not isinstance(kind, type) or not issubclass(kind, base):
            raise Garbled("a value's class does not fit it")
        return kind

    def _decode_object(self, name: Encoded, *data: Encoded) -> Any:
        kind = self._record_class(name, object)
        container = next((base for base in kind.__mro__ if base in plain.MUTABLE.values()), object)
        return self._decode_mutable(container.__new__(kind), data)

    def _decode_fields(self, name: Encoded, *data: Encoded) -> Any:
        return tuple.__new__(self._record_class(name, tuple), self._decode_all(data))

    def _decode_member(self, name: Encoded, data: Encoded) -> Any:
        return self._record_class(name, enum.Enum)(self._decode(data))

    # Exceptions.

    def encode_error(self, error: BaseException) -> Encoded:
        name = next(filter(None, map(self.by_name, type(error).__mro__[:-1])), self.by_name(Exception))
        attributes = {key: item for key, item in vars(error).items() if is_public(key)}
        for key in ("errno", "strerror", "filename", "code", "value"):
            if getattr(error, key, None) is not None:
                attributes[key] = getattr(error, key)
        flat = [part for item in attributes.items() for part in item]
        return [
            "error",
            name,
            error_text(error),
            self.encode_all(error.args),
            self.encode_all(flat),
            type(error).__name__,
        ]

    def _decode_error(
        self, name: Encoded, text: str, args: list[Encoded], attributes: list[Encoded], called: str = ""
    ) -> BaseException:
        """The class is the nearest one that both sides have; `called` is the name of the real one."""
        kind = self._decode(name) if name[0] in ("provided", "error type") else None
        if not isinstance(kind, type) or not issubclass(kind, BaseException) or type(text) is not str:
            raise Garbled("an exception's class does not fit it")
        arguments, flat = tuple(self._decode_all(args)), self._decode_all(attributes)

        def build(kind: type[BaseException]) -> BaseException:
            error = kind.__new__(kind, *arguments)
            error.args = arguments
            for key, item in zip(flat[::2], flat[1::2], strict=True):
                if is_public(key) and not callable(getattr(kind, key, None)):
                    setattr(error, key, item)
            return error

        error = build(kind)
        if error_text(error) == text and called in ("", kind.__name__):
            return error
        return build(type(called or kind.__name__, (kind,), {"__str__": lambda _: text, "__module__": kind.__module__}))


def error_text(error: BaseException) -> str:
    try:
        return clean(str(error))
    except Exception:
        return ""


def _encode_int(value: int) -> Encoded:
    return value if value in _INT_RANGE else ["int", hex(value)]


def _encode_str(value: str) -> Encoded:
    if value.isascii() or clean(value) == value:
        return value
    return ["str", value.encode("utf-8", "surrogatepass")]


def _provided_name(value: Any) -> Encoded:
    return ["provided", value.__module__, value.__qualname__]


def _is_frozen(kind: type) -> bool:
    return bool(getattr(getattr(kind, "__dataclass_params__", None), "frozen", False))


def _error_type(module: str, name: str) -> type[BaseException]:
    """A standard exception class. Those that would steer pytest, and any unknown one, become a plain Exception."""
    standard = module.partition(".")[0] in sys.stdlib_module_names and not module.startswith(("unittest", "bdb"))
    kind = vars(sys.modules.get(module, builtins)).get(name) if standard else None
    if isinstance(kind, type) and (issubclass(kind, Exception) or kind is SystemExit):
        return kind
    return Exception
