import lab
import numpy as np
import pandas as pd


def test_allclose():
    values = np.array([2, 3])
    assert np.allclose(lab.double(values), [4, 6])


def test_series():
    sales = pd.DataFrame({"shop": ["a", "a"], "amount": [1.5, 3.0]})
    result = lab.totals(sales)
    pd.testing.assert_series_equal(result, pd.Series({"a": 4.5}), check_names=False)
