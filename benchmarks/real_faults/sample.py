"""All that a seed decides for one exercise: the pool of calls, the programs to learn from, and the random suites."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.real_faults.calls import Check
from benchmarks.real_faults.dataset import Exercise
from benchmarks.real_faults.ground_truth import GroundTruth, find_ground_truth
from benchmarks.real_faults.inputs import exercise_1, exercise_2, exercise_3, exercise_4, exercise_5
from benchmarks.real_faults.inputs.valid_inputs import ValidInputs

INPUTS = {1: exercise_1.INPUTS, 2: exercise_2.INPUTS, 3: exercise_3.INPUTS, 4: exercise_4.INPUTS, 5: exercise_5.INPUTS}
DEFAULT_SUITES = 120
LEARNED_PROGRAMS = 300
_DRAWN_CALLS = 600
_LARGEST_SUITE = 45


@dataclass(frozen=True)
class Sample:
    exercise: Exercise
    inputs: ValidInputs
    truth: GroundTruth
    learned: tuple[str, ...]  # The names of the programs that `harness learn` is shown.
    suites: tuple[tuple[int, ...], ...]  # Each as indexes into the pool.

    def unseen_faults(self) -> list[frozenset[int]]:
        """The wrong calls of each faulty program that is not learned from."""
        return [wrong for name, wrong in self.truth.wrong_calls.items() if wrong and name not in self.learned]

    def strictly_valid_calls(self) -> frozenset[int]:
        is_valid = self.inputs.is_strictly_valid
        return frozenset(index for index, check in enumerate(self.truth.pool) if is_valid(check.call))


def draw_sample(exercise: Exercise, cache: Path, seed: int = 0, suite_count: int = DEFAULT_SUITES) -> Sample:
    """The pool starts with the course's calls. It keeps repeats, so that suites often have what is often drawn."""

    def chance(purpose: str) -> random.Random:
        return random.Random(f"{seed} {exercise.number} {purpose}")

    inputs = INPUTS[exercise.number]
    pool_chance = chance("pool")
    calls = [check.call for check in exercise.course_checks]
    calls += [inputs.draw_call(pool_chance) for _ in range(_DRAWN_CALLS)]
    truth = find_ground_truth(exercise, calls, cache)

    names = sorted(exercise.programs)
    learned = chance("learned").sample(names, min(LEARNED_PROGRAMS, len(names)))

    suite_chance = chance("suites")
    suites = [draw_suite(truth.pool, size, suite_chance) for size in suite_sizes(suite_count)]
    return Sample(exercise, inputs, truth, tuple(sorted(learned)), tuple(suites))


def suite_sizes(count: int) -> list[int]:
    """Two or more sizes from 1 to the largest, evenly spread on a logarithmic scale: half are under 7."""
    return [round(_LARGEST_SUITE ** (step / (count - 1))) for step in range(count)]


def draw_suite(pool: Sequence[Check], size: int, chance: random.Random) -> tuple[int, ...]:
    """The indexes of `size` different calls."""
    chosen: dict[str, int] = {}
    for index in chance.sample(range(len(pool)), len(pool)):
        chosen.setdefault(str(pool[index].call), index)
        if len(chosen) == size:
            break
    return tuple(chosen.values())
