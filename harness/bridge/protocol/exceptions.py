"""Takes an exception apart on one side of the bridge, and builds its like on the other."""

import builtins
import sys
from typing import Any

from harness.bridge.protocol import library_values
from harness.bridge.protocol.messages import is_public
from harness.bridge.protocol.value_types import flatten, pairs
from harness.text import encodable

_BUILT_IN_ATTRIBUTES = ("errno", "strerror", "filename", "code", "value")  # `vars` does not show them.
_STEERING_MODULES = ("unittest", "bdb")  # pytest skips a test or quits on some of their exceptions.


def error_text(error: BaseException) -> str:
    """`str(error)`, or nothing if that fails."""
    try:
        return encodable(str(error))
    except Exception:
        return ""


def attributes(error: BaseException) -> list[Any]:
    """Its public names and their values, in turn."""
    found = {key: item for key, item in vars(error).items() if is_public(key)}
    for key in _BUILT_IN_ATTRIBUTES:
        if getattr(error, key, None) is not None:
            found[key] = getattr(error, key)
    return flatten(found)


def rebuild(
    kind: type[BaseException], class_name: str, text: str, args: tuple[Any, ...], flat_attributes: list[Any]
) -> BaseException:
    """An exception whose class has this name and whose `str` is this text. If `kind` will not do, a subclass does."""

    def build(kind: type[BaseException]) -> BaseException:
        error = kind.__new__(kind, *args)
        error.args = args
        for key, item in pairs(flat_attributes):
            if is_public(key) and not callable(getattr(kind, key, None)):
                setattr(error, key, item)
        return error

    error = build(kind)
    if error_text(error) == text and class_name in ("", kind.__name__):
        return error
    namespace = {"__str__": lambda _: text, "__module__": kind.__module__}
    subclass = type(class_name or kind.__name__, (kind,), namespace)
    return build(subclass)


def standard_class(module: str, name: str) -> type[BaseException]:
    """An exception class of the standard library, NumPy or pandas.

    Those that would steer pytest, and any unknown one, become Exception itself.
    """
    if module in library_values.ERROR_MODULES:
        return library_values.error_class(module, name)
    package = module.partition(".")[0]
    if package not in sys.stdlib_module_names or module.startswith(_STEERING_MODULES):
        return Exception
    kind = vars(sys.modules.get(module, builtins)).get(name)
    if isinstance(kind, type) and (issubclass(kind, Exception) or kind is SystemExit):
        return kind
    return Exception
