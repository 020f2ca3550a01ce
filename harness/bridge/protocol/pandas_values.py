"""Takes the frames, series, indexes, arrays, scalars and dtypes of pandas apart, and builds them again."""

import datetime
import importlib
import zoneinfo
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype
from pandas.tseries.frequencies import to_offset

from harness.bridge.protocol.layouts import Layout, LayoutReader, LayoutWriter, Uncopyable
from harness.bridge.protocol.numpy_values import read_array, write_array

_MASKED_ARRAYS = {"b": pd.arrays.BooleanArray, "f": pd.arrays.FloatingArray}
_MASKED_ARRAYS |= dict.fromkeys("iu", pd.arrays.IntegerArray)
_SCALARS = (pd.Timestamp, pd.Timedelta, pd.Period, pd.Interval, type(pd.NA), type(pd.NaT))
_INDEXES = (pd.Index, pd.RangeIndex, pd.MultiIndex, pd.CategoricalIndex, pd.IntervalIndex)
_TIME_INDEXES = (pd.DatetimeIndex, pd.TimedeltaIndex, pd.PeriodIndex)

# These classes may themselves be passed or returned.
TYPES = {
    kind.__name__: kind for kind in (pd.DataFrame, pd.Series, pd.Categorical, *_INDEXES, *_TIME_INDEXES, *_SCALARS)
}


def is_mutable(kind: type) -> bool:
    return issubclass(kind, (pd.DataFrame, pd.Series, pd.Index, ExtensionArray))


def is_immutable(kind: type) -> bool:
    return kind in _SCALARS or issubclass(kind, (ExtensionDtype, pd.offsets.BaseOffset))


def write(value: Any, writer: LayoutWriter) -> Layout:
    kind = type(value)
    if kind is pd.DataFrame:
        columns = [_write_values(value.iloc[:, position], writer) for position in range(value.shape[1])]
        labels = [_write_index(value.index, writer), _write_index(value.columns, writer)]
        return ["frame", columns, *labels, _write_attrs(value, writer)]
    if kind is pd.Series:
        index = _write_index(value.index, writer)
        return ["series", _write_values(value, writer), index, writer.cell(value.name), _write_attrs(value, writer)]
    if kind in _INDEXES or kind in _TIME_INDEXES:
        return ["index", _write_index(value, writer)]
    if isinstance(value, ExtensionArray):
        return ["array", _write_extension_array(value, writer)]
    if is_mutable(kind):
        raise Uncopyable(f"a pandas value of type {kind.__name__}")
    return _write_immutable(value, writer)


def read(layout: Layout, reader: LayoutReader) -> Any:
    match layout:
        case ["frame", list(columns), index, labels, attrs]:
            frame = _frame([_read_values(column, reader) for column in columns], _read_index(index, reader))
            frame.columns = _read_index(labels, reader)
            frame.attrs = _read_attrs(attrs, reader)
            return frame
        case ["series", values, index, name, attrs]:
            series = _series(_read_values(values, reader), _read_index(index, reader))
            series.name = reader.cell(name)
            series.attrs = _read_attrs(attrs, reader)
            return series
        case ["index", index]:
            return _read_index(index, reader)
        case ["array", values]:
            array = _read_values(values, reader)
            return pd.array(array, dtype=array.dtype)
    return _read_immutable(layout, reader)


def fill(value: Any, new: Any) -> None:
    """Make a mutable value equal to another of its type, in place."""
    if isinstance(value, (pd.DataFrame, pd.Series)):
        type(value).__init__(value, new)  # No other public call replaces values, labels and dtypes at once.
        value.attrs = new.attrs
    elif value.dtype != new.dtype or len(value) != len(new):
        raise Uncopyable(f"a {type(value).__name__} whose length or dtype was changed in place")
    elif isinstance(value, ExtensionArray):
        value[:] = new
    elif value.equals(new):
        value.names = new.names
        if isinstance(value, (pd.DatetimeIndex, pd.TimedeltaIndex)):
            value.freq = new.freq
    else:
        raise Uncopyable("an index whose labels were changed in place")


def _series(values: Any, index: Any) -> Any:
    if len(values) != len(index):
        raise ValueError("values do not fit their index")
    return pd.Series(values, index, dtype=values.dtype, copy=False)  # Without the dtype, pandas would infer one.


def _frame(columns: list[Any], index: Any) -> Any:
    positions = pd.RangeIndex(len(index))  # Labels that repeat could not be aligned.
    frame = pd.DataFrame({number: _series(values, positions) for number, values in enumerate(columns)}, positions)
    frame.index = index
    return frame


