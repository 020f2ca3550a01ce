"""What both sides agree on about loans.

A loan is the reverse of a handle: the key of a function or object that stays in the test process. Student code gets a
proxy for it, and each use of the proxy is a callback, which the test's side checks and performs.

In a request, a loan is `["lent", key, shape, *details]`, and the shape says which record below has the details.
In an answer it is `["lent", key]`, or `["lent", key, True]` for a function on whose proxy an attribute was set.
"""

import enum
from typing import Any, NamedTuple

from harness.bridge.protocol.messages import Encoded

TAG = "lent"


class Action(enum.IntEnum):
    """What a callback asks the test's side to do with a loan. The list is closed: nothing else can be asked."""

    OPERATOR = 0  # Call it, or apply another operator that its description lists.
    METHOD = 1  # Lend one of its public methods.
    START = 2  # Begin to await it.
    CANCEL = 3  # Stop awaiting it.


class Callback(NamedTuple):
    """One use of a loan. It crosses as a plain tuple."""

    action: int
    key: str
    name: str = ""
    args: tuple[Any, ...] = ()
    keywords: tuple[tuple[str, Any], ...] = ()


class LentFunction(NamedTuple):
    """Anything of which student code may use nothing but a call."""

    name: str
    doc: str | None
    parameters: list[tuple[str, int, bool]] | None  # Each one's name and kind, and whether it has a default.
    is_async: bool
    binds: bool  # As an attribute of a class, it becomes a method.
    first_key: str | None = None  # If it is a bound method, the key of the first equal one that was lent.


class LentObject(NamedTuple):
    """A fake, a mock, an iterator or a file."""

    class_name: str
    operators: list[str]
    is_hashable: bool
    own_hash: int | None  # It comes with the loan, since building a set of proxies must not call back.
    base: Encoded  # The provided, submitted or library class that `isinstance` takes it to have, if any.
    name: str | None  # A mock's `__name__`, which decorators read.
    is_async: bool  # It is a mock of an `async def`.
    is_property: bool  # It is a `PropertyMock`, which is called whenever the attribute is read or set.


class LentAwaitable(NamedTuple):
    """A coroutine, a task or a future."""

    is_coroutine: bool


class LentErrorClass(NamedTuple):
    """A class of exceptions that the two sides do not already have in common."""

    library: str  # Its module, unless the tests define it.
    name: str
    bases: list[Encoded]


class LentError(NamedTuple):
    """An exception. Student code gets a copy, and if that comes back, the test gets the original."""

    error_class: Encoded
    text: str
    args: list[Encoded]
    attributes: list[Encoded]


class LibraryName(NamedTuple):
    """A library's function or class. Student code gets its own, since `open` or `eval` must not run beside tests."""

    module: str
    name: str


Description = LentFunction | LentObject | LentAwaitable | LentErrorClass | LentError | LibraryName
SHAPES: dict[str, type[Description]] = {
    "function": LentFunction,
    "object": LentObject,
    "awaitable": LentAwaitable,
    "error class": LentErrorClass,
    "error": LentError,
    "library": LibraryName,
}
_SHAPE_NAMES = {record: shape for shape, record in SHAPES.items()}


def encode_loan(key: str, description: Description) -> Encoded:
    return [TAG, key, _SHAPE_NAMES[type(description)], *description]
