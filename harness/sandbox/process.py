"""A running sandbox, watched from outside."""

import contextlib
import os
import signal
import socket
import sys
import time
from dataclasses import dataclass, field

from harness.errors import GraderFault
from harness.records import Verdict
from harness.sandbox.frames import STOP_REPORT, FrameSocket, MalformedMessage
from harness.sandbox.launch import Launcher
from harness.sandbox.usage import Usage, UsageMeter

_TICK = 0.02
_IDLE_FACTOR = 3  # A process may wait this many times as long as it may compute.
_BUSY_FACTOR = 10  # How much slower than its CPU time a busy machine may run a submission.
_BACKSTOP_SECONDS = 300
_STOP_REPORT_SECONDS = 0.3


class Stopped(Exception):
    """The process ended, or had to be ended, before it answered."""

    def __init__(self, verdict: Verdict, reason: str, stop_report: bytes = b"") -> None:
        super().__init__(reason)
        self.verdict, self.reason, self.stop_report = verdict, reason, stop_report


class OutOfTime(Exception):
    """A submission has used up its overall time, so it must be held."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


@dataclass
class TimeBudget:
    """The time that all of one submission's processes may use together."""

    seconds: float = float("inf")
    spent: float = 0.0
    started: float = field(default_factory=time.monotonic)

    def check(self) -> None:
        if self.spent > self.seconds or time.monotonic() - self.started > _BUSY_FACTOR * self.seconds:
            raise OutOfTime(self.seconds)


class Process:
    def __init__(self, launcher: Launcher, budget: TimeBudget, memory_mb: int) -> None:
        self._launcher, self._budget, self._memory = launcher, budget, memory_mb * 1024 * 1024
        connection, self._launched = launcher.start()
        connection.settimeout(_TICK)
        self._frames = FrameSocket(connection)
        self.last_wait_cpu = 0.0  # The CPU time that the latest frame took, or 0 if it came quickly.
        self.watch(self._launched)
        self._charged = 0.0
        self._next_look = time.monotonic() + 1
        self._status: int | None = None

    def watch(self, pid: int) -> None:
        """On Windows a virtual environment's python starts the real one as a child, which is the one to watch."""
        self.pid = pid
        self._meter = UsageMeter(pid)

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def send(self, frame: bytes) -> None:
        """The frame leaves with the next `receive`, under its limit, since the process may refuse to read."""
        self._frames.queue(frame)

    def ask(self, frame: bytes, seconds: float) -> bytes:
        self._frames.queue(frame)
        return self.receive(seconds)

    def receive(self, seconds: float, timeout: float = float("inf")) -> bytes:
        """The next frame, for which the process may use this much CPU time. Otherwise it is Stopped.

        `timeout` limits the CPU time and the waiting together.
        """
        frames, wait = self._frames, None
        self.last_wait_cpu = 0.0
        began = time.monotonic()
        if began > self._next_look:  # Many quick calls add up too.
            self._next_look = began + 1
            self._look()
        while True:
            try:
                frames.flush()
                if (frame := frames.take()) is not None:
                    return frame
                frames.read_more()
                # Before any look at the process: one that has answered may already have ended.
                if (frame := frames.take()) is not None:
                    return frame
                if time.monotonic() - began < _TICK:
                    continue
            except TimeoutError:
                pass
            except (EOFError, OSError):
                raise self._ended() from None
            except MalformedMessage:
                raise self.garbled() from None
            wait = self._enforce_limits(wait, seconds, timeout)

    def _enforce_limits(self, wait: "_Wait | None", seconds: float, timeout: float) -> "_Wait":
        usage = self._look(find_children=wait is None)
        cpu, now = usage.cpu_seconds, time.monotonic()
        wait = wait or _Wait(cpu, now, cpu, now)
        if usage.has_ended and not self._has_input():  # A child of its own may be keeping the socket open.
            raise self._ended()
        if usage.memory_bytes > self._memory:
            self.stop()
            raise Stopped(Verdict.CRASHED, "used more memory than the limit")
        if usage.is_waiting and cpu == wait.last_cpu:
            idle = min(now - wait.last_time, 5 * _TICK)
            wait.idle += idle
            self._budget.spent += idle
        wait.last_cpu, wait.last_time = cpu, now
        self.last_wait_cpu = cpu - wait.first_cpu
        if self.last_wait_cpu > min(seconds, timeout):
            raise self.ran_too_long()
        # Some systems call a waiting process "running"; there the clock decides.
        waited = wait.idle if sys.platform == "linux" else (now - wait.first_time) / _BUSY_FACTOR * _IDLE_FACTOR
        if waited > _IDLE_FACTOR * seconds or self.last_wait_cpu + waited > timeout:
            raise self._timed_out("waited for too long and was stopped. Is it sleeping, or waiting for something?")
        if now - wait.first_time > _BACKSTOP_SECONDS + _BUSY_FACTOR * seconds:
            raise GraderFault("the machine is too busy to run the tests. Grade again with fewer --jobs.")
        return wait

    def _look(self, *, find_children: bool = False) -> Usage:
        """New CPU time is charged to the budget."""
        usage = self._meter.read(find_children=find_children)
        self._charge(usage.cpu_seconds)
        self._budget.check()
        return usage

    def _charge(self, cpu: float) -> None:
        self._budget.spent += max(0.0, cpu - self._charged)
        self._charged = max(cpu, self._charged)

    def _has_input(self) -> bool:
        try:
            return bool(self._frames.connection.recv(1, socket.MSG_PEEK))
        except OSError:
            return False

    def ran_too_long(self) -> Stopped:
        return self._timed_out("ran for too long and was stopped. Is there an endless loop?")

    def _timed_out(self, reason: str) -> Stopped:
        words = b""
        if sys.platform != "win32":
            with contextlib.suppress(OSError, EOFError, MalformedMessage):
                os.kill(self.pid, signal.SIGUSR1)
                self._frames.connection.settimeout(_STOP_REPORT_SECONDS)
                self._frames.read_more()
                words = self._frames.take() or b""
        self.stop()
        return Stopped(Verdict.TIMED_OUT, reason, words[1:] if words.startswith(STOP_REPORT) else b"")

    def _ended(self) -> Stopped:
        status = self.stop()
        if status >= 0:
            return Stopped(Verdict.CRASHED, f"ended the whole program (exit status {status}) instead of returning")
        names = {int(number): number.name for number in signal.Signals}
        if names.get(-status) == "SIGKILL":  # Perhaps our own, sent because the connection had closed.
            return Stopped(Verdict.CRASHED, "ended the whole program, or closed its connection to the grader")
        return Stopped(Verdict.CRASHED, f"crashed Python ({names.get(-status, f'signal {-status}')})")

    def garbled(self) -> Stopped:
        self.stop()
        return Stopped(Verdict.CRASHED, "disturbed its connection to the grader")

    def stop(self) -> int:
        """End the process and all that it started. Returns its exit status."""
        if self._status is None:
            self._status = 0
            try:
                self._status, cpu = self._launcher.stop(self._launched)
                self._charge(cpu)
            finally:
                self._frames.connection.close()
        return self._status


@dataclass
class _Wait:
    first_cpu: float
    first_time: float
    last_cpu: float
    last_time: float
    idle: float = 0.0
