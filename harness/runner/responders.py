"""The source of a running test's answers: a module process, held to its limits."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from harness.assignment.model import Limits
from harness.bridge.protocol import messages
from harness.bridge.protocol.messages import Answer, AnswerKind, Extras, Op, pack
from harness.records import Verdict
from harness.runner.events import COLLECTION
from harness.runner.transcript import Segment, Transcript
from harness.sandbox.frames import MalformedMessage
from harness.sandbox.process import Process, Stopped

_ABANDON = pack(Answer(AnswerKind.ABANDON, "was cut short"))
_NO_THREADS_LEFT = pack(Answer(AnswerKind.VALUE, False))
_KEPT_BYTES = 32 * 1024 * 1024
_RUN_WHOLE_FILES = (Op.IMPORT, Op.SCRIPT, Op.PROGRAM, Op.SHARE)
_COPY_SECONDS_PER_BYTE = 5e-6  # Several times what the most awkward values need.
_LONGEST_COPY_SECONDS = 60
_DRAIN_COST = 500  # A batch of up to 10,000 items takes about as long as this many single ones.


def copying_seconds(size: int) -> float:
    """The time that a process gets, beyond its limit, for our own work on messages of this many bytes."""
    return size * _COPY_SECONDS_PER_BYTE


class Restart(Exception):
    """The next test needs new processes."""


@dataclass
class CallAllowance:
    """How much one test may ask for. Beyond that, it is taken to be in an endless loop."""

    calls: int
    items: int  # From iterators, one by one.


class Responder:
    """On its own it serves tests that share a process with the code, and so ask for nothing."""

    stopped: Stopped | None = None  # Why the module process is gone.
    has_leftover_threads = False  # An earlier test left them running in the module process.
    doubt = ""  # Why plain pytest might have let the test go on.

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


class ModuleResponder(Responder):
    def __init__(
        self,
        process: Process,
        limits: Limits,
        fatal_imports: dict[bytes, bytes],
        allowance: Callable[[str, int], CallAllowance],
        *,
        student_tests: bool = False,
    ) -> None:
        """`fatal_imports` lasts from one process to the next: it has the answers to imports not worth trying again.

        A student's test that makes too many calls is cut short; an instructor's has met an endless loop.
        """
        super().__init__()
        self._process, self._limits, self._fatal_imports = process, limits, fatal_imports
        self._allowance, self._cuts = allowance, student_tests
        self._segment, self._used = self.transcript[COLLECTION], 0
        self._left, self._bytes = allowance(COLLECTION, 0), 0
        self._all_bytes = 0

    def begin(self, case: str, mark: bytes) -> None:
        try:
            reply = self._timed_answer(mark, self._limits.test_seconds)
        except Stopped as stopped:
            if self.case != COLLECTION:  # An earlier test's doing must not cost this one.
                raise Restart from None
            self.stopped, reply = stopped, b""
        self.has_leftover_threads = reply != _NO_THREADS_LEFT and self.case != COLLECTION
        self._used += len(self._segment.requests)
        self.case, self._left, self._bytes = case, self._allowance(case, self._used), 0
        self._segment = self.transcript[case] = Segment([mark], [reply])

    def answer(self, request: bytes) -> bytes:
        if self.stopped:
            return _fatal(self.stopped)
        if self._cuts:
            self._left.calls -= 1
            if self._left.calls < 0 or self._bytes > _KEPT_BYTES // 8:
                return self.abandon()
        elif not self._is_allowed(request):
            self.stopped = Stopped(Verdict.TIMED_OUT, "kept the test going for ever. Does something never run out?")
            return self._lost(request, _fatal(self.stopped))
        reply = self._fatal_imports.get(request) or self._ask(request)
        self._bytes += len(request) + len(reply)
        if self._bytes < _KEPT_BYTES:
            self._segment.requests.append(request)
            self._segment.answers.append(reply)
        else:
            self._segment.complete = False
        return reply

    def _is_allowed(self, request: bytes) -> bool:
        op, left = messages.op_of(request), self._left
        if op == Op.DRAIN:
            left.items -= _DRAIN_COST
        elif op == Op.OPERATOR and b"__next__" in request:
            left.items -= 1
        else:
            left.calls -= 1
        if left.items < 0:
            self.doubt = "an iterator was stopped as endless, though it may only be very long"
        return left.calls >= 0 and left.items >= 0

    def _ask(self, request: bytes) -> bytes:
        op = messages.op_of(request)
        seconds = self._limits.test_seconds if op in _RUN_WHOLE_FILES else self._limits.call_seconds
        timeout = _timeout_in(request) if op == Op.PROGRAM else float("inf")
        try:
            reply = self._timed_answer(request, seconds, timeout)
        except Stopped as stopped:
            self.stopped = stopped
            return self._lost(request, _fatal(stopped))
        if messages.is_fatal(reply):
            self.stopped = Stopped(Verdict.CRASHED, "was stopped")
            return self._lost(request, reply)
        return reply

    def _timed_answer(self, request: bytes, seconds: float, timeout: float = float("inf")) -> bytes:
        """Student code gets `seconds`, however long it takes us to copy its arguments and its result."""
        process = self._process
        process.send(messages.ONE + request)
        self._all_bytes += len(request)
        reply = messages.UNPACKED
        if len(request) > messages.LARGE_BYTES:
            reply = process.receive(seconds + copying_seconds(len(request)))
        if reply == messages.UNPACKED:
            reply = process.receive(seconds, timeout)
        if reply == messages.PACKING:
            reply = process.receive(_LONGEST_COPY_SECONDS)
            # Student code could send that frame itself, so the time must fit what there was to copy.
            is_too_slow = process.last_wait_cpu > seconds + copying_seconds(self._all_bytes + len(reply))
            if is_too_slow and messages.op_of(reply) != AnswerKind.CANNOT_CROSS:
                raise process.ran_too_long()
        self._all_bytes += len(reply)
        return reply

    def _lost(self, request: bytes, fatal: bytes) -> bytes:
        if self.case == COLLECTION:
            answer = Answer(AnswerKind.FATAL, "was stopped")
            with contextlib.suppress(MalformedMessage):
                answer = messages.read_answer(fatal)
            error = ["error", ["error type", "builtins", "ChildProcessError"], f"it {answer.value}", [], []]
            self._fatal_imports[request] = pack(Answer(AnswerKind.RAISED, error, answer.extras))
        return fatal


def stop_report(stopped: Stopped) -> Extras:
    try:
        return msgspec.msgpack.decode(stopped.stop_report, type=Extras)
    except messages.UNREADABLE:
        return Extras()


def _fatal(stopped: Stopped) -> bytes:
    return pack(Answer(AnswerKind.FATAL, stopped.reason, stop_report(stopped)))


def _timeout_in(request: bytes) -> float:
    """The `timeout` that the test gave to `subprocess.run`."""
    timeout = messages.read_request(request).kwargs.get("timeout")
    return timeout if isinstance(timeout, float) else float("inf")
