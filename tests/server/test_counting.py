"""Which attempt counts."""

import random
from fractions import Fraction

import pytest

from harness.server.counting import Candidate, Content, contenders, counting_attempt

HELD = None


def chosen(*attempts):
    """Each attempt is (percent off, or None if on time; its total; and perhaps its content)."""
    candidates = []
    for number, (percent, _, *content) in enumerate(attempts):
        candidates.append(Candidate(number, *content or [Content.WORK], percent is not None, Fraction(percent or 0)))
    totals = {number: attempt[1] for number, attempt in enumerate(attempts)}
    return counting_attempt(contenders(candidates), totals, Fraction(100)).attempt


@pytest.mark.parametrize(
    ("attempts", "counts"),
    [
        ([(None, 100), (None, 40)], 1),
        ([(None, 100), (None, 40), (10, 41)], 2),
        ([(None, 70), (10, 70)], 0),
        ([(None, 70), (10, 90), (20, 80)], 1),
        ([(10, 50), (10, 90), (20, 80)], 1),
        ([(None, 70), (0, 60)], 0),
        ([(0, 90), (None, 60)], 1),
        ([(None, 0), (100, 0)], 0),
        ([(100, 0), (100, 0)], 1),
        ([(None, 70), (None, 0, Content.NOTHING)], 0),
        ([(None, 0, Content.NOTHING), (10, 20)], 1),
        ([(None, 0, Content.NOTHING)], 0),
        ([(None, 70), (None, HELD, Content.UNREADABLE)], 1),
        ([(None, 70), (10, HELD, Content.UNREADABLE)], 0),
        ([(None, 70), (10, HELD)], 1),
        ([(None, 90), (10, HELD)], 0),
        ([(None, HELD), (10, 90)], 0),
        ([(None, HELD), (0, 100)], 1),
    ],
)
def test_the_last_on_time_attempt_counts_unless_a_later_one_scores_more(attempts, counts):
    assert chosen(*attempts) == counts


def test_a_late_upload_never_lowers_a_grade():
    chance = random.Random(0)
    for _ in range(300):
        attempts = [(None, chance.randrange(101)) for _ in range(chance.randrange(1, 4))]
        for percent in sorted(chance.choices([0, 10, 20, 100], k=3)):
            before = attempts[chosen(*attempts)][1]
            attempts.append((percent, Fraction(chance.randrange(101) * (100 - percent), 100)))
            assert attempts[chosen(*attempts)][1] == max(before, attempts[-1][1])
