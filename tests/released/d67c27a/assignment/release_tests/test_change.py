from change import dimes, quarters
from receipts import next_number, skip_one


def test_quarters():
    assert [quarters(cents) for cents in (24, 25, 60)] == [0, 1, 2]


def test_dimes():
    assert [dimes(cents) for cents in (9, 10, 34, 35, 74)] == [0, 1, 0, 1, 2]


def test_numbers():
    first = next_number()
    assert first > 0
    assert next_number() == first + 1
    assert skip_one() == first + 3
