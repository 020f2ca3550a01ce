"""The differences between two arrays, series or frames: in their shape or labels, their items, and their dtypes."""

import contextlib
import itertools
import math
import numbers
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from harness.bridge.protocol import library_values
from harness.runner.explain.value_text import describe_at_length

_MOST_COMPARED = 300_000  # Items.
_MOST_ROWS = 20_000


class Difference(NamedTuple):
    """One place at which the values differ, and what each has there. One of them may have nothing."""

    place: str
    expected: Sequence[str]
    actual: Sequence[str]


class Tolerance(NamedTuple):
    """By how much two numbers may differ before the test objects."""

    relative: float = 0.0
    absolute: float = 0.0


EXACT = Tolerance()


def has_items(value: object) -> bool:
    """Whether this is an array, a series, an index or a frame."""
    return library_values.is_mutable(type(value)) and hasattr(value, "shape")


def differences(expected: Any, actual: Any, path: str, tolerance: Tolerance) -> Iterator[Difference]:
    """One of the values `has_items`. Dtypes and names are told of only if nothing else differs."""
    if _is_labelled(expected) and type(expected) is type(actual):
        found = _of_labelled(expected, actual, path, tolerance)
    else:
        found = _of_arrays(expected, actual, path, tolerance)
    first = next(found, None)
    if first:
        return itertools.chain([first], found)
    return _of_properties(expected, actual, path)


