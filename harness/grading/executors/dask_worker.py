"""The part of a cluster run that lives on Dask's workers and scheduler."""

import asyncio
import contextlib
import dataclasses
import functools
import pickle
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from distributed import SchedulerPlugin, WorkerPlugin, get_worker

from harness.assignment.model import Assignment
from harness.errors import GraderFault, HarnessError
from harness.grading.executors.dask_payload import WorkerPayload, why_unfit
from harness.grading.job import Job, Outcome
from harness.grading.submission_grader import SubmissionGrader

_WIND_DOWN_SECONDS = 10


def unfit_message(worker: str, reason: str) -> str:
    return f"the worker {worker} cannot grade: {reason}"


class GradingPlugin(WorkerPlugin):
    """One run on one worker. The scheduler gives it to every worker, also to one that joins or restarts later.

    The shipment stays pickled until the worker is known to run the same harness.
    """

    def __init__(self, versions: Mapping[str, str], needs_display: bool, payload: bytes) -> None:
        self._versions, self._needs_display, self._pickled = versions, needs_display, payload

    def setup(self, worker: Any) -> None:
        self._worker = str(worker.name)
        self._changed = threading.Condition()
        self._stack = contextlib.ExitStack()
        self._submission_graders: dict[int, SubmissionGrader] = {}  # By thread.
        self._busy, self._ended = 0, False

    async def teardown(self, worker: Any) -> None:
        self._ended = True
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        with self._changed:
            self._stack.close()  # This also cuts short whatever is being graded.
            self._changed.wait_for(lambda: not self._busy, _WIND_DOWN_SECONDS)

    @functools.cached_property
    def _unpacked(self) -> tuple[Assignment, WorkerPayload]:
        if reason := why_unfit(self._versions, self._needs_display):
            raise GraderFault(reason)
        payload: WorkerPayload = pickle.loads(self._pickled)
        return Assignment(Path(payload.hidden[0]), payload.rubric, payload.files), payload

    def _open_submission_grader(self) -> SubmissionGrader:
        try:
            assignment, payload = self._unpacked
            submission_grader = SubmissionGrader(
                assignment, map(Path, payload.hidden), payload.bug_set, payload.shortcuts
            )
        except (HarnessError, OSError) as error:
            raise GraderFault(unfit_message(self._worker, str(error))) from None
        submission_grader.recordings = payload.recordings
        return self._stack.enter_context(submission_grader)

    @contextlib.contextmanager
    def _own_submission_grader(self) -> Iterator[SubmissionGrader | None]:
        thread = threading.get_ident()
        with self._changed:
            if thread not in self._submission_graders and not self._ended:
                self._submission_graders[thread] = self._open_submission_grader()
            submission_grader = None if self._ended else self._submission_graders[thread]
            self._busy += 1
        try:
            yield submission_grader
        finally:
            with self._changed:
                if submission_grader and self._ended:
                    submission_grader.close()  # Being cut short made it open a new sandbox.
                self._busy -= 1
                self._changed.notify_all()

    def grade(self, job: Job) -> Outcome | None:
        """None if the worker began to close, since tests that were cut short prove nothing."""
        with self._own_submission_grader() as submission_grader:
            outcome = submission_grader.grade(job) if submission_grader else None
        if outcome is None or self._ended:
            return None
        held = f"{outcome.held} (On the worker {self._worker}.)" if outcome.fault else outcome.held
        unprotected = tuple(f"Worker {self._worker}: {gap}" for gap in outcome.unprotected)
        return dataclasses.replace(outcome, held=held, unprotected=unprotected)


def grade(run: str, job: bytes) -> Outcome | GraderFault | None:
    """The task. The job is pickled so that Dask does not search its files' names for the keys of other tasks."""
    plugin: Any = get_worker().plugins.get(run)
    try:
        outcome: Outcome | None = plugin.grade(pickle.loads(job)) if plugin else None
    except GraderFault as refusal:
        return refusal
    return outcome


class CleanupPlugin(SchedulerPlugin):
    """Ends a run on the workers when its client has gone without doing so."""

    def __init__(self, run: str, client: str) -> None:
        self._run, self._client = run, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self._run)
            if self._run in scheduler.worker_plugins:
                self._ending = asyncio.ensure_future(scheduler.unregister_worker_plugin(None, self._run))
