"""Takes an exception apart on one side of the bridge, and builds its like on the other."""

import builtins
import sys
from typing import Any

from harness.bridge.protocol.messages import is_public
from harness.text import encodable


def error_text(error: BaseException) -> str:
    try:
        return encodable(str(error))
    except Exception:
        return ""


def attributes(error: BaseException) -> list[Any]:
    """Its public names and their values, in turn."""
    found = {key: item for key, item in vars(error).items() if is_public(key)}
    for key in ("errno", "strerror", "filename", "code", "value"):
        if getattr(error, key, None) is not None:
            found[key] = getattr(error, key)
    return [part for item in found.items() for part in item]


def rebuild(kind: type[BaseException], called: str, text: str, args: tuple[Any, ...], flat: list[Any]) -> BaseException:
    """An exception of this class, or of a new subclass if it takes one to be called so and to read so."""

    def build(kind: type[BaseException]) -> BaseException:
        error = kind.__new__(kind, *args)
        error.args = args
        for key, item in zip(flat[::2], flat[1::2], strict=True):
            if is_public(key) and not callable(getattr(kind, key, None)):
                setattr(error, key, item)
        return error

    error = build(kind)
    if error_text(error) == text and called in ("", kind.__name__):
        return error
    return build(type(called or kind.__name__, (kind,), {"__str__": lambda _: text, "__module__": kind.__module__}))


def standard_class(module: str, name: str) -> type[BaseException]:
    """A standard exception class. Those that would steer pytest, and any unknown one, become a plain Exception."""
    standard = module.partition(".")[0] in sys.stdlib_module_names and not module.startswith(("unittest", "bdb"))
    kind = vars(sys.modules.get(module, builtins)).get(name) if standard else None
    if isinstance(kind, type) and (issubclass(kind, Exception) or kind is SystemExit):
        return kind
    return Exception
