"""Runs tests that may import student code, and so are confined with it: `together` files, and a student's own tests."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import GraderFault
from harness.files import Files
from harness.runner.events import COLLECTION, RunConfig
from harness.runner.responders import Responder
from harness.runner.run_context import PYTEST_MAIN, RunContext
from harness.runner.session import NeedsDisplay, Run, StartedProcesses, StopCondition, never_stop, run_tests
from harness.sandbox.display import open_display

OpenResponder = Callable[[Path], contextlib.AbstractContextManager[Responder]]


def _no_module_process(folder: Path) -> contextlib.AbstractContextManager[Responder]:
    return contextlib.nullcontext(Responder())


@dataclass
class ConfinedTests:
    """A runner of tests that are confined together with a student's files.

    Each run has a new process and a new folder. Once one has opened a window, every run gets a display.
    """

    context: RunContext
    files: Files  # The student's.
    suite_files: Files = field(default_factory=dict)  # These lie in the folder above the student's.
    has_display: bool = False
    entry: str = PYTEST_MAIN  # The module at which the test process starts.
    folder_name: str = ""  # Of the scratch folder, if it must be the same in every run.

    def run(
        self,
        config: Callable[[Path], RunConfig],
        seconds: Callable[[str], float],
        stop_when: StopCondition = never_stop,
        open_responder: OpenResponder = _no_module_process,
    ) -> Run:
        """Run the tests as `run_tests` does. `config` and `open_responder` are given the student's folder."""
        survey = self.context.cell_survey(self.files)

        def seconds_with_import(case: str) -> float:
            if case == COLLECTION:
                return seconds(case) + survey.extra_seconds
            return seconds(case)

        try:
            return run_tests(lambda: self._start_processes(config, open_responder), seconds_with_import, stop_when)
        except NeedsDisplay:
            if self.has_display:
                raise GraderFault("the tests could not reach their display.") from None
            self.has_display = True
            return self.run(config, seconds, stop_when, open_responder)

    @contextlib.contextmanager
    def _start_processes(
        self, config: Callable[[Path], RunConfig], open_responder: OpenResponder
    ) -> Iterator[StartedProcesses]:
        context = self.context
        with contextlib.ExitStack() as stack:
            workspace = context.workspace(self.files, self.suite_files, self.folder_name)
            folder = stack.enter_context(workspace)
            display = None
            if self.has_display:
                allow_desktop = context.policy.may_use_desktop
                display = stack.enter_context(open_display(folder.parent, allow_desktop=allow_desktop))
            writable = folder.parent if self.suite_files else folder
            tests = stack.enter_context(context.test_process(folder, [writable], display, self.entry))
            run_config = config(folder)
            responder = stack.enter_context(open_responder(folder))
            yield StartedProcesses(tests, run_config, responder, folder)
