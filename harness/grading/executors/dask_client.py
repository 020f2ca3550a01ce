"""Grades on a Dask cluster. Dask is an extra, so it is imported only once the address has been checked."""

import concurrent.futures
import contextlib
import functools
import importlib.util
import itertools
import logging
import os
import pickle
import queue
import threading
import time
import urllib.parse
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from harness.assignment.model import Assignment
from harness.errors import GraderFault, HarnessError, InputError
from harness.grading.executors.dask_payload import WorkerPayload, why_unfit
from harness.grading.job import Job, Outcome
from harness.grading.versions import versions_for
from harness.parts.student_tests.bug_set import BugSet
from harness.parts.suites.recording import Recording
from harness.parts.suites.suite_files import needs_display

_CONNECT_SECONDS = 5  # To reach the scheduler, and again for its first worker to appear.
_ANSWER_SECONDS = 60  # After this, a silent scheduler counts as lost.
_RESTART_SECONDS = 60  # How long a run waits when its last worker has gone.
_CLOSE_SECONDS = 15
_LOOK_SECONDS = 1
_TASKS_PER_THREAD = 3  # Enough that no worker waits for the network, and few enough to cancel at once.
_CARRY_ON = "The grades so far are kept, and the same command carries on."
_OURS = "A fault of the harness or the machine, not of the submission"
_KILLED = f"{_OURS}: every worker that tried to grade it died."

_T = TypeVar("_T")


@contextlib.contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    _check_address(address)
    if importlib.util.find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask, which is not installed. Run: pip install 'grading-harness[cluster]'")
    from distributed import Client

    class QuietClient(Client):
        def __del__(self) -> None:
            """Dask's own tries to close a client that never opened, which takes long and prints a traceback."""

    _quieten_dask()
    try:
        opening = functools.partial(QuietClient, address, timeout=_CONNECT_SECONDS, set_as_default=False)
        client = _within(_CONNECT_SECONDS + 2, opening)
    except Exception as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({_cause(error.__cause__ or error)}). "
            "Use the address that `dask scheduler` prints after 'Scheduler at'."
        ) from None
    with contextlib.closing(Cluster(client, address)) as cluster:
        cluster.require_workers()
        yield cluster


def _check_address(address: str) -> None:
    with contextlib.suppress(ValueError):
        url = urllib.parse.urlsplit(address if "://" in address else f"tcp://{address}")
        plain = address.endswith(url.netloc) and not url.username and len(address.split()) == 1
        if url.scheme in ("tcp", "tls") and url.hostname and url.port and plain:
            return
    raise InputError(f"{address!r} is not a scheduler's address. Write it as tcp://HOST:PORT or tls://HOST:PORT.")


def _quieten_dask() -> None:
    """It logs tracebacks about what we report in a sentence, and warns of versions that we check ourselves."""
    if not os.environ.get("HARNESS_DEBUG"):
        warnings.filterwarnings("ignore", module="distributed")
        for name in list(logging.root.manager.loggerDict):
            if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
                logging.getLogger(name).disabled = True


def _within(seconds: float, call: Callable[[], _T]) -> _T:
    """Many of Dask's calls wait for ever on a peer that is connected but silent."""
    answer: concurrent.futures.Future[_T] = concurrent.futures.Future()

    def work() -> None:
        try:
            answer.set_result(call())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    if not concurrent.futures.wait([answer], seconds).done:
        raise TimeoutError(f"no answer in {seconds:g} seconds")
    return answer.result()


def _cause(error: BaseException) -> str:
    return str(error).rpartition(">: ")[2] or type(error).__name__  # Dask puts an object's repr first.


