"""Pins NumPy's random numbers, as seeding.py pins `random`. It does nothing until something else imports NumPy."""

import functools
import importlib
import random
import struct
import sys
from collections.abc import Callable
from typing import Any

from harness.bridge.interpreter.after_import import after_import

_MODULE = "numpy.random"
_STATE = struct.Struct(
    "<624Ii?d"
)  # The words, the position among them, and whether a normal deviate is saved, with it.
_WORDS = 624
_SEED_BITS = 32


class NumpySeeder:
    """A replacement for the operating system as the source of NumPy's seeds. Making one installs it."""

    def __init__(self, on_seed: Callable[[Any], None]) -> None:
        """`on_seed` is called with any seed that code passes to `np.random.seed`, or None for `set_state`."""
        self._on_seed = on_seed
        self._label = ""
        self._source: random.Random | None = None
        after_import(_MODULE, self._take_over)

    def restart(self, label: str) -> None:
        """Begin the sequence of seeds that has this label, and give its first to the functions of `np.random`."""
        self._label = label
        self._source = None
        if _MODULE in sys.modules:
            _reseed(sys.modules[_MODULE])

    def _take_over(self, module: Any) -> None:
        module.bit_generator.randbits = self._next_seed  # Every generator that is given no seed calls this.
        real_seed = module.mtrand.seed
        real_set_state = module.mtrand.set_state

        @functools.wraps(real_seed)
        def seed(seed: Any = None) -> None:
            real_seed(seed)
            if seed is not None:
                self._on_seed(seed)

        @functools.wraps(real_set_state)
        def set_state(state: Any) -> None:
            real_set_state(state)
            self._on_seed(None)

        module.seed = seed
        module.set_state = set_state
        _reseed(module)

    def _next_seed(self, bits: int) -> int:
        if self._source is None:
            self._source = _source_of_seeds(self._label)
        return self._source.getrandbits(bits)


def _source_of_seeds(label: str) -> random.Random:
    return random.Random(f"numpy {label}")


def first_seed(label: str) -> int:
    """What `np.random.seed` is given when the sequence with this label begins."""
    return _source_of_seeds(label).getrandbits(_SEED_BITS)


def seed_of(state: bytes) -> int | None:
    """The number from which `np.random.seed` makes this very state, if there is one."""
    first_word = int(_STATE.unpack(state)[0])
    seeded = sys.modules[_MODULE].RandomState(first_word)
    return first_word if _packed(seeded.get_state()) == state else None


def _reseed(module: Any) -> None:
    module.mtrand.seed(module.bit_generator.randbits(_SEED_BITS))


def current_state() -> bytes:
    """The state of the functions of `np.random`, in the form that `adopt_state` takes."""
    return _packed(importlib.import_module(_MODULE).get_state())


def _packed(state: Any) -> bytes:
    _, words, *rest = state
    return _STATE.pack(*words.tolist(), *rest)


def adopt_state(state: bytes) -> None:
    """Raises ValueError if it is none. NumPy would use a position outside the words without checking it."""
    if len(state) != _STATE.size:
        raise ValueError("a state of NumPy's random numbers has the wrong length")
    *words, position, has_deviate, deviate = _STATE.unpack(state)
    if not 0 <= position <= _WORDS:
        raise ValueError("a generator's position is outside its state")
    importlib.import_module(_MODULE).mtrand.set_state(("MT19937", words, position, has_deviate, deviate))
