"""The module process's connection to the grader: requests come one by one or in batches, and are answered likewise."""

import collections
import os

from harness.bridge.protocol import messages
from harness.bridge.protocol.messages import Answer, AnswerKind, Request, pack
from harness.sandbox.frames import LARGEST_MESSAGE, FrameSocket

exit_at_once = os._exit  # Student code may replace the name.


class Channel:
    """A source of single requests and a place to put their answers, which hides the batches."""

    def __init__(self, frames: FrameSocket) -> None:
        self._frames = frames
        self._waiting: collections.deque[bytes] = collections.deque()  # Requests received but not yet taken.
        self._batch_answers: list[bytes] | None = None  # None outside a batch.
        self.frame_bytes = 0  # The size of the frame that brought the latest request.

    def take(self) -> Request:
        """The next request. Waits for one if need be."""
        while not self._waiting:
            frame = self._frames.receive()
            if frame == messages.END_FORK:
                exit_at_once(0)
            body = frame[1:]
            self.frame_bytes = len(body)
            if frame[:1] == messages.BATCH:
                self._waiting.extend(messages.read_batch(body))
                self._batch_answers = []
            else:
                self._waiting.append(body)
        return messages.read_request(self._waiting.popleft())

    def put(self, answer: Answer) -> None:
        """Answer the latest request. The answers to a batch are sent together, with its last one."""
        frame = pack(answer)
        if len(frame) > LARGEST_MESSAGE:
            frame = pack(Answer(AnswerKind.CANNOT_CROSS, messages.TOO_LARGE))
        answers = self._batch_answers
        if answers is None:
            self._frames.send(frame)
            return
        answers.append(frame)
        if not self._waiting:
            self._batch_answers = None
            self._frames.send(pack(answers))

    def drop_waiting(self) -> None:
        """Leave out the rest of a batch, so that the next answer is sent at once."""
        self._waiting.clear()

    def announce(self, frame: bytes) -> None:
        """Send UNPACKED, PACKING or SPENT, by which the grader tells the student's time from any other."""
        if self._batch_answers is None:  # A batch that is slow for any reason is simply run again call by call.
            self._frames.send(frame)
