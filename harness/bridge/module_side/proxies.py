"""What student code holds in place of a test's functions and objects. A proxy has nothing of the test's but a key."""

import inspect
import pkgutil
import sys
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any

from harness.bridge.module_side.event_loops import EventLoops
from harness.bridge.module_side.refusal import Refused
from harness.bridge.protocol import exceptions, loans
from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.loans import (
    Action,
    Callback,
    LentAwaitable,
    LentError,
    LentErrorClass,
    LentFunction,
    LentObject,
    LibraryName,
)
from harness.bridge.protocol.messages import Encoded, is_public
from harness.sandbox.frames import MalformedMessage

CallBack = Callable[[Callback], Any]
# Decorators set these, and so does matplotlib on a patched `show`. They stay on the proxy.
_DESCRIPTIONS = ("__signature__", "__name__", "__qualname__", "__doc__", "__module__")
_SELF = inspect.Parameter("_lent", inspect.Parameter.POSITIONAL_ONLY)


class Proxies:
    """The module process's table of what tests have lent to it."""

    def __init__(self, codec: Codec, call_back: CallBack, loops: EventLoops, *, holds_reference: bool) -> None:
        self._codec = codec
        self._call_back = call_back
        self._loops = loops
        self._holds_reference = holds_reference
        self._proxies: dict[str, Any] = {}  # By key.
        self._keys: dict[int, str] = {}  # By id().
        self._never_methods: set[int] = set()  # By id(): the functions that stand for what does not bind.
        self._method_functions: dict[str, Any] = {}  # By `first_key`: what equal bound methods have in common.

    def encode(self, value: object) -> Encoded | None:
        """The loan that this stands for, if it is a proxy."""
        key = self._keys.get(id(value))
        if key is None:
            return None
        if type(value) is FunctionType and any(map(is_public, vars(value))):
            return [loans.TAG, key, True]
        return [loans.TAG, key]

    def is_proxy(self, value: object) -> bool:
        return id(value) in self._keys

    def as_class_attribute(self, value: Any) -> Any:
        """A function becomes a method in a class, but `log.append` does not, and nor may its proxy."""
        return staticmethod(value) if id(value) in self._never_methods else value

    def decode(self, key: str, shape: str, *details: Any) -> Any:
        description = loans.SHAPES[shape](*details)
        if key not in self._proxies:
            proxy = self._make(key, description)
            self._proxies[key] = proxy
            self._keys[id(proxy)] = key
        elif isinstance(description, LentError):
            self._make(key, description)  # Any lists in it are numbered.
        return self._proxies[key]

    def _make(self, key: str, description: loans.Description) -> Any:
        match description:
            case LentFunction(first_key=str(first_key)):
                return self._bound_method(first_key, description)
            case LentFunction():
                return self._function(key, description)
            case LentObject():
                return self._object(key, description)
            case LentAwaitable():
                return self._loops.proxy_for_awaitable(key, is_coroutine=description.is_coroutine)
            case LentErrorClass():
                return self._error_class(description)
            case LentError():
                return self._error(description)
            case LibraryName() if not self._holds_reference:
                return pkgutil.resolve_name(f"{description.module}:{description.name}")
        raise MalformedMessage("a library's function cannot be given to a correct solution")

    def _function(self, key: str, description: LentFunction, bound: tuple[inspect.Parameter, ...] = ()) -> Any:
        """`bound` has the first parameters of the proxy, whose values are not passed on."""
        call_back = self._call_back

        def call(*args: Any, **kwargs: Any) -> Any:
            return call_back(Callback(Action.OPERATOR, key, "__call__", args[len(bound) :], tuple(kwargs.items())))

        async def call_and_await(*args: Any, **kwargs: Any) -> Any:
            return await call(*args, **kwargs)

        function: Any = call_and_await if description.is_async else call
        function.__name__ = function.__qualname__ = description.name
        function.__doc__ = description.doc
        if description.parameters is not None:
            function.__signature__ = inspect.Signature([*bound, *map(_parameter, description.parameters)])
        if not description.binds:
            self._never_methods.add(id(function))
        return function

    def _bound_method(self, first_key: str, description: LentFunction) -> MethodType:
        """A new object, which like the real one is equal to its like but not the same."""
        if first_key not in self._method_functions:
            self._method_functions[first_key] = self._function(first_key, description, bound=(_SELF,))
        function = self._method_functions[first_key]
        return MethodType(function, function)

    def _object(self, key: str, description: LentObject) -> Any:
        call_back = self._call_back

        def find_method(proxy: object, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(f"{description.class_name!r} object has no attribute {name!r}")
            return call_back(Callback(Action.METHOD, key, name))

        def refuse_change(proxy: object, name: str, *value: object) -> None:
            raise Refused(f"a change to the attribute {name} of the test's {description.class_name}")

        def set_attribute(proxy: object, name: str, value: object) -> None:
            if name not in _DESCRIPTIONS:
                refuse_change(proxy, name)
            object.__setattr__(proxy, name, value)

        namespace: dict[str, Any] = {
            "__getattr__": find_method,
            "__setattr__": set_attribute,
            "__delattr__": refuse_change,
            "__repr__": lambda _: f"<{description.class_name} object>",
            # `copy` ends up here. With a `__copy__`, `itertools.tee` would take an iterator for one that has copies.
            "__reduce_ex__": lambda *_: _refuse_copy(description),
        }
        namespace |= {name: self._operator(key, name) for name in description.operators}
        own_hash = hash(key) if description.own_hash is None else description.own_hash
        namespace["__hash__"] = (lambda _: own_hash) if description.is_hashable else None
        if description.is_property:
            namespace["__get__"] = lambda proxy, *_: proxy()
            namespace["__set__"] = lambda proxy, _, value: proxy(value)
        if description.base:
            base = self._codec.decode(description.base)
            namespace["__class__"] = property(lambda _: base)  # For `isinstance`.
        proxy = type(description.class_name, (), namespace)()
        if description.name is not None:
            vars(proxy)["__name__"] = description.name
        if description.is_async:
            vars(proxy).update(_marks_of_an_async_function())
        return proxy

    def _operator(self, key: str, name: str) -> Callable[..., Any]:
        call_back = self._call_back

        def apply(proxy: object, /, *args: Any, **kwargs: Any) -> Any:
            if name in ("__exit__", "__aexit__"):
                args = (*args[:2], None)  # The traceback cannot cross.
            return call_back(Callback(Action.OPERATOR, key, name, args, tuple(kwargs.items())))

        return apply

    def _error_class(self, description: LentErrorClass) -> type:
        """The library's own class if this process has imported it, so that `except` finds it. Otherwise one like it."""
        bases = tuple(self._codec.decode_all(description.bases))
        kind = getattr(sys.modules.get(description.library), "__dict__", {}).get(description.name)
        if isinstance(kind, type) and issubclass(kind, BaseException):
            return kind
        return type(description.name, bases, {})

    def _error(self, description: LentError) -> BaseException:
        kind = self._codec.decode(description.error_class)
        args = tuple(self._codec.decode_all(description.args))
        attributes = self._codec.decode_all(description.attributes)
        if not isinstance(kind, type) or not issubclass(kind, BaseException):
            raise MalformedMessage("an exception's class does not fit it")
        return exceptions.rebuild(kind, "", description.text, args, attributes)


def _marks_of_an_async_function() -> dict[str, Any]:
    """The attributes by which `inspect` and `asyncio` take an `AsyncMock` for one."""

    async def model(*args: Any, **kwargs: Any) -> None: ...

    return {name: getattr(model, name) for name in ("__code__", "__defaults__", "__kwdefaults__", "__annotations__")}


def _parameter(described: tuple[str, Any, bool]) -> inspect.Parameter:
    name, kind, has_default = described
    return inspect.Parameter(name, kind, default=... if has_default else inspect.Parameter.empty)


def _refuse_copy(description: LentObject) -> None:
    raise Refused(f"a copy of the test's {description.class_name}")
