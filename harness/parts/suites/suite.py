"""Runs one of an instructor's suites on a set of modules."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness.errors import GraderFault
from harness.files import Files
from harness.parts.suites.recording import Recording
from harness.parts.suites.suite_files import SuiteFiles
from harness.runner.confined_tests import ConfinedTests
from harness.runner.events import COLLECTION, RunConfig
from harness.runner.folder_names import MODULES_FOLDER
from harness.runner.responders import CallAllowance, ModuleResponder
from harness.runner.run_context import CROSS_CHECK_MAIN, RunContext
from harness.runner.session import Run, StartedProcesses, StopCondition, never_stop, run_tests
from harness.sandbox.process import Process

_SPARE_CALLS = 10_000
_SPARE_ITEMS = 100_000


class Suite:
    def __init__(self, context: RunContext, source: SuiteFiles) -> None:
        self.context, self.source = context, source
        self.recording: Recording | None = None

    @functools.cached_property
    def _stage_files(self) -> Files:
        """The suite beside the provided files alone, so that no test can reach the reference by mistake."""
        provided = {f"{MODULES_FOLDER}/{name}": data for name, data in {**self.context.provided, ".keep": b""}.items()}
        return {**self.source.files, **provided}

    @functools.cached_property
    def _stage(self) -> Path:
        return self.context.sandbox.private_folder(self._stage_files)

    @contextlib.contextmanager
    def _test_process(self, folder: Path) -> Iterator[tuple[Process, Path]]:
        """With the folder that holds the tests."""
        context = self.context
        if not context.policy.trusts_suites:
            with (
                context.sandbox.scratch(self._stage_files) as stage,
                context.test_process(folder, [folder, stage]) as tests,
            ):
                yield tests, stage
        else:
            with context.test_process(folder, None) as tests:
                yield tests, self._stage

    def _config(self, root: Path, paths: Iterable[str], **more: object) -> RunConfig:
        return RunConfig(
            interface=self.context.interface,
            root=str(root),
            paths=tuple(str(root / path) for path in paths),
            modules=str(root / MODULES_FOLDER),
            import_path=tuple(str(root / folder) for folder in self.source.folders),
            **more,  # type: ignore[arg-type]
        )

    def own_seconds(self, case: str) -> float:
        """What a test may use between two calls. It is never less than `test_seconds`."""
        if case == COLLECTION or self.recording is None:
            return max(self.context.policy.default_test_seconds, self.context.limits.test_seconds)
        return max(self.context.limits.test_seconds, 20 * self.recording.slowest.get(case, 0))

    def _allowance(self, case: str, used: int) -> CallAllowance:
        segment = self.recording.transcript.get(case) if self.recording else None
        if segment is None or not segment.complete:
            most = self.context.policy.default_test_calls
            return CallAllowance(calls=most, items=most)
        # Where the reference returned a list, a generator may stand. Each item took at least one byte.
        items = sum(map(len, segment.answers))
        return CallAllowance(calls=_SPARE_CALLS + 10 * len(segment.requests), items=_SPARE_ITEMS + items)

    def run_live(
        self,
        files: Files,
        *,
        stop_when: StopCondition = never_stop,
        start_module: Callable[[Path], Process] | None = None,
        **options: object,
    ) -> Run:
        """Run the tests that are not listed under `together`, with the modules behind the bridge.

        The options are fields of a RunOrder.
        """
        if not self.source.bridged:
            return Run()
        context = self.context
        fatal_imports: dict[bytes, bytes] = {}

        @contextlib.contextmanager
        def opener() -> Iterator[StartedProcesses]:
            with (
                context.workspace(files) as folder,
                (start_module or context.module_process)(folder) as module,
                self._test_process(folder) as (tests, stage),
            ):
                config = self._config(
                    stage, self.source.bridged, stand_in_modules=tuple(context.interface.names), **options
                )
                yield StartedProcesses(
                    tests, config, ModuleResponder(module, context.limits, fatal_imports, self._allowance), folder
                )

        run = run_tests(opener, self.own_seconds, stop_when)
        if run.collection_stopped:
            raise GraderFault(f"the process that runs {self.source.rule.folder} {run.collection_stopped.reason}")
        return run

    def run_together(self, path: str, files: Files, *, backwards: bool = False) -> Run:
        """Run one test file inside the sandbox, in the same process as the modules."""
        tests = ConfinedTests(self.context, files, self.source.files_for(path), path in self.source.window_files)
        run = tests.run(
            lambda folder: self._config(folder.parent, [path], backwards=backwards),
            lambda case: self.context.limits.test_seconds,
        )
        run.errors = {(name if name.startswith(path) else path): failure for name, failure in run.errors.items()}
        return run

    def run_plain(self, files: Files, seconds: Callable[[str], float]) -> Run:
        """Run the whole suite under plain pytest, inside the sandbox, in the same process as the modules."""
        source = self.source
        tests = ConfinedTests(self.context, files, source.files, bool(source.window_files), CROSS_CHECK_MAIN)
        return tests.run(
            lambda folder: self._config(folder.parent, [source.rule.folder], together=source.together), seconds
        )
