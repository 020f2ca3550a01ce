"""Starts the processes that run an assignment's tests and hold its modules."""

import contextlib
import dataclasses
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.assignment.model import Assignment, Limits
from harness.bridge.module_side.program_start import program_variables
from harness.bridge.protocol.messages import CompiledBug, HostSetup, PlantingPoint, pack
from harness.bridge.protocol.survey_messages import SurveySetup
from harness.files import Files
from harness.fingerprint import fingerprint
from harness.pytest_support.notebooks.script import has_cells
from harness.runner.cell_survey import CellSurvey, survey_cells
from harness.runner.folder_names import MODULES_FOLDER
from harness.runner.module_interface import read_interface
from harness.runner.run_policy import RunPolicy
from harness.sandbox.display import Display
from harness.sandbox.folders import library_path
from harness.sandbox.process import Process
from harness.sandbox.sandbox import Sandbox
from harness.sandbox.time_budget import TimeBudget

# The modules at which each kind of process starts, and the one that the fork server loads beforehand.
PYTEST_MAIN = "harness.runner.in_pytest.main"
CROSS_CHECK_MAIN = "harness.runner.in_pytest.cross_check_main"
TRIAL_MAIN = "harness.runner.in_pytest.trial_main"
_CELL_SURVEY_MAIN = "harness.runner.in_pytest.cell_survey_main"
_MODULE_HOST_MAIN = "harness.bridge.module_side.host"
PRELOAD = "harness.runner.in_pytest.preload"

_SURVEYS_KEPT = 8


class RunContext:
    """What all the runs of one grader share: the assignment, the sandbox and the time budget."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox, policy: RunPolicy, *, shortcuts: bool) -> None:
        self.policy = policy
        self.assignment = assignment
        self.sandbox = sandbox
        self.limits = assignment.rubric.limits
        self.provided = assignment.provided_files()
        self.solution = assignment.saved_solution_files()
        self.interface = read_interface(self.provided, self.solution)
        self.budget = TimeBudget()
        self.shortcuts = shortcuts
        self.shortcuts_taken = 0  # How many runs of pytest they have saved.
        self.salt = ""  # The processes that start now make it part of every seed of `random`.
        self._surveys: dict[str, CellSurvey] = {}  # By the fingerprint of the files. The latest used comes last.

    @contextlib.contextmanager
    def salted(self, salt: str) -> Iterator[None]:
        """Give the runs in this block other random numbers."""
        usual = self.salt
        self.salt = salt
        try:
            yield
        finally:
            self.salt = usual

    @contextlib.contextmanager
    def separate_budget(self, seconds: float, spent: float = 0) -> Iterator[TimeBudget]:
        """Charge the runs in this block to a new budget. They are our choice, so the submission does not pay."""
        usual = self.budget
        separate = TimeBudget(seconds, spent)
        self.budget = separate
        try:
            yield separate
        finally:
            usual.started += time.monotonic() - separate.started
            self.budget = usual

    def cell_survey(self, files: Files) -> CellSurvey:
        """What happens when the notebooks among these files are imported. They are run the first time it is asked."""
        notebooks = tuple(name for name in self.solution if name in files and has_cells(name, files[name]))
        if not notebooks:
            return CellSurvey()

        @contextlib.contextmanager
        def start(stops: Files) -> Iterator[Process]:
            with (
                self._scratch_folder({**files, **stops}) as folder,
                self.test_process(folder, [folder], entry=_CELL_SURVEY_MAIN) as process,
            ):
                process.send(pack(SurveySetup(self.interface, str(folder), notebooks)))
                yield process

        key = fingerprint(files)
        survey = self._surveys.pop(key, None) or survey_cells(notebooks, start, self.limits.test_seconds, self.budget)
        self._surveys[key] = survey
        if len(self._surveys) > _SURVEYS_KEPT:
            del self._surveys[next(iter(self._surveys))]
        return survey

    def limits_for(self, files: Files) -> Limits:
        """The limits of a module process that holds these files. A notebook's import may take longer than a file's."""
        seconds = self.limits.test_seconds + self.cell_survey(files).extra_seconds
        return dataclasses.replace(self.limits, test_seconds=seconds)

    def workspace(
        self, files: Files, beside: Files | None = None, name: str = ""
    ) -> contextlib.AbstractContextManager[Path]:
        """A scratch folder with these files and the provided ones. `beside` goes into the folder above it."""
        return self._scratch_folder({**files, **self.cell_survey(files).stops_files()}, beside, name)

    @contextlib.contextmanager
    def _scratch_folder(self, files: Files, beside: Files | None = None, name: str = "") -> Iterator[Path]:
        modules = {**files, **self.provided, ".keep": b""}
        tree = dict(beside or {})
        for path, data in modules.items():
            tree[f"{MODULES_FOLDER}/{path}"] = data
        with self.sandbox.scratch(tree, name) as scratch:
            yield scratch / MODULES_FOLDER

    def module_process(self, folder: Path) -> Process:
        """Start a process that holds the modules in this folder."""
        setup = HostSetup(self.interface, str(folder), self._output_bytes, salt=self.salt)
        return self._start_host(folder, folder, setup)

    def reference_module_process(
        self,
        folder: Path,
        working_folder: Path,
        compiled: dict[str, bytes],
        bug_code: CompiledBug | None,
        fork_at: PlantingPoint | None = None,
    ) -> Process:
        """Start a process that holds the reference, or one bug. `folder` has the provided files alone."""
        setup = HostSetup(self.interface, str(folder), self._output_bytes, compiled, bug_code, self.salt, fork_at)
        return self._start_host(folder, working_folder, setup)

    def test_process(
        self,
        folder: Path,
        writable: Sequence[Path] | None,
        display: Display | None = None,
        entry: str = PYTEST_MAIN,
    ) -> Process:
        """Start a process that runs pytest.

        It is confined unless `writable` is None, which is only for tests that never import student code.
        """
        return self._start(entry, folder, folder, writable, display)

    @property
    def _output_bytes(self) -> int:
        return self.limits.output_kb * 1024

    def _start_host(self, folder: Path, working_folder: Path, setup: HostSetup) -> Process:
        writable = [folder, working_folder]
        process = self._start(_MODULE_HOST_MAIN, working_folder, folder, writable)
        process.send(pack(setup))
        return process

    def _start(
        self,
        entry: str,
        working_folder: Path,
        modules_folder: Path,
        writable: Sequence[Path] | None,
        display: Display | None = None,
    ) -> Process:
        variables: dict[str, str] = {}
        if writable is not None:
            variables = program_variables(str(modules_folder), library_path())
        return self.sandbox.start(
            entry,
            working_folder,
            self.budget,
            self.limits.memory_mb,
            writable=writable,
            display=display,
            variables=variables,
        )
