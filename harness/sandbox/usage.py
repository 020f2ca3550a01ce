"""Measures, from outside, what a sandboxed process uses, together with its threads and the processes it starts."""

import contextlib
import sys
from dataclasses import dataclass

import psutil

_WAITING = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)


@dataclass(frozen=True)
class Usage:
    """One reading of what a process uses."""

    cpu_seconds: float  # Since the process started.
    memory_bytes: int = 0
    is_waiting: bool = False  # No thread or child is running, or queueing for its turn on a busy machine.
    has_ended: bool = False


class UsageMeter:
    """Takes readings of one process."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._children: list[psutil.Process] = []

    def read(self, *, find_children: bool = False) -> Usage:
        """Finding children is slow, so it is done only on request, or when nothing else seems to be running."""
        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                cpu_seconds = _cpu_seconds(process)
                memory_bytes = process.memory_info().rss
                has_ended = process.status() == psutil.STATUS_ZOMBIE
            is_running = any(map(_is_running, [process, *self._children]))
            if find_children or not is_running:
                self._children = process.children(recursive=True)
                is_running = is_running or any(map(_is_running, self._children))
        except psutil.NoSuchProcess:
            return Usage(cpu_seconds=0, has_ended=True)
        for child in self._children:
            with contextlib.suppress(psutil.Error):
                cpu_seconds += _cpu_seconds(child)
        return Usage(cpu_seconds, memory_bytes, not is_running, has_ended)


def _cpu_seconds(process: psutil.Process) -> float:
    """Its own, and those of the children that it has waited for."""
    return float(sum(process.cpu_times()[:4]))


def _is_running(process: psutil.Process) -> bool:
    try:
        if process.status() not in _WAITING:
            return True
        if sys.platform != "linux" or process.num_threads() == 1:
            return False
        # On Linux a process's status is its first thread's, and every thread can be asked like a process.
        return any(psutil.Process(thread.id).status() not in _WAITING for thread in process.threads())
    except psutil.Error:
        return False
