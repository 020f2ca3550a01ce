"""A test process's connection to the grader."""

from harness.bridge.protocol.messages import pack
from harness.runner.events import EVENT, REQUEST, Event, RunConfig, read_run_config
from harness.sandbox.frames import FrameSocket


class GraderConnection:
    """The socket to the grader, in terms of the messages of `events.py`."""

    def __init__(self, frames: FrameSocket) -> None:
        self._frames = frames

    def receive_config(self) -> RunConfig:
        """Wait for the grader's first message."""
        return read_run_config(self._frames.receive())

    def send_event(self, event: Event) -> None:
        self._frames.send(EVENT + pack(event))

    def exchange(self, request: bytes) -> bytes:
        """Send a request for the module process, and wait for its answer."""
        self._frames.send(REQUEST + request)
        return self._frames.receive()
