"""Talks to one sandboxed process, and enforces its limits on time and memory from outside."""

import contextlib
import os
import signal
import socket
import sys
import time
from dataclasses import dataclass

from harness.errors import GraderFault
from harness.records import Verdict
from harness.sandbox.frames import STOP_REPORT, FrameSocket, MalformedMessage
from harness.sandbox.launch import Launcher
from harness.sandbox.time_budget import BUSY_FACTOR, TimeBudget
from harness.sandbox.usage import Usage, UsageMeter

_TICK = 0.02  # Seconds between two readings of a process that has not answered.
_IDLE_FACTOR = 3  # A process may wait this many times as long as it may compute.
_BACKSTOP_SECONDS = 300  # On the clock. A wait beyond this is the machine's fault.
_STOP_REPORT_SECONDS = 0.8  # The process first watches its code for a moment, to find the loop.


class Stopped(Exception):
    """The error for a process that ended, or had to be ended, before it answered."""

    def __init__(self, verdict: Verdict, reason: str, stop_report: bytes = b"") -> None:
        super().__init__(reason)
        self.verdict = verdict
        self.reason = reason
        self.stop_report = stop_report  # Where the process was, if it could still say so.


class Process:
    """The grader's handle on a running process: its connection, and its limits."""

    def __init__(self, launcher: Launcher, budget: TimeBudget, memory_mb: int) -> None:
        self._launcher = launcher
        self._budget = budget
        self._memory_bytes = memory_mb * 1024 * 1024
        connection, self._launched_pid = launcher.start()
        connection.settimeout(_TICK)
        self._frames = FrameSocket(connection)
        self.last_wait_cpu = 0.0  # The CPU time that the latest frame took, or 0 if it came quickly.
        self.watch(self._launched_pid)
        self._charged_cpu = 0.0
        self._next_reading = time.monotonic() + 1
        self._status: int | None = None

    def watch(self, pid: int) -> None:
        """On Windows a virtual environment's python starts the real one as a child, which is the one to watch."""
        self.pid = pid
        self._meter = UsageMeter(pid)

    def allow_memory(self, more_bytes: int) -> None:
        self._memory_bytes += more_bytes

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
        frames = self._frames
        wait = None
        self.last_wait_cpu = 0.0
        began = time.monotonic()
        if began > self._next_reading:  # Many quick calls add up too.
            self._next_reading = began + 1
            self._read_usage()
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
                raise self.sent_malformed_frame() from None
            wait = self._enforce_limits(wait, seconds, timeout)

    def _enforce_limits(self, wait: "_Wait | None", seconds: float, timeout: float) -> "_Wait":
        """Take one more reading during a wait, and raise if the process has ended or passed a limit."""
        usage = self._read_usage(find_children=wait is None)
        cpu = usage.cpu_seconds
        now = time.monotonic()
        wait = wait or _Wait(first_cpu=cpu, first_time=now, last_cpu=cpu, last_time=now)
        if usage.has_ended and not self._has_input():  # A child of its own may be keeping the socket open.
            raise self._ended()
        if usage.memory_bytes > self._memory_bytes:
            self.stop()
            raise Stopped(Verdict.CRASHED, "used more memory than the limit")
        if usage.is_waiting and cpu == wait.last_cpu:
            idle = min(now - wait.last_time, 5 * _TICK)
            wait.idle += idle
            self._budget.spent += idle
        wait.last_cpu = cpu
        wait.last_time = now
        self.last_wait_cpu = cpu - wait.first_cpu
        if self.last_wait_cpu > min(seconds, timeout):
            raise self.ran_too_long()
        elapsed = now - wait.first_time
        waited = wait.idle
        if sys.platform != "linux":  # Some systems call a waiting process "running", so there the clock decides.
            waited = elapsed / BUSY_FACTOR * _IDLE_FACTOR
        if waited > _IDLE_FACTOR * seconds or self.last_wait_cpu + waited > timeout:
            raise self._timed_out("waited for too long and was stopped. Is it sleeping, or waiting for something?")
        if elapsed > _BACKSTOP_SECONDS + BUSY_FACTOR * seconds:
            raise GraderFault("the machine is too busy to run the tests. Grade again with fewer --jobs.")
        return wait

    def _read_usage(self, *, find_children: bool = False) -> Usage:
        """New CPU time is charged to the budget."""
        usage = self._meter.read(find_children=find_children)
        self._charge(usage.cpu_seconds)
        self._budget.check()
        return usage

    def _charge(self, cpu: float) -> None:
        self._budget.spent += max(0.0, cpu - self._charged_cpu)
        self._charged_cpu = max(cpu, self._charged_cpu)

    def _has_input(self) -> bool:
        try:
            return bool(self._frames.connection.recv(1, socket.MSG_PEEK))
        except OSError:
            return False

    def ran_too_long(self) -> Stopped:
        return self._timed_out("ran for too long and was stopped. Is there an endless loop?")

    def _timed_out(self, reason: str) -> Stopped:
        """Ask the process where it is, and then end it."""
        frame = b""
        if sys.platform != "win32":
            with contextlib.suppress(OSError, EOFError, MalformedMessage):
                os.kill(self.pid, signal.SIGUSR1)
                self._frames.connection.settimeout(_STOP_REPORT_SECONDS)
                self._frames.read_more()
                frame = self._frames.take() or b""
        self.stop()
        if frame.startswith(STOP_REPORT):
            return Stopped(Verdict.TIMED_OUT, reason, frame.removeprefix(STOP_REPORT))
        return Stopped(Verdict.TIMED_OUT, reason)

    def _ended(self) -> Stopped:
        status = self.stop()
        if status >= 0:
            return Stopped(Verdict.CRASHED, f"ended the whole program (exit status {status}) instead of returning")
        names = {int(number): number.name for number in signal.Signals}
        signal_name = names.get(-status, f"signal {-status}")
        if signal_name == "SIGKILL":  # Perhaps our own, sent because the connection had closed.
            return Stopped(Verdict.CRASHED, "ended the whole program, or closed its connection to the grader")
        return Stopped(Verdict.CRASHED, f"crashed Python ({signal_name})")

    def sent_malformed_frame(self) -> Stopped:
        self.stop()
        return Stopped(Verdict.CRASHED, "disturbed its connection to the grader")

    def stop(self) -> int:
        """End the process and all that it started. Returns its exit status."""
        if self._status is None:
            self._status = 0
            try:
                self._status, cpu = self._launcher.stop(self._launched_pid)
                self._charge(cpu)
            finally:
                self._frames.connection.close()
        return self._status


@dataclass
class _Wait:
    """The readings taken so far while waiting for one frame."""

    first_cpu: float
    first_time: float
    last_cpu: float
    last_time: float
    idle: float = 0.0  # Seconds in which the process was neither running nor ready to.
