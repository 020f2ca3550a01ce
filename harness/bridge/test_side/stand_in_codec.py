"""The test process's codec: each handle becomes a stand-in, and what cannot be copied is lent."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from harness.bridge.protocol import handles, loans, value_types
from harness.bridge.protocol.codec import Codec, Encoder
from harness.bridge.protocol.messages import Encoded, Interface
from harness.bridge.test_side.caller import Caller
from harness.bridge.test_side.coroutines import as_coroutine
from harness.bridge.test_side.iterators import Drain
from harness.bridge.test_side.lender import Lender
from harness.bridge.test_side.stand_in_objects import make_stand_in_class
from harness.bridge.test_side.stand_ins import MissingName, StandInMethod, StandInType
from harness.sandbox.frames import MalformedMessage


class StandInCodec(Codec):
    """The codec of the test process, with its table of stand-ins."""

    is_test_side = True

    def __init__(self, interface: Interface, caller: Caller) -> None:
        super().__init__(interface)
        self.caller = caller
        self.foreign: list[str] = []  # Types seen in this test that neither cross by value nor are the module's own.
        self.keys: dict[int, Encoded] = {}  # By id(): how each stand-in is written in a message.
        self.error_texts: dict[int, str] = {}  # By id(): the `str` of each exception's stand-in.
        self.last_reprs: dict[int, Any] = {}  # By id(): each stand-in's last `repr` in this test, for when muted.
        self.always_equal: dict[type, bool] = {}  # By class: whether its `__eq__` says True to anything.
        self.drain = Drain()
        self._stand_ins: dict[str, Any] = {}  # By key.
        self._awaited: list[Any] = []  # The stand-ins inside coroutines. They must outlive them, since they have keys.
        self.lender = Lender(self)
        self._decoders |= {
            loans.TAG: self._decode_loan,
            "handle": self._decode_handle,
            "class": self._decode_class,
            "module": caller.module,
            "method": lambda subject, name: caller.method(self._decode(subject), str(name)),
        }

    def begin_test(self) -> None:
        super().begin_test()
        self.foreign.clear()
        self.last_reprs.clear()
        self.drain.iterator = None
        self.drain.items.clear()

    def export_paths(self, translate: Callable[[str], str]) -> None:
        """Pass every string and path through `translate` on its way to the module, except in a callback."""
        encode_text = self._encoders[str]
        path_type = value_types.IMMUTABLE["Path"].kind

        def encode(text: str) -> Encoded:
            return encode_text(text if self.caller.callbacks.is_running else translate(text))

        self._encoders[str] = encode
        self._encoders[path_type] = lambda path: ["Path", encode(str(path))]

    def class_name(self, key: str) -> str:
        """The name of the class that has this key, or of the class of the object that has."""
        stand_in = self._stand_ins[key]
        if isinstance(stand_in, type):
            return stand_in.__name__
        return type(stand_in).__name__

    def has_key(self, value: Any) -> bool:
        """Whether this is a stand-in for an object, a class or a module."""
        return id(value) in self.keys

    def is_stand_in(self, value: Any) -> bool:
        """Whether this is a stand-in for an object."""
        return isinstance(type(value), StandInType)

    def encoder_for(self, kind: type) -> Encoder:
        if isinstance(kind, StandInType):
            return lambda value: self.keys[id(value)]
        encoder = super().encoder_for(kind)
        if encoder == self.encode_other:
            record = self.classes.describe_record(kind)
            if record and not _has_methods(kind):
                return self.record_encoder(kind, record)
        return encoder

    def encode_other(self, value: Any) -> Encoded:
        if id(value) in self.keys:
            return self.keys[id(value)]
        if isinstance(value, StandInMethod):
            return ["method", self.encode(value._subject), value._name]
        if isinstance(value, MissingName):
            value()  # It raises the error that says why it is missing.
        if issubclass(type(value), (type, FunctionType)) and (name := self.classes.by_name(value)):
            return name
        self.caller.call_log.shares_code = True
        return self.lender.lend(value)

    def encode_error(self, error: BaseException) -> Encoded:
        self.caller.call_log.shares_code = True
        return self.lender.lend_error(error)

    def _decode_loan(self, key: str, has_new_attribute: bool = False) -> Any:
        if has_new_attribute:
            self.caller.doubt("the code set an attribute on the test's function, which the test cannot see")
        self.caller.call_log.shares_code = True
        return self.lender.lent(key)

    def _decode_handle(self, key: str, encoded_class: Encoded, encoded_carried: list[Encoded] | None) -> Any:
        kind = self._decode(encoded_class)
        carried = self._decode_all(encoded_carried or [])
        if not isinstance(kind, StandInType) or type(key) is not str:
            raise MalformedMessage("a handle has no class")
        if kind._foreign:
            self.foreign.append(kind.__name__)
        if key not in self._stand_ins:
            stand_in = self._new_stand_in(kind, carried)
            self.keys[id(stand_in)] = ["handle", key]
            if kind._is_coroutine:
                self.caller.call_log.shares_code = True
                self._awaited.append(stand_in)
                stand_in = as_coroutine(stand_in)
                self.keys[id(stand_in)] = ["handle", key]
            self._stand_ins[key] = stand_in
        return self._stand_ins[key]

    def _new_stand_in(self, kind: Any, carried: list[Any]) -> Any:
        """An object of a stand-in class. `carried` is an exception's text and arguments, or a base type's value."""
        if issubclass(kind, BaseException):
            built_in = next(base for base in kind.__mro__ if base.__module__ == "builtins")
            error = built_in.__new__(kind)
            object.__setattr__(error, "args", tuple(carried[1:]))
            self.error_texts[id(error)] = str(carried[0])
            return error
        for base in handles.CARRIED_BASES:
            if issubclass(kind, base):
                return base.__new__(kind, carried[0])
        return object.__new__(kind)

    def _decode_class(self, key: str, *described: Any) -> Any:
        """The stand-in for a class. Its description comes with its first use in each test."""
        if not described:
            return self._stand_ins[key]
        if key in self._stand_ins:
            self._decode_all(described[1])  # Its bases, which may be described here for the first time.
            return self._stand_ins[key]
        description = handles.ClassDescription(*described)
        is_expected = description.name in self.interface.classes and handles.FOREIGN not in description.traits
        bases = self._decode_all(description.bases)
        kind = make_stand_in_class(self, description, bases, is_expected=is_expected)
        self._stand_ins[key] = kind
        self.keys[id(kind)] = ["class", key]
        return kind


def _has_methods(kind: type) -> bool:
    """Whether a test has given its own record public methods, which would be missing on the other side."""
    members = [member for name, member in vars(kind).items() if not name.startswith("_")]
    return any(isinstance(member, (FunctionType, property, classmethod, staticmethod)) for member in members)
