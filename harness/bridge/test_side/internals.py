"""Notices a test that looks inside a submitted module, class, function or object.

A stand-in has none of the real thing's insides, so such a test would pass or fail whatever the student wrote.
"""

import sys
from types import FrameType

_INTERNAL_NAMES = frozenset(
    f"__{name}__"
    for name in (
        *("annotations", "closure", "code", "dataclass_params", "defaults", "dict", "dir", "func", "globals"),
        *("kwdefaults", "signature", "slots", "wrapped"),
    )
)
CLASS_INTERNALS = frozenset({"__abstractmethods__", "__init__", "__repr__", "__subclasses__"})
_ASK_FOR_OTHERS = ("annotationlib", "dis", "doctest", "inspect", "pydoc", "typing")
_NOT_TESTS = sys.stdlib_module_names | {"_pytest", "harness", "pluggy"}


def is_internal(name: str) -> bool:
    return name in _INTERNAL_NAMES or (name.startswith("_") and not name.endswith("__"))


def is_asked_by_a_test(frame: FrameType | None) -> bool:
    """pytest and the standard library look at such names for reasons of their own, which does no harm."""
    while frame is not None and _package(frame) in _ASK_FOR_OTHERS:
        frame = frame.f_back
    return frame is not None and _package(frame) not in _NOT_TESTS


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
