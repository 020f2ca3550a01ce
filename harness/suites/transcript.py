"""A transcript: the calls that each test made, and the answers that it got."""

import re

from msgspec import Struct
from msgspec.structs import replace

from harness.bridge import messages
from harness.bridge.messages import Extras
from harness.sandbox.process import Process, Stopped
from harness.sandbox.wire import Garbled

_BATCH_SIZE = 1000
_UNSEEN = re.compile(rb"\xa3out|\xa3err|\xa5where")
_KEY = re.compile(rb"(?:handle|same)[\xa0-\xbf]([0-9a-f]*)\.")  # The key of an object starts with its test's label.


class Segment(Struct, array_like=True):
    """One test's part. Its first request is the mark that begins the test, except during collection."""

    requests: list[bytes]
    answers: list[bytes]
    complete: bool = True  # False if it grew too big to keep.


Transcript = dict[str, Segment]  # By test id, in the order of the run.


def shares_objects(transcript: Transcript) -> bool:
    """Whether some test passes or calls an object that another test, or the collection, made."""
    for case, segment in transcript.items():
        own = messages.read_request(segment.requests[0]).name.encode() if case else b""
        if set(_KEY.findall(b"\0".join(segment.requests))) - {own}:
            return True
    return False


def ask_all(process: Process, requests: list[bytes], seconds: float) -> list[bytes] | None:
    """Send calls in batches. None means that the process did not answer them all within one call's time each batch."""
    answers: list[bytes] = []
    for start in range(0, len(requests), _BATCH_SIZE):
        batch = requests[start : start + _BATCH_SIZE]
        try:
            answered = messages.read_batch(process.ask(messages.BATCH + messages.pack(batch), seconds))
        except (Stopped, Garbled):
            return None
        if len(answered) != len(batch) or messages.is_fatal(answered[-1]):
            return None
        answers += answered
    return answers


def replay(process: Process, transcript: Transcript, seconds: float) -> Transcript | None:
    """The same calls, with this process's answers."""
    replayed = {}
    for case, segment in transcript.items():
        answers = ask_all(process, segment.requests, seconds)
        if answers is None:
            return None
        replayed[case] = Segment(segment.requests, answers)
    return replayed


def as_seen(segment: Segment, *, prints: bool) -> Segment:
    """Without what a test cannot see: the line that raised, and prints unless it reads them."""
    answers = [_bare(frame, prints) if _UNSEEN.search(frame) else frame for frame in segment.answers]
    return Segment(segment.requests, answers, segment.complete)


def _bare(frame: bytes, prints: bool) -> bytes:
    try:
        answer = messages.read_answer(frame)
    except Garbled:
        return frame
    extras = replace(answer.extras or Extras(), where="", code="")
    extras = extras if prints else replace(extras, out="", err="")
    return messages.pack(replace(answer, extras=None if extras == Extras() else extras))
