"""A worker: takes tasks from the queue, and runs them one after another."""

import logging
import time
from collections.abc import Sequence

from django.db import DatabaseError

from harness.errors import HarnessError
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job, Outcome, fault_outcome
from harness.results import json_files
from harness.results.details import Details
from harness.server import task_queue
from harness.server.background.answering import answer, answer_after_faults
from harness.server.background.duties import Duties
from harness.server.background.graders import ReadyGraders
from harness.server.gradings import Findings, decode_work, findings_of
from harness.server.models import Grading, Request

_POLL_SECONDS = 0.2
_IDLE_SECONDS = 120  # After this, a worker gives back its sandboxes' memory.
_PAUSE_SECONDS = 5  # While the database or the cluster cannot be used.
_CLUSTER_BATCH = 200

_log = logging.getLogger(__name__)


def describe_fault(error: Exception) -> str:
    if isinstance(error, HarnessError):
        return str(error)
    return f"{type(error).__name__}: {error}"


class Worker:
    def __init__(self, number: int, duties: Duties) -> None:
        self._number = number
        self._duties = duties
        self._graders = ReadyGraders()

    def run(self) -> None:
        """Never returns."""
        was_killed = True  # Anything that it holds at its start was left by the worker that it replaces.
        while True:
            try:
                task_queue.release(self._number, was_killed=was_killed)
                was_killed = False
                self._take_tasks()
            except DatabaseError as error:
                _log.error("A worker cannot use the database, and will try again: %s", error)
                time.sleep(_PAUSE_SECONDS)

    def _take_tasks(self) -> None:
        last_busy = time.monotonic()
        while True:
            if self._run_next_task():
                last_busy = time.monotonic()
                continue
            if time.monotonic() - last_busy > _IDLE_SECONDS:
                self._graders.close()
            time.sleep(_POLL_SECONDS)

    def _run_next_task(self) -> bool:
        """Whether there was one. Students who are waiting go first."""
        if self._duties.answers_students and (request := task_queue.take_request(self._number)):
            self._answer(request)
            return True
        most = _CLUSTER_BATCH if self._duties.scheduler else 1
        if self._duties.grades and (gradings := task_queue.take_gradings(self._number, most)):
            self._grade(gradings)
            return True
        return False

    def _answer(self, request: Request) -> None:
        if task_queue.has_given_up(request):
            task_queue.finish_request(request, json_files.encode(answer_after_faults(request)), request.problem)
            return
        try:
            reply = answer(request, self._graders)
        except DatabaseError:
            raise
        except Exception as error:
            self._graders.close()
            self._retry(request, describe_fault(error))
        else:
            task_queue.finish_request(request, json_files.encode(reply))

    def _grade(self, gradings: Sequence[Grading]) -> None:
        hopeless = [grading for grading in gradings if task_queue.has_given_up(grading)]
        for grading in hopeless:
            outcome = fault_outcome(Job("", {}, ()), grading.problem)
            findings = Findings(held=outcome.held, fault=True)
            task_queue.finish_grading(grading, json_files.encode(findings), grading.problem)
        others = [grading for grading in gradings if grading not in hopeless]
        try:
            self._run_gradings(others)
        except DatabaseError:
            raise
        except Exception as error:
            self._graders.close()
            problem = describe_fault(error)
            if self._duties.scheduler:  # However long the cluster is away, nobody is held for it.
                if problem != others[0].problem:
                    _log.error("Grading on the cluster has stopped, and will be tried again: %s", problem)
                task_queue.postpone(others, problem, _PAUSE_SECONDS)
            else:
                self._retry(others[0], problem)

    def _run_gradings(self, gradings: Sequence[Grading]) -> None:
        if not gradings:
            return
        grader = self._graders.whole(gradings[0].assignment)
        jobs = []
        unfinished: dict[str, tuple[Grading, dict[str, Details]]] = {}
        for grading in gradings:
            earlier = findings_of(grading)
            kept = grader.reweigh_all(grader.still_current(earlier.details, earlier.keys))
            parts = tuple(
                part for part in grader.assignment.rubric.automatic_points if part in grading.parts and part not in kept
            )
            job = Job(str(grading.pk), decode_work(grading.work).files, parts)
            if parts:
                jobs.append(job)
                unfinished[job.key] = (grading, kept)
            else:
                self._store(grading, grader, kept, Outcome(job.key))
        if jobs:
            for outcome in grader.grade_all(jobs, workers=1, scheduler=self._duties.scheduler):
                grading, kept = unfinished[outcome.key]
                self._store(grading, grader, kept, outcome)

    def _store(self, grading: Grading, grader: AssignmentGrader, kept: dict[str, Details], outcome: Outcome) -> None:
        is_last_try = grading.failures + 1 >= task_queue.MOST_FAILURES
        if outcome.fault and not is_last_try:
            self._retry(grading, outcome.held)
            return
        details = {**kept, **outcome.details}
        keys = {part: grader.keys[part] for part in details}
        findings = Findings(details=details, keys=keys, held=outcome.held, fault=outcome.fault)
        task_queue.finish_grading(grading, json_files.encode(findings), outcome.held if outcome.fault else "")

    def _retry(self, task: Request | Grading, problem: str) -> None:
        _log.error("A task has failed: %s", problem)
        task_queue.retry_later(task, problem)
