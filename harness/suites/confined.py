"""Runs tests that may import student code, and so are confined with it: `together` files, and a student's own tests."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.assignment.model import Files
from harness.errors import GraderFault
from harness.sandbox.display import open_display
from harness.suites.answerers import Answerer
from harness.suites.bench import RUNNER, Bench
from harness.suites.events import RunOrder
from harness.suites.session import Enough, NeedsDisplay, Processes, Run, never, run_tests

OpenAnswerer = Callable[[Path], contextlib.AbstractContextManager[Answerer]]


def _no_answers(folder: Path) -> contextlib.AbstractContextManager[Answerer]:
    return contextlib.nullcontext(Answerer())


@dataclass
class ConfinedTests:
    """Each run has a new process and a new folder. Once one has opened a window, every run gets a display."""

    bench: Bench
    files: Files  # The student's.
    suite_files: Files = field(default_factory=dict)  # These lie in the folder above.
    has_display: bool = False
    entry: str = RUNNER
    folder_name: str = ""

    def run(
        self,
        order: Callable[[Path], RunOrder],
        seconds: Callable[[str], float],
        enough: Enough = never,
        open_answerer: OpenAnswerer = _no_answers,
    ) -> Run:
        """`order` and `open_answerer` are given the folder of the student's files."""
        try:
            return run_tests(lambda: self._processes(order, open_answerer), seconds, enough)
        except NeedsDisplay:
            if self.has_display:
                raise GraderFault("the tests could not reach their display.") from None
            self.has_display = True
            return self.run(order, seconds, enough, open_answerer)

    @contextlib.contextmanager
    def _processes(self, order: Callable[[Path], RunOrder], open_answerer: OpenAnswerer) -> Iterator[Processes]:
        bench = self.bench
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(bench.workspace(self.files, self.suite_files, self.folder_name))
            display = None
            if self.has_display:
                on_a_laptop = bench.assignment.rubric.handout
                display = stack.enter_context(open_display(folder.parent, allow_desktop=on_a_laptop))
            writable = [folder.parent if self.suite_files else folder]
            tests = stack.enter_context(bench.test_process(folder, writable, display, self.entry))
            yield Processes(tests, order(folder), stack.enter_context(open_answerer(folder)), folder)
