"""Pins `random`, so that the same code gives the same answers on every run."""

import random
from collections.abc import Callable
from typing import Any

_real_seed = random.Random.seed


class RandomSeeder:
    def __init__(self, side: str, on_seed: Callable[[], None] = lambda: None) -> None:
        self._side, self._label, self._drawn = side, "", 0
        hidden: random.Random = random.seed.__self__  # type: ignore[attr-defined]

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:  # This would ask the operating system.
                self._drawn += 1
                a = f"{self._side} {self._label} {self._drawn}"
            elif generator is hidden:
                on_seed()
            _real_seed(generator, a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = hidden.seed
        self.restart("")

    def restart(self, label: str) -> None:
        """Each test gets its own sequence, so that it does not depend on which tests ran before."""
        self._label, self._drawn = label, 0
        random.seed()


def current_state() -> list[int]:
    return list(random.getstate()[1])


def adopt_state(state: list[int]) -> None:
    random.setstate((random.Random.VERSION, tuple(state), None))
