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
from typing import Any, TypeVar

from harness.errors import GraderFault, HarnessError, InputError
from harness.grading.executors.dask_payload import WorkerPayload, why_unfit
from harness.grading.grader_setup import GraderSetup
from harness.grading.job import Job, Outcome, fault_outcome
from harness.grading.versions import versions_for
from harness.parts.suites.recording import Recording
from harness.parts.suites.suite_files import needs_display

_CONNECT_SECONDS = 5  # To reach the scheduler, and again for its first worker to appear.
_ANSWER_SECONDS = 60  # After this, a silent scheduler counts as lost.
_RESTART_SECONDS = 60  # How long a run waits when its last worker has gone.
_CLOSE_SECONDS = 15
_POLL_SECONDS = 1
_TASKS_PER_THREAD = 3  # Enough that no worker waits for the network, and few enough to cancel at once.
_CARRY_ON = "The grades so far are kept, and the same command carries on."
_WORKERS_DIED = "every worker that tried to grade it died."

_T = TypeVar("_T")


@contextlib.contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    require_usable(address)
    from distributed import Client

    class QuietClient(Client):
        """A client that does nothing when it is dropped."""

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


def require_usable(address: str) -> None:
    """Raise InputError for all that can be known without connecting."""
    _check_address(address)
    if importlib.util.find_spec("distributed") is None:
        raise InputError("--scheduler needs Dask, which is not installed. Run: pip install 'grading-harness[cluster]'")


def _check_address(address: str) -> None:
    with contextlib.suppress(ValueError):
        url = urllib.parse.urlsplit(address if "://" in address else f"tcp://{address}")
        is_bare = address.endswith(url.netloc) and not url.username and len(address.split()) == 1
        if url.scheme in ("tcp", "tls") and url.hostname and url.port and is_bare:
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
    """The call's result, or TimeoutError. Many of Dask's calls wait for ever on a peer that is connected but silent."""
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
        self._client = client
        self._address = address
        self._run = f"harness-{uuid.uuid4().hex}"
        self._numbers = itertools.count()
        self._running: dict[Any, Job] = {}
        self._threads = 0  # Of all workers together.
        self._counted_at = 0.0  # When the threads were last counted.
        self._had_workers_at = 0.0
        self._installed = False
        self._is_lost = False

    def close(self) -> None:
        if not self._is_lost:
            with contextlib.suppress(Exception):  # Whatever is left undone, the CleanupPlugin does.
                if self._running:
                    _within(_CLOSE_SECONDS, functools.partial(self._client.cancel, list(self._running)))
                if self._installed:
                    _within(_CLOSE_SECONDS, functools.partial(self._client.unregister_worker_plugin, self._run))
        with contextlib.suppress(Exception):
            _within(_CONNECT_SECONDS, self._client.close)

    def _mark_lost(self, cause: str) -> GraderFault:
        self._is_lost = True
        return GraderFault(f"the scheduler at {self._address} was lost ({cause}). {_CARRY_ON}")

    def _ask(self, call: Callable[..., Any], *arguments: object, **options: object) -> Any:
        if self._client.status != "running":
            raise self._mark_lost("the connection closed")
        try:
            return _within(_ANSWER_SECONDS, functools.partial(call, *arguments, **options))
        except (ImportError, AttributeError, pickle.UnpicklingError) as error:
            raise GraderFault(
                f"the scheduler at {self._address}, or a worker, cannot load this harness ({error}). "
                "Install there what is installed here, and restart it."
            ) from None
        except Exception as error:
            raise self._mark_lost(_cause(error)) from None

    def _count_threads(self) -> int:
        had_workers = self._threads > 0
        self._threads = sum(self._ask(self._client.nthreads).values())
        self._counted_at = time.monotonic()
        if had_workers:
            self._had_workers_at = self._counted_at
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

    def grade(self, setup: GraderSetup, recordings: Mapping[str, Recording], jobs: Sequence[Job]) -> Iterator[Outcome]:
        """One outcome for each job, in any order. A job that meets a fault of ours is tried again."""
        parts = {part for job in jobs for part in job.parts}
        self._install(WorkerPayload.of(setup, recordings), needs_display(setup.assignment, parts))
        faulted: list[Job] = []
        suspects: list[Job] = []
        for job, outcome in self._attempt(jobs):
            if not outcome.fault:
                yield outcome
            elif outcome.held.endswith(_WORKERS_DIED):
                suspects.append(job)
            else:
                faulted.append(job)
        # Dask blames every task that a dead worker had, also those that were waiting. So each suspect goes alone.
        batches = [faulted] + [[job] for job in suspects]
        for batch in batches:
            for _, outcome in self._attempt(batch):
                yield outcome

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
            # A worker that dies just now fails the call, though the others have the plugin and later ones will.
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
            self._give_up_if_no_workers_return()
            try:
                future = finished.get(timeout=_POLL_SECONDS)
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

    def _give_up_if_no_workers_return(self) -> None:
        is_due = time.monotonic() - self._counted_at >= _POLL_SECONDS
        if not is_due or self._count_threads():
            return
        if self._counted_at - self._had_workers_at > _RESTART_SECONDS:
            raise GraderFault(f"the scheduler at {self._address} has no workers left. {_CARRY_ON}")

    def _outcome(self, future: Any) -> Outcome | None:
        """None if the result went down with its worker, and is being made again."""
        from distributed import KilledWorker

        job = self._running[future]
        try:
            result = _within(5 * _POLL_SECONDS, future.result)
        except KilledWorker:
            return fault_outcome(job, _WORKERS_DIED)
        except Exception as error:
            if future.cancelled():
                raise self._mark_lost("it dropped this run's tasks") from None
            if future.status != "error":
                return None
            return fault_outcome(job, f"a worker raised {type(error).__name__}: {error}")
        if isinstance(result, HarnessError):
            raise GraderFault(f"{result} {_CARRY_ON}")
        return result or fault_outcome(job, "its worker closed while grading it.")
