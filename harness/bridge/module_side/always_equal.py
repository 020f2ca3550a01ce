"""Finds out whether an `__eq__` says True to anything, which would pass every test that uses `==`."""

from typing import Any


class _LookedAt(BaseException):
    """The signal that an `__eq__` has asked an operand for an attribute."""


class _Opaque:
    """An operand that reveals nothing but its class."""

    def __getattribute__(self, name: str) -> Any:
        if name != "__class__":
            raise _LookedAt
        return type(self)


class _OtherOpaque(_Opaque):
    """Another such operand, of a different class."""


def is_always_equal(kind: Any) -> bool:
    """Whether the class's `__eq__` says True without looking at either operand.

    An honest `__eq__`, however imperfect, has to look at one first.
    """
    try:
        answer = kind.__eq__(_Opaque(), _OtherOpaque())
        return answer is not NotImplemented and bool(answer)
    except (_LookedAt, Exception):
        return False
