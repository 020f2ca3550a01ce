"""What extra time does after the fact: to an earlier upload, and to published grades."""

from datetime import datetime, timedelta, timezone
from fractions import Fraction

import pytest

from harness.assignment.model import Deadline
from harness.server.counting import Candidate, Content
from harness.server.granted_time import Grant, feedback_time, is_still_working

DUE = datetime(2027, 3, 1, 12, tzinfo=timezone.utc)
DEADLINE = Deadline(DUE, "UTC", percent_per_day=Fraction(10))
PUBLISHED = 1.5


def day(number):
    return DUE + timedelta(days=number)


def grant(days, on_day, **options):
    return Grant(Fraction(days), day(on_day), **options)


@pytest.mark.parametrize(
    ("grants", "is_late", "percent_off"),
    [([], True, 20), ([grant(2, 1)], False, 0), ([grant(2, 1.6)], True, 0), ([grant(1, 1.6)], True, 10)],
)
def test_later_time_lifts_the_penalty_but_the_upload_must_still_score_more(grants, is_late, percent_off):
    assert Candidate.of(1, Content.WORK, day(1.5), DEADLINE, grants) == Candidate(1, Content.WORK, is_late, percent_off)


@pytest.mark.parametrize(
    ("grants", "today", "is_working"),
    [
        ([], 1.6, False),
        ([grant(2, 0)], 1.9, True),
        ([grant(2, 0)], 2.1, False),
        ([grant(2, 0, is_for_everyone=True)], 1.9, False),
        ([grant(3, 1.6)], 1.9, False),
        ([grant(3, 1.6, reopens=True)], 1.9, True),
        ([grant(2, 0), grant(1, 1.9)], 2.5, True),
        ([grant(2, 0), grant(1, 2.1)], 2.5, False),
    ],
)
def test_whoever_could_read_their_feedback_stays_closed_unless_reopened(grants, today, is_working):
    assert is_still_working(DEADLINE, grants, day(PUBLISHED), day(today)) is is_working


@pytest.mark.parametrize(
    ("grants", "on_day"),
    [([], PUBLISHED), ([grant(1, 0)], PUBLISHED), ([grant(9, 0)], 9), ([grant(9, 2)], PUBLISHED)],
)
def test_the_time_to_appeal_starts_when_the_feedback_appears(grants, on_day):
    assert feedback_time(DEADLINE, grants, day(PUBLISHED)) == day(on_day)
