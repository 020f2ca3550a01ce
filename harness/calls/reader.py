"""Reads the requests and answers of one connection as steps and outcomes."""

import dataclasses
from typing import Any

from harness.bridge.protocol.messages import Answer, AnswerKind, Extras, Op, Request, read_answer, read_request
from harness.calls.decoder import Decoder, snapshot
from harness.calls.steps import UNCLEAR, Call, Ending, Outcome, Step
from harness.calls.values import Named, Unreadable, Variable

_LARGEST_MESSAGE = 200_000  # Bytes.
_STEP_OPS = (Op.METHOD, Op.CALL, Op.OPERATOR, Op.GET, Op.SET, Op.DRAIN)


class CallReader:
    """A reader that is shown every message of a connection, in order. Nothing in a message can make it raise."""

    def __init__(self, *, reads_arrays: bool = False) -> None:
        self.decoder = Decoder(reads_arrays=reads_arrays)
        self.step: Step | None = None  # The latest request's, or None if that is no step or cannot be read.
        self.live_args: list[Any] = []  # Its positional arguments, as the answer leaves them.
        self.numbered_by_request = 0  # How many mutable objects it brought.

    def read(self, request: bytes, answer: bytes) -> Call | None:
        self.read_request(request)
        return self.read_answer(answer)

    def read_request(self, frame: bytes) -> Step | None:
        self.decoder.numbered = []
        try:
            self.step = self._step(read_request(_unless_large(frame)))
        except Exception:
            self.step = None
        self.numbered_by_request = len(self.decoder.numbered)
        return self.step

    def read_answer(self, frame: bytes) -> Call | None:
        """The latest step with this outcome, or None if the request was no call."""
        objects_before = len(self.decoder.handles)
        try:
            outcome = self._outcome(read_answer(_unless_large(frame)))
        except Exception:
            outcome = UNCLEAR
        if self.step is None or outcome is None:
            return None
        step = self.step
        if isinstance(outcome.value, Variable) and outcome.value.number >= objects_before:
            step = dataclasses.replace(step, makes=outcome.value)
        return Call(step, outcome)

    def _step(self, request: Request) -> Step | None:
        decode = self.decoder.decode
        subject = decode(request.subject)
        self.live_args = [decode(data) for data in request.args]
        kwargs = {name: decode(data) for name, data in request.kwargs.items()}
        if request.extras:
            self.decoder.follow(request.extras)
        if request.op not in _STEP_OPS or not isinstance(subject, (Named, Variable)):
            return None
        args = snapshot(tuple(self.live_args))
        if request.op is Op.CALL and isinstance(subject, Named):
            # A class is called by its name, as a function is.
            outer, _, name = subject.name.rpartition(".")
            return Step(Op.METHOD, Named(subject.module, outer), name, args, snapshot(kwargs))
        return Step(request.op, subject, request.name, args, snapshot(kwargs))

    def _outcome(self, answer: Answer) -> Outcome | None:
        if answer.kind is AnswerKind.IS_METHOD:
            return None
        if answer.kind is AnswerKind.FATAL:
            return Outcome(Ending.STOPPED)
        if answer.kind is AnswerKind.VALUE:
            ending = Ending.RETURNED
            value = self.decoder.decode(answer.value)
        elif answer.kind is AnswerKind.RAISED:
            ending = Ending.RAISED
            value = self.decoder.decode_error(answer.value)
        else:
            return UNCLEAR
        extras = answer.extras or Extras()
        for warning in extras.warned:
            self.decoder.decode_error(warning)
        self.decoder.follow(extras)
        if extras.random or extras.numpy_random:
            return Outcome(Ending.RANDOM)
        changed_args = None
        if extras.changed and self.step and tuple(self.live_args) != self.step.args:
            changed_args = snapshot(tuple(self.live_args))
        return Outcome(ending, snapshot(value), extras.out, changed_args, extras.code)


def _unless_large(frame: bytes) -> bytes:
    if len(frame) > _LARGEST_MESSAGE:
        raise Unreadable
    return frame
