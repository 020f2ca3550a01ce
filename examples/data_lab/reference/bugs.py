"""Mistakes that a student's tests should catch. Students see the docstrings as hints, and never the code."""

import bikes


def clean__changes_its_argument(rides):
    """The result is right, but something else has changed."""
    cleaned = bikes.clean(rides)
    rides.loc[rides["minutes"] < 1, "minutes"] = 0
    return cleaned


def clean__keeps_missing_minutes(rides):
    """Think of a bike that was never returned."""
    return rides[~(rides["minutes"] < 1)].reset_index(drop=True)


def mean_minutes__takes_the_median(rides):
    """It is right as long as no station has more than two rides."""
    return rides.groupby("station")["minutes"].median().sort_values(ascending=False)


def mean_minutes__shortest_first(rides):
    """Each station has the right mean, in the wrong place."""
    return bikes.mean_minutes(rides).sort_values()


def mean_minutes__sorts_by_name(rides):
    """The numbers are right."""
    return bikes.mean_minutes(rides).sort_index()
