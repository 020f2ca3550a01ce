import io
from unittest import mock
from unittest.mock import patch

import dice
import higher
import pytest
import shop
from shop import Till, convert, rate


@pytest.fixture(autouse=True)
def nothing_is_left_patched():
    yield
    assert (shop.rate("EUR"), shop.TAX, Till.FEE, Till().round(3), Till().discount(3)) == (1, 0, 1, 3, 0)


def test_patch():
    with patch("shop.rate", return_value=3) as fake:
        assert convert(2, "EUR") == 6
        assert shop.rate is fake
        assert rate("USD") == 1
    fake.assert_called_once_with("EUR")


@patch("shop.rate", return_value=5)
def test_decorator(fake):
    assert convert(2, "EUR") == 10


def test_monkeypatch(monkeypatch):
    monkeypatch.setattr(shop, "rate", lambda currency: 4)
    monkeypatch.setattr("shop.TAX", 7)
    assert convert(2, "EUR") == 15


def test_nested_patches():
    with patch.object(shop, "rate", return_value=2):
        with patch.object(shop, "rate", return_value=3):
            assert convert(1, "EUR") == 3
        assert convert(1, "EUR") == 2


def test_spy():
    with patch("shop.rate", wraps=shop.rate) as spy:
        assert convert(2, "EUR") == 2
    assert spy.call_count == 1


def test_patch_by_hand():
    real = shop.rate
    shop.rate = lambda currency: real(currency) + 1
    try:
        assert convert(2, "EUR") == 4
    finally:
        shop.rate = real


def test_one_function_for_another(monkeypatch):
    monkeypatch.setattr(shop, "rate", shop.flat)
    assert shop.rate is shop.flat
    assert convert(2, "EUR") == 20


def test_method(monkeypatch):
    monkeypatch.setattr(Till, "discount", lambda self, amount: self.FEE + 2)
    monkeypatch.setattr(Till, "FEE", 2)
    assert Till().charge(10) == 8


def test_static_method():
    with patch.object(Till, "round", return_value=9) as fake:
        assert Till().charge(10) == 9
        assert Till().round is fake


def test_inherited_method():
    with patch.object(shop.SmallTill, "discount", return_value=4):
        assert (shop.SmallTill().charge(10), Till().charge(10)) == (7, 11)
    assert shop.SmallTill().discount(10) == 0


def test_one_object():
    till = Till()
    with patch.object(till, "discount", return_value=5):
        assert (till.charge(10), Till().charge(10)) == (6, 11)
    assert till.charge(10) == 11


def test_autospec():
    till = Till()
    with patch.object(Till, "discount", autospec=True, return_value=5) as fake:
        assert till.charge(10) == 6
    fake.assert_called_once_with(till, 10)


def test_spec_of_a_submitted_class_or_object():
    for model in (Till, Till(), shop.SmallTill):
        till = mock.Mock(spec=model)
        till.charge.return_value = 3
        assert shop.ring_up(till) == 3


def test_property():
    with patch.object(shop.SmallTill, "cash", new_callable=mock.PropertyMock, return_value=5) as cash:
        assert shop.SmallTill().spare() == 4
    cash.assert_called_once_with()
    assert shop.SmallTill().spare() == -1


def test_library_through_the_module():
    with patch("shop.json.loads", return_value=7):
        assert shop.parse("{") == 7
    assert shop.parse("1") == 1


def test_whole_library():
    with patch("shop.random") as fake:
        fake.randint.return_value = 60
        assert shop.lucky() == 60


def test_random(monkeypatch):
    with patch("random.randint", return_value=60):
        assert shop.lucky() == 60
    assert shop.lucky() <= 6
    monkeypatch.setattr("random.randint", max)
    assert shop.lucky() == 6


def test_sleep():
    with patch("time.sleep") as sleep:
        shop.wait()
    sleep.assert_called_once_with(600)


def test_urlopen():
    with patch("urllib.request.urlopen", return_value=io.BytesIO(b"12")):
        assert shop.download("prices") == 12


def test_a_mock_may_be_renamed():
    assert shop.rename(mock.Mock()) == "renamed"


def test_input_and_print():
    with patch("shop.input", return_value="Bo"), patch("builtins.print") as printer:
        shop.greet()
    printer.assert_called_once_with("Hello", "Bo")


def test_open():
    with patch("builtins.open", mock.mock_open(read_data="12")):
        assert shop.stock("none.txt") == 12


def test_provided_function(monkeypatch):
    with monkeypatch.context() as inner:
        inner.setattr(dice, "roll", lambda: 6)
        assert higher.rolled() == 6
    assert higher.rolled() == 4
