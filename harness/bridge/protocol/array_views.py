"""Keeps a view of an array that has crossed a view on the other side too, so that a test can tell it from a copy.

A view is described by which items of its parent it shows, never by addresses. So a sandbox cannot make one that reaches
beyond the array that it was given, such as to the column of answers beside it. For the same reason an array crosses
without the larger one of which it may be a view.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

# The position of a view's first item in its parent's memory, and its step along each axis, counted in items.
Place = tuple[int, list[int]]

_MOST_PARENTS = 16  # In one block of memory. A list of a matrix's rows would otherwise take quadratic time.


class Parents:
    """One side's directory of the arrays that have crossed, by the memory that they lie in."""

    def __init__(self, find_shared: Callable[[int], Any]) -> None:
        """`find_shared` gives the object with an id() for as long as both sides have it, and then None."""
        self._find_shared = find_shared
        # The id() of each, by that of the array that owns the memory. Even a weak reference would forbid `resize`.
        self._by_owner: dict[int, list[int]] = {}

    def add(self, array: Any) -> None:
        owner = id(_owner_of(array))
        known = self._shared_arrays_in(owner)
        if len(known) < _MOST_PARENTS and axis_order(array) is not None:
            self._by_owner[owner] = [*map(id, known), id(array)]

    def find(self, view: Any) -> tuple[Any, Place] | None:
        """An array that has crossed and that holds all the view's items, and the view's place in it."""
        for parent in self._shared_arrays_in(id(_owner_of(view))):
            if parent is not view and (place := _place_in(parent, view)):
                return parent, place
        return None

    def forget_unused(self) -> None:
        self._by_owner = {owner: found for owner, found in self._by_owner.items() if self._shared_arrays_in(owner)}

    def _shared_arrays_in(self, owner: int) -> list[Any]:
        found = map(self._find_shared, self._by_owner.get(owner, ()))
        return [array for array in found if type(array) is np.ndarray]


def axis_order(array: Any) -> list[int] | None:
    """The axes from the slowest in memory to the fastest, or None if the array has gaps or runs backwards."""
    order = sorted(range(array.ndim), key=lambda axis: -array.strides[axis])
    if array.flags.c_contiguous:
        return list(range(array.ndim))
    if array.transpose(order).flags.c_contiguous:
        return order
    return None


def laid_out(array: Any, order: list[int]) -> Any:
    """An equal array whose axes have this order in memory."""
    if order == list(range(array.ndim)):
        return array
    copy = array.transpose(order).copy().transpose(np.argsort(order)).copy(order="K")
    copy.flags.writeable = array.flags.writeable
    return copy


def as_view(copy: Any, parent: Any, order: list[int], place: Place) -> Any:
    """The view of `parent` of which `copy` is a copy. `order` is that of the parent's axes on the other side.

    If the parent has gaps here and no view can show those items, the copy is returned, as `reshape` would do.
    """
    if type(parent) is not np.ndarray or parent.dtype != copy.dtype:
        raise ValueError("a view does not fit its parent")
    if not copy.size or not _is_inside(place, copy.shape, parent.size):
        raise ValueError("a view reaches beyond its parent")
    in_bytes = _in_bytes(place, copy.shape, parent.transpose(order))
    if in_bytes is None:
        return copy
    view = _view_at(parent, in_bytes[0], copy.shape, in_bytes[1])
    if not copy.flags.writeable:
        view.flags.writeable = False
    return view


def _in_bytes(place: Place, shape: tuple[int, ...], parent: Any) -> Place | None:
    """The offset and the strides for a place among the parent's items, counted row by row, if there are any such."""
    first, steps = place
    if parent.flags.c_contiguous:
        return first * parent.itemsize, [step * parent.itemsize for step in steps]
    indexes = np.unravel_index(_grid(first, steps, shape), parent.shape)
    offsets = np.asarray(sum(index * stride for index, stride in zip(indexes, parent.strides, strict=True)))
    start = int(offsets.flat[0])
    strides = [int(offsets.take(min(1, length - 1), axis).flat[0]) - start for axis, length in enumerate(shape)]
    if not np.array_equal(offsets, _grid(start, strides, shape)):
        return None
    return start, strides


def _view_at(parent: Any, offset: int, shape: tuple[int, ...], strides: list[int]) -> Any:
    owner = _owner_of(parent)
    if parent.dtype.kind in "biufcSU" and owner.dtype.kind in "biufcSU" and owner.flags.forc:
        # Made so, the view has the `base` that NumPy would give it.
        offset += _address(parent) - _address(owner)
        return np.ndarray(shape, parent.dtype, owner.ravel(order="K"), offset, strides)
    from_offset = np.lib.stride_tricks.as_strided(parent, (2, 1), (offset, 0))[1]
    return np.lib.stride_tricks.as_strided(from_offset, shape, strides)


def _grid(first: int, steps: list[int], shape: tuple[int, ...]) -> Any:
    """The array of this shape that starts at `first`, and grows by these steps along its axes."""
    grid = np.full(shape, first, np.int64)
    for index, step in zip(np.indices(shape, np.int64, sparse=True), steps, strict=True):
        grid += index * np.int64(step)
    return grid


def _place_in(parent: Any, view: Any) -> Place | None:
    size = view.itemsize
    if parent.dtype != view.dtype or view.dtype.kind in "VT" or not view.nbytes or axis_order(parent) is None:
        return None
    distances = [_address(view) - _address(parent), *view.strides]
    if any(distance % size for distance in distances):
        return None
    first, *steps = (distance // size for distance in distances)
    if not _is_inside((first, steps), view.shape, parent.size):
        return None
    return first, steps


def _is_inside(place: Place, shape: tuple[int, ...], parent_size: int) -> bool:
    first, steps = place
    if not all(type(step) is int for step in steps):
        return False
    reaches = [step * (length - 1) for step, length in zip(steps, shape, strict=True)]
    lowest = first + sum(reach for reach in reaches if reach < 0)
    highest = first + sum(reach for reach in reaches if reach > 0)
    return lowest >= 0 and highest < parent_size


def _address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def _owner_of(array: Any) -> Any:
    """The last array in the chain of bases. `as_strided` puts an object that is no array into that chain."""
    owner = link = array
    while (link := getattr(link, "base", None)) is not None:
        if isinstance(link, np.ndarray):
            owner = link
    return owner
