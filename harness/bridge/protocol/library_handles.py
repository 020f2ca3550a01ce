"""Plots, groupbys and the other objects of those libraries that stay in the module process and are used by handle."""

import importlib
import sys
from collections.abc import Iterator
from typing import Any

from harness.bridge.protocol import library_values
from harness.bridge.protocol.messages import Encoded

PYPLOT = "matplotlib.pyplot"
PYPLOT_TAG = "pyplot"
# When a test calls one of these, it is called in the module process, which is where the student's figures are.
PYPLOT_FUNCTIONS = ("cla", "clf", "close", "figure", "gca", "gcf", "get_fignums", "subplots")

_PACKAGES = ("matplotlib", "mpl_toolkits", "pandas", "seaborn")

# What a student's test may ask of such an object in the process that holds the reference, besides `get_...`. Other
# methods, such as `savefig` or `agg("eval", ...)`, could be made to reach files or to run the test's code there.
_OF_PLOTS = """ax axes axs bbox collections containers datavalues fig figure has_data height images legend_handles
    legends lines name orientation patches spines texts title vertices width x0 x1 xaxis y0 y1 yaxis"""
_OF_GROUPS = """all any count cumcount cumsum describe first groups head idxmax idxmin indices keys last max mean median
    min ngroup ngroups nunique prod quantile rank size std sum tail unique value_counts var"""
_QUESTIONS = frozenset(f"{_OF_PLOTS} {_OF_GROUPS}".split()).union(PYPLOT_FUNCTIONS)


class Pyplot:
    """The subject of a test's call of one of PYPLOT_FUNCTIONS."""

    def __getattr__(self, name: str) -> Any:
        if name not in PYPLOT_FUNCTIONS:
            raise AttributeError(name)
        return getattr(importlib.import_module(PYPLOT), name)


def is_used_by_handle(kind: type) -> bool:
    """Whether a test may use the public attributes of this class's objects, though the assignment did not define it."""
    is_copied = library_values.is_mutable(kind) or library_values.is_immutable(kind)
    return kind is Pyplot or (_is_listed(str(kind.__module__)) and not is_copied)


def _is_listed(module: str) -> bool:
    return module.partition(".")[0] in _PACKAGES


def subjects_in(data: Encoded) -> Iterator[Encoded]:
    """Each such object in an answer's value, as a request names it."""
    match data:
        case ["handle", key, ["class", str(class_key), *_], carried]:
            if _is_listed(class_key.partition(":")[0]):
                yield ["handle", key]
            yield from subjects_in(carried)
        case list():
            for part in data:
                yield from subjects_in(part)


def only_asks(name: str) -> bool:
    """Whether this attribute of such an object can do no more than tell about the object, or begin or end a figure."""
    return name.startswith("get_") or name in _QUESTIONS


def real_class(key: str) -> type | None:
    """This side's class for the key of such a class in the module process, if this side has imported it."""
    module, _, name = key.partition(":")
    kind = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    if isinstance(kind, type) and is_used_by_handle(kind):
        return kind
    return None
