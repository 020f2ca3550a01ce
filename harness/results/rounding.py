"""Points as they are shown: in hundredths, and adding up. Pure. No grade is worked out from these."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction


def rounded(value: Fraction, possible: Fraction | None = None) -> Fraction:
    """The value rounded half up to hundredths.

    It is 0 or full marks only if the value is exactly that: 9.999 out of 10 gives 9.99.
    """
    hundredths = _nearest_hundredths(value)
    for limit in (Fraction(0), possible):
        if limit is not None and hundredths == _nearest_hundredths(limit):
            if value > limit:
                hundredths += 1
            elif value < limit:
                hundredths -= 1
    return Fraction(hundredths, 100)


def _nearest_hundredths(value: Fraction) -> int:
    # In whole numbers, since a page rounds hundreds of values and a Fraction's arithmetic is slow.
    size = (200 * abs(value.numerator) + value.denominator) // (2 * value.denominator)
    return -size if value.numerator < 0 else size


def apportion(amounts: Sequence[Fraction], total: Fraction) -> list[Fraction]:
    """Each amount rounded up or down to hundredths, so that they add up to `total`, which is their rounded sum.

    No amount may be negative. Equal amounts stay equal if any such rounding lets them.
    Otherwise the earlier of them get 0.01 more: three thirds of 10 are 3.34, 3.33 and 3.33.
    """
    if not any(amounts):
        return list(amounts)
    wanted = int(total * 100)
    exact = _within_reach([amount * 100 for amount in amounts], wanted)
    spare = wanted - sum(map(math.floor, exact))
    to_round_up = _to_round_up(exact, spare)
    shown = []
    for amount in exact:
        hundredths = math.floor(amount)
        if to_round_up[amount]:
            to_round_up[amount] -= 1
            hundredths += 1
        shown.append(Fraction(hundredths, 100))
    return shown


def _within_reach(amounts: list[Fraction], wanted: int) -> list[Fraction]:
    """The amounts, scaled if no rounding of them gives the sum, as when a part is worth 3.333 points."""
    if sum(map(math.floor, amounts)) <= wanted <= sum(map(math.ceil, amounts)):
        return amounts
    scale = wanted / sum(amounts, Fraction(0))
    return [amount * scale for amount in amounts]


def _to_round_up(amounts: Sequence[Fraction], spare: int) -> Counter[Fraction]:
    """How many times each amount is rounded up, which comes to `spare` in all. The largest remainders go first."""
    inexact = [amount for amount in amounts if amount.denominator > 1]
    inexact.sort(key=lambda amount: (amount % 1, amount), reverse=True)
    whole_groups: dict[int, list[Fraction]] = {0: []}  # By its size, a choice that parts no equal amounts.
    for amount, times in Counter(inexact).items():
        for size, chosen in list(whole_groups.items()):
            if size + times <= spare and size + times not in whole_groups:
                whole_groups[size + times] = chosen + [amount] * times
    return Counter(whole_groups.get(spare, inexact[:spare]))
