"""Coins and what they are worth. This file is provided: do not change it."""

_CENTS = {"penny": 1, "nickel": 5, "dime": 10, "quarter": 25}


def worth(coin: str) -> int:
    """Return a coin's value in cents: worth("dime") is 10."""
    return _CENTS[coin]
