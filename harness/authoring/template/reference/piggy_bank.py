"""Counting and saving coins."""

from coins import worth


def total_cents(coins: list[str]) -> int:
    """Return what a list of coins is worth, in cents. An empty list is worth 0."""
    total = 0
    for coin in coins:
        total += worth(coin)
    return total


class PiggyBank:
    """Savings, in cents."""

    def __init__(self) -> None:
        """Start with no money."""
        self._cents = 0

    def balance(self) -> int:
        """Return the savings, in cents."""
        return self._cents

    def add(self, coins: list[str]) -> None:
        """Add a list of coins to the savings. Call total_cents to count them."""
        self._cents += total_cents(coins)

    def spend(self, cents: int) -> bool:
        """Take this many cents out and return True. If there are too few, change nothing and return False."""
        if cents > self._cents:
            return False
        self._cents -= cents
        return True
