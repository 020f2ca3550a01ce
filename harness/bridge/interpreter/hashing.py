"""Pins the hash of an object whose class does not define one.

Python would use the object's address, so a set of such objects would have another order in every run, and a grade could
change with it. Here the objects are numbered instead, in the order in which they are first hashed.
"""

import builtins
import dataclasses
import itertools
import sys
import weakref
from types import FunctionType
from typing import Any

_numbers: dict[int, int] = {}  # By address.
# By address: a weak reference or the object itself, so that the address is not used again unnoticed.
_address_guards: dict[int, object] = {}
_DEFINED_IN_PYTHON = 1 << 9  # Py_TPFLAGS_HEAPTYPE, a flag of a type.
_counter = itertools.count(1)


def numbered_hash(self: object) -> int:
    """A `__hash__` that gives each object the next number when it is first hashed."""
    try:
        return _numbers[id(self)]
    except KeyError:
        return _give_number(self)


def numbered_id(value: object, /) -> int:
    """The `id` that student code gets, since `id` is a common way to hash objects and to break ties between them."""
    if type(value).__flags__ & _DEFINED_IN_PYTHON:
        return numbered_hash(value)
    return id(value)


def _give_number(value: object) -> int:
    address = id(value)

    def forget(_: object, numbers: Any = _numbers, guards: Any = _address_guards) -> None:
        numbers.pop(address, None)
        guards.pop(address, None)

    try:
        _address_guards[address] = weakref.ref(value, forget)
    except TypeError:  # Its class has __slots__.
        _address_guards[address] = value
    return _numbers.setdefault(address, next(_counter))


def pin_hashes(folder: str) -> None:
    """Give `numbered_hash` to the classes without a hash that files in this folder define from now on."""
    build_class = builtins.__build_class__
    make_dataclass = dataclasses._process_class  # type: ignore[attr-defined]

    def is_in_folder(module_variables: dict[str, Any]) -> bool:
        return str(module_variables.get("__file__")).startswith(folder)

    def build_pinned_class(body: FunctionType, /, *args: Any, **options: Any) -> Any:
        kind = build_class(body, *args, **options)
        if isinstance(kind, type) and is_in_folder(body.__globals__):
            _prefer_a_real_hash(kind)
            # A decorator may want to give the class a hash, and would take ours for the student's own.
            is_decorated = body.__code__.co_firstlineno != sys._getframe(1).f_lineno
            if not is_decorated:
                _pin(kind)
        return kind

    def make_pinned_dataclass(*args: Any, **options: Any) -> Any:
        kind = make_dataclass(*args, **options)
        module = sys.modules.get(kind.__module__)
        if is_in_folder(getattr(module, "__dict__", {})):
            _pin(kind)
        return kind

    builtins.__build_class__ = build_pinned_class  # type: ignore[assignment]
    dataclasses._process_class = make_pinned_dataclass  # type: ignore[attr-defined]


def _pin(kind: Any) -> None:
    if _hashes(kind)[0] is vars(object)["__hash__"]:
        type.__setattr__(kind, "__hash__", numbered_hash)


def _prefer_a_real_hash(kind: Any) -> None:
    """In `class Point(Mixin, tuple)`, the hash that Mixin got from us must not hide the tuple's."""
    hashes = _hashes(kind)
    real = [found for found in hashes[:-1] if found is not numbered_hash]
    if hashes[0] is numbered_hash and real:
        type.__setattr__(kind, "__hash__", real[0])


def _hashes(kind: type) -> list[Any]:
    """Each `__hash__` that the class has or inherits, the nearest first."""
    return [vars(base)["__hash__"] for base in kind.__mro__ if "__hash__" in vars(base)]