def _write_attrs(value: Any, writer: LayoutWriter) -> Layout:
    return [writer.cells(pair) for pair in value.attrs.items()]


def _read_attrs(layout: Layout, reader: LayoutReader) -> dict[Any, Any]:
    return {reader.cell(key): reader.cell(item) for key, item in layout}


# Indexes.


def _write_index(index: Any, writer: LayoutWriter) -> Layout:
    names = writer.cells(index.names)
    if isinstance(index, pd.RangeIndex):
        return ["range", names, int(index.start), int(index.stop), int(index.step)]
    if isinstance(index, pd.MultiIndex):
        levels = [_write_index(level, writer) for level in index.levels]
        return ["levels", names, levels, [write_array(np.asarray(codes), writer) for codes in index.codes]]
    frequency = None
    if isinstance(index, (pd.DatetimeIndex, pd.TimedeltaIndex)) and index.freq is not None:
        frequency = _write_offset(index.freq)
    return ["labels", names, _write_values(index, writer), frequency]


def _read_index(layout: Layout, reader: LayoutReader) -> Any:
    match layout:
        case ["range", [name], int(start), int(stop), int(step)]:
            return pd.RangeIndex(start, stop, step, name=reader.cell(name))
        case ["levels", list(names), list(levels), list(codes)]:
            indexes = [_read_index(level, reader) for level in levels]
            positions = [_read_column(level_codes, reader) for level_codes in codes]
            return pd.MultiIndex(indexes, positions, names=reader.cells(names), verify_integrity=True)
        case ["labels", [name], values, frequency]:
            labels = _read_values(values, reader)
            index = pd.Index(labels, dtype=labels.dtype, name=reader.cell(name), tupleize_cols=False)
            if frequency is not None:
                index.freq = _read_offset(frequency)
            return index
    raise ValueError("an index has no known layout")


# The values of a series or an index.


def _write_values(holder: Any, writer: LayoutWriter) -> Layout:
    if isinstance(holder.dtype, np.dtype):
        return ["numpy", write_array(holder.to_numpy(), writer)]
    return _write_extension_array(holder.array, writer)


def _write_extension_array(array: Any, writer: LayoutWriter) -> Layout:
    dtype = array.dtype
    if isinstance(dtype, pd.StringDtype):
        texts = writer.cells(array.to_numpy(object, na_value=None).tolist())
        return ["text", texts, dtype.storage, dtype.na_value is pd.NA]
    if isinstance(dtype, pd.CategoricalDtype):
        return ["categories", write_array(array.codes, writer), _write_index(dtype.categories, writer), array.ordered]
    if isinstance(dtype, pd.DatetimeTZDtype):
        return ["zoned", write_array(array.tz_convert(None).to_numpy(), writer), _write_zone(dtype.tz)]
    if isinstance(dtype, pd.PeriodDtype):
        return ["periods", write_array(array.asi8, writer), dtype.name]
    if isinstance(dtype, pd.IntervalDtype):
        return ["intervals", _write_values(array.left, writer), _write_values(array.right, writer), array.closed]
    if isinstance(dtype, pd.SparseDtype):
        return ["sparse", write_array(array.to_dense(), writer), writer.cell(dtype.fill_value)]
    if type(array) in _MASKED_ARRAYS.values():
        values = array.to_numpy(dtype.numpy_dtype, na_value=dtype.type(0))
        return ["masked", write_array(values, writer), write_array(array.isna(), writer)]
    if type(array) in (pd.arrays.NumpyExtensionArray, pd.arrays.DatetimeArray, pd.arrays.TimedeltaArray):
        return ["numpy", write_array(np.asarray(array), writer)]
    raise Uncopyable(f"pandas values of dtype {dtype}")


def _read_values(layout: Layout, reader: LayoutReader) -> Any:
    match layout:
        case ["numpy", values]:
            return _read_column(values, reader)
        case ["text", list(texts), str(storage), bool(has_na)]:
            options = {} if has_na else {"na_value": np.nan}
            return pd.array(reader.cells(texts), dtype=pd.StringDtype(storage, **options))
        case ["categories", codes, categories, ordered]:
            dtype = pd.CategoricalDtype(_read_index(categories, reader), ordered)
            return pd.Categorical.from_codes(_read_column(codes, reader), dtype=dtype)
        case ["zoned", values, zone]:
            return pd.array(_read_column(values, reader)).tz_localize("UTC").tz_convert(_read_zone(zone))
        case ["periods", ordinals, str(name)]:
            return pd.arrays.PeriodArray(_read_column(ordinals, reader), dtype=pd.PeriodDtype(name))
        case ["intervals", left, right, str(closed)]:
            return pd.arrays.IntervalArray.from_arrays(_read_values(left, reader), _read_values(right, reader), closed)
        case ["sparse", values, fill_value]:
            dense = _read_column(values, reader)
            return pd.arrays.SparseArray(dense, dtype=pd.SparseDtype(dense.dtype, reader.cell(fill_value)))
        case ["masked", values, mask]:
            numbers = _read_column(values, reader)
            return _MASKED_ARRAYS[numbers.dtype.kind](numbers, _read_column(mask, reader))
    raise ValueError("pandas values have no known layout")


