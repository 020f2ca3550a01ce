"""Runs one of an instructor's suites on a set of modules."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness.assignment.model import Files
from harness.errors import GraderFault
from harness.sandbox.display import open_display
from harness.sandbox.process import Process
from harness.suites.answerers import Answerer, Canned, Live, Patience
from harness.suites.bench import MODULES, Bench
from harness.suites.events import COLLECTION, Ending, Finished, RunOrder
from harness.suites.recording import Recording
from harness.suites.session import Run, run_tests
from harness.suites.source import SuiteSource
from harness.suites.transcript import Transcript

Opened = Iterator[tuple[Process, RunOrder, Answerer]]
Enough = Callable[[str, Finished], bool]
_UNKNOWN_SECONDS = 60  # For a test's own work, before the reference has shown how long that takes.
_UNKNOWN_CALLS = 1_000_000
_CHECK_CALLS = 100_000


def _never(case: str, finished: Finished) -> bool:
    return False


class Suite:
    def __init__(self, bench: Bench, source: SuiteSource) -> None:
        self.bench, self.source = bench, source
        self.recording: Recording | None = None

    @functools.cached_property
    def _stage_files(self) -> Files:
        """The suite beside the provided files alone, so that no test can reach the reference by mistake."""
        provided = {f"{MODULES}/{name}": data for name, data in {**self.bench.provided, ".keep": b""}.items()}
        return {**self.source.files, **provided}

    @functools.cached_property
    def _stage(self) -> Path:
        return self.bench.sandbox.private_folder(self._stage_files)

    @contextlib.contextmanager
    def _test_process(self, folder: Path) -> Iterator[tuple[Process, Path]]:
        """With the folder that holds the tests. A handout's are confined too, since a student may have changed them."""
        bench = self.bench
        if bench.assignment.rubric.handout:
            with (
                bench.sandbox.scratch(self._stage_files) as stage,
                bench.test_process(folder, [folder, stage]) as tests,
            ):
                yield tests, stage
        else:
            with bench.test_process(folder, None) as tests:
                yield tests, self._stage

    def _order(self, root: Path, paths: Iterable[str], **more: object) -> RunOrder:
        return RunOrder(
            interface=self.bench.interface,
            root=str(root),
            paths=tuple(str(root / path) for path in paths),
            modules=str(root / MODULES),
            import_path=tuple(str(root / folder) for folder in self.source.folders),
            logging=self.source.uses_logging,
            warnings=self.source.filters_warnings,
            ready_made=self.bench.shortcuts and self.source.needs_little,
            **more,  # type: ignore[arg-type]
        )

    def _bridged_order(self, stage: Path, only: Iterable[str] | None, backwards: bool) -> RunOrder:
        chosen = None if only is None else frozenset(only)
        stand_ins, pure = tuple(self.bench.interface.names), self.source.pure
        paths = self.source.bridged
        return self._order(stage, paths, stand_ins=stand_ins, pure=pure, only=chosen, backwards=backwards)

    def _own_seconds(self, case: str) -> float:
        if case == COLLECTION or self.recording is None:
            return _UNKNOWN_SECONDS if not self.bench.assignment.rubric.handout else 2 * self.bench.limits.test_seconds
        return max(self.bench.limits.test_seconds, 20 * self.recording.slowest.get(case, 0))

    def _max_calls(self, case: str, used: int) -> int:
        segment = self.recording.transcript.get(case) if self.recording else None
        if segment is None:
            return _CHECK_CALLS if self.bench.assignment.rubric.handout else _UNKNOWN_CALLS
        return 10_000 + 10 * len(segment.requests)

    def _patience(self) -> Patience:
        return Patience(self.bench.limits, self.recording.slowest if self.recording else {})

    def _trusted(self, run: Run) -> Run:
        if run.collection_stopped:
            raise GraderFault(f"the process that runs {self.source.rule.folder} {run.collection_stopped.reason}")
        return run

    def run_live(
        self,
        files: Files,
        *,
        only: Iterable[str] | None = None,
        backwards: bool = False,
        enough: Enough = _never,
        start_module: Callable[[Path], Process] | None = None,
    ) -> Run:
        """Run the tests that are not listed under `together`, with the modules behind the bridge."""
        if not self.source.bridged:
            return Run()
        bench, patience = self.bench, self._patience()

        @contextlib.contextmanager
        def opener() -> Opened:
            with (
                bench.workspace(files) as folder,
                (start_module or bench.module_process)(folder) as module,
                self._test_process(folder) as (tests, stage),
            ):
                yield tests, self._bridged_order(stage, only, backwards), Live(module, patience, self._max_calls)

        return self._trusted(run_tests(opener, self._own_seconds, enough))

    def run_canned(
        self, script: Transcript, only: Iterable[str] | None, enough: Enough = _never, *, backwards: bool = False
    ) -> Run:
        """Run tests against answers that are already known. No student code runs."""

        @contextlib.contextmanager
        def opener() -> Opened:
            with self.bench.sandbox.scratch({}) as folder, self._test_process(folder) as (tests, stage):
                yield tests, self._bridged_order(stage, only, backwards), Canned(script)

        return self._trusted(run_tests(opener, self._own_seconds, enough))

    def run_together(self, path: str, files: Files, *, backwards: bool = False) -> Run:
        """Run one test file inside the sandbox, in the same process as the modules."""
        bench, patience, window = self.bench, self._patience(), self.source.opens_window(path)
        desktop = bench.assignment.rubric.handout

        @contextlib.contextmanager
        def opener() -> Opened:
            with contextlib.ExitStack() as stack:
                folder = stack.enter_context(bench.workspace(files, self.source.files_for(path)))
                display = stack.enter_context(open_display(folder.parent, allow_desktop=desktop)) if window else None
                tests = stack.enter_context(bench.test_process(folder, [folder.parent], display))
                yield tests, self._order(folder.parent, [path], backwards=backwards), Answerer()

        def count_timeout(case: str, finished: Finished) -> bool:
            patience.timeouts += [path] * (finished.ending is Ending.TIMED_OUT)
            return False

        def seconds(case: str) -> float:
            full = bench.limits.test_seconds
            return full if case == COLLECTION else patience.seconds(case, full, lambda: path)

        run = run_tests(opener, seconds, count_timeout)
        run.errors = {(name if name.startswith(path) else path): failure for name, failure in run.errors.items()}
        return run
