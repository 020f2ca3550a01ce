"""What a test holds in place of the module's own objects, classes and functions."""

import abc
import dataclasses
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn, Protocol

from harness.bridge import plain
from harness.bridge.codec import CannotCross, Codec
from harness.bridge.messages import COMPARING, OPERATORS, Encoded, Interface, Op, is_public
from harness.sandbox.wire import Garbled

_CARRIED = (tuple, int, float, str)
_EXCEPTIONS_OWN = frozenset({"args", "with_traceback", "add_note"})
DECOY = "\0 nothing equals this"


class Caller(Protocol):
    muted: bool

    def request(self, op: Op, subject: Any, name: str, args: Any = (), kwargs: Any = None) -> Any: ...
    def attribute(self, subject: Any, name: str) -> Any: ...
    def module(self, name: str) -> Any: ...
    def interrupt(self, reason: str) -> NoReturn: ...
    def method(self, subject: Any, name: str) -> "Method": ...


class Method:
    """A function of a module, or a method of an object or a class. It is looked up by name at each call."""

    def __init__(self, caller: Caller, subject: Any, name: str) -> None:
        self._caller, self._subject = caller, subject
        self.__name__ = self.__qualname__ = name

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._caller.request(Op.METHOD, self._subject, self.__name__, args, kwargs)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return None if self._caller.muted else self._caller.request(Op.GET, self, "__doc__")

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


class Missing:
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


class _Untouchable:
    """Fails the test at any use, which shows that the test looks at where it lies."""

    __slots__ = ("_caller",)

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def _touched(self, *_: Any) -> NoReturn:
        self._caller.interrupt("gave back an object that is of no use")

    __getattr__ = __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __lt__ = __gt__ = __le__ = __ge__ = _touched


class StandInType(abc.ABCMeta):
    _codec: "StandIns"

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
        return super().__getattribute__(name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if cls._codec.has_key(cls):
            cls._codec.caller.request(Op.SET, cls, name, (value,))
        else:
            super().__setattr__(name, value)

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


def _comparison(name: str, known: bool) -> Callable[..., Any]:
    """Student code may judge a test's own value only if the assignment has its class, and never if it equals all."""

    def compare(self: Any, other: Any, /, *more: Any) -> Any:
        if not known and not isinstance(type(other), StandInType):
            return NotImplemented
        if name in ("__eq__", "__ne__") and self._codec.equals_anything(self):
            return NotImplemented
        return self._codec.caller.request(Op.OPERATOR, self, name, (other, *more))

    return compare


def _get(self: Any, name: str) -> Any:
    wanted = is_public(name) or (name == "__dict__" and _is_a_test(sys._getframe(1)))
    if wanted and not (isinstance(self, BaseException) and name in _EXCEPTIONS_OWN):
        caller = type(self)._codec.caller
        if not caller.muted:
            return caller.attribute(self, name)
    return object.__getattribute__(self, name)


def _is_a_test(frame: FrameType) -> bool:
    """A test must be refused `vars(thing)`, which would always be empty. Libraries look there for their own reasons."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package not in sys.stdlib_module_names and package not in ("_pytest", "harness")


def _set(self: Any, name: str, value: Any) -> None:
    if name.startswith("__"):  # Python itself sets these on an exception.
        object.__setattr__(self, name, value)
    else:
        self._codec.caller.request(Op.SET, self, name, (value,))


def _repr(self: Any) -> Any:
    if self._codec.caller.muted or "__repr__" not in type(self)._operators:
        return f"<{type(self).__name__} object>"
    return self._codec.caller.request(Op.OPERATOR, self, "__repr__")


class StandIns(Codec):
    """The test process's codec."""

    def __init__(self, interface: Interface, caller: Caller) -> None:
        super().__init__(interface)
        self.caller = caller
        self.foreign: list[str] = []  # Types seen in this test that are neither plain values nor the module's own.
        self.keys: dict[int, Encoded] = {}
        self._objects: dict[str, Any] = {}
        self._texts: dict[int, str] = {}
        self._equal_to_all: dict[type, bool] = {}
        self._decoders |= {
            "handle": self._decode_handle,
            "class": self._decode_class,
            "module": caller.module,
            "untouchable": lambda: _Untouchable(caller),
            "method": lambda subject, name: caller.method(self._decode(subject), str(name)),
        }

    def begin_test(self) -> None:
        super().begin_test()
        self.foreign.clear()
        self._equal_to_all.clear()

    def export_paths(self, translate: Callable[[str], str]) -> None:
        """Pass every string and path through `translate` on its way to the module."""
        encode_text, kind = self._encoders[str], plain.IMMUTABLE["Path"].kind
        self._encoders[str] = lambda text: encode_text(translate(text))
        self._encoders[kind] = lambda path: ["Path", encode_text(translate(str(path)))]

    def class_name(self, key: str) -> str:
        found = self._objects[key]
        return found.__name__ if isinstance(found, type) else type(found).__name__

    def has_key(self, value: Any) -> bool:
        return id(value) in self.keys

    def equals_anything(self, value: Any) -> bool:
        if type(value) not in self._equal_to_all:
            try:
                answer = self.caller.request(Op.OPERATOR, value, "__eq__", (DECOY,))
            except Exception:
                answer = False
            is_no = answer is NotImplemented or (type(answer) in plain.ATOMS and not answer)
            self._equal_to_all[type(value)] = not is_no
        return self._equal_to_all[type(value)]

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
        if isinstance(value, Method):
            return ["method", self.encode(value._subject), value.__name__]
        if isinstance(value, Missing):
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
            raise Garbled("a handle has no class")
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
            **{op: _comparison(op, known) if op in COMPARING else _operator(op) for op in offered},
            **{"_codec": self, "_operators": offered, "_foreign": "foreign" in traits and not usable},
            **{"__getattribute__": _get, "__setattr__": _set, "__repr__": _repr},
            **{"__copy__": _operator("__copy__"), "__deepcopy__": _operator("__deepcopy__")},
            "__delattr__": lambda value, name: self.caller.request(Op.DELETE, value, name),
        }
        if not known:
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
    return not isinstance(base, StandInType) and issubclass(base, (*plain.MUTABLE.values(), frozenset, bytes))


def _has_methods(kind: type) -> bool:
    """Methods that a test gave its own record would be missing on the other side."""
    members = [member for name, member in vars(kind).items() if not name.startswith("_")]
    return any(isinstance(member, (type(_get), property, classmethod, staticmethod)) for member in members)
