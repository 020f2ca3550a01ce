import math

import lab
import numpy as np
import pandas as pd
import pytest
from node import Node
from numpy.testing import assert_allclose


@pytest.fixture
def sales():
    return pd.DataFrame({"shop": ["a", "b", "a"], "amount": [1.5, 2.0, 3.0]})


def test_allclose():
    assert np.allclose(lab.double(np.array([2, 3])), [4.00000001, 6])


def test_expected_first():
    result = lab.double(np.array([2.25, 3]))
    assert np.allclose([4.5, 6], result, atol=0.3)


def test_array_equal():
    assert np.array_equal(lab.double(np.array([[2, 2], [3, 2]])), np.array([[4, 4], [6, 4]])), "Twice each item."


def test_all():
    assert (lab.double(np.array([2, 3])) == [4, 6]).all()


def test_approx():
    assert lab.double(np.array([2, 3])) == pytest.approx(np.array([4.0000001, 6]))


def test_other_shape():
    assert np.allclose(lab.column_sums(np.ones((2, 3))), [2, 2, 2])


def test_no_result():
    assert_allclose(lab.centered(np.array([1.0, 3.0])), [-1, 1])


def test_list_for_an_array():
    assert_allclose(desired=[1, 2], actual=lab.as_array([1, 2]), err_msg="Keep the order.")


def test_in_place():
    values = np.array([-1, 1])
    lab.clip(values)
    np.testing.assert_array_equal(values, [0, 1])


def test_number():
    assert math.isclose(lab.average(np.array([1, 2, 6])), 3)


def test_no_item_is_negative():
    values = np.array([-1, 1])
    lab.clip(values)
    assert not np.signbit(values).any()


def test_large():
    assert np.array_equal(lab.double(np.arange(50_000)), np.arange(50_000) * 2)


def test_seeded():
    np.random.seed(3)
    assert lab.roll(2).tolist() == [3, 1]


def test_unseeded():
    assert lab.roll(3).max() <= 6


def test_generator():
    assert lab.draw(np.random.default_rng(5)).max() < 1000


def test_series(sales):
    wanted = pd.Series([4.5, 2.0], index=pd.Index(["a", "b"], name="shop"), name="amount")
    pd.testing.assert_series_equal(wanted, lab.totals(sales))


def test_one_item(sales):
    assert lab.totals(sales)["a"] == 4.5


def test_columns(sales):
    pd.testing.assert_frame_equal(lab.with_tax(sales), sales.assign(tax=[0.15, 0.2, 0.3]))


def test_order(sales):
    assert lab.largest_first(sales).equals(sales[::-1])


def test_dtype(sales):
    wanted = pd.Series([2, 1], index=pd.Index(["a", "b"], name="shop"), name="amount")
    pd.testing.assert_series_equal(lab.counts(sales), wanted)


def test_new_column(sales):
    wanted = sales.assign(seen=True)
    lab.add_column(sales)
    pd.testing.assert_frame_equal(sales, wanted)


def test_frame_for_a_series(sales):
    pd.testing.assert_series_equal(lab.amounts(sales), sales["amount"])


def test_isinstance(sales):
    assert isinstance(lab.amounts(sales), pd.Series)


def test_raises(sales):
    wanted = sales["amount"][:1]
    pd.testing.assert_series_equal(lab.cheapest(sales), wanted)


def test_long_chain():
    head = None
    for value in range(100):
        head = Node(value, head)
    assert lab.length(head) == 100
