"""Where one program goes wrong in a topic, and the smallest scenario that shows it."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from harness.calls.steps import Ending, Outcome, Scenario
from harness.calls.values import Named
from harness.probing.prober import Prober
from harness.probing.runner import Difference, Probe, ProbeRunner
from harness.probing.shrinking import shrunk
from harness.probing.topic import Topic


class Example(NamedTuple):
    """A probe whose last step a program gets wrong."""

    probe: Probe
    outcome: Outcome  # The program's.
    unshrunk: Probe  # The one that it was made from.


def wrong_positions(differences: Mapping[int, Difference]) -> dict[int, int]:
    """By each wrong probe's index, the position of its first wrong step."""
    return {index: difference.position for index, difference in differences.items()}


def smallest_example(
    prober: Prober,
    topic: Topic,
    program: ProbeRunner,
    start: Scenario,
    unchecked: Collection[Named] = (),
    is_allowed: Callable[[Probe], bool] = lambda probe: True,
) -> Example | None:
    """An example that is no larger than `start`, or None unless a new process shows the fault there and in it."""
    outcomes: dict[tuple[int, int, str], Outcome] = {}

    def faulty_probe(scenario: Scenario) -> Probe | None:
        probe = prober.probe(scenario)
        difference = probe and program.difference(probe, unchecked)
        if not difference:
            return None
        if difference.position < len(scenario) - 1:
            probe = prober.probe(scenario[: difference.position + 1])
        if probe is None or not is_allowed(probe):
            return None
        outcomes[probe.size] = difference.outcome
        return probe

    program.end_process()
    first = faulty_probe(start)
    if first is None:
        return None
    if outcomes[first.size].ending is Ending.STOPPED:  # Every further try could take as long.
        return Example(first, outcomes[first.size], first)
    smallest = shrunk(first, topic, faulty_probe)
    program.end_process()
    probe = faulty_probe(smallest.steps) or first
    return Example(probe, outcomes[probe.size], first)
