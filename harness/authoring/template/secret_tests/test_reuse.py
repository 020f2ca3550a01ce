import piggy_bank


def test_add_calls_total_cents(monkeypatch):
    """add() leaves the counting to total_cents."""
    monkeypatch.setattr(piggy_bank, "total_cents", lambda coins: 99)
    bank = piggy_bank.PiggyBank()
    bank.add(["penny"])
    assert bank.balance() == 99
