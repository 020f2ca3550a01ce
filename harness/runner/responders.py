"""Answers the calls of a running test, by passing them to a module process that is held to its limits."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from harness.assignment.model import Limits
from harness.bridge.protocol import messages
from harness.bridge.protocol.messages import Answer, AnswerKind, Extras, Op, pack
from harness.records import Verdict
from harness.runner.events import COLLECTION
from harness.runner.module_process import ModuleProcess
from harness.runner.transcript import Segment, Transcript
from harness.sandbox.frames import MalformedMessage
from harness.sandbox.process import Stopped

_ABANDON = pack(Answer(AnswerKind.ABANDON, "was cut short"))
_NO_THREADS_LEFT = pack(Answer(AnswerKind.VALUE, False))
_KEPT_THE_TEST_GOING = "kept the test going for ever. Does something never run out?"
_TRANSCRIPT_BYTES = 32 * 1024 * 1024  # Of one test. Later calls are answered, but not recorded.
_STUDENT_TEST_BYTES = _TRANSCRIPT_BYTES // 8  # A student's test is cut short after exchanging this much.
_OPS_THAT_IMPORT = (Op.IMPORT, Op.SHARE)
_OPS_THAT_RUN_SCRIPTS = (Op.SCRIPT, Op.PROGRAM)
_ANSWERS_THAT_PAUSE = (AnswerKind.WANTS_INPUT, AnswerKind.CALLS_BACK)
_COPY_SECONDS_PER_BYTE = 5e-6  # Several times what the most awkward values need.
_LONGEST_COPY_SECONDS = 60
_DRAIN_COST = 500  # A batch of up to 10,000 items takes about as long as this many single ones.


def copying_seconds(size: int) -> float:
    """The time that a process gets, beyond its limit, for our own work on messages of this many bytes."""
    return size * _COPY_SECONDS_PER_BYTE


class RestartNeeded(Exception):
    """A signal that the next test needs new processes."""


@dataclass
class CallAllowance:
    """How much one test may ask for. Beyond that, it is taken to be in an endless loop."""

    calls: int
    items: int  # Taken from iterators one by one, or hashed.
    callbacks: int


class Responder:
    """What answers a test process's requests, and keeps their transcript.

    This base class has no module process. It serves tests that share a process with the code, and so ask for nothing.
    """

    stopped: Stopped | None = None  # Why the module process is gone.
    has_leftover_threads = False  # An earlier test left them running in the module process.
    doubt = ""  # Why plain pytest might have let the test go on.
    own_limit: float | None = None  # The current test's, for each call. It takes the place of the rubric's.

    def __init__(self) -> None:
        self.transcript: Transcript = {COLLECTION: Segment([], [])}
        self.abandoned: set[str] = set()  # The tests that were cut short.
        self.case = COLLECTION

    def begin(self, case: str, mark: bytes) -> None:
        """Start a test. `mark` is the request that tells the module process so."""
        self.case = case

    def answer(self, request: bytes) -> bytes:
        return self.abandon()

    def abandon(self) -> bytes:
        """Cut the current test short, and return the answer that tells it so."""
        self.abandoned.add(self.case)
        return _ABANDON


class ModuleResponder(Responder):
    """A responder that passes each request on to a module process, within the limits of time and of calls."""

    def __init__(
        self,
        process: ModuleProcess,
        limits: Limits,
        fatal_imports: dict[bytes, bytes],
        allowance: Callable[[str, int], CallAllowance],
        *,
        student_tests: bool = False,
    ) -> None:
        """`fatal_imports` lasts from one process to the next: it has the answers to imports not worth trying again.

        `allowance` is given a test's id and the number of calls that the earlier tests made. A student's test that
        makes too many calls is cut short; an instructor's has met an endless loop.
        """
        super().__init__()
        self._process = process
        self._limits = limits
        self._fatal_imports = fatal_imports
        self._allowance = allowance
        self._serves_student_tests = student_tests
        self._earlier_calls = 0
        self._bytes_in_run = 0
        # Of the current test:
        self._segment = self.transcript[COLLECTION]
        self._remaining = allowance(COLLECTION, 0)
        self._bytes_in_test = 0
        self._paused_limits: list[float] = []  # In seconds, of each call that waits for input or for a callback.

    def begin(self, case: str, mark: bytes) -> None:
        is_first_test = self.case == COLLECTION
        try:
            reply = self._timed_answer(mark, self._limits.test_seconds)
        except Stopped as stopped:
            if not is_first_test:  # An earlier test's doing must not cost this one.
                raise RestartNeeded from None
            self.stopped = stopped
            reply = b""
        self.has_leftover_threads = reply != _NO_THREADS_LEFT and not is_first_test
        self._earlier_calls += len(self._segment.requests)
        self._remaining = self._allowance(case, self._earlier_calls)
        self.case = case
        self._bytes_in_test = 0
        self._paused_limits.clear()
        self._segment = Segment([mark], [reply])
        self.transcript[case] = self._segment

    def answer(self, request: bytes) -> bytes:
        if self.stopped:
            return _fatal_answer(self.stopped)
        if self._serves_student_tests:
            self._remaining.calls -= 1
            if self._remaining.calls < 0 or self._bytes_in_test > _STUDENT_TEST_BYTES:
                return self.abandon()
        else:
            self._charge(request)
            if min(self._remaining.calls, self._remaining.items, self._remaining.callbacks) < 0:
                where = self._process.ran_too_long().stop_report  # It may be in a loop that asks for input.
                endless = Stopped(Verdict.TIMED_OUT, _KEPT_THE_TEST_GOING, where)
                reply = _fatal_answer(endless)
                self._note_stop(endless, request, reply)
                return reply
        reply = self._fatal_imports.get(request) or self._forward(request)
        self._record(request, reply)
        return reply

    def _charge(self, request: bytes) -> None:
        """Take a request of an instructor's test from that test's allowance."""
        op = messages.op_of(request)
        remaining = self._remaining
        if op == Op.DRAIN:
            remaining.items -= _DRAIN_COST
        elif op in (Op.RETURNED, Op.THREW):
            remaining.callbacks -= 1
            if remaining.callbacks < 0:
                self.doubt = "code that kept calling the test's function was stopped as endless, though it may be slow"
        elif op == Op.OPERATOR and b"__next__" in request:
            remaining.items -= 1
        elif op == Op.OPERATOR and b"__hash__" in request:  # Each key is hashed whenever a set or dict crosses.
            remaining.items -= 1
            if remaining.items < 0:
                self.doubt = "copying sets or dicts of the student's objects took too many calls"
            return
        else:
            remaining.calls -= 1
        if remaining.items < 0:
            self.doubt = "an iterator was stopped as endless, though it may only be very long"

    def _record(self, request: bytes, reply: bytes) -> None:
        self._bytes_in_test += len(request) + len(reply)
        if self._bytes_in_test < _TRANSCRIPT_BYTES:
            self._segment.requests.append(request)
            self._segment.answers.append(reply)
        else:
            self._segment.complete = False

    def _forward(self, request: bytes) -> bytes:
        """The module process's answer, or a fatal one if it is stopped before it gives any."""
        op = messages.op_of(request)
        seconds = self._seconds_for(op)
        timeout = _timeout_in(request) if op == Op.PROGRAM else math.inf
        try:
            reply = self._timed_answer(request, seconds, timeout)
        except Stopped as stopped:
            reply = _fatal_answer(stopped)
            self._note_stop(stopped, request, reply)
            return reply
        if messages.is_fatal(reply):
            self._note_stop(Stopped(Verdict.CRASHED, "was stopped"), request, reply)
        elif messages.op_of(reply) in _ANSWERS_THAT_PAUSE:
            self._paused_limits.append(seconds)
        return reply

    def _seconds_for(self, op: int | None) -> float:
        if op in messages.OPS_THAT_RESUME and self._paused_limits:
            return self._paused_limits.pop()
        if op in _OPS_THAT_RUN_SCRIPTS:
            return self.own_limit or self._limits.test_seconds
        if op in _OPS_THAT_IMPORT:  # A test's own limit is on the work that it asks for, so it never shortens these.
            return max(self.own_limit or 0, self._limits.test_seconds)
        return self.own_limit or self._limits.call_seconds

    def _timed_answer(self, request: bytes, seconds: float, timeout: float = math.inf) -> bytes:
        """Send a request and wait for its answer. Raises Stopped if the module process does not give one.

        Student code gets `seconds`, however long it takes us to copy its arguments and its result.
        """
        process = self._process
        process.send(messages.ONE + request)
        self._bytes_in_run += len(request)
        reply = messages.UNPACKED
        if len(request) > messages.LARGE_BYTES:
            reply = process.receive(seconds + copying_seconds(len(request)))
        if reply == messages.UNPACKED:
            reply = process.receive(seconds, timeout)
        spent = messages.seconds_spent(reply)
        if spent is not None:
            reply = process.receive(seconds)
        if reply == messages.PACKING:
            reply = process.receive(_LONGEST_COPY_SECONDS)
            # Student code could send that frame itself, so the time must fit what there was to copy.
            allowed = seconds + copying_seconds(self._bytes_in_run + len(reply))
            is_too_slow = process.last_wait_cpu > allowed
            if is_too_slow and messages.op_of(reply) != AnswerKind.CANNOT_CROSS:
                raise process.ran_too_long()
        if spent is not None and spent > seconds:
            raise process.ran_too_long()
        self._bytes_in_run += len(reply)
        return reply

    def _note_stop(self, stopped: Stopped, request: bytes, fatal_answer: bytes) -> None:
        """The module process is of no more use. If that happened during collection, the request is not tried again."""
        self.stopped = stopped
        if self.case == COLLECTION:
            self._fatal_imports[request] = _as_raised_error(fatal_answer)


def stop_report(stopped: Stopped) -> Extras:
    """What a stopped process said about where it was and what it had printed. It is empty if that cannot be read."""
    try:
        return msgspec.msgpack.decode(stopped.stop_report, type=Extras)
    except messages.UNREADABLE:
        return Extras()


def _fatal_answer(stopped: Stopped) -> bytes:
    return pack(Answer(AnswerKind.FATAL, stopped.reason, stop_report(stopped)))


def _as_raised_error(fatal_answer: bytes) -> bytes:
    """An answer that gives the same reason as a ChildProcessError, after which the run can go on."""
    answer = Answer(AnswerKind.FATAL, "was stopped")
    with contextlib.suppress(MalformedMessage):
        answer = messages.read_answer(fatal_answer)
    error_type = ["error type", "builtins", "ChildProcessError"]
    error = ["error", error_type, f"it {answer.value}", [], []]  # As the codec writes an exception.
    return pack(Answer(AnswerKind.RAISED, error, answer.extras))


def _timeout_in(request: bytes) -> float:
    """The `timeout` that the test gave to `subprocess.run`."""
    timeout = messages.read_request(request).kwargs.get("timeout")
    return timeout if isinstance(timeout, float) else math.inf
