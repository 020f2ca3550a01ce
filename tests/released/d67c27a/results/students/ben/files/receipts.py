"""Numbering receipts."""

_last = 0


def next_number() -> int:
    """Return the next receipt's number, counting from 1."""
    global _last
    _last += 1
    return _last


def skip_one() -> int:
    """Leave out a number, and return the one after it."""
    next_number()
    return next_number()
