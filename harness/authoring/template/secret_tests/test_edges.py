from piggy_bank import PiggyBank, total_cents


def test_no_coins_are_worth_nothing():
    """An empty list is worth 0."""
    assert total_cents([]) == 0


def test_spending_everything():
    """The whole balance can be spent."""
    bank = PiggyBank()
    bank.add(["dime"])
    assert bank.spend(10) is True
    assert bank.balance() == 0


def test_spending_too_much():
    """Spending more than the balance returns False and changes nothing."""
    bank = PiggyBank()
    bank.add(["dime"])
    assert bank.spend(11) is False
    assert bank.balance() == 10
