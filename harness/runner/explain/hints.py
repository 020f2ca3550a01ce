"""Hints at why two values are not equal, or a name is unknown. Each says only what has been checked."""

import math
import numbers
import re
import sys
import unicodedata
from types import FunctionType, MethodType, ModuleType
from typing import Any

from harness.bridge.protocol import library_values, value_types
from harness.bridge.protocol.exceptions import error_text
from harness.bridge.protocol.messages import Interface
from harness.bridge.test_side.stand_ins import StandInMethod
from harness.runner.explain.code_site import is_stand_in
from harness.runner.explain.library_diff import has_items
from harness.runner.explain.value_text import describe_at_length, tidy_text
from harness.text import common_start_length

_FUNCTION_TYPES = (FunctionType, MethodType, StandInMethod)
_PLAIN_TYPES = {*value_types.TYPES.values()} - {type(None)}


def hint_from_values(op: str, expected: Any, actual: Any) -> str:
    """`op` is "==" or "is"."""
    if type(actual) in _FUNCTION_TYPES and type(expected) in _PLAIN_TYPES:
        return "The actual value is a function or a method itself, and not its result."
    if type(expected) is str and type(actual) is str:
        return _look_alike_characters(expected, actual)
    if _types_matter(op, expected, actual):
        ours, theirs = (tidy_text(type(value).__name__) for value in (expected, actual))
        return f"The actual value has the type `{theirs}`, and the expected one `{ours}`."
    if op == "==" and issubclass(type(actual), float) and not is_stand_in(actual) and math.isnan(actual):
        return "`nan` means that a calculation had no answer. It is not equal to anything."
    text = describe_at_length(actual)
    if text != describe_at_length(expected) or "characters cut" in text:
        return ""
    if op == "is":
        return "The test needs the very same object, and this is another one."
    if type(expected) is type(actual) and _compares_by_identity(actual):
        name = tidy_text(type(actual).__name__)
        return f"These are two objects, and `{name}` has no `__eq__` method, so `==` says that they differ."
    if " object>" in text:  # What they hold is not known.
        return ""
    return "The two look alike, but `==` says that they differ."


def hint_from_unknown_name(error: BaseException, where: str, interface: Interface) -> str:
    """How to import a name that another of the student's modules has. `where` starts with the file that raised."""
    if not isinstance(error, NameError):
        return ""
    found = re.match(r"name '(\w+)' is not defined", error_text(error))
    if not found:
        return ""
    name = found[1]
    for module, names in interface.names.items():
        if name not in names or module in interface.packages:
            continue
        file = interface.file_of(module)
        if _has_own_name(module, name) and not where.startswith(file):
            return f"`{name}` is in {file}. To use it in another file, write `from {module} import {name}` there."
    return ""


def _has_own_name(module: str, name: str) -> bool:
    """A stand-in is not asked, since it could give away the reference's names."""
    imported = sys.modules.get(module)
    return type(imported) is ModuleType and name in vars(imported)


def _look_alike_characters(expected: str, actual: str) -> str:
    start = common_start_length(expected, actual)
    characters = expected[start : start + 1] + actual[start : start + 1]
    if len(characters) < 2 or characters.isascii():
        return ""
    ours, theirs = (unicodedata.name(character, ascii(character)).lower() for character in characters)
    return f"The first character that differs is the {theirs}, in place of the {ours}."


def _types_matter(op: str, expected: Any, actual: Any) -> bool:
    """Whether the value could not have been right, whatever it held."""
    kinds = (type(expected), type(actual))
    if has_items(expected) and library_values.library_of(kinds[0]) == "pandas":
        return {kind.__name__ for kind in kinds} == {"DataFrame", "Series"}
    if kinds[0] is kinds[1] or kinds[0] not in _PLAIN_TYPES or actual is None:
        return False
    if op == "is":
        return True
    if kinds[1] not in _PLAIN_TYPES:
        return _compares_by_identity(actual)
    families = (numbers.Number, dict, (set, frozenset), (bytes, bytearray))
    return not any(all(issubclass(kind, family) for kind in kinds) for family in families)


def _compares_by_identity(value: Any) -> bool:
    if is_stand_in(value):
        return "__eq__" not in getattr(type(value), "_operators", ["__eq__"])
    return not any("__eq__" in vars(base) for base in type(value).__mro__[:-1])
