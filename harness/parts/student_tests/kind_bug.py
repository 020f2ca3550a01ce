"""A kind bug at work: the reference, but wrong on one kind of call."""

import dataclasses
from collections.abc import Iterable
from typing import Any

import msgspec

from harness.bridge.protocol.messages import Interface, Op
from harness.calls.decoder import Decoder
from harness.calls.history import Histories
from harness.calls.kinds import ANY, RAISES
from harness.calls.steps import UNCLEAR, Call, Ending, Outcome, Step
from harness.calls.values import is_same_value
from harness.files import module_name
from harness.parts.student_tests.bug_set import Bug, Effect, WrongWhen
from harness.parts.student_tests.changed_answers import Changer


class KindBug(Changer):
    """The changer for one connection to a kind bug."""

    def __init__(self, bug: Bug, when: WrongWhen, interface: Interface) -> None:
        self._function = bug.function
        self._when = when
        self._histories = Histories()
        self._wrong_answers = [Decoder().decode(msgspec.msgpack.decode(packed)) for packed in when.answers]
        top_name = bug.function.partition(".")[0]
        # Any other module that offers the name has imported it.
        self._modules_with_namesake = {module for module, names in interface.names.items() if top_name in names}
        self._modules_with_namesake.discard(module_name(bug.file))

    def affects_any(self, calls: Iterable[Call]) -> bool:
        """Whether it would change any of these calls on the reference."""
        return any(map(self.changed, calls))

    def skips(self, step: Step) -> bool:
        if step.op is Op.GET:  # The test is only looking the method up.
            return False
        return self._when.effect is Effect.SKIP and self._is_of_the_kind(Call(step, UNCLEAR))

    def changed(self, call: Call) -> Outcome | None:
        is_changed = self._is_of_the_kind(call)
        self._histories.add(call)
        if not is_changed:
            return None
        if self._when.effect is Effect.SKIP:
            return Outcome(Ending.RETURNED, None)
        correct = call.outcome
        if correct.ending is Ending.RAISED and self._when.kind.name in (RAISES, ANY):
            return Outcome(Ending.RETURNED, self._wrong_answers[0])
        if correct.ending is not Ending.RETURNED:
            return None
        candidates = sorted(self._wrong_answers, key=lambda value: type(value) is not type(correct.value))
        if self._when.effect is Effect.REORDER:
            candidates = [_reordered(correct.value), *candidates]
        for value in candidates:
            if not is_same_value(correct.value, value):
                return dataclasses.replace(correct, value=value)
        return None

    def _is_of_the_kind(self, call: Call) -> bool:
        callee = call.step.callee
        if callee.name != self._function or callee.module in self._modules_with_namesake:
            return False
        history = self._histories.before(call.step)
        return all(kind.includes(call, history) for kind in self._when.kinds)


def _reordered(value: Any) -> Any:
    """A list or tuple with its last two unequal neighbours swapped. Anything else stays as it is."""
    if type(value) not in (list, tuple):
        return value
    items = list(value)
    for index in reversed(range(1, len(items))):
        if not is_same_value(items[index - 1], items[index]):
            items[index - 1], items[index] = items[index], items[index - 1]
            break
    return type(value)(items)
