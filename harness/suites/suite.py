"""Runs one of an instructor's suites on a set of modules."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness.assignment.model import Files
from harness.errors import GraderFault
from harness.sandbox.order import MODULES
from harness.sandbox.process import Process
from harness.suites.answerers import Allowance, Live
from harness.suites.bench import PLAIN_RUNNER, Bench
from harness.suites.confined import ConfinedTests
from harness.suites.events import COLLECTION, RunOrder
from harness.suites.recording import Recording
from harness.suites.session import Enough, Processes, Run, never, run_tests
from harness.suites.source import SuiteSource

_UNKNOWN_SECONDS = 300  # For a test's own work, before the reference has shown how long that takes.
_CHECK_SECONDS = 60
_UNKNOWN_CALLS = 1_000_000
_CHECK_CALLS = 100_000
_SPARE_CALLS = 10_000
_SPARE_ITEMS = 100_000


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
            **more,  # type: ignore[arg-type]
        )

    def own_seconds(self, case: str) -> float:
        """What a test may use between two calls. It is never less than `test_seconds`."""
        if case == COLLECTION or self.recording is None:
            is_laptop = self.bench.assignment.rubric.handout
            return max(_CHECK_SECONDS if is_laptop else _UNKNOWN_SECONDS, self.bench.limits.test_seconds)
        return max(self.bench.limits.test_seconds, 20 * self.recording.slowest.get(case, 0))

    def _allowance(self, case: str, used: int) -> Allowance:
        segment = self.recording.transcript.get(case) if self.recording else None
        if segment is None or not segment.complete:
            most = _CHECK_CALLS if self.bench.assignment.rubric.handout else _UNKNOWN_CALLS
            return Allowance(calls=most, items=most)
        # Where the reference returned a list, a generator may stand. Each item took at least one byte.
        items = sum(map(len, segment.answers))
        return Allowance(calls=_SPARE_CALLS + 10 * len(segment.requests), items=_SPARE_ITEMS + items)

    def run_live(
        self,
        files: Files,
        *,
        enough: Enough = never,
        start_module: Callable[[Path], Process] | None = None,
        **options: object,
    ) -> Run:
        """Run the tests that are not listed under `together`, with the modules behind the bridge.

        The options are fields of a RunOrder.
        """
        if not self.source.bridged:
            return Run()
        bench = self.bench
        fatal_imports: dict[bytes, bytes] = {}

        @contextlib.contextmanager
        def opener() -> Iterator[Processes]:
            with (
                bench.workspace(files) as folder,
                (start_module or bench.module_process)(folder) as module,
                self._test_process(folder) as (tests, stage),
            ):
                order = self._order(stage, self.source.bridged, stand_ins=tuple(bench.interface.names), **options)
                yield Processes(tests, order, Live(module, bench.limits, fatal_imports, self._allowance), folder)

        run = run_tests(opener, self.own_seconds, enough)
        if run.collection_stopped:
            raise GraderFault(f"the process that runs {self.source.rule.folder} {run.collection_stopped.reason}")
        return run

    def run_together(self, path: str, files: Files, *, backwards: bool = False) -> Run:
        """Run one test file inside the sandbox, in the same process as the modules."""
        tests = ConfinedTests(self.bench, files, self.source.files_for(path), self.source.opens_window(path))
        run = tests.run(
            lambda folder: self._order(folder.parent, [path], backwards=backwards),
            lambda case: self.bench.limits.test_seconds,
        )
        run.errors = {(name if name.startswith(path) else path): failure for name, failure in run.errors.items()}
        return run

    def run_plain(self, files: Files, seconds: Callable[[str], float]) -> Run:
        """Run the whole suite under plain pytest, inside the sandbox, in the same process as the modules."""
        source = self.source
        tests = ConfinedTests(self.bench, files, source.files, source.needs_display, PLAIN_RUNNER)
        return tests.run(
            lambda folder: self._order(folder.parent, [source.rule.folder], together=source.together), seconds
        )
