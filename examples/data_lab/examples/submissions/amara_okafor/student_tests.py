import numpy as np
import pandas as pd
from bikes import clean, mean_minutes, plot_means, share_over


def some_rides():
    return pd.DataFrame({"station": list("xyyyzz"), "minutes": [np.nan, 1.0, 2.0, 12.0, 0.2, 30.0]})


def test_clean_keeps_real_rides():
    expected = pd.DataFrame({"station": list("yyyz"), "minutes": [1.0, 2.0, 12.0, 30.0]})
    pd.testing.assert_frame_equal(clean(some_rides()), expected)


def test_clean_makes_a_new_table():
    rides = some_rides()
    clean(rides)
    pd.testing.assert_frame_equal(rides, some_rides())


def test_means_are_sorted():
    rides = pd.DataFrame({"station": list("xyyyz"), "minutes": [3.0, 1.0, 2.0, 12.0, 4.0]})
    means = mean_minutes(rides)
    assert means.index.tolist() == ["y", "z", "x"]
    np.testing.assert_allclose(means, [5, 4, 3])


def test_shares():
    assert np.isclose(share_over(np.array([10, 20, 30]), 20), 1 / 3)
    assert share_over(np.array([21]), 20) == 1
    assert share_over(np.array([]), 20) == 0


def test_plot():
    axes = plot_means(pd.Series({"y": 5.0, "x": 3.0}))
    assert [bar.get_height() for bar in axes.patches] == [5, 3]
    assert [text.get_text() for text in axes.get_xticklabels()] == ["y", "x"]
    assert axes.get_ylabel() == "Minutes"
