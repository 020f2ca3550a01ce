"""Makes a scenario that shows a fault as small as it can be."""

from collections.abc import Callable, Iterator
from typing import Any

from harness.calls.steps import Scenario
from harness.calls.values import COLLECTIONS, parts_of
from harness.probing.assumptions import Assumptions
from harness.probing.examples import Path
from harness.probing.runner import Probe
from harness.probing.topic import Topic
from harness.probing.variations import with_argument

_MOST_TRIES = 150


def shrunk(probe: Probe, topic: Topic, faulty_probe: Callable[[Scenario], Probe | None]) -> Probe:
    """A probe that is no larger. `faulty_probe` tries a scenario, and gives its probe if that shows the fault."""
    if topic.is_drawn:  # Only inputs.py knows which smaller inputs are valid.
        return probe
    tries = 0
    while True:
        for scenario in _smaller_scenarios(probe.steps, topic):
            if not all(topic.assumptions[step.callee].allow(step) for step in scenario):
                continue
            tries += 1
            if tries > _MOST_TRIES:
                return probe
            smaller = faulty_probe(scenario)
            if smaller and smaller.size < probe.size:
                probe = smaller
                break
        else:
            return probe


def _smaller_scenarios(scenario: Scenario, topic: Topic) -> Iterator[Scenario]:
    for position, step in reversed(list(enumerate(scenario[:-1]))):
        rest = scenario[:position] + scenario[position + 1 :]
        if not any(step.makes in other.uses for other in rest):
            yield rest
    for position, step in enumerate(scenario):
        for key, value in step.arguments.items():
            for smaller in _smaller_values((key,), value, topic.assumptions[step.callee]):
                yield (*scenario[:position], with_argument(step, key, smaller), *scenario[position + 1 :])


def _smaller_values(path: Path, value: Any, assumptions: Assumptions) -> Iterator[Any]:
    examples = assumptions.examples
    if type(value) is int:
        known = [number for number in examples.at.get(path, ()) if type(number) is int]
        candidates = {0, 1, min(known, key=abs, default=0), abs(value), value // 2, value - 1}
        yield from sorted((number for number in candidates if abs(number) < abs(value) or number == -value), key=abs)
    elif isinstance(value, str) and path in assumptions.free_texts:
        yield from map("".join, _shorter(list(value)))
    elif isinstance(value, dict):
        yield from (type(value)(dict(pairs)) for pairs in _shorter(list(value.items())))
    elif isinstance(value, COLLECTIONS):
        items = parts_of(value)
        if path not in examples.rows:
            yield from map(type(value), _shorter(items))
        for position, (item_path, item) in enumerate(examples.parts(path, value)):
            for smaller in _smaller_values(item_path, item, assumptions):
                yield type(value)([*items[:position], smaller, *items[position + 1 :]])


def _shorter(items: list[Any]) -> Iterator[list[Any]]:
    half = len(items) // 2
    if half > 1:
        yield items[:half]
        yield items[half:]
    for position in range(len(items)):
        yield items[:position] + items[position + 1 :]
