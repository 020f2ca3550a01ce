"""Starts the processes that run an assignment's tests and hold its modules."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.assignment.model import Assignment, Files
from harness.bridge.interface import read_interface
from harness.bridge.messages import HostSetup, pack
from harness.sandbox.display import Display
from harness.sandbox.process import Budget, Process
from harness.sandbox.sandbox import Sandbox

SHORTCUTS_SETTING = "HARNESS_SHORTCUTS"  # 0 runs everything the plain way, to audit the faster ways.
MODULES = "reference"  # A run's modules lie where the assignment's own do, so paths relative to a test still work.


class Bench:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment, self.sandbox, self.limits = assignment, sandbox, assignment.rubric.limits
        self.provided, self.solution = assignment.provided_files(), assignment.solution_files()
        self.interface = read_interface(self.provided, self.solution)
        self.budget = Budget()
        self.shortcuts = os.environ.get(SHORTCUTS_SETTING) != "0"

    @contextlib.contextmanager
    def workspace(self, files: Files, beside: Files | None = None) -> Iterator[Path]:
        """A scratch folder with these files and the provided ones. `beside` goes into the folder above it."""
        inside = {f"{MODULES}/{name}": data for name, data in {**files, **self.provided, ".keep": b""}.items()}
        with self.sandbox.scratch({**(beside or {}), **inside}) as scratch:
            yield scratch / MODULES

    def module_process(
        self, folder: Path, secret_modules: dict[str, bytes] | None = None, working_folder: Path | None = None
    ) -> Process:
        writable = [folder, *([working_folder] if working_folder else [])]
        process = self.sandbox.start(
            "harness.bridge.host", working_folder or folder, self.budget, self.limits.memory_mb, writable=writable
        )
        process.send(pack(HostSetup(self.interface, str(folder), self.limits.output_kb * 1024, secret_modules)))
        return process

    def test_process(self, folder: Path, writable: Sequence[Path] | None, display: Display | None = None) -> Process:
        """It is confined unless `writable` is None, which is only for tests that never import student code."""
        memory_mb = self.limits.memory_mb * (2 if writable is None else 1)
        entry = "harness.suites.runner"
        return self.sandbox.start(entry, folder, self.budget, memory_mb, writable=writable, display=display)
