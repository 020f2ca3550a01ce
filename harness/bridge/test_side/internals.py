"""Notices a test that looks inside a submitted module, class, function or object.

A stand-in has none of the real thing's insides, so such a test would pass or fail whatever the student wrote.
"""

import sys
from types import FrameType

_INTERNAL_NAMES = frozenset(
    {
        "__annotations__",
        "__closure__",
        "__code__",
        "__dataclass_params__",
        "__defaults__",
        "__dict__",
        "__dir__",
        "__func__",
        "__globals__",
        "__kwdefaults__",
        "__signature__",
        "__slots__",
        "__wrapped__",
    }
)
CLASS_INTERNALS = frozenset({"__abstractmethods__", "__init__", "__repr__", "__subclasses__"})
# These look inside things on behalf of whoever called them.
_INSPECTION_MODULES = ("annotationlib", "dis", "doctest", "inspect", "pydoc", "typing")
_NOT_TESTS = sys.stdlib_module_names | {"_pytest", "harness", "pluggy"}


def is_internal(name: str) -> bool:
    """Whether the name is private, or one by which Python shows how a thing is built."""
    return name in _INTERNAL_NAMES or (name.startswith("_") and not name.endswith("__"))


def is_asked_by_a_test(frame: FrameType | None) -> bool:
    """Whether the code in this frame is a test's, or is inspecting something for a test.

    pytest and the standard library look at internal names for reasons of their own, which does no harm.
    """
    while frame is not None and _package(frame) in _INSPECTION_MODULES:
        frame = frame.f_back
    return frame is not None and is_test_code(frame)


def is_test_code(frame: FrameType) -> bool:
    return _package(frame) not in _NOT_TESTS


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
