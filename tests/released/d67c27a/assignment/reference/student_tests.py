"""Model tests: they show that every bug can be caught. Students never receive this file."""

from change import dimes, quarters
from piggy_bank import PiggyBank, total_cents
from receipts import next_number, skip_one


def test_totals():
    assert total_cents([]) == 0
    assert total_cents(["nickel", "nickel", "penny"]) == 11


def test_saving_and_spending():
    bank = PiggyBank()
    assert bank.balance() == 0
    bank.add(["dime"])
    bank.add(["nickel"])
    assert bank.spend(16) is False
    assert bank.balance() == 15
    assert bank.spend(4) is True
    assert bank.balance() == 11
    assert bank.spend(11) is True


def test_whole_quarters():
    assert [quarters(cents) for cents in (0, 24, 25, 75)] == [0, 0, 1, 3]


def test_dimes():
    assert [dimes(cents) for cents in (9, 10, 59, 60, 20)] == [0, 1, 0, 1, 2]


def test_numbers():
    start = next_number()
    assert start > 0
    assert next_number() == start + 1
    assert skip_one() == start + 3
