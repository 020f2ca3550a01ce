"""A transcript: the calls that each test made, and the answers that it got."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from harness.bridge.protocol import messages
from harness.bridge.protocol.messages import Extras
from harness.runner.module_process import ModuleProcess
from harness.sandbox.frames import MalformedMessage
from harness.sandbox.process import Stopped

_BATCH_SIZE = 500


class Segment(Struct, array_like=True):
    """One test's part of a transcript. Outside collection, its first request is the mark that begins the test."""

    requests: list[bytes]
    answers: list[bytes]
    complete: bool = True  # False if it grew too big to keep.


Transcript = dict[str, Segment]  # By test id, in the order of the run.


def as_one_segment(transcript: Transcript) -> Segment:
    """All the calls of a run, in order. It is complete only if every test's part is."""
    whole = Segment([], [])
    for segment in transcript.values():
        whole.requests.extend(segment.requests)
        whole.answers.extend(segment.answers)
        if not segment.complete:
            whole.complete = False
    return whole


class ReplayFailed(Exception):
    """The process did not answer a whole batch within the time of one call. Only a live run can say why."""


def replay(process: ModuleProcess, requests: list[bytes], seconds: float) -> Iterator[list[bytes]]:
    """Send recorded calls in batches, and yield the answers to each batch."""
    return replay_batches(process, batches(requests), seconds)


def replay_batches(process: ModuleProcess, batches: Iterable[list[bytes]], seconds: float) -> Iterator[list[bytes]]:
    for batch in batches:
        reply = ask_in_replay(process, messages.BATCH + messages.pack(batch), seconds)
        yield answers_in(reply, batch)


def ask_in_replay(process: ModuleProcess, frame: bytes, seconds: float) -> bytes:
    """The reply to a frame. Raises ReplayFailed if none comes."""
    try:
        return process.ask(frame, seconds)
    except (Stopped, MalformedMessage):
        raise ReplayFailed from None


def answers_in(reply: bytes, batch: list[bytes]) -> list[bytes]:
    """Raises ReplayFailed unless the reply answers the whole batch."""
    try:
        answers = messages.read_batch(reply)
    except MalformedMessage:
        raise ReplayFailed from None
    if len(answers) != len(batch) or messages.is_fatal(answers[-1]):
        raise ReplayFailed
    return answers


def batches(requests: list[bytes]) -> Iterator[list[bytes]]:
    """The requests, in batches. A call is not divided at its callbacks, which would give it the time of several."""
    start = 0
    while start < len(requests):
        end = start + _BATCH_SIZE
        while end < len(requests) and messages.op_of(requests[end]) in messages.OPS_THAT_RESUME:
            end += 1
        yield requests[start:end]
        start = end


def is_same_answer(one: bytes, other: bytes) -> bool:
    """Whether no test could tell them apart. The line that raised an exception serves only to explain a failure."""
    try:
        return one == other or _without_location(one) == _without_location(other)
    except MalformedMessage:
        return False


def _without_location(frame: bytes) -> bytes:
    answer = messages.read_answer(frame)
    extras = replace(answer.extras or Extras(), where="", code="")
    return messages.pack(replace(answer, extras=extras))
