"""The part of a codec that writes and reads the values of NumPy and pandas."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from harness.bridge.protocol import library_values
from harness.bridge.protocol.layouts import Uncopyable
from harness.bridge.protocol.messages import Encoded
from harness.bridge.protocol.shared_objects import SharedObjects

MUTABLE_TAG = "library object"  # It is numbered, as a list is.
NUMBER_TAG = "numpy number"  # With a dtype's code and a plain number, which the grader can read without NumPy.
NAN_TAG = "numpy nan"

_NUMBER_CODES = frozenset("?bBhHiIlLqQefd")


class LibraryCodec:
    """One side's writer and reader of those values. What they hold goes through the codec's own functions."""

    def __init__(
        self,
        shared_objects: SharedObjects,
        encode_all: Callable[[Any], list[Encoded]],
        decode_all: Callable[[Any], list[Any]],
        count_items: Callable[[int], None],
    ) -> None:
        self._shared_objects = shared_objects
        self._encode_all = encode_all
        self._decode_all = decode_all
        self._count_items = count_items
        self._open: set[int] = set()  # By id(): the values around the one that is being written.
        self._known_parents: Any = None
        self.decoders: dict[str, Callable[..., Any]] = {
            MUTABLE_TAG: self._decode_mutable,
            NUMBER_TAG: _decode_number,
            NAN_TAG: lambda: importlib.import_module("numpy").nan,
            "library value": self._decode_immutable,
            "library type": library_values.named_class,
        }

    def begin_test(self) -> None:
        if self._known_parents:
            self._known_parents.forget_unused()

    def encoder_for(self, kind: type) -> Callable[[Any], Encoded] | None:
        """None for a type that is not one of theirs, or that does not cross by value. Encoders raise Uncopyable."""
        if library_values.is_mutable(kind):
            return self._encode_mutable
        if library_values.is_immutable(kind):
            return self._encode_immutable
        return None

    def _encode_immutable(self, value: Any) -> Encoded:
        code = getattr(getattr(value, "dtype", None), "char", "")
        if code in _NUMBER_CODES:
            return [NUMBER_TAG, code, *self._encode_all([value.item()])]
        return ["library value", *self._encode_all(library_values.contents(value))]

    def _decode_immutable(self, *data: Encoded) -> Any:
        value = library_values.build(self._decode_all(data))
        if not library_values.is_immutable(type(value)):
            raise ValueError("a scalar has the layout of something else")
        return value

    def _encode_mutable(self, value: Any) -> Encoded:
        if id(value) in self._open:
            raise Uncopyable("an array or a frame that holds itself")
        key = self._shared_objects.key(value)
        if key is not None:
            return ["same", key]
        self._count_items(int(getattr(value, "size", 1)))
        contents = library_values.contents(value)
        self._shared_objects.add(value).agreed = contents
        self._open.add(id(value))
        try:
            return [MUTABLE_TAG, self._describe_memory(value), *self._encode_all(contents)]
        finally:
            self._open.discard(id(value))

    def _decode_mutable(self, memory: Encoded, *data: Encoded) -> Any:
        number = self._shared_objects.reserve()
        contents = self._decode_all(data)
        value = library_values.build(contents)
        if not library_values.is_mutable(type(value)):
            raise ValueError("an array has the layout of something else")
        if library_values.is_plain_array(value):
            value = self._placed_in_memory(value, memory)
        self._shared_objects.place(number, value).agreed = contents
        return value

    # How an array lies in memory: the order of its axes, or its place in an array that has crossed.

    def _describe_memory(self, value: Any) -> Encoded:
        if not library_values.is_plain_array(value):
            return None
        if found := self._parents.find(value):
            parent, place = found
            return ["view", self._shared_objects.key(parent), self._views.axis_order(parent), *place]
        self._parents.add(value)
        return self._views.axis_order(value)

    def _placed_in_memory(self, array: Any, memory: Encoded) -> Any:
        match memory:
            case ["view", key, list(order), int(first), list(steps)]:
                parent = self._shared_objects.get(key) if self._shared_objects.knows(key) else None
                if parent is not None:
                    return self._views.as_view(array, parent, order, (first, steps))
            case list(order):
                array = self._views.laid_out(array, order)
        self._parents.add(array)
        return array

    @functools.cached_property
    def _views(self) -> Any:
        from harness.bridge.protocol import array_views

        return array_views

    @property
    def _parents(self) -> Any:
        if self._known_parents is None:
            self._known_parents = self._views.Parents(self._shared_objects.with_id)
        return self._known_parents


def _decode_number(code: str, number: Encoded) -> Any:
    match number:
        case ["int", str(digits)]:
            number = int(digits, 16)
    if code not in _NUMBER_CODES or type(number) not in (bool, int, float):
        raise ValueError("a NumPy number is not listed")
    return importlib.import_module("numpy").dtype(code).type(number)
