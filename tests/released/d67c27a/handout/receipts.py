"""Numbering receipts."""


def next_number() -> int:
    """Return the next receipt's number, counting from 1."""
    raise NotImplementedError


def skip_one() -> int:
    """Leave out a number, and return the one after it."""
    raise NotImplementedError
