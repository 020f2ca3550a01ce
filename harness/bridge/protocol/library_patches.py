"""The library functions whose patches reach the module process. The bridge itself uses none of them."""

import random

_USED_BY_THE_BRIDGE = ("seed", "getstate", "setstate", "Random", "SystemRandom")
_HTTP_METHODS = ("get", "post", "put", "patch", "delete", "head", "request")

FORWARDED_PATCHES = frozenset(
    {
        *(f"random.{name}" for name in random.__all__ if name not in _USED_BY_THE_BRIDGE),
        "time.sleep",
        "time.time",
        "builtins.open",
        "builtins.print",
        *(f"requests.{name}" for name in _HTTP_METHODS),
        "urllib.request.urlopen",
        "matplotlib.pyplot.show",
        "pandas.read_csv",
    }
)
