from piggy_bank import PiggyBank, total_cents


def test_two_quarters():
    assert total_cents(["quarter", "quarter"]) == 50


def test_spend_some():
    bank = PiggyBank()
    bank.add(["quarter"])
    assert bank.spend(5)
    assert bank.balance() == 20
