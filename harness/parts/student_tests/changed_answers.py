"""Bugs that the grader makes itself, by changing the reference's answers on their way to a test."""

import contextlib

from msgspec.structs import replace

from harness.bridge.protocol import library_codec, messages, value_types
from harness.bridge.protocol.messages import Answer, AnswerKind, Encoded, Extras, Op, pack
from harness.calls.reader import CallReader
from harness.calls.steps import Call, Ending, Outcome, Step
from harness.calls.values import Unreadable, encode, variables_in
from harness.runner.explain.call_text import is_handle
from harness.runner.module_process import ModuleProcess
from harness.sandbox.frames import MalformedMessage
from harness.sandbox.process import Stopped

_NUMBERED_TAGS = (*value_types.MUTABLE, "object", "same", library_codec.MUTABLE_TAG)


class Changer:
    """What decides the changes. It is told of every call that the grader can read, in order."""

    def skips(self, step: Step) -> bool:
        """Whether the reference is not to perform this step, which then returns None."""
        return False

    def changed(self, call: Call) -> Outcome | None:
        """The outcome that the test gets in place of the reference's, if any."""
        return None

    def miss_a_call(self) -> None:
        """Take note of a call on some object that the grader cannot read."""

    def close(self) -> None:
        """Release whatever it has started."""


class ChangingProcess:
    """A module process that holds the reference, with a changer between it and the test."""

    def __init__(self, reference: ModuleProcess, changer: Changer) -> None:
        self._reference = reference
        self._changer = changer
        self._reader = CallReader(reads_arrays=True)  # A student may pass an array where the suites pass a list.
        self._unknown_keys: list[str] = []  # Of lists that the reference shares, but that the test never received.

    def __enter__(self) -> "ChangingProcess":
        return self

    def __exit__(self, *details: object) -> None:
        try:
            self._changer.close()
        finally:
            self._reference.__exit__(*details)

    @property
    def last_wait_cpu(self) -> float:
        return self._reference.last_wait_cpu

    def ran_too_long(self) -> Stopped:
        return self._reference.ran_too_long()

    def send(self, frame: bytes) -> None:
        request = frame.removeprefix(messages.ONE)
        if messages.op_of(request) != Op.TYPED:  # That belongs to the call before it.
            step = self._reader.read_request(request)
            if step is None and _is_call_on_an_object(request):
                self._changer.miss_a_call()
            request = self._changed_request(request, is_skipped=step is not None and self._changer.skips(step))
        self._reference.send(messages.ONE + request)

    def receive(self, seconds: float, timeout: float = float("inf")) -> bytes:
        frame = self._reference.receive(seconds, timeout)
        if messages.is_announcement(frame) or messages.op_of(frame) == AnswerKind.WANTS_INPUT:
            return frame
        call = self._reader.read_answer(frame)
        outcome = self._changer.changed(call) if call else None
        if call and outcome and call.outcome.is_answer and not variables_in(call.outcome.value):
            with contextlib.suppress(Unreadable):
                return self._changed_answer(messages.read_answer(frame), call.outcome, outcome)
        return frame

    def ask(self, frame: bytes, seconds: float) -> bytes:
        """Answer a batch, one request at a time."""
        answers = []
        for request in messages.read_batch(frame.removeprefix(messages.BATCH)):
            self.send(messages.ONE + request)
            while messages.is_announcement(answer := self.receive(seconds)):
                pass
            answers.append(answer)
        return pack(answers)

    def _changed_request(self, frame: bytes, *, is_skipped: bool) -> bytes:
        if not (is_skipped or self._unknown_keys):
            return frame
        try:
            request = messages.read_request(frame)
        except MalformedMessage:
            return frame
        if is_skipped:  # The reference reads the arguments as ever, and answers None.
            request = replace(request, op=Op.GET, name="__doc__")
        if self._unknown_keys:
            extras = request.extras or Extras()
            request.extras = replace(extras, forgotten=extras.forgotten + self._unknown_keys)
            self._unknown_keys = []
        return pack(request)

    def _changed_answer(self, answer: Answer, correct: Outcome, outcome: Outcome) -> bytes:
        """Another result moves the numbers of the lists that follow it, so what depends on those is left out."""
        if outcome.ending is Ending.RAISED:
            kind = AnswerKind.RAISED
            value = ["error", ["error type", "builtins", outcome.value.name], "", [], []]
        else:
            kind = AnswerKind.VALUE
            value = encode(outcome.value, {})
        old = answer.extras or Extras()
        new = Extras(out=outcome.printed, err=old.err, random=old.random, numpy_random=old.numpy_random)
        new.variables = [variable for variable in old.variables if not _has_numbered(variable[2])]
        if outcome.changed_args == correct.changed_args:
            new.changed = [change for change in old.changed if not any(map(_has_numbered, change[1]))]
        elif outcome.changed_args:
            new.changed = self._changes_to(outcome.changed_args)
        for number, key in old.kept:
            if number < self._reader.numbered_by_request:
                new.kept.append((number, key))
            else:
                self._unknown_keys.append(key)
        return pack(Answer(kind, value, new if new != Extras() else None))

    def _changes_to(self, new_args: tuple[object, ...]) -> list[tuple[int | str, list[Encoded]]]:
        """The changes that give the latest request's lists these contents."""
        numbers = {id(value): number for number, value in enumerate(self._reader.decoder.numbered)}
        changes: list[tuple[int | str, list[Encoded]]] = []
        for argument, new in zip(self._reader.live_args, new_args, strict=False):
            if id(argument) in numbers and type(new) in value_types.MUTABLE.values():
                _, *contents = encode(new, {})
                changes.append((numbers[id(argument)], contents))
        return changes


def _is_call_on_an_object(frame: bytes) -> bool:
    with contextlib.suppress(MalformedMessage):
        request = messages.read_request(frame)
        return request.op in (Op.METHOD, Op.OPERATOR, Op.SET, Op.DELETE, Op.PATCH) and is_handle(request.subject)
    return False


def _has_numbered(data: Encoded) -> bool:
    if not isinstance(data, list) or not data:
        return False
    return data[0] in _NUMBERED_TAGS or any(map(_has_numbered, data))
