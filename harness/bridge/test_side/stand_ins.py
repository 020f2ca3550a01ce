"""What a test holds in place of the module's own objects, classes and functions."""

import abc
import collections
import dataclasses
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn, Protocol

from harness.bridge.protocol import value_types
from harness.bridge.protocol.codec import CannotCross, Codec
from harness.bridge.protocol.messages import COMPARING, OPERATORS, UNREADABLE_ANSWER, Encoded, Interface, Op, is_public
from harness.bridge.test_side.comparisons import comparison
from harness.bridge.test_side.internals import CLASS_INTERNALS, is_asked_by_a_test, is_internal
from harness.sandbox.frames import MalformedMessage

_CARRIED = (tuple, int, float, str)
_EXCEPTIONS_OWN = frozenset({"args", "with_traceback", "add_note"})


class Caller(Protocol):
    muted: bool

    def request(self, op: Op, subject: Any, name: str, args: Any = (), kwargs: Any = None) -> Any: ...
    def attribute(self, subject: Any, name: str) -> Any: ...
    def module(self, name: str) -> Any: ...
    def interrupt(self, reason: str) -> NoReturn: ...
    def doubt(self, reason: str) -> None: ...
    def note_look_inside(self, name: str, frame: FrameType) -> None: ...
    def method(self, subject: Any, name: str) -> "StandInMethod": ...


class StandInMethod:
    """A function of a module, or a method of an object or a class. It is looked up by name at each call."""

    def __init__(self, caller: Caller, subject: Any, name: str) -> None:
        self._caller, self._subject = caller, subject
        self.__name__ = self.__qualname__ = name

    def __deepcopy__(self, memo: object) -> "StandInMethod":
        return self

    def __copy__(self) -> "StandInMethod":
        return self

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._caller.request(Op.METHOD, self._subject, self.__name__, args, kwargs)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return None if self._caller.muted else self._caller.request(Op.GET, self, "__doc__")

    def __getattr__(self, name: str) -> NoReturn:
        if is_internal(name) or is_public(name):  # Such as `cache_info`, which a decorator adds.
            self._caller.note_look_inside(name, sys._getframe(1))
        raise AttributeError(f"'function' object has no attribute {name!r}")

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


class MissingName:
    """Stands for a name that could not be imported, so that only the tests which use it fail."""

    def __init__(self, name: str, complain: Callable[[], NoReturn]) -> None:
        self.__name__, self.__doc__, self._complain = name, None, complain

    def __call__(self, /, *args: Any, **kwargs: Any) -> NoReturn:
        self._complain()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._complain()

    def __repr__(self) -> str:
        return f"<missing {self.__name__}>"

    def __hash__(self) -> int:
        return hash(self.__name__)

    __eq__ = __ne__ = __bool__ = __iter__ = __len__ = __getitem__ = __instancecheck__ = __call__


