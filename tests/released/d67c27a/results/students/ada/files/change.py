"""Giving change."""


def quarters(cents: int) -> int:
    """Return how many quarters fit into this many cents."""
    return _fit(cents, 25)


def dimes(cents: int) -> int:
    """Return how many dimes fit into what the quarters leave."""
    return _fit(cents - 25 * quarters(cents), 10)


def _fit(cents: int, coin: int) -> int:
    return cents // coin
