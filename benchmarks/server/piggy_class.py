"""Makes a class for the assignment that `harness new` starts from. No two submissions are the same."""

import random
from pathlib import Path

from harness.files import write_files

_COINS = {"penny": 1, "nickel": 5, "dime": 10, "quarter": 25}
_MISTAKES = (
    ("cents > self._cents", "cents >= self._cents"),
    ("self._cents += total_cents", "self._cents = total_cents"),
    ("total += worth", "total = worth"),
    ("self._cents -= cents", "self._cents -= cents + 1"),
)
_TESTS = '''"""The tests of {student}."""

from piggy_bank import PiggyBank, total_cents


def test_total():
    assert total_cents({coins!r}) == {cents}


def test_spending():
    bank = PiggyBank()
    bank.add({coins!r})
    assert bank.spend({price}) is {is_enough}
    assert bank.balance() == {left}
'''


def make_piggy_class(assignment: Path, folder: Path, size: int) -> None:
    """One folder for each student. A third of them have a fault."""
    chance = random.Random(0)
    solution = (assignment / "reference" / "piggy_bank.py").read_text(encoding="utf-8")
    for number in range(size):
        student = f"student{number + 1:04}"
        code = solution.replace("Counting and saving coins.", f"The work of {student}.")
        if number % 3 == 1:
            code = code.replace(*chance.choice(_MISTAKES))
        coins = chance.choices(list(_COINS), k=chance.randint(1, 5))
        cents = sum(_COINS[coin] for coin in coins)
        price = chance.choice([1, cents, cents + 1])
        is_enough = price <= cents
        left = cents - price if is_enough else cents
        tests = _TESTS.format(student=student, coins=coins, cents=cents, price=price, is_enough=is_enough, left=left)
        write_files(folder / student, {"piggy_bank.py": code.encode(), "student_tests.py": tests.encode()})
