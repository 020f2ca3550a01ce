"""Performs steps in a module process."""

import dataclasses
import random
from collections.abc import Callable

from harness.bridge.protocol.messages import Extras, Op, Request, pack
from harness.calls.reader import CallReader
from harness.calls.steps import UNCLEAR, Ending, Outcome, Step
from harness.calls.values import Unreadable, Variable, encode

Ask = Callable[[bytes], bytes]  # Sends a request, and returns its answer.

_RANDOM_STATE = list(random.Random(0).getstate()[1])


class Caller:
    """The performer of steps that belong together. It knows this process's key for each of their variables."""

    def __init__(self, ask: Ask, *, watches_random: bool = False) -> None:
        self._ask = ask
        self._reader = CallReader()
        self._handles: dict[Variable, str] = {}
        # A process that has been given a state for `random` reports each change to it.
        self._first_extras = Extras(random=_RANDOM_STATE) if watches_random else None

    @property
    def kept_keys(self) -> list[str]:
        """The keys of the lists that the process goes on comparing with every call, until it is told to forget them."""
        return self._reader.decoder.lasting_keys

    @property
    def has_objects(self) -> bool:
        return bool(self._reader.decoder.handles)

    def forget_objects(self) -> None:
        """From now on, a step that uses one of the objects so far is not performed."""
        self._handles.clear()

    def perform(self, step: Step) -> Outcome:
        """The step's outcome. An iterator that it returns is read to its end."""
        outcome = self._exchange(step, self._handles)
        result = outcome.value
        if not isinstance(result, Variable):
            return outcome
        if result.is_iterator:
            return self._drained(outcome)
        if step.makes:
            self._handles[step.makes] = self._reader.decoder.handles[result]
        return outcome

    def _drained(self, outcome: Outcome) -> Outcome:
        drained = self._exchange(Step(Op.DRAIN, outcome.value, ""), self._reader.decoder.handles)
        if drained.ending is not Ending.RETURNED:
            return dataclasses.replace(drained, is_lazy=True)
        match drained.value:
            case (list(items), True):
                return dataclasses.replace(outcome, value=items, is_lazy=True)
        return UNCLEAR

    def _exchange(self, step: Step, handles: dict[Variable, str]) -> Outcome:
        try:
            subject = encode(step.subject, handles)
            args = [encode(value, handles) for value in step.args]
            kwargs = {name: encode(value, handles) for name, value in step.kwargs.items()}
        except Unreadable:
            return UNCLEAR
        request = pack(Request(step.op, subject, step.name, args, kwargs, self._first_extras))
        self._first_extras = None
        call = self._reader.read(request, self._ask(request))
        if call is None:
            return UNCLEAR
        return call.outcome
