"""What both sides agree on about handles.

A handle is the key of an object that stays in the module process. The test gets a stand-in for the object, whose
class is built from a description of the real one.
"""

from typing import NamedTuple

from harness.bridge.protocol.messages import Encoded


def _dunders(names: str, prefix: str = "") -> frozenset[str]:
    return frozenset(f"__{prefix}{name}__" for name in names.split())


# What a handle offers besides public names.
_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
BINARY_OPERATORS = (
    _dunders("eq ne lt le gt ge contains")
    | _dunders(_ARITHMETIC)
    | _dunders(_ARITHMETIC, prefix="r")
    | _dunders(_ARITHMETIC, prefix="i")
)
OPERATORS = (
    BINARY_OPERATORS
    | _dunders("hash bool len iter next reversed getitem setitem delitem call")
    | _dunders("str repr format bytes int float complex index round floor ceil trunc")
    | _dunders("neg pos abs invert enter exit")
    | _dunders("await aiter anext aenter aexit")
)

# A handle on an object whose class extends one of these also carries the object's value as that type.
CARRIED_BASES = (tuple, int, float, str)

# The traits that a class can have.
ENUM = "enum"
UNHASHABLE = "unhashable"
FOREIGN = "foreign"  # It is defined outside the modules under test.
LIBRARY = "library"  # It is foreign, but a test may use its public attributes (see library_handles.py).


class ClassDescription(NamedTuple):
    """What the test's side is told of a class that stays in the module process."""

    name: str
    bases: list[Encoded]
    operators: list[str]  # Those of OPERATORS that it defines.
    traits: list[str]
    fields: list[str] | None  # If it is a dataclass.
