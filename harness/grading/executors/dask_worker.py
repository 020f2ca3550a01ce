"""The part of a cluster run that lives on Dask's workers and scheduler."""

import asyncio
import contextlib
import dataclasses
import functools
import pickle
import threading
from collections.abc import Iterator, Mapping
from typing import Any

from distributed import SchedulerPlugin, WorkerPlugin, get_worker

from harness.errors import GraderFault, HarnessError
from harness.grading.executors.dask_payload import WorkerPayload, why_unfit
from harness.grading.job import Job, Outcome
from harness.grading.submission_grader import SubmissionGrader

_WIND_DOWN_SECONDS = 10


def unfit_message(worker: str, reason: str) -> str:
    return f"the worker {worker} cannot grade: {reason}"


class GradingPlugin(WorkerPlugin):
    """One run on one worker. The scheduler gives it to every worker, also to one that joins or restarts later.

    The payload stays pickled until the worker is known to run the same harness.
    """

    def __init__(self, versions: Mapping[str, str], needs_display: bool, payload: bytes) -> None:
        self._versions = versions
        self._needs_display = needs_display
        self._pickled_payload = payload

    def setup(self, worker: Any) -> None:
        self._worker = str(worker.name)
        self._changed = threading.Condition()
        self._stack = contextlib.ExitStack()
        self._graders: dict[int, SubmissionGrader] = {}  # By thread.
        self._busy = 0  # How many threads are grading.
        self._ended = False

    async def teardown(self, worker: Any) -> None:
        self._ended = True
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        with self._changed:
            self._stack.close()  # This also cuts short whatever is being graded.
            self._changed.wait_for(lambda: not self._busy, _WIND_DOWN_SECONDS)

    @functools.cached_property
    def _payload(self) -> WorkerPayload:
        if reason := why_unfit(self._versions, self._needs_display):
            raise GraderFault(reason)
        payload: WorkerPayload = pickle.loads(self._pickled_payload)
        return payload

    def _open_grader(self) -> SubmissionGrader:
        try:
            grader = self._payload.setup().open()
        except (HarnessError, OSError) as error:
            raise GraderFault(unfit_message(self._worker, str(error))) from None
        grader.recordings = self._payload.recordings
        return self._stack.enter_context(grader)

    @contextlib.contextmanager
    def _threads_grader(self) -> Iterator[SubmissionGrader | None]:
        thread = threading.get_ident()
        with self._changed:
            if thread not in self._graders and not self._ended:
                self._graders[thread] = self._open_grader()
            grader = None if self._ended else self._graders[thread]
            self._busy += 1
        try:
            yield grader
        finally:
            with self._changed:
                if grader and self._ended:
                    grader.close()  # Being cut short made it open a new sandbox.
                self._busy -= 1
                self._changed.notify_all()

    def grade(self, job: Job) -> Outcome | None:
        """None if the worker began to close, since tests that were cut short prove nothing."""
        with self._threads_grader() as grader:
            outcome = grader.grade(job) if grader else None
        if outcome is None or self._ended:
            return None
        held = outcome.held
        if outcome.fault:
            held += f" (On the worker {self._worker}.)"
        unprotected = tuple(f"Worker {self._worker}: {gap}" for gap in outcome.unprotected)
        return dataclasses.replace(outcome, held=held, unprotected=unprotected)


def grade(run: str, job: bytes) -> Outcome | GraderFault | None:
    """The task. The job is pickled so that Dask does not search its files' names for the keys of other tasks."""
    plugin = get_worker().plugins.get(run)
    if not isinstance(plugin, GradingPlugin):  # The run has ended.
        return None
    try:
        return plugin.grade(pickle.loads(job))
    except GraderFault as refusal:
        return refusal


class CleanupPlugin(SchedulerPlugin):
    """A plugin of the scheduler that ends a run on the workers when its client has gone without doing so."""

    def __init__(self, run: str, client: str) -> None:
        self._run = run
        self._client = client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self._run)
            if self._run in scheduler.worker_plugins:
                self._ending = asyncio.ensure_future(scheduler.unregister_worker_plugin(None, self._run))