def _is_labelled(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and type(value) in (pandas.Series, pandas.DataFrame)


def _is_like_an_array(value: Any) -> bool:
    return (has_items(value) and value.ndim > 0) or type(value) in (list, tuple)


def _of_arrays(expected: Any, actual: Any, path: str, tolerance: Tolerance) -> Iterator[Difference]:
    is_comparable = has_items(expected) or isinstance(expected, (list, tuple, numbers.Number))
    if "numpy" not in sys.modules or not is_comparable or not _is_like_an_array(actual):
        return
    numpy = sys.modules["numpy"]
    ours, theirs = map(_as_array, (expected, actual))
    if not ours.ndim or tolerance != EXACT:  # Then one number, or one row, may stand for all.
        with contextlib.suppress(ValueError):
            ours = numpy.broadcast_to(ours, theirs.shape)
    if ours.shape != theirs.shape:
        yield Difference(_of("shape", path), [str(ours.shape)], [str(theirs.shape)])
        return
    start = 0
    if ours.size and ours.dtype.kind in "biuf" and theirs.dtype.kind in "biuf":  # NumPy finds the first much faster.
        start = int(numpy.isclose(theirs, ours, *tolerance, equal_nan=True).argmin())
    window = slice(start, start + _MOST_COMPARED)
    for position, ours_there, theirs_there in _unequal_items(ours.flat[window], theirs.flat[window], tolerance):
        index = ", ".join(map(str, numpy.unravel_index(start + position, ours.shape)))
        yield Difference(f"at {path}[{index or ()}]", [ours_there], [theirs_there])


def _as_array(value: Any) -> Any:
    """The items of a list stay as they are, where NumPy would give them all one type."""
    keeps_its_items = type(value) in (list, tuple)
    return sys.modules["numpy"].asarray(value, object if keeps_its_items else None)


def _of_labelled(expected: Any, actual: Any, path: str, tolerance: Tolerance) -> Iterator[Difference]:
    is_frame = expected.ndim == 2
    if is_frame and (other_columns := _of_labels("columns", expected.columns, actual.columns, path)):
        yield from other_columns
        return
    if len(expected) != len(actual):
        yield Difference(_of("number of rows", path), [str(len(expected))], [str(len(actual))])
        if _is_numbered(expected) and _is_numbered(actual):  # Then a row's label does not say which row it is.
            if max(len(expected), len(actual)) <= _MOST_ROWS:
                yield from _of_members("rows", _row_texts(expected), _row_texts(actual), path)
            return
    if other_rows := _of_labels("rows", expected.index, actual.index, path):
        yield from other_rows
        return
    if not is_frame:
        yield from _of_column(expected, actual, path, "", tolerance)
        return
    for position, name in enumerate(expected.columns):
        ours, theirs = (frame.iloc[:, position] for frame in (expected, actual))
        yield from _of_column(ours, theirs, path, f", {_text(name)}", tolerance)


def _of_column(expected: Any, actual: Any, path: str, column: str, tolerance: Tolerance) -> Iterator[Difference]:
    for position, ours, theirs in _unequal_items(expected, actual, tolerance):
        yield Difference(f"at {path}.loc[{_text(expected.index[position])}{column}]", [ours], [theirs])


def _of_labels(what: str, expected: Any, actual: Any, path: str) -> list[Difference]:
    ours, theirs = ([_text(label) for label in index[:_MOST_COMPARED]] for index in (expected, actual))
    if ours == theirs or expected.equals(actual):
        return []
    in_order = Difference(_of(f"order of the {what}", path), [f"[{', '.join(ours)}]"], [f"[{', '.join(theirs)}]"])
    return list(_of_members(what, ours, theirs, path)) or [in_order]


def _of_members(what: str, expected: list[str], actual: list[str], path: str) -> Iterator[Difference]:
    if missing := Counter(expected) - Counter(actual):
        yield Difference(_of(f"missing {what}", path), list(missing.elements()), [])
    if extra := Counter(actual) - Counter(expected):
        yield Difference(_of(f"extra {what}", path), [], list(extra.elements()))


def _is_numbered(value: Any) -> bool:
    return bool(value.index.equals(sys.modules["pandas"].RangeIndex(len(value))))


def _row_texts(value: Any) -> list[str]:
    rows = value if value.ndim == 1 else value.itertuples(index=False, name=None)
    return list(map(_text, rows))


def _of_properties(expected: Any, actual: Any, path: str) -> Iterator[Difference]:
    ours, theirs = _properties(expected), _properties(actual)
    for name in ours:
        if name in theirs and ours[name] != theirs[name]:
            yield Difference(_of(name, path), [ours[name]], [theirs[name]])


def _properties(value: Any) -> dict[str, str]:
    if not has_items(value) or not value.ndim:
        return {}
    if not _is_labelled(value):
        return {"dtype": str(value.dtype), "name": _text(getattr(value, "name", None))}
    found = {f"{name} of the index": text for name, text in _index_properties(value.index).items()}
    if value.ndim == 1:
        return {"dtype": str(value.dtype), "name": _text(value.name)} | found
    found |= {f"{name} of the columns' labels": text for name, text in _index_properties(value.columns).items()}
    return {f"dtype of column {_text(name)}": str(dtype) for name, dtype in value.dtypes.items()} | found


def _index_properties(index: Any) -> dict[str, str]:
    names = ", ".join(map(_text, index.names))
    return {"name": names, "dtype": str(index.dtype), "freq": str(getattr(index, "freqstr", None))}


def _unequal_items(expected: Any, actual: Any, tolerance: Tolerance) -> Iterator[tuple[int, str, str]]:
    """The position of each pair of items that differ, and their texts."""
    pairs = itertools.islice(zip(expected, actual, strict=False), _MOST_COMPARED)
    for position, (ours, theirs) in enumerate(pairs):
        if not _are_close(ours, theirs, tolerance) and _text(ours) != _text(theirs):
            yield position, _text(ours), _text(theirs)


def _are_close(expected: Any, actual: Any, tolerance: Tolerance) -> bool:
    ours, theirs = as_plain(expected), as_plain(actual)
    if not {type(ours), type(theirs)} <= {bool, int, float}:
        return False
    if ours == theirs:
        return True
    return math.isfinite(ours) and bool(abs(ours - theirs) <= tolerance.absolute + tolerance.relative * abs(ours))


def as_plain(item: Any) -> Any:
    """A NumPy number or text as Python's own."""
    if library_values.is_immutable(type(item)) and getattr(getattr(item, "dtype", None), "kind", "?") in "biufU":
        return item.item()
    if type(item) is tuple and any(library_values.is_immutable(type(part)) for part in item):
        return tuple(map(as_plain, item))
    return item


def _text(item: Any) -> str:
    return describe_at_length(as_plain(item))


def _of(what: str, path: str) -> str:
    return f"{what} of {path}" if path else what
