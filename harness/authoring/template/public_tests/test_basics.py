from piggy_bank import PiggyBank, total_cents


def test_total_of_two_coins():
    """A dime and a penny are worth 11 cents."""
    assert total_cents(["dime", "penny"]) == 11


def test_new_bank_is_empty():
    """A new bank has a balance of 0."""
    assert PiggyBank().balance() == 0
