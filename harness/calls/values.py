"""The arguments and results of calls, as the grader holds them.

Standard values are themselves. Whatever would need an assignment's code to exist is one of the classes here.
"""

import collections
import decimal
import fractions
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from harness.bridge.protocol import value_types
from harness.bridge.protocol.messages import Encoded, pack
from harness.text import encodable

# The standard types that the grader reads, by their tags. A call with any other is left alone.
CONTAINERS = ("list", "set", "dict", "OrderedDict", "Counter", "deque")
FROZEN_CONTAINERS = ("tuple", "frozenset")
COMPOSITES = ("Fraction", "Decimal", "date", "timedelta", "range", "complex")

_TAGS = {value_types.MUTABLE[tag]: tag for tag in CONTAINERS}
_TAGS |= {value_types.IMMUTABLE[tag].kind: tag for tag in (*FROZEN_CONTAINERS, *COMPOSITES)}
_UNORDERED = (set, frozenset)
_RELATIVE_TOLERANCE = 1e-6  # Those of `pytest.approx`.
_ABSOLUTE_TOLERANCE = 1e-12

COLLECTIONS = (list, tuple, set, frozenset, collections.deque)
NUMBERS = (int, float, fractions.Fraction, decimal.Decimal)


class Unreadable(Exception):
    """A signal that a message holds something that the grader does not read, or cannot write."""


@dataclass(frozen=True)
class Named:
    """A module, or with a name, a class or function of that module."""

    module: str
    name: str = ""


@dataclass(frozen=True)
class Variable:
    """An object that stays in the module process."""

    number: int
    of: Named  # Its class.
    is_foreign: bool = False  # The modules under test do not define that class.
    is_iterator: bool = False


@dataclass(frozen=True)
class Record:
    """An object of a provided frozen dataclass."""

    of: Named
    fields: tuple[tuple[str, Any], ...]


@dataclass(unsafe_hash=True)
class Instance:
    """Any other object of a provided class: a named tuple, a member of an enum, or one with attributes."""

    tag: str
    of: Named
    parts: list[Any] = field(hash=False)  # As the codec lists them.


def is_number(value: Any) -> bool:
    return type(value) in NUMBERS


def parts_of(value: Any) -> list[Any]:
    """What a value holds directly. A set's items come in an order that is the same in every run."""
    if isinstance(value, _UNORDERED):
        return sorted(value, key=repr)
    if isinstance(value, COLLECTIONS):
        return list(value)
    if isinstance(value, dict):
        return value_types.flatten(value)
    if isinstance(value, Instance):
        return value.parts
    return []


def all_inside(value: Any) -> Iterator[Any]:
    """The value, and all that it holds at any depth."""
    yield value
    for part in parts_of(value):
        yield from all_inside(part)


def variables_in(value: Any) -> list[Variable]:
    return [part for part in all_inside(value) if isinstance(part, Variable)]


def is_same_value(expected: Any, actual: Any) -> bool:
    """Whether a test would take them as equal: floats may differ by rounding, and objects need only be of one class."""
    if isinstance(expected, Variable) and isinstance(actual, Variable):
        return expected.of.name == actual.of.name
    if {type(expected), type(actual)} in ({float}, {float, int}):
        return _is_close(expected, actual)
    if type(expected) in (list, tuple) and type(actual) is type(expected):
        return len(expected) == len(actual) and all(map(is_same_value, expected, actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        has_same_keys = expected.keys() == actual.keys()
        return has_same_keys and all(is_same_value(expected[key], actual[key]) for key in expected)
    return bool(expected == actual)


def _is_close(expected: float, actual: float) -> bool:
    try:
        both_nan = math.isnan(expected) and math.isnan(actual)
    except OverflowError:  # An int that no float can hold.
        return False
    return both_nan or math.isclose(expected, actual, rel_tol=_RELATIVE_TOLERANCE, abs_tol=_ABSOLUTE_TOLERANCE)


def encode(value: Any, handles: Mapping[Variable, str]) -> Encoded:
    """The value as the bridge's codec writes it. Raises Unreadable for a variable that has no key in `handles`."""

    def encode_all(values: Any) -> list[Encoded]:
        return [encode(part, handles) for part in values]

    match value:
        case int() if value.bit_length() > 63:
            return ["int", hex(value)]
        case str() if encodable(value) != value:
            return ["str", value.encode("utf-8", "surrogatepass")]
        case None | int() | float() | str():
            return value
        case bytes():
            return ["bytes", value]
        case Variable():
            if value not in handles:
                raise Unreadable
            return ["handle", handles[value]]
        case Named(module, name):
            encoded: Encoded = ["module", module]
            for attribute in filter(None, name.split(".")):
                encoded = ["method", encoded, attribute]
            return encoded
        case Record(of, fields):
            return pack((f"{of.module}:{of.name}", dict(fields)))
        case Instance(tag, of, parts):
            return [tag, ["provided", of.module, of.name], *encode_all(parts)]
    tag = _TAGS[type(value)]
    if isinstance(value, _UNORDERED):
        return [tag, *encode_all(parts_of(value))]
    if tag in CONTAINERS:
        return [tag, *encode_all(value_types.contents(value))]
    return [tag, *encode_all(value_types.IMMUTABLE[tag].parts(value))]
