"""Starts the processes that run an assignment's tests and hold its modules."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.assignment.model import Assignment
from harness.bridge.module_side.program_start import program_variables
from harness.bridge.protocol.messages import CompiledBug, HostSetup, pack
from harness.files import Files
from harness.runner.folder_names import MODULES_FOLDER
from harness.runner.module_interface import read_interface
from harness.runner.run_policy import RunPolicy
from harness.sandbox.display import Display
from harness.sandbox.folders import library_path
from harness.sandbox.process import Process
from harness.sandbox.sandbox import Sandbox
from harness.sandbox.time_budget import TimeBudget

PYTEST_MAIN, CROSS_CHECK_MAIN = "harness.runner.in_pytest.main", "harness.runner.in_pytest.cross_check_main"


PRELOAD = "harness.runner.in_pytest.preload"


class RunContext:
    def __init__(self, assignment: Assignment, sandbox: Sandbox, policy: RunPolicy, *, shortcuts: bool) -> None:
        self.policy = policy
        self.assignment, self.sandbox, self.limits = assignment, sandbox, assignment.rubric.limits
        self.provided, self.solution = assignment.provided_files(), assignment.solution_files()
        self.interface = read_interface(self.provided, self.solution)
        self.budget = TimeBudget()
        self.shortcuts = shortcuts
        self.shortcuts_taken = 0  # How many runs of pytest they have saved.

    @contextlib.contextmanager
    def separate_budget(self, seconds: float, spent: float = 0) -> Iterator[TimeBudget]:
        """For runs that are our choice, and so do not count towards the submission's time."""
        usual, separate = self.budget, TimeBudget(seconds, spent)
        self.budget = separate
        try:
            yield separate
        finally:
            usual.started += time.monotonic() - separate.started
            self.budget = usual

    @contextlib.contextmanager
    def workspace(self, files: Files, beside: Files | None = None, name: str = "") -> Iterator[Path]:
        """A scratch folder with these files and the provided ones. `beside` goes into the folder above it."""
        inside = {f"{MODULES_FOLDER}/{path}": data for path, data in {**files, **self.provided, ".keep": b""}.items()}
        with self.sandbox.scratch({**(beside or {}), **inside}, name) as scratch:
            yield scratch / MODULES_FOLDER

    def module_process(self, folder: Path) -> Process:
        return self._host(folder, folder, HostSetup(self.interface, str(folder), self.limits.output_kb * 1024))

    def reference_module_process(
        self, folder: Path, working_folder: Path, compiled: dict[str, bytes], bug_code: CompiledBug | None
    ) -> Process:
        """It holds the reference, or one bug. `folder` has the provided files alone."""
        setup = HostSetup(self.interface, str(folder), self.limits.output_kb * 1024, compiled, bug_code)
        return self._host(folder, working_folder, setup)

    def _host(self, folder: Path, working_folder: Path, setup: HostSetup) -> Process:
        process = self._start("harness.bridge.module_side.host", working_folder, folder, [folder, working_folder])
        process.send(pack(setup))
        return process

    def test_process(
        self, folder: Path, writable: Sequence[Path] | None, display: Display | None = None, entry: str = PYTEST_MAIN
    ) -> Process:
        """It is confined unless `writable` is None, which is only for tests that never import student code."""
        return self._start(entry, folder, folder, writable, display)

    def _start(
        self, entry: str, folder: Path, modules: Path, writable: Sequence[Path] | None, display: Display | None = None
    ) -> Process:
        variables = {} if writable is None else program_variables(str(modules), library_path())
        return self.sandbox.start(
            entry, folder, self.budget, self.limits.memory_mb, writable=writable, display=display, variables=variables
        )
