"""The grader's side of a pytest run: relays calls, enforces limits, and goes on in new processes after a kill."""

import contextlib
import enum
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from harness.bridge.protocol.messages import pack
from harness.errors import NoVerdict
from harness.records import Failure, Verdict
from harness.runner import events
from harness.runner.events import COLLECTION, Case, Collected, Done, Ending, Finished, RunConfig, Started
from harness.runner.explain.value_text import tidy_text
from harness.runner.responders import Responder, RestartNeeded, copying_seconds, stop_report
from harness.runner.time_limits import time_limits, with_limit_named
from harness.runner.transcript import Transcript
from harness.sandbox.disk import blame_disk_for
from harness.sandbox.frames import MalformedMessage
from harness.sandbox.process import Process, Stopped
from harness.sandbox.sandbox import is_untouched

StopCondition = Callable[[str, Finished], bool]  # Asked after each test whether the run may end there.
_LONGEST_CALLS = 4000
_ENDINGS = {Verdict.TIMED_OUT: Ending.TIMED_OUT, Verdict.CRASHED: Ending.CRASHED}


def never_stop(case: str, finished: Finished) -> bool:
    """The stop condition of a run that goes through every test."""
    return False


def was_stopped(case: str, finished: Finished) -> bool:
    """The stop condition of a run that ends at the first timeout or crash."""
    return finished.was_stopped


class NeedsDisplay(Exception):
    """A signal that the run must begin again with a display."""


@dataclass(frozen=True)
class StartedProcesses:
    """A new test process, with its settings and what answers its calls. A run needs another after each kill."""

    tests: Process
    config: RunConfig
    responder: Responder
    folder: Path  # Where the tests and the student's code work.


@dataclass
class Run:
    """The results of running some tests, in however many processes that took."""

    cases: list[Case] = field(default_factory=list)
    errors: dict[str, Failure] = field(default_factory=dict)  # By what could not be collected; "" is everything.
    endings: dict[str, Finished] = field(default_factory=dict)
    transcript: Transcript = field(default_factory=dict)
    abandoned: set[str] = field(default_factory=set)  # The tests that the responder cut short.
    slowest: dict[str, float] = field(default_factory=dict)  # The longest single step of each test, in seconds.
    unrun_lines: dict[str, tuple[int, ...]] = field(default_factory=dict)
    collection_stopped: Stopped | None = None  # Why the test process was gone before any test ended.
    restarts: int = 0
    touched_files: bool = False  # Something wrote in the working folder.
    changed_variables: set[str] = field(default_factory=set)  # Provided ones.
    saw_only_answers: bool = False
    outside_files: frozenset[str] = frozenset()

    def passed(self, case: str) -> bool:
        """Whether a case ran without failing. One that was cut short has not failed."""
        if case not in self.endings:
            return False
        return self.endings[case].ending in (Ending.PASSED, Ending.CUT_SHORT)

    def all_cases_ended(self) -> bool:
        """Whether there are cases, and none of them is left to run."""
        return bool(self.cases) and all(case.id in self.endings for case in self.cases)


class _Next(enum.Enum):
    """What a run does after an event."""

    GO_ON = enum.auto()  # In the same processes.
    RESTART = enum.auto()  # New processes take up the remaining tests.
    END = enum.auto()


def run_tests(
    start_processes: Callable[[], contextlib.AbstractContextManager[StartedProcesses]],
    seconds: Callable[[str], float],
    stop_when: StopCondition = never_stop,
) -> Run:
    """Run until every test has ended, or until `stop_when` says so. `seconds` limits each step of a test."""
    run = Run()
    while True:
        with start_processes() as processes:
            responder = processes.responder
            config = replace(processes.config, already_ended=frozenset(run.endings))
            processes.tests.send(pack(config))
            next_step = _TestProcessFollower(run, processes, seconds, stop_when).follow()
            if not is_untouched(processes.folder):
                run.touched_files = True
        run.transcript |= responder.transcript
        run.abandoned |= responder.abandoned
        if next_step is _Next.END or run.all_cases_ended():
            return run
        run.restarts += 1


