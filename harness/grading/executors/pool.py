"""Grades in several processes at once."""

import collections
import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from multiprocessing.connection import Connection, wait
from typing import Any

from harness.errors import GraderFault, HarnessError
from harness.grading.job import Job, Outcome
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.suites.recording import Recording

Task = Job | str  # A submission to grade, or the name of a suite to record.


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Unlike an executor of the standard library, it knows which task a dead worker had, and loses only that one."""

    def __init__(self, open_submission_grader: Callable[[], SubmissionGrader], size: int) -> None:
        self._open_submission_grader = open_submission_grader
        self._workers: dict[Any, multiprocessing.process.BaseProcess] = {}
        self._recordings: Mapping[str, Recording] = {}
        self._idle = [self._start() for _ in range(size)]

    def _start(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._workers[ours] = context.Process(target=_work, args=(theirs, self._open_submission_grader), daemon=True)
        self._workers[ours].start()
        theirs.close()
        if self._recordings:
            ours.send(self._recordings)
        return ours

    def close(self) -> None:
        for connection in self._idle:
            connection.close()
        for connection, worker in self._workers.items():
            if connection not in self._idle:
                worker.terminate()
        for worker in self._workers.values():
            worker.join()

    def share(self, recordings: Mapping[str, Recording]) -> None:
        self._recordings = dict(recordings)
        for connection in self._idle:
            with contextlib.suppress(OSError):
                connection.send(self._recordings)

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Any]]:
        """Each task with its result, as they finish."""
        waiting: Iterator[Task] = iter(tasks)
        retries: collections.deque[Task] = collections.deque()
        retried: list[Task] = []
        busy: dict[Any, Task] = {}
        finished: list[tuple[Task, Any]] = []
        while True:
            while self._idle and (task := retries.popleft() if retries else next(waiting, None)) is not None:
                busy[connection := self._idle.pop()] = task
                with contextlib.suppress(OSError):
                    connection.send(task)
            yield from finished  # Only now, so that no worker waits while the caller stores a result.
            finished.clear()
            if not busy:
                return
            ready: list[Any] = wait(list(busy))
            for connection in ready:
                task = busy.pop(connection)
                try:
                    result = connection.recv()
                except (EOFError, OSError):
                    self._workers.pop(connection).join()
                    connection, result = self._start(), _lost(task) if task in retried else None
                self._idle.append(connection)
                if isinstance(result, HarnessError):
                    raise result
                if result is None:
                    retries.append(task)
                    retried.append(task)
                else:
                    finished.append((task, result))


def _lost(task: Task) -> Outcome | GraderFault:
    reason = "A fault of the harness or the machine, not of the submission: its grading process was killed twice."
    if isinstance(task, Job):
        return Outcome(task.key, held=reason, fault=True)
    return GraderFault(f"the process that ran the {task} tests on the reference was killed twice.")


def _work(connection: Connection, open_submission_grader: Callable[[], SubmissionGrader]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process answers Ctrl-C, and ends this one.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        try:
            with open_submission_grader() as submission_grader:
                _serve(connection, submission_grader)
        except HarnessError as error:
            connection.send(error)
    os._exit(0)


def _serve(connection: Connection, submission_grader: SubmissionGrader) -> None:
    while True:
        task = connection.recv()
        if isinstance(task, dict):
            submission_grader.recordings = task
        else:
            connection.send(submission_grader.grade(task) if isinstance(task, Job) else submission_grader.record(task))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