class Cluster:
    """A connection to a scheduler, for one run."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._run = f"harness-{uuid.uuid4().hex}"
        self._numbers = itertools.count()
        self._running: dict[Any, Job] = {}
        self._threads, self._looked, self._empty_since = 0, 0.0, 0.0
        self._installed = self._is_lost = False

    def close(self) -> None:
        steps = [functools.partial(self._client.cancel, list(self._running))] if self._running else []
        if self._installed:
            steps.append(functools.partial(self._client.unregister_worker_plugin, self._run))
        with contextlib.suppress(Exception):  # Whatever is left undone, the janitor does.
            for step in () if self._is_lost else steps:
                _within(_CLOSE_SECONDS, step)
        with contextlib.suppress(Exception):
            _within(_CONNECT_SECONDS, self._client.close)

    def _lost(self, cause: str) -> GraderFault:
        self._is_lost = True
        return GraderFault(f"the scheduler at {self._address} was lost ({cause}). {_CARRY_ON}")

    def _ask(self, call: Callable[..., Any], *arguments: object, **options: object) -> Any:
        if self._client.status != "running":
            raise self._lost("the connection closed")
        try:
            return _within(_ANSWER_SECONDS, functools.partial(call, *arguments, **options))
        except (ImportError, AttributeError, pickle.UnpicklingError) as error:
            raise GraderFault(
                f"the scheduler at {self._address}, or a worker, cannot load this harness ({error}). "
                "Install there what is installed here, and restart it."
            ) from None
        except Exception as error:
            raise self._lost(_cause(error)) from None

    def _count_threads(self) -> int:
        had_workers = self._threads > 0
        self._threads, self._looked = sum(self._ask(self._client.nthreads).values()), time.monotonic()
        if had_workers:
            self._empty_since = self._looked
        return self._threads

    def require_workers(self) -> None:
        deadline = time.monotonic() + _CONNECT_SECONDS
        while not self._count_threads():
            if time.monotonic() > deadline:
                raise InputError(
                    f"the scheduler at {self._address} has no workers. "
                    f"Start some with: dask worker {self._address} --nworkers auto --nthreads 1"
                )
            time.sleep(0.2)

    def grade(
        self,
        assignment: Assignment,
        bug_set: BugSet | None,
        recordings: Mapping[str, Recording],
        jobs: Sequence[Job],
        hidden: Iterable[Path] = (),
        shortcuts: bool = True,
    ) -> Iterator[Outcome]:
        """One outcome for each job, in any order. A job that meets a fault of ours is tried again."""
        folders = tuple(map(str, (assignment.root, *hidden)))
        files = assignment.with_snapshot().snapshot or {}
        payload = WorkerPayload(assignment.rubric, files, bug_set, dict(recordings), folders, shortcuts)
        self._install(payload, needs_display(assignment, {part for job in jobs for part in job.parts}))
        faulted: list[Job] = []
        suspects: list[Job] = []
        for job, outcome in self._attempt(jobs):
            if outcome.fault:
                (suspects if outcome.held == _KILLED else faulted).append(job)
            else:
                yield outcome
        # Dask blames every task that a dead worker had, also those that were waiting. So each suspect goes alone.
        for batch in (faulted, *([job] for job in suspects)):
            yield from (outcome for _, outcome in self._attempt(batch))

    def _install(self, payload: WorkerPayload, wants_display: bool) -> None:
        from harness.grading.executors.dask_worker import CleanupPlugin, GradingPlugin, unfit_message

        versions = versions_for(payload.rubric)
        answers = self._ask(self._client.run, why_unfit, versions, wants_display, on_error="return")
        for worker, answer in sorted(answers.items()):
            if isinstance(answer, OSError):
                continue  # It is going away.
            if isinstance(answer, BaseException):
                answer = f"it cannot load this harness ({answer}). Install there what is installed here."
            if answer:
                raise GraderFault(unfit_message(worker, answer))
        self._ask(self._client.register_plugin, CleanupPlugin(self._run, self._client.id), name=self._run)
        self._installed = True
        plugin = GradingPlugin(versions, wants_display, pickle.dumps(payload))
        try:
            self._ask(self._client.register_plugin, plugin, name=self._run)
        except GraderFault:
            # A worker that dies just now fails the call, though the others have the station and later ones will.
            if not self._is_lost:
                raise
            self._is_lost = False
            self._ask(self._client.register_plugin, plugin, name=self._run)

    def _attempt(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Outcome]]:
        waiting = iter(jobs)
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        while True:
            room = _TASKS_PER_THREAD * max(1, self._threads) - len(self._running)
            for job in itertools.islice(waiting, max(0, room)):
                self._submit(job).add_done_callback(finished.put)
            if not self._running:
                return
            self._keep_watch()
            try:
                future = finished.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                continue
            if outcome := self._outcome(future):
                yield self._running.pop(future), outcome
            else:
                future.add_done_callback(finished.put)

    def _submit(self, job: Job) -> Any:
        from harness.grading.executors.dask_worker import grade

        key = ("harness-grade", self._run, job.key, next(self._numbers))
        future = self._ask(self._client.submit, grade, self._run, pickle.dumps(job), key=key)
        self._running[future] = job
        return future

    def _keep_watch(self) -> None:
        due = time.monotonic() - self._looked >= _LOOK_SECONDS
        if due and not self._count_threads() and self._looked - self._empty_since > _RESTART_SECONDS:
            raise GraderFault(f"the scheduler at {self._address} has no workers left. {_CARRY_ON}")

    def _outcome(self, future: Any) -> Outcome | None:
        """None if the result went down with its worker, and is being made again."""
        from distributed import KilledWorker

        key = self._running[future].key
        try:
            result = _within(5 * _LOOK_SECONDS, future.result)
        except KilledWorker:
            return Outcome(key, held=_KILLED, fault=True)
        except Exception as error:
            if future.cancelled():
                raise self._lost("it dropped this run's tasks") from None
            if future.status != "error":
                return None
            return Outcome(key, held=f"{_OURS}: a worker raised {type(error).__name__}: {error}", fault=True)
        if isinstance(result, HarnessError):
            raise GraderFault(f"{result} {_CARRY_ON}")
        return result or Outcome(key, held=f"{_OURS}: its worker closed while grading it.", fault=True)
