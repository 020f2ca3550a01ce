import pytest
from piggy_bank import PiggyBank, total_cents


@pytest.mark.parametrize(("coins", "cents"), [(["quarter"], 25), (["dime", "dime", "nickel"], 25)])
def test_every_coin_counts(coins, cents):
    """Each coin in the list adds its worth."""
    assert total_cents(coins) == cents


def test_savings_add_up():
    """Coins that are added later join those already in the bank."""
    bank = PiggyBank()
    bank.add(["quarter"])
    bank.add(["dime"])
    assert bank.balance() == 35


@pytest.mark.weight(2)
def test_spending_lowers_the_balance():
    """Spending returns True and takes the cents out."""
    bank = PiggyBank()
    bank.add(["quarter"])
    assert bank.spend(10) is True
    assert bank.balance() == 15
