from unittest import mock

import numpy
import values


def test_callback():
    assert values.apply(lambda number: number + 1, 1) == 2


def test_mock():
    function = mock.Mock()
    values.apply(function, 1)
    function.assert_called_once_with(1)


def test_patched_module(monkeypatch):
    monkeypatch.setattr(values, "rate", lambda: 5)
    assert values.price(2) == 10


def test_array():
    assert (values.scaled(numpy.array([1, 2])) == [2, 4]).all()
