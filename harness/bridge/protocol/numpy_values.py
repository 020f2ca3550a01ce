"""Takes NumPy's arrays, scalars and dtypes apart, and builds them again from a closed list of dtypes."""

import math
import re
from typing import Any

import numpy as np

from harness.bridge.protocol import numpy_generators
from harness.bridge.protocol.layouts import Layout, LayoutReader, LayoutWriter, Uncopyable
from harness.bridge.protocol.messages import TOO_LARGE
from harness.sandbox.frames import LARGEST_MESSAGE

_ARRAY_TYPES: dict[str, type] = {"ndarray": np.ndarray, "matrix": np.matrix, "recarray": np.recarray}
_SIMPLE_DTYPE = re.compile(r"[<>|]([biufcSU]\d{1,8}|[Mm]8(\[\d{0,9}[A-Za-z]{1,2}\])?|O)")
_TEXT = "variable-width text"  # NumPy 2's StringDType.

# These classes may themselves be passed or returned.
TYPES = {kind.__name__: kind for kind in (*np.sctypeDict.values(), np.ndarray, np.number, np.integer, np.floating)}


def is_mutable(kind: type) -> bool:
    return issubclass(kind, np.ndarray) or kind in numpy_generators.TYPES


def is_immutable(kind: type) -> bool:
    return issubclass(kind, (np.generic, np.dtype))


def write(value: Any, writer: LayoutWriter) -> Layout:
    kind = type(value)
    if isinstance(value, np.dtype):
        return ["dtype", _write_dtype(value)]
    if isinstance(value, np.generic):
        return ["scalar", write_array(np.asarray(value), writer)]
    if kind in numpy_generators.TYPES:
        return ["generator", numpy_generators.write(value)]
    if kind is np.ma.MaskedArray:
        parts = (value.data, np.ma.getmaskarray(value), np.asarray(value.fill_value))
        return ["masked", *(write_array(part, writer) for part in parts)]
    if kind not in _ARRAY_TYPES.values():
        raise Uncopyable(f"an array of type {kind.__name__}")
    return ["array", kind.__name__, value.flags.writeable, write_array(np.asarray(value), writer)]


def read(layout: Layout, reader: LayoutReader) -> Any:
    match layout:
        case ["dtype", dtype]:
            return _read_dtype(dtype)
        case ["scalar", [_, [], _] as array]:
            return read_array(array, reader)[()]
        case ["generator", state]:
            return numpy_generators.read(state)
        case ["masked", *parts]:
            data, mask, fill_value = (read_array(part, reader) for part in parts)
            return np.ma.MaskedArray(data, mask, fill_value=fill_value)
        case ["array", str(name), bool(is_writeable), array]:
            value = read_array(array, reader)
            if name != "ndarray":
                value = value.view(_ARRAY_TYPES[name])
            value.flags.writeable = is_writeable
            return value
    raise ValueError("a NumPy value has no known layout")


def fill(value: Any, new: Any) -> None:
    """Make a mutable value equal to another of its type, in place."""
    if type(value) in numpy_generators.TYPES:
        numpy_generators.fill(value, new)
        return
    if value.dtype != new.dtype or value.size != new.size:
        raise Uncopyable("an array whose size or dtype was changed in place")
    try:
        if value.shape != new.shape:
            value.resize(new.shape)
        if not value.flags.writeable:
            value.flags.writeable = True
    except ValueError:
        raise Uncopyable("a change in place to a view that does not allow it") from None
    value[...] = new
    value.flags.writeable = new.flags.writeable


def write_array(array: Any, writer: LayoutWriter) -> Layout:
    """A plain array's dtype, shape and items, row by row."""
    dtype = _write_dtype(array.dtype)
    if array.nbytes > LARGEST_MESSAGE:
        raise Uncopyable(TOO_LARGE)
    if array.dtype.names:
        items = [write_array(array[name], writer) for name in array.dtype.names]
    elif array.dtype.hasobject:
        items = writer.cells(array.ravel().tolist())
    else:
        items = array.tobytes()
    return [dtype, list(array.shape), items]


def read_array(layout: Layout, reader: LayoutReader) -> Any:
    """An array that owns its memory. Pointers are never made from bytes."""
    dtype_layout, shape, items = layout
    dtype = _read_dtype(dtype_layout)
    if not all(type(length) is int and length >= 0 for length in shape):
        raise ValueError("an array has no proper shape")
    if math.prod(shape) * max(dtype.itemsize, 1) > LARGEST_MESSAGE:
        raise ValueError("an array is larger than any message")
    if dtype.names:
        return _read_records(dtype, shape, items, reader)
    if dtype.hasobject:
        flat = np.fromiter(reader.cells(items), object).astype(dtype)
    elif dtype.itemsize:
        flat = np.frombuffer(items, dtype)
    else:
        return np.zeros(shape, dtype)
    return flat.reshape(shape).copy()


def _read_records(dtype: Any, shape: list[int], fields: list[Layout], reader: LayoutReader) -> Any:
    records = np.zeros(shape, dtype)
    for name, field in zip(dtype.names, fields, strict=True):
        values = read_array(field, reader)
        if values.shape != records[name].shape:
            raise ValueError("a field does not fit its array")
        records[name] = values
    return records


def _write_dtype(dtype: Any) -> Layout:
    layout: Layout = dtype.str
    if dtype.names:
        layout = [[name, _write_dtype(dtype[name].base), list(dtype[name].shape)] for name in dtype.names]
    elif dtype.kind == "T":
        layout = _TEXT
    try:
        is_true_copy = _read_dtype(layout) == dtype
    except ValueError:
        is_true_copy = False
    if not is_true_copy:
        raise Uncopyable(f"a NumPy value of dtype {dtype}")
    return layout


def _read_dtype(layout: Layout) -> Any:
    if type(layout) is list:
        return np.dtype([(name, _read_dtype(field), tuple(shape)) for name, field, shape in layout])
    if layout == _TEXT:
        return np.dtype("T")
    if not _SIMPLE_DTYPE.fullmatch(layout) or "[0" in layout:  # NumPy divides by a unit's count.
        raise ValueError("a dtype is not listed")
    return np.dtype(layout)
