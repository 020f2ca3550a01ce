import bikes
import numpy as np
import pandas as pd


def test_clean():
    rides = pd.DataFrame({"station": ["a", "b"], "minutes": [0.5, 9.0]})
    assert bikes.clean(rides).loc[0, "station"] == "b"


def test_mean_minutes():
    print(bikes.mean_minutes(pd.DataFrame({"station": ["a"], "minutes": [9.0]})))


def test_share_over():
    assert bikes.share_over(np.array([1.0, 9.0, 5.0, 20.0]), 5) == 0.5