def _read_column(layout: Layout, reader: LayoutReader) -> Any:
    array = read_array(layout, reader)
    if array.ndim != 1:
        raise ValueError("a column has more or less than one axis")
    return array


# Scalars, dtypes, frequencies and time zones.


def _write_immutable(value: Any, writer: LayoutWriter) -> Layout:
    if value is pd.NA:
        return ["NA"]
    if value is pd.NaT:
        return ["NaT"]
    if isinstance(value, pd.Timestamp):
        zone = value.tz and _write_zone(value.tz)
        return ["timestamp", write_array(np.array([value.to_datetime64()]), writer), zone]
    if isinstance(value, pd.Timedelta):
        return ["timedelta", write_array(np.array([value.to_timedelta64()]), writer)]
    if isinstance(value, pd.Period):
        return ["period", value.ordinal, value.freqstr]
    if isinstance(value, pd.Interval):
        return ["interval", writer.cell(value.left), writer.cell(value.right), value.closed]
    if isinstance(value, pd.CategoricalDtype) and value.categories is None:
        return ["any categories", value.ordered]
    if isinstance(value, ExtensionDtype):
        return ["dtype", _write_extension_array(pd.array([], dtype=value), writer)]
    return ["offset", _write_offset(value)]


def _read_immutable(layout: Layout, reader: LayoutReader) -> Any:
    match layout:
        case ["NA"]:
            return pd.NA
        case ["NaT"]:
            return pd.NaT
        case ["timestamp", moment, None]:
            return pd.Timestamp(_read_column(moment, reader)[0])
        case ["timestamp", moment, zone]:
            return pd.Timestamp(_read_column(moment, reader)[0]).tz_localize("UTC").tz_convert(_read_zone(zone))
        case ["timedelta", length]:
            return pd.Timedelta(_read_column(length, reader)[0])
        case ["period", int(ordinal), str(frequency)]:
            return pd.Period(ordinal=ordinal, freq=frequency)
        case ["interval", left, right, str(closed)]:
            return pd.Interval(reader.cell(left), reader.cell(right), closed)
        case ["any categories", ordered]:
            return pd.CategoricalDtype(None, ordered)
        case ["dtype", values]:
            return _read_values(values, reader).dtype
        case ["offset", offset]:
            return _read_offset(offset)
    raise ValueError("a pandas value has no known layout")


def _write_offset(offset: Any) -> Layout:
    layout = offset.freqstr
    if type(offset) is pd.DateOffset and all(type(amount) is int for amount in offset.kwds.values()):
        layout = [offset.n, offset.kwds]
    try:
        is_true_copy = _read_offset(layout) == offset
    except ValueError:
        is_true_copy = False
    if not is_true_copy:
        raise Uncopyable(f"the frequency {offset!r}")
    return layout


def _read_offset(layout: Layout) -> Any:
    match layout:
        case str():
            return to_offset(layout)
        case [int(count), dict(amounts)]:
            return pd.DateOffset(count, **amounts)
    raise ValueError("a frequency has no known layout")


def _write_zone(zone: Any) -> Layout:
    if type(zone) is zoneinfo.ZoneInfo and zone.key:
        return ["zoneinfo", zone.key]
    if type(zone).__module__.startswith("pytz") and zone.zone:  # What a zone's name gives in pandas 2.
        return ["pytz", zone.zone]
    if (offset := zone.utcoffset(None)) is not None:
        return ["fixed", offset.total_seconds()]
    raise Uncopyable(f"a time zone of type {type(zone).__name__}")


def _read_zone(layout: Layout) -> Any:
    match layout:
        case ["zoneinfo", str(key)]:
            return zoneinfo.ZoneInfo(key)
        case ["pytz", str(key)]:
            return importlib.import_module("pytz").timezone(key)
        case ["fixed", float(seconds)]:
            return datetime.timezone(datetime.timedelta(seconds=seconds))
    raise ValueError("a time zone has no known layout")
