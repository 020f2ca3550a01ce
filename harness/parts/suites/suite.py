"""Runs one of an instructor's suites on a set of modules."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from harness.bridge.protocol.messages import AnswerKind, op_of
from harness.errors import GraderFault
from harness.files import Files
from harness.parts.suites.recording import Recording
from harness.parts.suites.suite_files import SuiteFiles
from harness.runner.confined_tests import ConfinedTests
from harness.runner.events import COLLECTION, RunConfig
from harness.runner.folder_names import MODULES_FOLDER
from harness.runner.module_process import ModuleProcess
from harness.runner.responders import CallAllowance, ModuleResponder
from harness.runner.run_context import CROSS_CHECK_MAIN, RunContext
from harness.runner.session import Run, StartedProcesses, StopCondition, never_stop, run_tests
from harness.sandbox.process import Process

# A test's limits, from what it used in the reference's run.
_TIME_FACTOR = 20
_CALLS_FACTOR = 10
_SPARE_CALLS = 10_000
_SPARE_ITEMS = 100_000
_SPARE_CALLBACKS = 10_000
_MOST_CALLBACKS_FOR_PAIRS = 100_000


class Suite:
    """One of an instructor's suites, ready to run: bridged, together, or under plain pytest."""

    def __init__(self, context: RunContext, suite_files: SuiteFiles) -> None:
        self.context = context
        self.suite_files = suite_files
        self.rule = suite_files.rule
        self.recording: Recording | None = None  # Once it is set, it gives each test its limits.

    def run_bridged(
        self,
        files: Files,
        *,
        stop_when: StopCondition = never_stop,
        start_module_process: Callable[[Path], ModuleProcess] | None = None,
        backwards: bool = False,
        monitored: bool = False,
        followed_variables: frozenset[str] | None = None,
    ) -> Run:
        """Run the tests that are not listed under `together`, with the modules behind the bridge.

        The last three options are those of a RunConfig.
        """
        if not self.suite_files.bridged:
            return Run()
        context = self.context
        faces_compiled_reference = start_module_process is not None
        start_module_process = start_module_process or context.module_process
        fatal_imports: dict[bytes, bytes] = {}
        limits = context.limits_for(files)

        @contextlib.contextmanager
        def open_processes() -> Iterator[StartedProcesses]:
            with (
                context.workspace(files) as folder,
                start_module_process(folder) as module_process,
                self._open_test_process(folder) as (test_process, tests_folder),
            ):
                config = replace(
                    self._config(tests_folder, self.suite_files.bridged),
                    stand_in_modules=tuple(context.interface.names),
                    faces_compiled_reference=faces_compiled_reference,
                    backwards=backwards,
                    monitored=monitored,
                    followed_variables=followed_variables,
                )
                responder = ModuleResponder(module_process, limits, fatal_imports, self._allowance)
                yield StartedProcesses(test_process, config, responder, folder)

        run = run_tests(open_processes, self.seconds_between_calls, stop_when)
        if run.collection_stopped:
            reason = run.collection_stopped.reason
            raise GraderFault(f"the process that runs {self.rule.folder} {reason}")
        return run

    def run_together(self, path: str, files: Files, *, backwards: bool = False) -> Run:
        """Run one test file inside the sandbox, in the same process as the modules."""

        def config(folder: Path) -> RunConfig:
            return replace(self._config(folder.parent, [path]), backwards=backwards)

        tests = ConfinedTests(
            self.context,
            files,
            suite_files=self.suite_files.files_for(path),
            has_display=path in self.suite_files.window_files,
        )
        run = tests.run(config, lambda case: self.context.limits.test_seconds)
        # An error from outside the file, as in a conftest.py, concerns this file alone.
        errors = {}
        for name, failure in run.errors.items():
            culprit = name if name.startswith(path) else path
            errors[culprit] = failure
        run.errors = errors
        return run

    def run_plain_pytest(self, files: Files, time_limit: Callable[[str], float]) -> Run:
        """Run the whole suite under plain pytest, inside the sandbox, in the same process as the modules."""

        def config(folder: Path) -> RunConfig:
            whole_suite = self._config(folder.parent, [self.rule.folder])
            return replace(whole_suite, together=self.suite_files.together)

        tests = ConfinedTests(
            self.context,
            files,
            suite_files=self.suite_files.files,
            has_display=bool(self.suite_files.window_files),
            entry=CROSS_CHECK_MAIN,
        )
        return tests.run(config, time_limit)

    def seconds_between_calls(self, case: str) -> float:
        """The time that a test's own code may use between two calls: at least `test_seconds`."""
        at_least = self.context.limits.test_seconds
        if case == COLLECTION or self.recording is None:
            return max(self.context.policy.default_test_seconds, at_least)
        return max(at_least, _TIME_FACTOR * self.recording.slowest.get(case, 0))

    def _allowance(self, case: str, used: int) -> CallAllowance:
        segment = self.recording.transcript.get(case) if self.recording else None
        if segment is None or not segment.complete:
            most = self.context.policy.default_test_calls
            return CallAllowance(calls=most, items=most, callbacks=most)
        calls = _CALLS_FACTOR * len(segment.requests)
        # Where the reference returned a list, a generator may stand. Each item took at
        # least one byte.
        items = sum(map(len, segment.answers))
        # Where the reference calls back once for each item, a simple sort does for each pair.
        pairs = sum(op_of(answer) == AnswerKind.CALLS_BACK for answer in segment.answers) ** 2
        callbacks = _SPARE_CALLBACKS + calls + min(2 * pairs, _MOST_CALLBACKS_FOR_PAIRS)
        return CallAllowance(calls=_SPARE_CALLS + calls, items=_SPARE_ITEMS + items, callbacks=callbacks)

    def _config(self, root: Path, paths: Iterable[str]) -> RunConfig:
        return RunConfig(
            interface=self.context.interface,
            root=str(root),
            paths=tuple(str(root / path) for path in paths),
            modules=str(root / MODULES_FOLDER),
            import_path=tuple(str(root / name) for name in self.suite_files.folders),
            salt=self.context.salt,
        )

    @contextlib.contextmanager
    def _open_test_process(self, folder: Path) -> Iterator[tuple[Process, Path]]:
        """A test process that works in `folder`, and the folder that holds its tests."""
        context = self.context
        if context.policy.trusts_suites:
            with context.test_process(folder, None) as process:
                yield process, self._private_tests_folder
        else:
            with (
                context.sandbox.scratch(self._tests_folder_files) as tests_folder,
                context.test_process(folder, [folder, tests_folder]) as process,
            ):
                yield process, tests_folder

    @functools.cached_property
    def _private_tests_folder(self) -> Path:
        return self.context.sandbox.private_folder(self._tests_folder_files)

    @functools.cached_property
    def _tests_folder_files(self) -> Files:
        """The suite beside the provided files alone, so that no test can reach the reference by mistake."""
        files = dict(self.suite_files.files)
        for name, data in self.context.provided.items():
            files[f"{MODULES_FOLDER}/{name}"] = data
        files[f"{MODULES_FOLDER}/.keep"] = b""  # The folder must exist even if it is empty.
        return files
