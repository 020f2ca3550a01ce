"""Takes NumPy's generators of random numbers apart, and builds them again in the same state."""

from typing import Any

import numpy as np

from harness.bridge.protocol.layouts import Layout, Uncopyable

TYPES = (np.random.Generator, np.random.RandomState)

_ALGORITHMS = {name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")}
# NumPy uses these parts of a state as indexes, without checking them.
_POSITIONS = {"pos": range(625), "buffer_pos": range(5)}
_POOL_SIZES = range(4, 1025)


def write(generator: Any) -> Layout:
    state = _state_of(generator)
    if state["bit_generator"] not in _ALGORITHMS:
        raise Uncopyable(f"a generator of random numbers of the kind {state['bit_generator']}")
    seeds = None
    if type(generator) is np.random.Generator:  # `spawn` needs them.
        seeds = getattr(getattr(generator.bit_generator, "seed_seq", None), "state", None)
    return [type(generator).__name__, _as_data(state), _as_data(seeds)]


def read(layout: Layout) -> Any:
    name, state_data, seeds_data = layout
    state = _from_data(state_data)
    seeds = _from_data(seeds_data) or {"entropy": 0, "pool_size": _POOL_SIZES.start}
    if seeds["pool_size"] not in _POOL_SIZES:
        raise ValueError("a generator's pool of seeds is too large")
    algorithm = _ALGORITHMS[state["bit_generator"]](np.random.SeedSequence(**seeds))
    generator = {kind.__name__: kind for kind in TYPES}[name](algorithm)
    _set_state(generator, state)
    return generator


def fill(generator: Any, new: Any) -> None:
    _set_state(generator, _state_of(new))


def _state_of(generator: Any) -> Any:
    if type(generator) is np.random.RandomState:
        return generator.get_state(legacy=False)
    return generator.bit_generator.state


def _set_state(generator: Any, state: Any) -> None:
    if type(generator) is np.random.RandomState:
        generator.set_state(state)
    else:
        generator.bit_generator.state = state


def _as_data(value: Any) -> Layout:
    """A state's numbers may have 128 bits, which is too many for a message."""
    if isinstance(value, dict):
        return {key: _as_data(part) for key, part in value.items()}
    if isinstance(value, np.ndarray):
        return value.astype("<u8").tobytes()
    if isinstance(value, (list, tuple, range)):
        return ["list", *map(_as_data, value)]
    if isinstance(value, (int, np.integer)):
        return ["int", hex(value)]
    return value


def _from_data(data: Layout) -> Any:
    match data:
        case dict():
            parts = {key: _from_data(part) for key, part in data.items()}
            if any(parts.get(key, 0) not in allowed for key, allowed in _POSITIONS.items()):
                raise ValueError("a generator's position is outside its state")
            return parts
        case bytes():
            return np.frombuffer(data, "<u8")
        case ["list", *items]:
            return list(map(_from_data, items))
        case ["int", str(digits)]:
            return int(digits, 16)
    return data
