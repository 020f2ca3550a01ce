import bikes
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def rides():
    stations = ["Weir", "Abbey", "Weir", "Forge", "Weir", "Abbey"]
    return pd.DataFrame({"station": stations, "minutes": [np.nan, 1.0, 0.9, 30.0, 8.0, 1.5]})


def test_clean_keeps_one_minute_and_renumbers(rides):
    expected = pd.DataFrame({"station": ["Abbey", "Forge", "Weir", "Abbey"], "minutes": [1.0, 30.0, 8.0, 1.5]})
    pd.testing.assert_frame_equal(bikes.clean(rides), expected)


def test_clean_drops_a_bike_that_was_never_returned():
    rides = pd.DataFrame({"station": ["Abbey", "Weir"], "minutes": [6.0, np.nan]})
    assert bikes.clean(rides)["station"].tolist() == ["Abbey"]


def test_clean_drops_a_short_ride_before_a_long_one():
    rides = pd.DataFrame({"station": ["Abbey", "Weir"], "minutes": [0.2, 6.0]})
    assert bikes.clean(rides).to_dict("index") == {0: {"station": "Weir", "minutes": 6.0}}


def test_clean_leaves_its_argument_alone(rides):
    before = rides.copy()
    bikes.clean(rides)
    pd.testing.assert_frame_equal(rides, before)


def test_mean_minutes_longest_first():
    stations = ["Abbey", "Weir", "Forge", "Weir", "Weir"]
    means = bikes.mean_minutes(pd.DataFrame({"station": stations, "minutes": [9.0, 1.0, 20.0, 2.0, 12.0]}))
    expected = pd.Series({"Forge": 20.0, "Abbey": 9.0, "Weir": 5.0})
    pd.testing.assert_series_equal(means, expected, check_names=False)


def test_mean_minutes_of_three_rides():
    rides = pd.DataFrame({"station": ["Weir"] * 3, "minutes": [3.0, 4.0, 20.0]})
    assert bikes.mean_minutes(rides)["Weir"] == pytest.approx(9)


def test_mean_minutes_of_names_in_order():
    rides = pd.DataFrame({"station": ["Abbey", "Weir"], "minutes": [9.0, 5.0]})
    assert bikes.mean_minutes(rides).index.tolist() == ["Abbey", "Weir"]


def test_a_ride_at_the_limit_is_not_over_it():
    assert bikes.share_over(np.array([5.0, 15.0, 15.5, 2.0]), 15) == pytest.approx(0.25)


def test_share_of_one_ride():
    assert bikes.share_over(np.array([45.0]), 30) == 1


def test_share_of_no_rides():
    assert bikes.share_over(np.array([]), 30) == 0


def test_plot_shows_the_means_under_their_stations():
    axes = bikes.plot_means(pd.Series({"Forge": 20.0, "Abbey": 9.0, "Weir": 5.0}))
    assert np.allclose([bar.get_height() for bar in axes.patches], [20, 9, 5])
    assert [label.get_text() for label in axes.get_xticklabels()] == ["Forge", "Abbey", "Weir"]


def test_plot_labels_the_y_axis():
    assert bikes.plot_means(pd.Series({"Forge": 20.0})).get_ylabel() == "Minutes"


def test_each_plot_has_a_figure_of_its_own():
    first = bikes.plot_means(pd.Series({"Forge": 20.0}))
    assert bikes.plot_means(pd.Series({"Weir": 5.0})).figure is not first.figure


def test_busiest_station():
    assert bikes.busiest_station == "Harbour"
