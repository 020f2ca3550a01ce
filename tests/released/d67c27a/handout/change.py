"""Giving change."""


def quarters(cents: int) -> int:
    """Return how many quarters fit into this many cents."""
    raise NotImplementedError


def dimes(cents: int) -> int:
    """Return how many dimes fit into what the quarters leave."""
    raise NotImplementedError
