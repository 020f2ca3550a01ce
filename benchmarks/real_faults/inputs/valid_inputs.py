"""What the benchmark knows about one exercise's inputs."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.real_faults.calls import Call

# Students mostly type a few items, and now and then none, one or many.
_LENGTH_WEIGHTS = {0: 2, 1: 3, 2: 4, 3: 6, 4: 6, 5: 5, 6: 3, 7: 2, 8: 1, 10: 1}
_NUMBER_RANGES = (range(1, 6), range(1, 10), range(0, 21), range(-5, 6), range(-10, 11))


@dataclass(frozen=True)
class ValidInputs:
    draw_call: Callable[[random.Random], Call]
    strategies: str  # The text of reference/inputs.py.
    is_strictly_valid: Callable[[Call], bool] = lambda call: True


def draw_length(chance: random.Random) -> int:
    return chance.choices(list(_LENGTH_WEIGHTS), list(_LENGTH_WEIGHTS.values()))[0]


def draw_numbers(chance: random.Random) -> list[int]:
    """A short list of small integers, in no order, which may repeat."""
    return chance.choices(chance.choice(_NUMBER_RANGES), k=draw_length(chance))
