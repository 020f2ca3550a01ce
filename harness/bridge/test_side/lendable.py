"""Decides what a test may lend to student code, and how much of it student code may use.

Student code may call what it was handed, and the public methods of a fake. It may never read an attribute, since a
fake can hold the answers that the test expects.
"""

import collections.abc
import functools
import inspect
import io
import operator
import pkgutil
import random
import sys
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType, MethodWrapperType
from typing import Any

from harness.bridge.protocol import handles, value_types
from harness.bridge.protocol.codec import CannotCross
from harness.bridge.protocol.loans import LentFunction, LibraryName
from harness.files import PACKAGE
from harness.sandbox.folders import library_path

BOUND_METHODS = (MethodType, BuiltinFunctionType, MethodWrapperType)
_CALLABLE_OBJECTS = (functools.partial, operator.itemgetter, operator.attrgetter, operator.methodcaller)
# All the public methods of these library classes may be called. None of them leads to anything else.
_OPEN_CLASSES = (io.IOBase, random.Random, GeneratorType)
_OPEN_MODULES = ("asyncio.queues", "asyncio.locks", "collections.abc")  # The same for all their classes.
_FILE_SETTINGS = ("closed", "encoding", "errors", "mode")  # Libraries ask for these before they read a file.
_ITERATION = frozenset({"__iter__", "__next__", "__aiter__", "__anext__"})
_VALUE_TYPES = (*value_types.SCALARS, *value_types.MUTABLE.values(), tuple, frozenset)
_TEST_TOOLS = ("_pytest", "pytest", "unittest")  # Their functions act on the test's own process.
# Unless the test has set them, a mock has these as any object does, and its text would give away its address.
_MOCK_DEFAULTS = ("__eq__", "__ne__", "__hash__", "__str__", "__repr__")

_library_folders = functools.cache(library_path)


def is_library(module_name: object) -> bool:
    """Whether this names a module of Python's own or an installed one, rather than the assignment's or a test's."""
    module = sys.modules.get(str(module_name))
    if module is None:
        return False
    file = getattr(module, "__dict__", {}).get("__file__")
    if not file:
        return str(module_name).partition(".")[0] in sys.stdlib_module_names
    return str(file).startswith((*_library_folders(), str(PACKAGE)))


def library_name(value: Any) -> LibraryName | None:
    """The name by which any process can import this very function or class, if a library has it."""
    if not callable(value) or is_mock(value) or not is_library(type(value).__module__):
        return None
    owner = getattr(value, "__objclass__", value)  # The class of a method such as `str.lower`.
    name = getattr(value, "__qualname__", None) or getattr(value, "__name__", "")
    module = getattr(owner, "__module__", None) or type(value).__module__
    if not is_library(module) or module.partition(".")[0] in _TEST_TOOLS:
        return None
    try:
        found = pkgutil.resolve_name(f"{module}:{name}")
    except (ValueError, AttributeError):
        return None
    return LibraryName(module, name) if found is value else None


def is_mock(value: object) -> bool:
    mock = sys.modules.get("unittest.mock")
    return mock is not None and issubclass(type(value), mock.NonCallableMock)


def is_mock_of_class(value: object, class_name: str) -> bool:
    return is_mock(value) and issubclass(type(value), getattr(sys.modules["unittest.mock"], class_name))


def name_of_mock(value: object) -> str | None:
    """The `__name__` that a test has given to a mock, or that an `AsyncMock` comes with."""
    name = vars(value).get("__name__") if is_mock(value) else None
    return name if type(name) is str else None


def _is_sentinel(value: object) -> bool:
    """Whether this is `object()` or one of `mock.sentinel`, which have nothing but their identity."""
    mock = sys.modules.get("unittest.mock")
    return type(value) is object or (mock is not None and type(value) is type(mock.DEFAULT))


def is_fake(value: object) -> bool:
    """Whether student code may use this through its methods and operators."""
    kind = type(value)
    if issubclass(kind, (type, *_VALUE_TYPES)):  # Python's own code would not treat a proxy as a list or a number.
        return False
    is_iterator = hasattr(kind, "__next__") or hasattr(kind, "__anext__")
    return is_mock(value) or _is_sentinel(value) or is_iterator or _is_open(value, kind)


