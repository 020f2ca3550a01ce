import bikes
import numpy as np
import pandas as pd
import pytest


def test_clean_drops_a_very_short_ride():
    rides = pd.DataFrame({"station": ["Mill", "Quay"], "minutes": [12.0, 0.5]})
    pd.testing.assert_frame_equal(bikes.clean(rides), pd.DataFrame({"station": ["Mill"], "minutes": [12.0]}))


def test_mean_minutes_of_one_station():
    rides = pd.DataFrame({"station": ["Mill", "Mill"], "minutes": [10.0, 20.0]})
    assert bikes.mean_minutes(rides)["Mill"] == pytest.approx(15)


def test_share_over_half():
    assert bikes.share_over(np.array([10.0, 40.0]), 30) == pytest.approx(0.5)


def test_plot_has_a_bar_for_each_station():
    axes = bikes.plot_means(pd.Series({"Mill": 15.0, "Quay": 5.0}))
    assert len(axes.patches) == 2


def test_busiest_station_is_a_station():
    assert bikes.busiest_station in set(pd.read_csv("rides.csv")["station"])
