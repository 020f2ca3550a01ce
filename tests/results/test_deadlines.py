import dataclasses
from datetime import datetime
from fractions import Fraction

import pytest
from helpers.sample_results import DEADLINE, NEW_YORK

from harness.results.deadlines import lateness


def late(submitted, due="2027-03-01 23:59", extension=0, **rule):
    deadline = dataclasses.replace(DEADLINE, due=datetime.fromisoformat(due).replace(tzinfo=NEW_YORK), **rule)
    found = lateness(deadline, datetime.fromisoformat(submitted), Fraction(extension))
    return found.days, found.percent


@pytest.mark.parametrize(
    ("submitted", "rule", "expected"),
    [
        ("2027-02-01 00:00", {}, (0, 0)),
        ("2027-03-01 23:59:00", {}, (0, 0)),
        ("2027-03-01 23:59:00.900", {}, (0, 0)),
        ("2027-03-01 23:59:01", {}, (1, 10)),
        ("2027-03-02 23:59", {}, (1, 10)),
        ("2027-03-03 00:00", {}, (2, 20)),
        ("2027-03-04 23:59", {}, (3, 30)),
        ("2027-03-05 00:00", {}, (4, 100)),
        ("2027-03-05 00:00", {"max_days": None}, (4, 40)),
        ("2027-03-13 00:00", {"max_days": None}, (12, 100)),
        ("2027-03-02 00:00", {"max_days": 0}, (1, 100)),
        ("2027-03-02 04:59+00:00", {}, (0, 0)),
        ("2027-03-01 21:00-08:00", {}, (1, 10)),
        ("2027-03-02 00:14", {"grace_minutes": 15}, (0, 0)),
        ("2027-03-02 00:15", {"grace_minutes": 15}, (1, 10)),
        ("2027-03-03 00:05", {"grace_minutes": 15}, (2, 20)),
        ("2027-03-04 00:10", {"grace_minutes": 15, "extension": 2}, (0, 0)),
        ("2027-03-05 00:00", {"extension": 1}, (3, 30)),
        ("2027-03-02 11:59", {"extension": "0.5"}, (0, 0)),
        ("2027-03-02 12:00", {"extension": "0.5"}, (1, 10)),
    ],
)
def test_each_day_begun_costs_its_share(submitted, rule, expected):
    assert late(submitted, **rule) == expected


@pytest.mark.parametrize(
    ("due", "submitted", "rule", "days"),
    [
        # The clocks go forward on 14 March 2027, a day of 23 hours, and back on 7 November, one of 25.
        ("2027-03-13 23:59", "2027-03-14 23:59", {}, 1),
        ("2027-03-13 23:59", "2027-03-15 00:30", {}, 2),
        ("2027-03-13 23:59", "2027-03-15 04:30+00:00", {}, 2),
        ("2027-03-13 23:59", "2027-03-15 00:30", {"extension": 1}, 1),
        ("2027-03-14 01:50", "2027-03-14 03:05", {"grace_minutes": 15}, 0),
        ("2027-11-06 23:59", "2027-11-07 23:30", {}, 1),
        ("2027-11-06 23:59", "2027-11-08 04:59+00:00", {"extension": 1}, 0),
        ("2027-11-06 23:59", "2027-11-08 00:00", {}, 2),
        ("2027-11-07 01:30", "2027-11-07 01:10", {}, 0),
        ("2027-11-07 01:30", "2027-11-07 01:10-05:00", {}, 1),
    ],
)
def test_days_follow_the_course_s_clocks_when_they_change(due, submitted, rule, days):
    assert late(submitted, due, **rule)[0] == days
