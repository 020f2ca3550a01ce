"""Model tests: they show that every bug can be caught. Students never receive this file."""

from piggy_bank import PiggyBank, total_cents


def test_totals():
    assert total_cents([]) == 0
    assert total_cents(["dime"]) == 10
    assert total_cents(["quarter", "penny"]) == 26
    assert total_cents(["nickel", "nickel", "penny"]) == 11


def test_saving_and_spending():
    bank = PiggyBank()
    assert bank.balance() == 0
    bank.add(["dime"])
    assert bank.balance() == 10
    assert bank.spend(11) is False
    assert bank.balance() == 10
    bank.add(["nickel"])
    assert bank.spend(16) is False
    assert bank.balance() == 15
    assert bank.spend(4) is True
    assert bank.balance() == 11
    assert bank.spend(11) is True
