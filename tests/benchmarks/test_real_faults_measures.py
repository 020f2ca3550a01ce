"""The arithmetic of the benchmark on real faults, and its random suites."""

import random

import pytest

from benchmarks.real_faults.calls import Call, Check
from benchmarks.real_faults.measures import Tally, prediction, share_exposed, tally, top_scorers
from benchmarks.real_faults.sample import draw_suite, suite_sizes

COMMON, RARE = frozenset({0, 1}), frozenset({2})
FAULTS = [COMMON, COMMON, COMMON, RARE]


@pytest.mark.parametrize(("suite", "share"), [([3], 0), ([1], 0.75), ([0, 1], 0.75), ([2], 0.25), ([1, 2], 1)])
def test_one_wrong_call_exposes_a_program(suite, share):
    assert share_exposed(suite, FAULTS) == share


@pytest.mark.parametrize(
    ("scores", "top"),
    [
        (list(range(20)), [18, 19]),
        (list(range(21)), [18, 19, 20]),
        ([5, 9, 5, 5] + [1] * 16, [0, 1, 2, 3]),
        ([1, 2], [1]),
    ],
)
def test_top_scorers_are_a_tenth_with_ties(scores, top):
    assert top_scorers(scores) == top


def test_correlation_counts_a_common_fault_once():
    suites = [[3], [0], [2], [0, 2]]
    assert prediction(suites, [0, 0.5, 0.5, 1], FAULTS).correlation == pytest.approx(1)
    assert prediction(suites, [0, 0.75, 0.25, 1], FAULTS).correlation == pytest.approx(0.8**0.5)


def test_equal_scores_have_no_correlation():
    assert prediction([[0], [3]], [1, 1], FAULTS).correlation is None


def test_the_five_smallest_top_scorers_are_judged_by_programs_exposed():
    suites = [[0, 1, 2], [0], [1], [2], [0, 3], [1, 3], [3]]
    outcome = prediction(suites, [1, 1, 1, 1, 1, 1, 0], FAULTS)
    assert outcome.top_scorers == 6
    assert outcome.smallest_sizes == (1, 1, 1, 2, 2)
    assert outcome.exposed_by_smallest == pytest.approx((4 * 0.75 + 0.25) / 5)


def test_a_tally_counts_only_the_named_programs():
    assert tally({"ada", "ben"}, {"ben", "cy", "di"}) == Tally(1, 3)


def test_suites_have_1_to_45_checks_and_half_are_small():
    sizes = suite_sizes(120)
    assert (len(sizes), min(sizes), max(sizes)) == (120, 1, 45)
    assert sum(size <= 7 for size in sizes) >= 60


def test_a_suite_repeats_no_call_although_the_pool_does():
    pool = [Check(Call("double", (number % 5,)), "0") for number in range(50)]
    suite = draw_suite(pool, 5, random.Random(0))
    assert sorted(index % 5 for index in suite) == [0, 1, 2, 3, 4]
