"""Mistakes that students' tests should catch, besides the mutants.

Each function replaces one in the solution. Its name is <function>__<label> or <Class>__<method>__<label>, and its
docstring is the hint for a student whose tests miss it. It may call the correct code: inside a bug of
`spend`, `self.spend(...)` is the correct method.
"""

from piggy_bank import PiggyBank, total_cents


def total_cents__counts_each_kind_once(coins: list[str]) -> int:
    """Try a list that holds the same kind of coin twice."""
    return total_cents(list(set(coins)))


def PiggyBank__spend__empties_when_short(self: PiggyBank, cents: int) -> bool:
    """Check the balance after trying to spend too much."""
    if cents > self.balance():
        self._cents = 0
        return False
    self._cents -= cents
    return True
