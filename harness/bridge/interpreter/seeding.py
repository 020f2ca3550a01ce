"""Pins `random`, so that the same code gives the same answers on every run."""

import random
from collections.abc import Callable
from typing import Any

from harness.bridge.interpreter.numpy_seeding import NumpySeeder

_real_seed = random.Random.seed


class RandomSeeder:
    """A replacement for the operating system as the source of seeds. Making one installs it."""

    def __init__(
        self,
        side: str,
        on_seed: Callable[[Any], None] = lambda _: None,
        on_numpy_seed: Callable[[Any], None] = lambda _: None,
    ) -> None:
        """`side` is part of every seed. `on_seed` is called with any seed that code passes to `random.seed`.

        NumPy's random numbers are pinned too, and `on_numpy_seed` is the same for them.
        """
        self._numpy = NumpySeeder(on_numpy_seed)
        self.side = side
        self._label = ""
        self._seeds_made = 0
        default_generator: random.Random = random.seed.__self__  # type: ignore[attr-defined]

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:  # This would ask the operating system.
                self._seeds_made += 1
                a = nth_seed(self.side, self._label, self._seeds_made)
            elif generator is default_generator:
                on_seed(a)
            _real_seed(generator, a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = default_generator.seed
        self.restart("")

    def restart(self, label: str) -> None:
        """Begin the sequences of the test with this label, which do not depend on which tests ran before."""
        self.restart_random(label)
        self.restart_numpy(label)

    def restart_random(self, label: str) -> None:
        self._label = label
        self._seeds_made = 0
        random.seed()

    def restart_numpy(self, label: str) -> None:
        self._numpy.restart(nth_seed(self.side, label, 1))


def nth_seed(side: str, label: str, number: int) -> str:
    return f"{side} {label} {number}"


def current_state() -> list[int]:
    """The state of `random`, in the form that `adopt_state` takes."""
    return list(random.getstate()[1])


def adopt_state(state: list[int]) -> None:
    random.setstate((random.Random.VERSION, tuple(state), None))
