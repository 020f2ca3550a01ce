"""What a test holds in place of the module's own functions and classes.

stand_in_objects.py has the stand-ins for objects, and stand_in_modules.py those for modules.
"""

import abc
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from harness.bridge.protocol import inspection
from harness.bridge.protocol.codec import CannotCross
from harness.bridge.protocol.messages import AnswerKind, Op, is_public
from harness.bridge.test_side.caller import Caller, StandInRegistry
from harness.bridge.test_side.internals import CLASS_INTERNALS, is_internal, is_test_code


class StandInMethod:
    """A stand-in for a module's function, or for a method. The real one is looked up by name at each call."""

    def __init__(self, caller: Caller, subject: Any, name: str) -> None:
        self._caller = caller
        self._subject = subject
        self._name = name

    def __deepcopy__(self, memo: object) -> "StandInMethod":
        return self

    def __copy__(self) -> "StandInMethod":
        return self

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._caller.request(Op.METHOD, self._subject, self._name, args, kwargs)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        if self._caller.muted:
            return None
        return self._caller.request(Op.GET, self, "__doc__")

    def __getattr__(self, name: str) -> Any:
        if name in inspection.NAMES:  # A decorator may have given the real one another.
            is_for_a_test = is_test_code(sys._getframe(1)) and not self._caller.muted
            return self._caller.request(Op.INSPECT, self, name) if is_for_a_test else self._name
        if is_internal(name):
            self._caller.note_look_inside(name, sys._getframe(1))
        elif is_public(name) and self._caller.is_instructors_look(sys._getframe(1)):
            value = self._caller.request(Op.GET, self, name)  # Such as a count that a decorator keeps.
            return self._caller.method(self, name) if value is AnswerKind.IS_METHOD else value
        raise AttributeError(f"'function' object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if is_public(name) and self._caller.is_instructors_look(sys._getframe(1)):
            self._caller.request(Op.SET, self, name, (value,))
        else:
            super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<function {self._name}>"


StandInMethod.__name__ = "function"  # For Python's own messages, such as "'function' object is not iterable".


class MissingName:
    """A stand-in for a name that could not be imported, so that only the tests which use it fail."""

    def __init__(self, name: str, complain: Callable[[], NoReturn]) -> None:
        self.__name__ = name
        self.__doc__ = None
        self._complain = complain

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
    """The metaclass of a stand-in for a class. Calling such a class, or using its attributes, makes a request."""

    _codec: StandInRegistry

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
        if is_public(name):
            codec = cls._codec
            if codec.has_key(cls) and not codec.caller.muted:
                return codec.caller.attribute(cls, name)
        if name != "_codec" and (is_internal(name) or name in CLASS_INTERNALS) and cls._codec.has_key(cls):
            cls._codec.caller.note_look_inside(name, sys._getframe(1))
        return super().__getattribute__(name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if cls._codec.has_key(cls):
            cls._codec.caller.change(cls, name, (value,), sys._getframe(1))
        else:
            super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        cls._codec.caller.change(cls, name, (), sys._getframe(1))

    def __dir__(cls) -> list[str]:
        return [*super().__dir__(), *real_names(cls._codec.caller, cls, sys._getframe(1))]

    def __repr__(cls) -> str:
        return f"<class {cls.__name__!r}>"


def real_names(caller: Caller, stand_in: Any, frame: FrameType) -> tuple[str, ...]:
    """What `dir`, called in this frame, adds to a stand-in's own names: the public ones, for a mock's `spec`."""
    caller.note_look_inside("__dir__", frame)
    if frame.f_globals.get("__name__") != "unittest.mock":
        return ()
    if frame.f_code.co_name == "create_autospec":  # It would take the signatures of stand-ins.
        caller.refuse("the autospec of a submitted class or object")
    return tuple(map(str, caller.request(Op.INSPECT, stand_in, inspection.PUBLIC_NAMES)))


def forwarded_operator(name: str) -> Callable[..., Any]:
    """A stand-in's method that applies this operator to the real object."""

    def forward(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if name in ("__exit__", "__aexit__"):
            args = (*args[:2], None)  # The traceback cannot cross.
        elif name == "__deepcopy__":
            args = ()  # Nor can the memo.
        return self._codec.caller.request(Op.OPERATOR, self, name, args, kwargs)

    return forward


class StandInEnumType(StandInType):
    """The metaclass of a stand-in for an enum, which is also a collection of its members."""

    __iter__ = forwarded_operator("__iter__")
    __reversed__ = forwarded_operator("__reversed__")
    __len__ = forwarded_operator("__len__")
    __getitem__ = forwarded_operator("__getitem__")
    __contains__ = forwarded_operator("__contains__")

    def __bool__(cls) -> bool:
        return True
