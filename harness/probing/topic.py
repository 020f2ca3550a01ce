"""The probes of one function, or of one class."""

from dataclasses import dataclass

from harness.calls.steps import Scenario
from harness.calls.values import Named
from harness.probing.assumptions import Assumptions
from harness.probing.runner import Probe


@dataclass(frozen=True)
class Topic:
    """A function, or a class with its methods: its probes, and what they were made from."""

    subject: Named  # The function or class.
    from_suites: list[Probe]
    generated: list[Probe]  # The smallest first.
    assumptions: dict[Named, Assumptions]  # By callee.
    is_drawn: bool  # The generated probes come from inputs.py, so nothing is assumed.

    @property
    def all(self) -> list[Probe]:
        return self.from_suites + self.generated


def subject_of(scenario: Scenario) -> Named:
    """The class of the first object that the scenario makes, or else the function that it calls."""
    first = scenario[0]
    return first.makes.of if first.makes else first.callee
