import random
from fractions import Fraction

import pytest

from harness.results.rounding import apportion, rounded


@pytest.mark.parametrize(
    ("amounts", "total", "shown"),
    [
        ("10/3 10/3 10/3", "10", "3.34 3.33 3.33"),
        ("10/3 10/3", "6.67", "3.34 3.33"),
        ("2.5 2.5", "5", "2.5 2.5"),
        ("1.004 1.004 2.002", "4.01", "1 1 2.01"),  # The largest remainder would part the equal two.
        ("1.006 2.003 3.001", "6.01", "1.01 2 3"),
        ("0 1/3 0", "0.33", "0 0.33 0"),
        ("0.001", "0.01", "0.01"),
        ("1 2", "3.01", "1 2.01"),  # Neither can be rounded, and the sum must still come out.
        ("0 0", "0", "0 0"),
        ("", "0", ""),
    ],
)
def test_shares_add_up_and_equal_ones_stay_equal_if_they_can(amounts, total, shown):
    assert apportion(list(map(Fraction, amounts.split())), Fraction(total)) == list(map(Fraction, shown.split()))


def test_no_share_is_off_by_a_hundredth():
    dice = random.Random(1)
    for _ in range(300):
        amounts = [Fraction(dice.randrange(6), dice.choice([3, 7, 700])) for _ in range(dice.randrange(1, 20))]
        shown = apportion(amounts, rounded(sum(amounts)))
        assert sum(shown) == rounded(sum(amounts))
        assert all(abs(one - other) < Fraction(1, 100) for one, other in zip(amounts, shown, strict=True))
