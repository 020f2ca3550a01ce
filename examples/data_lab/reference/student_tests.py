import bikes
import numpy as np
import pandas as pd


def table(stations, minutes):
    return pd.DataFrame({"station": stations, "minutes": minutes})


def test_clean():
    rides = table(["A", "B", "C", "D"], [0.5, None, 1.0, 7.0])
    assert bikes.clean(rides).equals(table(["C", "D"], [1.0, 7.0]))
    assert rides.equals(table(["A", "B", "C", "D"], [0.5, None, 1.0, 7.0]))


def test_mean_minutes():
    means = bikes.mean_minutes(table(["A", "B", "B", "B", "C"], [2.0, 1.0, 2.0, 9.0, 3.0]))
    assert list(means.items()) == [("B", 4), ("C", 3), ("A", 2)]


def test_share_over():
    assert bikes.share_over(np.array([1, 2, 3, 4]), 3) == 0.25
    assert bikes.share_over(np.array([4]), 3) == 1
    assert bikes.share_over(np.array([]), 3) == 0


def test_plot_means():
    axes = bikes.plot_means(pd.Series({"B": 4.0, "A": 2.0}))
    assert [bar.get_height() for bar in axes.patches] == [4, 2]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["B", "A"]
    assert axes.get_ylabel() == "Minutes"
