"""Writes a value of NumPy or pandas as one line of Python. It imports neither before it is given such a value."""

import sys
from collections.abc import Callable
from typing import Any

from harness.bridge.protocol import library_values

ALIASES = {"numpy": "np", "pandas": "pd"}
_MOST_ITEMS = 20_000
_SHOWN_OF_A_LARGE_VALUE = 5  # Items, or rows.
_USUAL_DTYPES = ("int64", "float64", "bool", "complex128")


class NoText(Exception):
    """A signal that a value cannot be written out."""


def is_library_value(value: object) -> bool:
    return library_values.is_mutable(type(value)) or library_values.is_immutable(type(value))


def import_of(library: str) -> str:
    return f"import {library} as {ALIASES[library]}"


class LibraryWriter:
    """A writer of those values. Plain lists, numbers and text inside them are left to the function that it is given."""

    def __init__(self, write: Callable[[Any], str]) -> None:
        self._write = write
        self.imports: set[str] = set()
        self._np: Any = sys.modules["numpy"]
        self._pd: Any = sys.modules.get("pandas")

    def text(self, value: Any) -> str:
        """Python that builds the value again. Raises NoText."""
        if library_values.is_mutable(type(value)) and getattr(value, "size", 1) > _MOST_ITEMS:
            raise NoText
        if library_values.library_of(type(value)) == "numpy":
            return self._of_numpy(value)
        return self._of_pandas(value)

    def summary(self, value: Any) -> str:
        """For a value that has no text: its type, and if it has items, its shape and the first of them."""
        name = type(value).__name__
        if not getattr(value, "size", 0):
            return f"<{name} object>"
        try:
            first = (
                value.flat[:_SHOWN_OF_A_LARGE_VALUE] if hasattr(value, "flat") else value.head(_SHOWN_OF_A_LARGE_VALUE)
            )
            return f"<{name} of shape {value.shape}, beginning {self.text(first)}>"
        except (NoText, AttributeError):
            return f"<{name} of shape {value.shape}>"

    def _call(self, function: str, *arguments: str, **keywords: str) -> str:
        """Keywords that are empty are left out."""
        library = next(library for library, alias in ALIASES.items() if function.startswith(f"{alias}."))
        self.imports.add(import_of(library))
        given = [f"{name}={text}" for name, text in keywords.items() if text]
        return f"{function}({', '.join([*arguments, *given])})"

    def _unless_none(self, value: Any) -> str:
        return "" if value is None else self._write(value)

    # NumPy.

    def _of_numpy(self, value: Any) -> str:
        np = self._np
        if type(value) is np.ndarray:
            return self._array(value)
        if isinstance(value, np.dtype):
            return self._call("np.dtype", self._numpy_dtype(value))
        if isinstance(value, np.generic):
            return self._scalar(value)
        if type(value) is np.ma.MaskedArray:
            return self._call("np.ma.array", self._array(value.data), mask=self._array(np.ma.getmaskarray(value)))
        if type(value) in (np.matrix, np.recarray):
            return f"{self._array(np.asarray(value))}.view(np.{type(value).__name__})"
        return self._generator(value)

    def _scalar(self, value: Any) -> str:
        if value.dtype.kind == "b":
            self.imports.add(import_of("numpy"))
            return f"np.{bool(value)}_"
        if value.dtype.kind in "iufcSU":
            return self._call(f"np.{type(value).__name__}", self._write(self._items(self._np.asarray(value))))
        return f"{self._array(self._np.asarray(value))}[()]"

    def _array(self, array: Any) -> str:
        dtype = self._numpy_dtype(array.dtype)
        if not array.size and array.ndim > 1:
            return self._call("np.empty", self._write(array.shape), dtype=dtype)
        items = self._items(array)
        if array.dtype.kind == "O" and any(hasattr(item, "__len__") and type(item) is not str for item in array.flat):
            flat = self._call("np.fromiter", self._write(list(array.flat)), dtype)  # `array` would unpack them.
            return flat if array.ndim == 1 else f"{flat}.reshape({self._write(array.shape)})"
        is_usual = str(array.dtype) in _USUAL_DTYPES or array.dtype.kind == "U"
        if array.size and is_usual and self._np.array(items).dtype == array.dtype:
            dtype = ""
        return self._call("np.array", self._write(items), dtype=dtype)

    def _items(self, array: Any) -> Any:
        """Its items as nested lists of plain values, from which its dtype makes the same again."""
        kind = array.dtype.kind
        if kind == "M":
            return array.astype(str).tolist()
        if kind == "m":
            return self._np.where(self._np.isnat(array), "NaT", array.astype("i8").astype(object)).tolist()
        if kind == "f" and array.itemsize != 8:  # By way of text, 0.1 does not become 0.10000000149.
            return array.astype(str).astype(float).tolist()
        if kind == "c":
            return array.astype(complex).tolist()
        return array.tolist()

    def _numpy_dtype(self, dtype: Any) -> str:
        if dtype.names:
            return self._write(dtype.descr)
        if dtype.kind == "T":
            return "'T'"
        return self._write(str(dtype))

    def _generator(self, generator: Any) -> str:
        """One that is as its seed left it."""
        random = self._np.random
        if type(generator) is random.Generator:
            name = "default_rng"
            seed = getattr(generator.bit_generator.seed_seq, "entropy", 0)
        elif type(generator) is random.RandomState and generator.get_state(legacy=False)["bit_generator"] == "MT19937":
            name = "RandomState"
            seed = int(generator.get_state()[1][0])
        else:
            raise NoText
        if library_values.contents(getattr(random, name)(seed)) != library_values.contents(generator):
            raise NoText
        return self._call(f"np.random.{name}", self._write(seed))

    # pandas.

    def _of_pandas(self, value: Any) -> str:
        pd = self._pd
        if isinstance(value, pd.DataFrame):
            return self._frame(value)
        if isinstance(value, pd.Series):
            items, dtype = self._column(value)
            name = self._unless_none(value.name)
            return self._call("pd.Series", items, index=self._row_labels(value.index), dtype=dtype, name=name)
        if isinstance(value, pd.Index):
            return self._index(value)
        if isinstance(value, pd.api.extensions.ExtensionArray):
            return f"{self._of_pandas(pd.Series(value, dtype=value.dtype))}.array"
        if isinstance(value, pd.CategoricalDtype):
            return self._pandas_dtype(value)
        if isinstance(value, pd.api.extensions.ExtensionDtype):
            return self._call("pd.api.types.pandas_dtype", self._pandas_dtype(value))
        return self._pandas_scalar(value)

    def _pandas_scalar(self, value: Any) -> str:
        pd = self._pd
        if value is pd.NA or value is pd.NaT:
            self.imports.add(import_of("pandas"))
            return "pd.NA" if value is pd.NA else "pd.NaT"
        if isinstance(value, pd.Timestamp):
            zone = self._unless_none(value.tz and str(value.tz))
            return self._call("pd.Timestamp", self._write(str(value).removesuffix(" 00:00:00")), tz=zone)
        if isinstance(value, pd.Timedelta):
            return self._call("pd.Timedelta", self._write(str(value)))
        if isinstance(value, pd.Period):
            return self._call("pd.Period", self._write(str(value)), self._write(value.freqstr))
        if isinstance(value, pd.Interval):
            ends = [self._write(self._plain(end)) for end in (value.left, value.right)]
            return self._call("pd.Interval", *ends, closed=self._write(value.closed) * (value.closed != "right"))
        return self._call("pd.tseries.frequencies.to_offset", self._frequency(value))

    def _frequency(self, offset: Any) -> str:
        if type(offset) is self._pd.DateOffset:
            return self._call("pd.DateOffset", self._write(offset.n), f"**{self._write(offset.kwds)}")
        return self._write(offset.freqstr)

    def _frame(self, frame: Any) -> str:
        columns = [self._column(frame.iloc[:, position]) for position in range(frame.shape[1])]
        if not columns:
            return self._call("pd.DataFrame", index=self._index(frame.index), columns=self._index(frame.columns))
        has_plain_names = frame.columns.is_unique and self._labels(frame.columns).startswith("[")
        names = frame.columns.tolist() if has_plain_names else range(len(columns))
        pairs = []
        for name, (items, dtype) in zip(names, columns, strict=True):
            column = self._call("pd.Series", items, dtype=dtype) if dtype else items
            pairs.append(f"{self._write(name)}: {column}")
        data = "{" + ", ".join(pairs) + "}"
        index = self._row_labels(frame.index)
        if index and any(dtype for _, dtype in columns):  # With `index=`, a series would be aligned to it.
            text = f"{self._call('pd.DataFrame', data)}.set_axis({index})"
        else:
            text = self._call("pd.DataFrame", data, index=index)
        if has_plain_names or not self._row_labels(frame.columns):
            return text
        return f"{text}.set_axis({self._labels(frame.columns)}, axis=1)"

    def _row_labels(self, index: Any) -> str:
        """Nothing for the labels that pandas gives by itself."""
        pd = self._pd
        if type(index) is pd.RangeIndex and index.name is None and index.equals(pd.RangeIndex(len(index))):
            return ""
        return self._labels(index)

    def _labels(self, index: Any) -> str:
        """A plain list, if pandas makes this index of it."""
        if type(index) is self._pd.Index and index.name is None:
            items, dtype = self._column(index)
            if not dtype and not any(type(label) is tuple for label in index):
                return items
        return self._index(index)

    def _index(self, index: Any) -> str:
        pd = self._pd
        if isinstance(index, pd.MultiIndex):
            levels = [self._labels(index.get_level_values(level).rename(None)) for level in range(index.nlevels)]
            return self._call("pd.MultiIndex.from_arrays", f"[{', '.join(levels)}]", names=self._write([*index.names]))
        name = self._unless_none(index.name)
        if isinstance(index, pd.RangeIndex):
            return self._call("pd.RangeIndex", *map(self._write, (index.start, index.stop, index.step)), name=name)
        items, dtype = self._column(index)
        if isinstance(index, (pd.DatetimeIndex, pd.TimedeltaIndex)) and index.freq is not None:
            frequency = self._frequency(index.freq)
            return self._call(f"pd.{type(index).__name__}", items, dtype=dtype, freq=frequency, name=name)
        has_tuples = index.dtype == object and any(type(label) is tuple for label in index)
        return self._call("pd.Index", items, dtype=dtype, name=name, tupleize_cols="False" * has_tuples)

    def _column(self, holder: Any) -> tuple[str, str]:
        """The list of a series' or an index's values, and their dtype unless pandas would infer it."""
        pd = self._pd
        dtype = holder.dtype
        if dtype.kind in "Mm" or isinstance(dtype, pd.PeriodDtype):
            items = [None if item is pd.NaT else str(item) for item in holder]
            if all(item is None or item.endswith(" 00:00:00") for item in items):
                items = [item and item.removesuffix(" 00:00:00") for item in items]
        elif isinstance(dtype, self._np.dtype):
            items = self._items(holder.to_numpy())
        else:
            items = [None if pd.isna(item) is True else self._plain(item) for item in holder]
        is_inferred = bool(items) and str(dtype) in (*_USUAL_DTYPES, "object", "str")
        if is_inferred and pd.Series(items).dtype == dtype:
            return self._write(items), ""
        return self._write(items), self._pandas_dtype(dtype)

    def _plain(self, item: Any) -> Any:
        if isinstance(item, (self._np.number, self._np.bool_)):
            return self._items(self._np.asarray(item))
        return item

    def _pandas_dtype(self, dtype: Any) -> str:
        if not isinstance(dtype, self._pd.CategoricalDtype):
            return self._write(str(dtype))
        categories = "None" if dtype.categories is None else self._labels(dtype.categories)
        return self._call("pd.CategoricalDtype", categories, ordered="True" * bool(dtype.ordered))
