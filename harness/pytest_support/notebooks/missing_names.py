"""What happens to code that asks a notebook for a name which a failed cell should have defined."""

import contextlib
import opcode
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NoReturn

from .running import CellFailure

UNDEFINED_NAME = re.compile(r"NameError: name '(?P<name>\w+)' is not defined")
_IMPORT_FROM = opcode.opmap["IMPORT_FROM"]


def causes_of(name: str, failures: Sequence[CellFailure]) -> list[CellFailure]:
    """The failed cell that should have defined the name, then the one for want of which that failed, and so on."""
    causes: list[CellFailure] = []
    for failure in reversed(failures):
        if name in failure.names:
            causes.append(failure)
            needed = UNDEFINED_NAME.search(failure.reason)
            name = needed["name"] if needed else ""
    return causes


def why_undefined(name: str, file: str, causes: Sequence[CellFailure]) -> str:
    """Sentences that say which cells failed, and how."""
    first, *earlier = causes
    text = f"`{name}` is not defined, because {first.describe(file)}"
    for cause in earlier:
        text += f" That is because {cause.describe(file)}"
    return text


class _Undefined:
    """What a test file gets, while pytest collects it, for a name that a failed cell should have defined."""

    # While pytest collects, the variables of each file that has been given one. At other times, None.
    holders: ClassVar[list[dict[str, Any]] | None] = None

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *_: object, **__: object) -> NoReturn:
        """One that was put in a list, as for `parametrize`, outlives its variable."""
        raise NameError(f"name {self._name!r} is not defined")


@contextlib.contextmanager
def imports_deferred() -> Iterator[None]:
    """Let `from lab import a, b` succeed in this block although `b` is missing, and undefine `b` afterwards.

    Only the tests that use `b` then fail, and not every test of their file.
    """
    holders: list[dict[str, Any]] = []
    _Undefined.holders = holders
    try:
        yield
    finally:
        _Undefined.holders = None
        for variables in holders:
            for name in [name for name, value in variables.items() if type(value) is _Undefined]:
                del variables[name]


def explain_missing_names(namespace: dict[str, Any], file: str, failures: Sequence[CellFailure]) -> None:
    """Give the module a `__getattr__` that names the failed cell, if any cell has failed."""

    def missing_attribute(name: str) -> object:
        causes = causes_of(name, failures)
        if not causes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        asker = sys._getframe(1)
        if _Undefined.holders is not None and asker.f_code.co_code[asker.f_lasti] == _IMPORT_FROM:
            _Undefined.holders.append(asker.f_globals)
            return _Undefined(name)
        raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}: {causes[0].describe(file)}")

    if failures:
        namespace.setdefault("__getattr__", missing_attribute)
