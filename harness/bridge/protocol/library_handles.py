"""Plots, groupbys and the other objects of those libraries that stay in the module process and are used by handle."""

import sys

from harness.bridge.protocol import library_values

_PACKAGES = ("matplotlib", "mpl_toolkits", "pandas", "seaborn")

# What a student's test may ask of such an object in the process that holds the reference, besides `get_...`. Other
# methods, such as `savefig` or `agg("eval", ...)`, could be made to reach files or to run the test's code there.
_OF_PLOTS = """ax axes axs bbox collections containers datavalues fig figure has_data height images legend_handles
    legends lines name orientation patches spines texts title vertices width x0 x1 xaxis y0 y1 yaxis"""
_OF_GROUPS = """all any count cumcount cumsum describe first groups head idxmax idxmin indices keys last max mean median
    min ngroup ngroups nunique prod quantile rank size std sum tail unique value_counts var"""
_QUESTIONS = frozenset(f"{_OF_PLOTS} {_OF_GROUPS}".split())


def is_used_by_handle(kind: type) -> bool:
    """Whether a test may use the public attributes of this class's objects, though the assignment did not define it."""
    is_copied = library_values.is_mutable(kind) or library_values.is_immutable(kind)
    return str(kind.__module__).partition(".")[0] in _PACKAGES and not is_copied


def only_asks(name: str) -> bool:
    """Whether this attribute of such an object can do nothing but tell about the object."""
    return name.startswith("get_") or name in _QUESTIONS


def real_class(key: str) -> type | None:
    """This side's class for the key of such a class in the module process, if this side has imported it."""
    module, _, name = key.partition(":")
    kind = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    if isinstance(kind, type) and is_used_by_handle(kind):
        return kind
    return None
