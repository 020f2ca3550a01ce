"""What has been done so far to each object."""

import collections
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from harness.calls.steps import Call, Ending, Step
from harness.calls.values import Variable


@dataclass
class History:
    """The earlier calls on one object, after the one that made it."""

    calls: collections.Counter[str] = field(default_factory=collections.Counter)  # By the method's name.
    has_raised: bool = False
    # By the method's name, the arguments that it has been given. Each dict serves as a set that keeps its order.
    given: dict[str, dict[Any, None]] = field(default_factory=dict)


class Histories:
    """The history of every object of a connection or a scenario."""

    def __init__(self) -> None:
        self._histories: dict[Variable, History] = collections.defaultdict(History)

    def before(self, step: Step) -> History | None:
        """The history of the object on which the step is called. It holds until the next `add`."""
        if isinstance(step.subject, Variable):
            return self._histories[step.subject]
        return None

    def add(self, call: Call) -> None:
        step = call.step
        history = self.before(step)
        if history is None:
            return
        if call.outcome.ending is Ending.RAISED:
            history.has_raised = True
            return
        history.calls[step.name] += 1
        for value in step.arguments.values():
            history.given.setdefault(step.name, {})[key_of(value)] = None


def key_of(value: Any) -> Hashable:
    """What stands for an argument in `History.given`."""
    try:
        hash(value)
    except TypeError:
        return (list, repr(value))
    return value  # type: ignore[no-any-return]