class _TestProcessFollower:
    """The grader's end of one test process: it relays the process's calls, and records its events in a `Run`."""

    def __init__(
        self,
        run: Run,
        processes: StartedProcesses,
        seconds: Callable[[str], float],
        stop_when: StopCondition,
    ) -> None:
        self._run = run
        self._process = processes.tests
        self._config = processes.config
        self._responder = processes.responder
        self._seconds = seconds
        self._stop_when = stop_when
        self._case: str | None = COLLECTION  # None between tests. Only a test's id is true, as COLLECTION is empty.
        self._not_started: set[str] = set()
        self._has_ended_a_test = False
        self._own_limits: dict[str, float] = {}  # By case.

    def follow(self) -> _Next:
        """Serve the process until it is of no more use. Returns RESTART or END."""
        try:
            return self._relay()
        except RestartNeeded:
            return _Next.RESTART
        except MalformedMessage:
            return self._on_process_gone(self._process.sent_malformed_frame())
        except Stopped as stopped:
            return self._on_process_gone(stopped)

    def _relay(self) -> _Next:
        process = self._process
        responder = self._responder
        slowest = self._run.slowest
        seconds = self._seconds(COLLECTION)
        step_began = time.monotonic()
        answer = b""
        while True:
            frame = process.receive(seconds + copying_seconds(len(answer)))
            case = self._case or COLLECTION
            if frame[:1] == events.REQUEST:
                answer = responder.answer(frame[1:])
                process.send(answer)
                if responder.stopped and self._case == COLLECTION:
                    return _Next.RESTART
            else:
                next_step = self._on_event(events.read_event(frame[1:]))
                if next_step is not _Next.GO_ON:
                    return next_step
                seconds = self._step_seconds(self._case or COLLECTION)
            now = time.monotonic()
            if now - step_began > slowest.get(case, 0):
                slowest[case] = now - step_began
            step_began = now

    def _step_seconds(self, case: str) -> float:
        """Where the test shares a process with student code, its one step is all of it, and its own limit holds."""
        if case in self._own_limits and not self._config.stand_in_modules:
            return self._own_limits[case]
        return self._seconds(case)

    def _on_event(self, event: events.Event) -> _Next:
        if isinstance(event, Collected) and self._case == COLLECTION:
            return self._on_collected(event)
        if isinstance(event, Started) and self._case is None and event.id in self._not_started:
            return self._on_started(event)
        if isinstance(event, Finished) and self._case:
            return self._on_finished(self._case, event)
        if isinstance(event, Done):
            return self._on_done(event)
        if isinstance(event, events.WantsDisplay):
            raise NeedsDisplay
        if isinstance(event, events.TooManyCases):
            raise NoVerdict(
                f"The test file has more than {self._config.max_cases or 0:,} cases, which is too many to run on every "
                "bug. It needs fewer cases, or the rubric a higher limits.submission_seconds."
            )
        raise MalformedMessage("an event came out of turn")

    def _on_collected(self, event: Collected) -> _Next:
        self._run.cases = event.cases
        self._run.errors = event.errors
        if not self._config.by_student:
            self._own_limits = time_limits(event.cases)
        self._case = None
        self._not_started = {case.id for case in event.cases} - set(self._run.endings)
        return _Next.GO_ON

    def _on_started(self, event: Started) -> _Next:
        self._responder.begin(event.id, event.mark)
        self._responder.own_limit = self._own_limits.get(event.id)
        self._case = event.id
        self._not_started.remove(event.id)
        return _Next.GO_ON

    def _on_finished(self, case: str, finished: Finished) -> _Next:
        responder = self._responder
        stopped = responder.stopped
        if stopped is None:
            return self._end_test(case, finished, then=_Next.GO_ON)
        if stopped.verdict is Verdict.TIMED_OUT and responder.has_leftover_threads:
            return _Next.RESTART  # Their time was counted too, so the test starts again without them.
        finished = replace(finished, ending=_ENDINGS[stopped.verdict], doubt=responder.doubt)
        return self._end_test(case, finished, then=_Next.RESTART)

    def _on_done(self, event: Done) -> _Next:
        if event.error:
            raise Stopped(Verdict.CRASHED, f"made pytest give up ({tidy_text(event.error)})")
        self._run.unrun_lines = event.unrun_lines
        self._run.saw_only_answers = event.saw_only_answers
        self._run.outside_files = event.outside_files
        return _Next.END

    def _on_process_gone(self, stopped: Stopped) -> _Next:
        """The test process itself has ended, or has been stopped."""
        failure = _failure_from(stopped)
        if self._case:
            self._responder.abandoned.discard(self._case)
            finished = Finished(_ENDINGS[stopped.verdict], failure)
            return self._end_test(self._case, finished, then=_Next.RESTART)
        if self._has_ended_a_test:
            return _Next.RESTART
        self._run.errors[COLLECTION] = failure
        self._run.collection_stopped = stopped
        return _Next.END

    def _end_test(self, case: str, finished: Finished, *, then: _Next) -> _Next:
        """Record how a test ended. Returns END if the stop condition is met, and otherwise `then`."""
        run = self._run
        if failure := finished.failure:
            text = f"{failure.message} {failure.actual} {failure.output}"
            blame_disk_for(text, Path(tempfile.gettempdir()))
        if case in self._responder.abandoned and not finished.by_assertion:  # A subTest may have failed before.
            finished = Finished(Ending.CUT_SHORT)
        if case in self._own_limits:
            finished = with_limit_named(finished, self._own_limits[case])
        run.endings[case] = finished
        run.changed_variables |= finished.changed_variables
        self._case = None
        self._has_ended_a_test = True
        if finished.was_stopped:  # That decides its function's verdict, and each further case could cost a limit.
            function = Case(case).function
            for other in run.cases:
                if other.function == function:
                    run.endings.setdefault(other.id, finished)
        if self._stop_when(case, finished):
            return _Next.END
        return then


def _failure_from(stopped: Stopped) -> Failure:
    """Why a test process was stopped, and where it was then."""
    report = stop_report(stopped)
    reason = stopped.reason
    if not reason.endswith("?"):
        reason += "."
    return Failure(
        message=f"Your code {reason}",
        where=tidy_text(report.where),
        code=tidy_text(report.code),
        call=tidy_text(report.err, _LONGEST_CALLS),  # A test process puts its calls there.
    )
