"""The standard library's types that cross the bridge by value."""

import collections
import datetime
import decimal
import fractions
import functools
import itertools
import pathlib
import zoneinfo
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType, MemberDescriptorType, SimpleNamespace
from typing import Any, NamedTuple

from harness.bridge.protocol import library_values


class Immutable(NamedTuple):
    """How the values of one immutable type cross."""

    kind: type
    parts: Callable[[Any], Any]  # Takes a value apart.
    build: Callable[..., Any]  # Makes an equal value from those parts.


def _time_parts(value: datetime.time | datetime.datetime) -> tuple[Any, ...]:
    return (value.hour, value.minute, value.second, value.microsecond, value.tzinfo, value.fold)


_PATH = type(pathlib.Path())
# The keys of IMMUTABLE and MUTABLE are the tags that the types have in a message.
IMMUTABLE = {
    "tuple": Immutable(tuple, tuple.__iter__, lambda *items: items),
    "frozenset": Immutable(frozenset, frozenset.__iter__, lambda *items: frozenset(items)),
    "complex": Immutable(complex, lambda v: (v.real, v.imag), lambda real, imag: complex(float(real), float(imag))),
    "range": Immutable(range, lambda v: (v.start, v.stop, v.step), range),
    "slice": Immutable(slice, lambda v: (v.start, v.stop, v.step), slice),
    "Fraction": Immutable(fractions.Fraction, lambda v: v.as_integer_ratio(), lambda a, b: fractions.Fraction(a, b)),
    "Decimal": Immutable(decimal.Decimal, lambda v: (decimal.Decimal.__str__(v),), decimal.Decimal),
    "datetime": Immutable(
        datetime.datetime,
        lambda v: (v.year, v.month, v.day, *_time_parts(v)),
        lambda *parts: datetime.datetime(*parts[:-1], fold=parts[-1]),
    ),
    "date": Immutable(datetime.date, lambda v: (v.year, v.month, v.day), datetime.date),
    "time": Immutable(datetime.time, _time_parts, lambda *parts: datetime.time(*parts[:-1], fold=parts[-1])),
    "timedelta": Immutable(datetime.timedelta, lambda v: (v.days, v.seconds, v.microseconds), datetime.timedelta),
    "timezone": Immutable(datetime.timezone, lambda v: v.__getinitargs__(), datetime.timezone),
    "zone": Immutable(zoneinfo.ZoneInfo, lambda v: (v.key,), zoneinfo.ZoneInfo),
    "Path": Immutable(_PATH, lambda v: (str(v),), _PATH),
    "keys": Immutable(type({}.keys()), iter, lambda *keys: dict.fromkeys(keys).keys()),
    "values": Immutable(type({}.values()), iter, lambda *values: dict(enumerate(values)).values()),
    "items": Immutable(type({}.items()), iter, lambda *items: dict(items).items()),
    "view": Immutable(MappingProxyType, lambda v: v.items(), lambda *items: MappingProxyType(dict(items))),
    "NotImplemented": Immutable(type(NotImplemented), lambda _: (), lambda: NotImplemented),
    "Ellipsis": Immutable(type(...), lambda _: (), lambda: ...),
}
_WRAPPERS = (collections.UserList, collections.UserDict, collections.UserString, collections.ChainMap)
MUTABLE: dict[str, type] = {
    "list": list,
    "OrderedDict": collections.OrderedDict,
    "Counter": collections.Counter,
    "defaultdict": collections.defaultdict,
    "dict": dict,
    "set": set,
    "deque": collections.deque,
    "bytearray": bytearray,
    "SimpleNamespace": SimpleNamespace,
    **{kind.__name__: kind for kind in _WRAPPERS},
}
ATOMS = frozenset({type(None), bool, int, float, str})  # These stand for themselves in a message.
SCALARS = (bool, int, float, str, bytes)
# These classes may themselves be passed or returned. None of them reaches a file or runs code.
TYPES: dict[str, type] = {
    **{kind.__name__: kind for kind in (*SCALARS, object, tuple, frozenset, complex, type(None))},
    **MUTABLE,
    **{name: IMMUTABLE[name].kind for name in ("Fraction", "Decimal", "date", "datetime")},
}


def empty(kind: Any) -> Any:
    """A new object of a type in MUTABLE, for `fill`."""
    if kind in _WRAPPERS:
        return kind.__new__(kind)
    return kind()


def flatten(mapping: Mapping[Any, Any]) -> list[Any]:
    """Its keys and values in turn: [key, value, key, value, ...]."""
    return list(itertools.chain.from_iterable(mapping.items()))


def pairs(flat: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """The reverse of `flatten`. Raises ValueError if a key has no value."""
    return zip(flat[::2], flat[1::2], strict=True)


def contents(value: Any) -> list[Any]:
    """All that a mutable object holds, flat: a container's items, or an object's attribute names and values."""
    if isinstance(value, (list, set, bytearray)):
        return list(value)
    if isinstance(value, collections.deque):
        return [value.maxlen, *value]
    if isinstance(value, dict):
        flat = flatten(value)
        if isinstance(value, collections.defaultdict):
            return [value.default_factory, *flat]
        return flat
    kind: type = type(value)
    if library_values.is_mutable(kind):
        return library_values.contents(value)
    slots = [name for name in _slots(kind) if hasattr(value, name)]
    attributes = {name: getattr(value, name) for name in slots}
    return flatten(attributes | getattr(value, "__dict__", {}))


def fill(value: Any, flat: list[Any]) -> None:
    """The reverse of `contents`, in place."""
    if isinstance(value, (list, bytearray)):
        value[:] = flat
    elif isinstance(value, set):
        if value != set(flat):
            value.clear()
            value.update(flat)
    elif isinstance(value, collections.deque):
        collections.deque.__init__(value, flat[1:], flat[0])
    elif isinstance(value, dict):
        if isinstance(value, collections.defaultdict):
            value.default_factory = flat[0]
            flat = flat[1:]
        value.clear()
        for key, item in pairs(flat):
            value[key] = item
    elif library_values.is_mutable(type(value)):
        library_values.fill(value, flat)
    else:
        _fill_attributes(value, dict(pairs(flat)))


def _fill_attributes(value: Any, attributes: dict[Any, Any]) -> None:
    kind: type = type(value)
    slots = _slots(kind)
    getattr(value, "__dict__", {}).clear()
    for name, item in attributes.items():
        if not isinstance(name, str) or name.startswith("__"):
            raise ValueError("an attribute has no proper name")
        if name in slots:
            object.__setattr__(value, name, item)
        elif not callable(getattr(kind, name, None)):  # Student code may not replace a provided class's method.
            value.__dict__[name] = item


@functools.cache
def _slots(kind: type) -> list[str]:
    names = []
    for base in kind.__mro__:
        for name, member in vars(base).items():
            if type(member) is MemberDescriptorType and name != "__dict__":
                names.append(name)
    return names
