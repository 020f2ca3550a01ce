"""Grades in several processes at once.

The pools of libraries will not do. When one worker is killed, as a machine that is short of memory may do, those of
concurrent.futures and loky fail every job. Pebble's stops when its idle workers are killed. All three need /dev/shm.
"""

import collections
import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from harness.errors import GraderFault, HarnessError
from harness.grading.executors.machine import end_with_parent
from harness.grading.grader_setup import GraderSetup
from harness.grading.job import Job, Outcome, fault_outcome
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.suites.recording import Recording

T = TypeVar("T")
Errand = Callable[[SubmissionGrader], T]  # Any other work. It must pickle, and return something.
Task = Job | str | Errand[Any]  # A submission to grade, the name of a suite to record, or an errand.


class Pool:
    """Worker processes, each with a SubmissionGrader. A dead worker is replaced, and its task is tried once more."""

    def __init__(self, setup: GraderSetup, size: int) -> None:
        self._setup = setup
        self._workers: dict[Any, multiprocessing.process.BaseProcess] = {}  # By our end of the connection.
        self._recordings: Mapping[str, Recording] = {}
        self._idle = [self._start_worker() for _ in range(size)]

    def close(self) -> None:
        for connection in self._idle:
            connection.close()
        for connection, worker in self._workers.items():
            if connection not in self._idle:
                worker.terminate()
        for worker in self._workers.values():
            worker.join()

    def record(self, suites: Iterable[str]) -> Iterator[tuple[str, Recording]]:
        """Each suite's run on the reference, as they finish."""
        for suite, recording in self._run(suites):
            yield str(suite), recording

    def grade(self, jobs: Iterable[Job], recordings: Mapping[str, Recording]) -> Iterator[Outcome]:
        """One outcome for each job, as they finish."""
        self._recordings = dict(recordings)
        for connection in self._idle:
            _send(connection, self._recordings)
        for _, outcome in self._run(jobs):
            yield outcome

    def do(self, errands: Sequence[Errand[T]]) -> Iterator[tuple[int, T]]:
        """Each errand's position and result, as they finish."""
        positions = {id(errand): position for position, errand in enumerate(errands)}
        for errand, result in self._run(errands):
            yield positions[id(errand)], result

    def _start_worker(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_work, args=(theirs, self._setup), daemon=True)
        self._workers[ours] = worker
        worker.start()
        theirs.close()
        if self._recordings:
            _send(ours, self._recordings)
        return ours

    def _run(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Any]]:
        waiting = collections.deque(tasks)
        retried: list[Task] = []
        busy: dict[Any, Task] = {}
        finished: list[tuple[Task, Any]] = []
        while True:
            while self._idle and waiting:
                connection = self._idle.pop()
                busy[connection] = waiting.popleft()
                _send(connection, busy[connection])
            yield from finished  # Only now, so that no worker waits while the caller stores a result.
            finished.clear()
            if not busy:
                return
            for connection in wait(list(busy)):
                task = busy.pop(connection)
                result = self._receive(connection)
                if result is not None:
                    finished.append((task, result))
                elif task in retried:
                    finished.append((task, _give_up(task)))
                else:
                    retried.append(task)
                    waiting.appendleft(task)

    def _receive(self, connection: Any) -> Any:
        """A busy worker's result, or None if it has died. Either way one more worker is idle afterwards."""
        try:
            result = connection.recv()
        except (EOFError, OSError):
            self._workers.pop(connection).join()
            self._idle.append(self._start_worker())
            return None
        self._idle.append(connection)
        if isinstance(result, HarnessError):
            raise result
        return result


def _send(connection: Any, message: Task | Mapping[str, Recording]) -> None:
    with contextlib.suppress(OSError):  # A dead worker is noticed when its answer is awaited.
        connection.send(message)


def _give_up(task: Task) -> Outcome:
    if isinstance(task, Job):
        return fault_outcome(task, "its grading process was killed twice.")
    if callable(task):
        raise GraderFault("a worker process was killed twice. The machine may be short of memory: try --jobs 1.")
    raise GraderFault(f"the process that ran the {task} tests on the reference was killed twice.")


def _work(connection: Connection, setup: GraderSetup) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process answers Ctrl-C, and ends this one.
    threading.Thread(target=end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        try:
            with setup.open() as grader:
                _serve(connection, grader)
        except HarnessError as error:
            connection.send(error)
    os._exit(0)


def _serve(connection: Connection, grader: SubmissionGrader) -> None:
    while True:
        message = connection.recv()
        if isinstance(message, dict):
            grader.recordings = message
        elif isinstance(message, Job):
            connection.send(grader.grade(message))
        elif callable(message):
            connection.send(message(grader))
        else:
            connection.send(grader.record(message))
