"""Counting and saving coins."""


def total_cents(coins: list[str]) -> int:
    """Return what a list of coins is worth, in cents. An empty list is worth 0."""
    raise NotImplementedError


class PiggyBank:
    """Savings, in cents."""

    def __init__(self) -> None:
        """Start with no money."""
        raise NotImplementedError

    def balance(self) -> int:
        """Return the savings, in cents."""
        raise NotImplementedError

    def add(self, coins: list[str]) -> None:
        """Add a list of coins to the savings. Call total_cents to count them."""
        raise NotImplementedError

    def spend(self, cents: int) -> bool:
        """Take this many cents out and return True. If there are too few, change nothing and return False."""
        raise NotImplementedError
