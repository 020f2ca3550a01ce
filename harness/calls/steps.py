"""One call as the grader understands it: the step that was asked for, and its outcome."""

import builtins
import enum
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from harness.bridge.protocol.messages import Op
from harness.calls.values import Named, Variable, is_same_value, variables_in


@dataclass(frozen=True)
class Step:
    """A call of a function, a class, a method or an operator, or the reading or setting of an attribute."""

    op: Op
    subject: Named | Variable
    name: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)
    makes: Variable | None = None  # What later steps call the object that this one returns.

    @property
    def callee(self) -> Named:
        """What it calls: `add`, `Stack` or `Stack.push`, with its module."""
        owner = self.subject.of if isinstance(self.subject, Variable) else self.subject
        return Named(owner.module, f"{owner.name}.{self.name}".lstrip("."))

    @property
    def arguments(self) -> dict[int | str, Any]:
        """Each argument, by its position or its keyword."""
        return {**dict(enumerate(self.args)), **self.kwargs}  # type: ignore[dict-item]

    @property
    def uses(self) -> list[Variable]:
        return variables_in([self.subject, *self.args, *self.kwargs.values()])


Scenario = tuple[Step, ...]  # Steps that need nothing from outside themselves. A plain function's has one.


class Ending(enum.Enum):
    """The way in which a step ended."""

    RETURNED = enum.auto()
    RAISED = enum.auto()
    STOPPED = enum.auto()  # It ran for too long, or crashed.
    RANDOM = enum.auto()  # It drew random numbers. That is known only where it is watched for.
    UNCLEAR = enum.auto()  # It asked for input, or gave something that the grader does not read.


@dataclass(frozen=True)
class Outcome:
    """What a step did."""

    ending: Ending
    value: Any = None  # What it returned, or the class that it raised, as a Named.
    printed: str = ""
    changed_args: tuple[Any, ...] | None = None  # The positional arguments afterwards, if it changed any.
    raised_at: str = ""  # The text of the line, if the process says.
    is_lazy: bool = False  # It returned an iterator, and `value` lists the items.

    @property
    def is_answer(self) -> bool:
        return self.ending in (Ending.RETURNED, Ending.RAISED)


UNCLEAR = Outcome(Ending.UNCLEAR)


class Call(NamedTuple):
    """A step with its outcome."""

    step: Step
    outcome: Outcome


def agrees(correct: Call, actual: Outcome) -> bool:
    """Whether an outcome is as good as the reference's. One that cannot be read is.

    Printing counts only where the reference prints, and changes to the arguments only where it returns None.
    """
    step, expected = correct
    if actual.ending is Ending.UNCLEAR:
        return True
    if actual.ending is not expected.ending:
        return False
    if expected.ending is Ending.RAISED:
        return _may_be_caught_as(expected.value, actual.value)
    if expected.printed and expected.printed != actual.printed:
        return False
    if expected.value is None and expected.changed_args != actual.changed_args:
        return is_same_value(expected.changed_args or step.args, actual.changed_args or step.args)
    return is_same_value(expected.value, actual.value)


def _may_be_caught_as(expected: Named, actual: Named) -> bool:
    if actual.module != "builtins":  # Its bases are unknown.
        return True
    expected_class = getattr(builtins, expected.name, None)
    actual_class = getattr(builtins, actual.name, None)
    are_classes = isinstance(expected_class, type) and isinstance(actual_class, type)
    return are_classes and issubclass(actual_class, expected_class)  # type: ignore[arg-type]
