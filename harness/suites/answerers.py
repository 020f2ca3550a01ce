"""The two sources of answers for a running test: a live module process, or a transcript."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import msgspec

from harness.assignment.model import Limits
from harness.bridge import messages
from harness.bridge.messages import Answer, Extras, Kind, Op, pack
from harness.results.details import Verdict
from harness.sandbox.process import Process, Stopped
from harness.sandbox.wire import Garbled
from harness.suites.events import COLLECTION
from harness.suites.transcript import Segment, Transcript

_ABANDON = pack(Answer(Kind.ABANDON, "was cut short"))
_NO_THREADS_LEFT = pack(Answer(Kind.VALUE, False))
_FULL_TIMEOUTS = 3
_KEPT_BYTES = 32 * 1024 * 1024


class Restart(Exception):
    """The next test needs new processes."""


class Answerer:
    """On its own it serves tests that share a process with the code, and so ask for nothing."""

    stopped: Stopped | None = None  # Why the module process is gone.

    def __init__(self) -> None:
        self.transcript: Transcript = {COLLECTION: Segment([], [])}
        self.abandoned: set[str] = set()
        self.case = COLLECTION

    def begin(self, case: str, mark: bytes) -> None:
        self.case = case

    def answer(self, request: bytes) -> bytes:
        return self.abandon()

    def abandon(self) -> bytes:
        self.abandoned.add(self.case)
        return _ABANDON


@dataclass
class Patience:
    """What one suite's run remembers from one module process to the next.

    After a few timeouts, a function that has already timed out gets a tenth of the limit, or else a submission with
    an endless loop in every function would take many minutes. It always gets far more than the reference needed.
    """

    limits: Limits
    reference_seconds: Mapping[str, float] = field(default_factory=dict)
    timeouts: list[str] = field(default_factory=list)
    fatal_requests: dict[bytes, bytes] = field(default_factory=dict)  # Imports that are not worth trying again.

    def seconds(self, case: str, full: float, culprit: Callable[[], str]) -> float:
        if len(self.timeouts) < _FULL_TIMEOUTS or culprit() not in self.timeouts:
            return full
        return min(full, max(full / 10, 20 * self.reference_seconds.get(case, 0)))


class Live(Answerer):
    def __init__(
        self, process: Process, patience: Patience, max_calls: Callable[[str, int], int], *, student_tests: bool = False
    ) -> None:
        """A student's test that makes too many calls is cut short; an instructor's has met an endless loop."""
        super().__init__()
        self._process, self._patience, self._max_calls, self._cuts = process, patience, max_calls, student_tests
        self._segment, self._used = self.transcript[COLLECTION], 0
        self._calls_left, self._bytes = max_calls(COLLECTION, 0), 0

    def begin(self, case: str, mark: bytes) -> None:
        try:
            reply = self._process.ask(messages.ONE + mark, self._patience.limits.test_seconds)
        except Stopped as stopped:
            self.stopped, reply = stopped, b""
        if reply != _NO_THREADS_LEFT and self.case != COLLECTION:  # An earlier test's doing must not cost this one.
            self.stopped = None
            raise Restart
        self._used += len(self._segment.requests)
        self.case, self._calls_left, self._bytes = case, self._max_calls(case, self._used), 0
        self._segment = self.transcript[case] = Segment([mark], [reply])

    def answer(self, request: bytes) -> bytes:
        if self.stopped:
            return _fatal(self.stopped)
        self._calls_left -= 1
        if self._calls_left < 0 or (self._cuts and self._bytes > _KEPT_BYTES // 8):
            if self._cuts:
                return self.abandon()
            self.stopped = Stopped(Verdict.TIMED_OUT, "kept the test going for ever. Does something never run out?")
            return self._lost(request, _fatal(self.stopped))
        reply = self._patience.fatal_requests.get(request) or self._ask(request)
        self._bytes += len(request) + len(reply)
        if self._bytes < _KEPT_BYTES:
            self._segment.requests.append(request)
            self._segment.answers.append(reply)
        else:
            self._segment.complete = False
        return reply

    def _ask(self, request: bytes) -> bytes:
        patience, limits = self._patience, self._patience.limits
        slow = messages.op_of(request) in (Op.IMPORT, Op.SCRIPT)
        seconds = patience.seconds(
            self.case, limits.test_seconds if slow else limits.call_seconds, lambda: _name(request)
        )
        try:
            reply = self._process.ask(messages.ONE + request, seconds)
        except Stopped as stopped:
            self.stopped = stopped
            if stopped.verdict is Verdict.TIMED_OUT:
                patience.timeouts.append(_name(request))
            return self._lost(request, _fatal(stopped))
        if messages.is_fatal(reply):
            self.stopped = Stopped(Verdict.CRASHED, "was stopped")
            return self._lost(request, reply)
        return reply

    def _lost(self, request: bytes, fatal: bytes) -> bytes:
        if self.case == COLLECTION:
            answer = Answer(Kind.FATAL, "was stopped")
            with contextlib.suppress(Garbled):
                answer = messages.read_answer(fatal)
            error = ["error", ["error type", "builtins", "ChildProcessError"], f"it {answer.value}", [], []]
            self._patience.fatal_requests[request] = pack(Answer(Kind.RAISED, error, answer.extras))
        return fatal


class Canned(Answerer):
    """Gives a transcript's answers for as long as a test makes the transcript's calls."""

    def __init__(self, script: Transcript) -> None:
        super().__init__()
        self._script = script
        self._expected = script.get(COLLECTION, Segment([], []))
        self._segment = self.transcript[COLLECTION]

    def begin(self, case: str, mark: bytes) -> None:
        self.case, self._expected = case, self._script.get(case, Segment([], []))
        self._segment = self.transcript[case] = Segment([mark], self._expected.answers[:1])

    def answer(self, request: bytes) -> bytes:
        position, expected = len(self._segment.requests), self._expected
        if position >= len(expected.requests) or expected.requests[position] != request:
            return self.abandon()
        self._segment.requests.append(request)
        self._segment.answers.append(expected.answers[position])
        return expected.answers[position]


def last_words(stopped: Stopped) -> Extras:
    try:
        return msgspec.msgpack.decode(stopped.last_words, type=Extras)
    except messages.UNREADABLE:
        return Extras()


def _fatal(stopped: Stopped) -> bytes:
    return pack(Answer(Kind.FATAL, stopped.reason, last_words(stopped)))


def _name(frame: bytes) -> str:
    try:
        request = messages.read_request(frame)
    except Garbled:
        return ""
    return request.name or str(request.subject)
