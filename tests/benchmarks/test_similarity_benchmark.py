"""The benchmark on similarity makes true copies, and counts strictly. The programs here are invented."""

import random

import pytest
from helpers.similar_class import others

from benchmarks.real_faults.dataset import Exercise
from benchmarks.similarity import detectors
from benchmarks.similarity.accuracy import nearest_is_source
from benchmarks.similarity.classes import Cohort, half_of, with_copies
from benchmarks.similarity.disguises import DISGUISES, disguised

SOURCE = """
def half(number):
    return number // 2

def evens(numbers, least):
    found = []
    total = 0
    for number in numbers:
        if number % 2 == 0 and number > least:
            found.append(half(number))
        else:
            total += number
    return tuple([total, *found])
"""


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_copy_has_other_names_and_the_same_answers(disguise):
    for seed in range(10):
        copy = disguised(SOURCE, disguise, ["evens"], random.Random(seed))
        assert not any(name in copy for name in ("half", "found", "total", "number"))
        module = {}
        exec(copy, module)
        assert module["evens"]([8, 3, 2, 6, 4], 2) == (5, 4, 3, 2)


@pytest.mark.parametrize(("scores", "found"), [({"ada": 0.5, "ben": 0.4}, 1), ({"ada": 0.5, "ben": 0.5}, 0), ({}, 0)])
def test_a_tie_is_a_miss(scores, found):
    assert nearest_is_source(Cohort("", "", {}, {"copy": "ada"}), {"copy": scores}) == found


def test_the_halves_share_no_program():
    names = ["correct_1", "correct_2", "wrong_1", "wrong_2"]
    exercise = Exercise(1, "", (), {name: name for name in names})
    assert (half_of(exercise, "tuning"), half_of(exercise, "held-out")) == (names[::2], names[1::2])


def test_the_harness_is_asked_about_each_copy():
    cohort = with_copies(Cohort("", "", others(20), {}), "basic", random.Random(0))
    assert nearest_is_source(cohort, detectors.harness_scores(cohort, detectors.run_harness(cohort))) == 2