def is_function(value: object) -> bool:
    """Whether student code may call this, and do nothing else with it."""
    is_cached = hasattr(type(value), "cache_info")
    return inspect.isroutine(value) or is_cached or isinstance(value, (type, *BOUND_METHODS, *_CALLABLE_OBJECTS))


def describe_function(function: Any) -> LentFunction:
    """What a decorator may copy from the function, without its default values."""
    try:
        parameters = inspect.signature(function).parameters.values()
        described = [(one.name, int(one.kind), one.default is not one.empty) for one in parameters]
    except (ValueError, TypeError):  # Some built-in functions have no signature.
        described = None
    doc = function.__doc__
    return LentFunction(
        name=str(getattr(function, "__name__", type(function).__name__)),
        doc=doc if type(doc) is str else None,
        parameters=described,
        is_async=inspect.iscoroutinefunction(function),
        binds=type(function) is FunctionType,
    )


def operators_of(fake: Any) -> frozenset[str]:
    """The operators that student code may apply to a fake."""
    return frozenset(name for name in handles.OPERATORS if _offers_operator(fake, name))


def _offers_operator(fake: Any, name: str) -> bool:
    owner = _class_that_defines(type(fake), name)
    if owner is None or owner is object or vars(owner)[name] is None:
        return False
    member = vars(owner)[name]
    if is_mock(fake):
        is_set_by_the_test = owner is type(fake) and type(member).__name__ != "MagicProxy"
        return is_set_by_the_test or name not in _MOCK_DEFAULTS
    if name == "__repr__":  # One that `dataclass` or a library has written would show the attributes.
        return not is_library(owner.__module__) and not hasattr(member, "__wrapped__")
    return name in _ITERATION or _is_open(fake, owner)


def method_of(fake: Any, name: str) -> Any:
    """A public method of the fake. Raises AttributeError if it has no such name, and CannotCross for anything else."""
    refusal = CannotCross(f"the attribute {name} of the test's {type(fake).__name__}")
    if name.startswith("_"):
        raise refusal
    if name in _FILE_SETTINGS and issubclass(type(fake), io.IOBase):
        return getattr(fake, name)
    if is_mock(fake):
        if _is_part_of_every_mock(fake, name):
            raise refusal
    elif not _may_be_looked_up(fake, name):
        raise refusal
    method = getattr(fake, name)
    if not (is_mock(method) or (callable(method) and not isinstance(method, type))):
        raise refusal
    return method


def _is_part_of_every_mock(mock: Any, name: str) -> bool:
    """Such as `return_value` and `reset_mock`, by which student code could read or forge what the test checks."""
    return hasattr(type(mock), name) or name == "method_calls"


def _may_be_looked_up(fake: Any, name: str) -> bool:
    """Whether finding the attribute runs no property, and leads into no library."""
    owner = _class_that_defines(type(fake), name)
    if owner is None:
        return not is_library(type(fake).__module__) or name not in getattr(fake, "__dict__", ())
    member = vars(owner)[name]
    return _is_open(fake, owner) and (callable(member) or isinstance(member, classmethod))


def open_library_class(fake: Any) -> type | None:
    """The nearest of the fake's classes that a library defines, if all its methods may be called."""
    classes = (kind for kind in type(fake).__mro__[:-1] if is_library(kind.__module__) and _is_open(fake, kind))
    return next(classes, None)


def _is_open(fake: Any, owner: type) -> bool:
    module = owner.__module__
    return issubclass(type(fake), _OPEN_CLASSES) or module in _OPEN_MODULES or not is_library(module)


def _class_that_defines(kind: type, name: str) -> type | None:
    return next((base for base in kind.__mro__ if name in vars(base)), None)


def is_awaitable(value: object) -> bool:
    return issubclass(type(value), collections.abc.Awaitable) and not is_mock(value)