class StandInType(abc.ABCMeta):
    _codec: "StandInCodec"

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **_: Any) -> "StandInType":
        if "_codec" not in namespace:
            raise CannotCross(f"{name}, a subclass of a submitted class")
        kind = super().__new__(cls, name, bases, namespace)
        kind.__abstractmethods__ = frozenset()
        return kind

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return cls._codec.caller.request(Op.CALL, cls, "", args, kwargs)

    def __getattribute__(cls, name: str) -> Any:
        # While the class is being made, it has no key yet.
        if is_public(name) and (codec := cls._codec).has_key(cls) and not codec.caller.muted:
            return codec.caller.attribute(cls, name)
        if name != "_codec" and (is_internal(name) or name in CLASS_INTERNALS) and cls._codec.has_key(cls):
            cls._codec.caller.note_look_inside(name, sys._getframe(1))
        return super().__getattribute__(name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if cls._codec.has_key(cls):
            cls._codec.caller.request(Op.SET, cls, name, (value,))
        else:
            super().__setattr__(name, value)

    def __dir__(cls) -> list[str]:
        cls._codec.caller.note_look_inside("__dir__", sys._getframe(1))
        return list(super().__dir__())

    def __repr__(cls) -> str:
        return f"<class {cls.__name__!r}>"


def _operator(name: str) -> Callable[..., Any]:
    def forward(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if name == "__exit__":
            args = (*args[:2], None)
        return self._codec.caller.request(Op.OPERATOR, self, name, () if name == "__deepcopy__" else args, kwargs)

    return forward


class StandInEnumType(StandInType):
    __iter__, __reversed__, __len__ = _operator("__iter__"), _operator("__reversed__"), _operator("__len__")
    __getitem__, __contains__ = _operator("__getitem__"), _operator("__contains__")

    def __bool__(cls) -> bool:
        return True


def _next(self: Any) -> Any:
    codec = self._codec
    if codec.draining is not self:
        return codec.caller.request(Op.OPERATOR, self, "__next__")
    codec.draining = None  # In case the request raises.
    while not codec.drained and not codec.drained_all:
        match codec.caller.request(Op.DRAIN, self, ""):
            case (list(items), bool(are_last)):
                codec.drained_all = are_last
                codec.drained.extend(items)
            case _:
                codec.caller.interrupt(UNREADABLE_ANSWER)
    if not codec.drained:
        raise StopIteration
    codec.draining = self
    return codec.drained.popleft()


def _length_hint(self: Any) -> Any:
    """`list`, `tuple` and `sorted` ask for this, and then read to the end. So the items may come many at a time."""
    codec = self._codec
    if codec.draining is not self and not codec.drained:
        codec.draining, codec.drained_all = self, False
    return NotImplemented


def _get(self: Any, name: str) -> Any:
    caller = type(self)._codec.caller
    # A student's test too must be refused `vars(thing)`, which would always be empty.
    wanted = is_public(name) or (name == "__dict__" and is_asked_by_a_test(sys._getframe(1)))
    if wanted and not caller.muted and not (isinstance(self, BaseException) and name in _EXCEPTIONS_OWN):
        return caller.attribute(self, name)
    if name != "_codec" and is_internal(name):
        caller.note_look_inside(name, sys._getframe(1))
    return object.__getattribute__(self, name)


def _dir(self: Any) -> list[str]:
    self._codec.caller.note_look_inside("__dir__", sys._getframe(1))
    return list(object.__dir__(self))


def _set(self: Any, name: str, value: Any) -> None:
    if name.startswith("__"):  # Python itself sets these on an exception.
        object.__setattr__(self, name, value)
    else:
        self._codec.caller.request(Op.SET, self, name, (value,))


def _repr(self: Any) -> Any:
    if self._codec.caller.muted or "__repr__" not in type(self)._operators:
        return f"<{type(self).__name__} object>"
    return self._codec.caller.request(Op.OPERATOR, self, "__repr__")


class StandInCodec(Codec):
    """The test process's codec."""

    is_test_side = True

    def __init__(self, interface: Interface, caller: Caller) -> None:
        super().__init__(interface)
        self.caller = caller
        self.foreign: list[str] = []  # Types seen in this test that are neither plain values nor the module's own.
        self.keys: dict[int, Encoded] = {}
        self._objects: dict[str, Any] = {}
        self._texts: dict[int, str] = {}
        self.always_equal: dict[type, bool] = {}
        self.draining: Any = None  # The iterator that is being read to its end.
        self.drained: collections.deque[Any] = collections.deque()  # Its items that have come and not yet been read.
        self.drained_all = False
        self._decoders |= {
            "handle": self._decode_handle,
            "class": self._decode_class,
            "module": caller.module,
            "method": lambda subject, name: caller.method(self._decode(subject), str(name)),
        }

    def begin_test(self) -> None:
        super().begin_test()
        self.foreign.clear()
        self.draining = None
        self.drained.clear()

    def export_paths(self, translate: Callable[[str], str]) -> None:
        """Pass every string and path through `translate` on its way to the module."""
        encode_text, kind = self._encoders[str], value_types.IMMUTABLE["Path"].kind
        self._encoders[str] = lambda text: encode_text(translate(text))
        self._encoders[kind] = lambda path: ["Path", encode_text(translate(str(path)))]

    def class_name(self, key: str) -> str:
        found = self._objects[key]
        return found.__name__ if isinstance(found, type) else type(found).__name__

    def has_key(self, value: Any) -> bool:
        return id(value) in self.keys

    def is_stand_in(self, value: Any) -> bool:
        return isinstance(type(value), StandInType)

    def encoder_for(self, kind: type) -> Callable[[Any], Encoded]:
        if isinstance(kind, StandInType):
            return lambda value: self.keys[id(value)]
        encoder = super().encoder_for(kind)
        if encoder == self.encode_other and (record := self.classes.describe_record(kind)) and not _has_methods(kind):
            return self.record_encoder(kind, record)
        return encoder

    def encode_other(self, value: Any) -> Encoded:
        if id(value) in self.keys:
            return self.keys[id(value)]
        if isinstance(value, StandInMethod):
            return ["method", self.encode(value._subject), value.__name__]
        if isinstance(value, MissingName):
            value()
        if isinstance(value, type) or type(value) is type(_get):
            if name := self.classes.by_name(value):
                return name
            if isinstance(value, type) and issubclass(value, BaseException):
                return self.encode(value.__mro__[1])
            raise CannotCross(f"the test's own {'class' if isinstance(value, type) else 'function'} {value.__name__}")
        raise CannotCross(f"an object of type {type(value).__name__}")

    def _decode_handle(self, key: str, description: Encoded, carried: list[Encoded] | None) -> Any:
        kind, parts = self._decode(description), self._decode_all(carried or [])
        if not isinstance(kind, StandInType) or type(key) is not str:
            raise MalformedMessage("a handle has no class")
        if kind._foreign:
            self.foreign.append(kind.__name__)
        if key not in self._objects:
            self._objects[key] = value = self._instance(kind, parts)
            self.keys[id(value)] = ["handle", key]
        return self._objects[key]

    def _instance(self, kind: Any, parts: list[Any]) -> Any:
        if issubclass(kind, BaseException):
            native = next(base for base in kind.__mro__ if base.__module__ == "builtins")
            error = native.__new__(kind)
            object.__setattr__(error, "args", tuple(parts[1:]))
            self._texts[id(error)] = str(parts[0])
            return error
        for base in _CARRIED:
            if issubclass(kind, base):
                return base.__new__(kind, parts[0])
        return object.__new__(kind)

    def _decode_class(self, key: str, *description: Any) -> Any:
        if description and key not in self._objects:
            kind = self._make_class(*description)
            self._objects[key], self.keys[id(kind)] = kind, ["class", key]
        elif description:
            self._decode_all(description[1])
        return self._objects[key]

    def _make_class(
        self, name: str, encoded_bases: list[Encoded], operators: list[str], traits: list[str], fields: list[str] | None
    ) -> StandInType:
        known, offered = name in self.interface.classes and "foreign" not in traits, OPERATORS.intersection(operators)
        bases = self._decode_all(encoded_bases)
        usable = bool(offered & {"__next__", "__call__", "__enter__"})
        namespace: dict[str, Any] = {
            **{op: comparison(op, known) if op in COMPARING else _operator(op) for op in offered},
            **{"_codec": self, "_operators": offered, "_foreign": "foreign" in traits and not usable},
            **{"__getattribute__": _get, "__setattr__": _set, "__repr__": _repr},
            **{"__copy__": _operator("__copy__"), "__deepcopy__": _operator("__deepcopy__")},
            "__delattr__": lambda value, name: self.caller.request(Op.DELETE, value, name),
        }
        namespace["__dir__"] = _dir
        if "__next__" in offered:
            namespace |= {"__next__": _next, "__length_hint__": _length_hint}
        if not known and offered & {"__iter__", "__getitem__"}:  # Python then looks through the items itself.
            namespace.pop("__contains__", None)
        if "unhashable" in traits or "__hash__" not in offered:
            namespace["__hash__"] = None if "unhashable" in traits else lambda value: hash(self.keys[id(value)][1])
        if fields is not None and all(type(field) is str and not field.startswith("__") for field in fields):
            model = dataclasses.make_dataclass("Model", fields)
            namespace |= {key: item for key, item in vars(model).items() if key.startswith("__dataclass_")}
        if any(issubclass(base, BaseException) for base in bases):
            namespace |= {"__str__": lambda error: self._texts[id(error)], "_operators": offered - {"__repr__"}}
        # A real list as a base would show C code an empty list, so only `isinstance` is told about it.
        solid = [base for base in bases if not _is_container(base)]
        if container := next(filter(_is_container, bases), None):
            twin = type(name, (container,), {})
            namespace["__class__"] = property(lambda _: twin)
        metaclass = StandInEnumType if "enum" in traits else StandInType
        try:
            return metaclass(name, tuple(solid), namespace)
        except TypeError:  # A provided base with a metaclass of its own.
            return metaclass(name, tuple(base for base in solid if isinstance(base, StandInType)), namespace)


def _is_container(base: type) -> bool:
    return not isinstance(base, StandInType) and issubclass(base, (*value_types.MUTABLE.values(), frozenset, bytes))


def _has_methods(kind: type) -> bool:
    """Methods that a test gave its own record would be missing on the other side."""
    members = [member for name, member in vars(kind).items() if not name.startswith("_")]
    return any(isinstance(member, (type(_get), property, classmethod, staticmethod)) for member in members)
