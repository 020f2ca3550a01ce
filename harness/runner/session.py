"""The grader's side of a pytest run: relays calls, enforces limits, and goes on in new processes after a kill."""

import contextlib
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
from harness.runner.responders import Responder, Restart, copying_seconds, stop_report
from harness.runner.transcript import Transcript
from harness.sandbox.disk import blame_disk_for
from harness.sandbox.frames import MalformedMessage
from harness.sandbox.process import Process, Stopped
from harness.sandbox.sandbox import is_untouched

StopCondition = Callable[[str, Finished], bool]  # Asked after each test whether the run may end there.
_ENDINGS = {Verdict.TIMED_OUT: Ending.TIMED_OUT, Verdict.CRASHED: Ending.CRASHED}


def never_stop(case: str, finished: Finished) -> bool:
    return False


def was_stopped(case: str, finished: Finished) -> bool:
    return finished.was_stopped


class NeedsDisplay(Exception):
    """The run must begin again with a display."""


@dataclass(frozen=True)
class StartedProcesses:
    """What one stretch of a run needs."""

    tests: Process
    config: RunConfig
    responder: Responder
    folder: Path  # Where the tests and the student's code work.


@dataclass
class Run:
    cases: list[Case] = field(default_factory=list)
    errors: dict[str, Failure] = field(default_factory=dict)  # By what could not be collected; "" is everything.
    endings: dict[str, Finished] = field(default_factory=dict)
    transcript: Transcript = field(default_factory=dict)
    abandoned: set[str] = field(default_factory=set)
    slowest: dict[str, float] = field(default_factory=dict)  # The longest single step of each test, in seconds.
    unrun_lines: dict[str, tuple[int, ...]] = field(default_factory=dict)
    collection_stopped: Stopped | None = None
    restarts: int = 0
    touched_files: bool = False  # Something wrote in the working folder.
    changed_variables: set[str] = field(default_factory=set)  # Provided ones.
    saw_only_answers: bool = False
    outside_files: frozenset[str] = frozenset()

    def passed(self, case: str) -> bool:
        return case in self.endings and self.endings[case].ending in (Ending.PASSED, Ending.CUT_SHORT)


def run_tests(
    opener: Callable[[], contextlib.AbstractContextManager[StartedProcesses]],
    seconds: Callable[[str], float],
    stop_when: StopCondition = never_stop,
) -> Run:
    """Run until every test has ended, or until `enough` says so. `seconds` limits each step of a test."""
    run = Run()
    while True:
        with opener() as processes:
            responder = processes.responder
            processes.tests.send(pack(replace(processes.config, done=frozenset(run.endings))))
            again = _Session(run, processes, seconds, stop_when).follow()
            run.touched_files |= not is_untouched(processes.folder)
        run.transcript = responder.transcript if not run.restarts else run.transcript | responder.transcript
        run.abandoned |= responder.abandoned
        if not again or (run.cases and all(case.id in run.endings for case in run.cases)):
            return run
        run.restarts += 1


class _Session:
    def __init__(
        self, run: Run, processes: StartedProcesses, seconds: Callable[[str], float], stop_when: StopCondition
    ) -> None:
        self._run, self._seconds, self._stop_when = run, seconds, stop_when
        self._process, self._config, self._responder = processes.tests, processes.config, processes.responder
        self._case: str | None = COLLECTION  # None between tests.
        self._waiting: set[str] = set()
        self._ended = 0

    def follow(self) -> bool:
        """Returns whether new processes should take up the remaining tests."""
        try:
            return self._relay()
        except Restart:
            return True
        except MalformedMessage:
            return self._lost(self._process.sent_malformed_frame())
        except Stopped as stopped:
            return self._lost(stopped)

    def _relay(self) -> bool:
        process, responder, slowest = self._process, self._responder, self._run.slowest
        seconds, before = self._seconds(COLLECTION), time.monotonic()
        answer = b""
        while True:
            frame = process.receive(seconds + copying_seconds(len(answer)))
            case = self._case or COLLECTION
            if frame[:1] == events.REQUEST:
                answer = responder.answer(frame[1:])
                process.send(answer)
                if responder.stopped and self._case == COLLECTION:
                    return True
            else:
                again = self._handle(events.read_event(frame[1:]))
                if again is not None:
                    return again
                seconds = self._seconds(self._case or COLLECTION)
            now = time.monotonic()
            if now - before > slowest.get(case, 0):
                slowest[case] = now - before
            before = now

    def _handle(self, event: events.Event) -> bool | None:
        run = self._run
        if isinstance(event, Collected) and self._case == COLLECTION:
            run.cases, run.errors, self._case = event.cases, event.errors, None
            self._waiting = {case.id for case in event.cases} - set(run.endings)
        elif isinstance(event, Started) and self._case is None and event.id in self._waiting:
            self._responder.begin(event.id, event.mark)
            self._case = event.id
            self._waiting.remove(event.id)
        elif isinstance(event, Finished) and self._case:
            return self._handle_finished(self._case, event)
        elif isinstance(event, Done):
            if event.error:
                raise Stopped(Verdict.CRASHED, f"made pytest give up ({tidy_text(event.error)})")
            run.unrun_lines = event.unrun_lines
            run.saw_only_answers, run.outside_files = event.saw_only_answers, event.outside_files
            return False
        elif isinstance(event, events.WantsDisplay):
            raise NeedsDisplay
        elif isinstance(event, events.TooManyCases):
            raise NoVerdict(
                f"The test file has more than {self._config.max_cases or 0:,} cases, which is too many to run on every "
                "bug. It needs fewer cases, or the rubric a higher limits.submission_seconds."
            )
        else:
            raise MalformedMessage("an event came out of turn")
        return None

    def _handle_finished(self, case: str, finished: Finished) -> bool | None:
        stopped = self._responder.stopped
        if stopped is None:
            return False if self._finish(case, finished) else None
        if stopped.verdict is Verdict.TIMED_OUT and self._responder.has_leftover_threads:
            return True  # Their time was counted too, so the test starts again without them.
        finished = replace(finished, ending=_ENDINGS[stopped.verdict], doubt=self._responder.doubt)
        return not self._finish(case, finished)

    def _finish(self, case: str, finished: Finished) -> bool:
        if failure := finished.failure:
            blame_disk_for(f"{failure.message} {failure.actual} {failure.output}", Path(tempfile.gettempdir()))
        if case in self._responder.abandoned and not finished.by_assertion:  # A subTest may have failed before.
            finished = Finished(Ending.CUT_SHORT)
        self._run.endings[case], self._case = finished, None
        self._run.changed_variables |= finished.changed_variables
        self._ended += 1
        if finished.was_stopped:  # That decides its function's verdict, and each further case could cost a limit.
            function = Case(case).function
            for other in self._run.cases:
                if other.function == function:
                    self._run.endings.setdefault(other.id, finished)
        return self._stop_when(case, finished)

    def _lost(self, stopped: Stopped) -> bool:
        """The test process itself is gone."""
        words = stop_report(stopped)
        reason = stopped.reason if stopped.reason.endswith("?") else f"{stopped.reason}."
        where, code, call = (tidy_text(text) for text in (words.where, words.code, words.err))
        failure = Failure(message=f"Your code {reason}", where=where, code=code, call=call)
        if self._case:
            self._responder.abandoned.discard(self._case)
            return not self._finish(self._case, Finished(_ENDINGS[stopped.verdict], failure))
        if self._ended:
            return True
        self._run.errors[COLLECTION], self._run.collection_stopped = failure, stopped
        return False
