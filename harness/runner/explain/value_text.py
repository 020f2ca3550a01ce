"""Values and text as a failure shows them: by their content, short, and the same on every run."""

import copy
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from harness.bridge.protocol import library_values, value_types
from harness.runner.explain.library_text import LibraryWriter, NoText, is_library_value
from harness.text import encodable, shorten_middle

_LONGEST = 400
_LONGEST_COMPARED = 20_000
_DEEPEST = 60
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_SCRATCH_FOLDER = re.compile(r"[^\s'\"(]*harness-\w+[/\\]+tmp\w+[/\\]+(?:reference[/\\]+)?")
_BRACKETS: dict[type, str] = {list: "[%s]", tuple: "(%s)", dict: "{%s}", set: "{%s}", frozenset: "frozenset({%s})"}

IsOpaque = Callable[[Any], bool]


def tidy_text(text: str, longest: int = _LONGEST) -> str:
    """The text shortened, and without the memory addresses and scratch folders that differ from run to run."""
    text = shorten_middle(text, longest)
    return without_scratch_folders(_ADDRESS.sub("", text))


def without_scratch_folders(text: str) -> str:
    if "harness-" in text:  # The pattern is slow on a long word.
        text = _SCRATCH_FOLDER.sub("", text)
    return encodable(text)


def describe_value(value: object) -> str:
    """The value as a failure shows it. It never raises."""
    return tidy_text(_describe(value, _nothing))


def describe_at_length(value: object, is_opaque: IsOpaque | None = None) -> str:
    """A text by which to tell whether two processes have the same value. An opaque object gives only its class."""
    return tidy_text(_describe(value, is_opaque or _nothing), _LONGEST_COMPARED)


def opaque_text(class_name: str) -> str:
    return f"<{class_name} object>"


def attributes_of(value: object) -> dict[str, Any]:
    """The names and values that an object holds."""
    if is_library_value(value):
        return {}
    return dict(value_types.pairs(value_types.contents(value)))


def has_own_repr(value: object) -> bool:
    return type(value).__repr__ is not object.__repr__


def repr_shows_fields(value: object) -> bool:
    """Whether the value is of a dataclass with the usual `__repr__`."""
    return bool(getattr(getattr(type(value), "__dataclass_params__", None), "repr", False))


def _nothing(_: object) -> bool:
    return False


def _describe(value: object, is_opaque: IsOpaque) -> str:
    try:
        return _Describer(is_opaque).text(value)
    except BaseException:  # A student's __repr__ can do anything.
        return opaque_text(type(value).__name__)


class _Describer:
    """A writer of one value. Unlike `repr`, it sorts sets, and looks into objects whose class has no `__repr__`."""

    def __init__(self, is_opaque: IsOpaque) -> None:
        self._is_opaque = is_opaque
        self._open: set[int] = set()  # By id(): the containers around the value that is being written.
        self._written = 0
        self._is_in_library_value = False

    def text(self, value: Any) -> str:
        kind = type(value)
        if library_values.is_numpy_nan(value):
            return "np.nan"
        if kind is float and self._is_in_library_value and not math.isfinite(value):
            return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
        if kind in value_types.ATOMS:
            return repr(value)
        if is_library_value(value):
            return self._library_value(value)
        if self._is_opaque(value):
            return opaque_text(kind.__name__)
        if kind not in _BRACKETS and has_own_repr(value):
            return _ADDRESS.sub("", repr(value))
        self._written += 1
        if id(value) in self._open or len(self._open) > _DEEPEST or self._written > _LONGEST_COMPARED:
            return "..."
        self._open.add(id(value))
        text = self._contents(value)
        self._open.remove(id(value))
        return text

    def _library_value(self, value: Any) -> str:
        """Their own `repr` has many lines, and rounds numbers."""
        describer = copy.copy(self)
        describer._is_in_library_value = True
        writer = LibraryWriter(describer.text)
        try:
            return writer.text(value)
        except NoText:
            return writer.summary(value)

    def _contents(self, value: Any) -> str:
        kind = type(value)
        if kind not in _BRACKETS:
            fields = [f"{name}={self.text(item)}" for name, item in attributes_of(value).items()]
            return f"{kind.__name__}({', '.join(fields)})"
        is_flat = kind in (list, tuple) and value_types.ATOMS.issuperset(map(type, value))
        if not value or (is_flat and not self._is_in_library_value):
            return repr(value)
        if kind is dict:
            items = [f"{self.text(key)}: {self.text(item)}" for key, item in value.items()]
        elif kind in (set, frozenset):
            items = in_reading_order(map(self.text, value))
        else:
            items = list(map(self.text, value))
        if kind is tuple and len(items) == 1:
            return f"({items[0]},)"
        return _BRACKETS[kind] % ", ".join(items)


def in_reading_order(texts: Iterable[str]) -> list[str]:
    """The texts of a set's members, sorted, with whole numbers first and by their size."""

    def order(text: str) -> tuple[bool, int, str]:
        is_number = text.isdecimal()
        return (not is_number, len(text) if is_number else 0, text)

    return sorted(texts, key=order)
