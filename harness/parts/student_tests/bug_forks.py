"""The grader's side of a module process that is copied for each bug. bridge/module_side/forking.py is the other."""

from collections.abc import Iterator

from harness.bridge.protocol import messages
from harness.bridge.protocol.messages import CompiledBug, pack
from harness.runner.transcript import ReplayFailed, answers_in, ask_in_replay, batches, replay_batches
from harness.sandbox.process import Process


class BugForks:
    """A module process that has answered a run's first calls, up to the point at which a bug would be planted.

    Until then it has done just what a process with any of those bugs would have. Each bug goes on in a copy of it.
    After a ReplayFailed it is of no more use.
    """

    def __init__(self, process: Process, requests: list[bytes], seconds: float) -> None:
        """Raises ReplayFailed unless the first batch of the requests leads to that point."""
        self._process = process
        self._seconds = seconds
        self._first_batch, *self._later_batches = batches(requests)
        self._require_readiness_after(messages.BATCH + pack(self._first_batch))
        self._seconds_for_first_batch = seconds - process.last_wait_cpu

    def replay(self, bug: CompiledBug | None) -> Iterator[list[bytes]]:
        """Start a copy with this bug, and yield its answers to each batch. `end_copy` must follow."""
        reply = ask_in_replay(self._process, pack(bug), self._seconds_for_first_batch)
        yield answers_in(reply, self._first_batch)
        yield from replay_batches(self._process, self._later_batches, self._seconds)

    def end_copy(self) -> None:
        self._require_readiness_after(messages.END_FORK)

    def _require_readiness_after(self, frame: bytes) -> None:
        if ask_in_replay(self._process, frame, self._seconds) != messages.READY_TO_FORK:
            raise ReplayFailed
