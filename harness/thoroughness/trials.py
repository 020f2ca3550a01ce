"""Runs a student's test file: on their own code, on the reference or a bug, or against answers already known."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.assignment.model import Files, module_name
from harness.sandbox.display import open_display
from harness.suites.answerers import Answerer, Canned, Live, Patience
from harness.suites.events import COLLECTION, Ending, RunOrder, call_allowance
from harness.suites.session import Run, run_tests
from harness.suites.suite import Enough, Opened
from harness.suites.transcript import Transcript
from harness.thoroughness.bugset import Bug
from harness.thoroughness.replaying import start_secret
from harness.thoroughness.targets import Targets


class Trials:
    """Each run has a new process and a new folder, and from inside only the answers tell one from another."""

    def __init__(self, targets: Targets, files: Files) -> None:
        self._targets, self._bench, self._rule, self._files = targets, targets.bench, targets.rule, files
        self._text = files[self._rule.file]

    def _order(self, folder: Path, **more: object) -> RunOrder:
        return RunOrder(
            interface=self._bench.interface,
            root=str(folder),
            paths=(str(folder / self._rule.file),),
            modules=str(folder),
            by_student=True,
            logging=b"caplog" in self._text,
            patches=b"patch" in self._text,
            captures=b"cap" in self._text or b"std" in self._text,
            ready_made=self._bench.shortcuts and not any(word in self._text for word in (b"tmp", b"caplog")),
            **more,  # type: ignore[arg-type]
        )

    def _run(
        self, answerer: Callable[[Path], contextlib.AbstractContextManager[Answerer]], enough: Enough, **more: object
    ) -> Run:
        bench, desktop = self._bench, self._bench.assignment.rubric.handout
        window = b"tkinter" in self._text and self._targets.has_window

        @contextlib.contextmanager
        def opener() -> Opened:
            with contextlib.ExitStack() as stack:
                folder = stack.enter_context(bench.workspace(self._files))
                display = stack.enter_context(open_display(folder.parent, allow_desktop=desktop)) if window else None
                tests = stack.enter_context(bench.test_process(folder, [folder], display))
                yield tests, self._order(folder, **more), stack.enter_context(answerer(folder))

        # Thousands of parametrized cases take a while to collect.
        seconds = bench.limits.test_seconds
        return run_tests(opener, lambda case: 2 * seconds if case == COLLECTION else seconds, enough)

    def on_own_code(self, *, trace_lines: bool = False) -> Run:
        """Explaining failures takes longer than the tests do, so that is done in a second run, if there are any."""
        if self._bench.shortcuts and not trace_lines:
            run = self._own_run(explain=False)
            if not run.errors and not any(end.ending is Ending.FAILED for end in run.endings.values()):
                return run
        return self._own_run(trace_lines=trace_lines)

    def _own_run(self, **more: object) -> Run:
        """It ends at the first endless loop or crash, which already decides the score."""
        more |= {"watched": self._targets.files, "max_calls": self._rule.max_calls}
        return self._run(lambda _: contextlib.nullcontext(Answerer()), lambda _, end: end.was_stopped, **more)

    def _behind_bridge(
        self, answerer: Callable[[Path], contextlib.AbstractContextManager[Answerer]], enough: Enough
    ) -> Run:
        stand_ins = tuple(map(module_name, self._targets.files))
        return self._run(answerer, enough, stand_ins=stand_ins, explain=False, pure=self._targets.pure)

    def live(self, bug: Bug | None, enough: Enough = lambda *_: False) -> Run:
        patience = Patience(self._bench.limits)

        @contextlib.contextmanager
        def answerer(tests_folder: Path) -> Iterator[Answerer]:
            shared = None if self._targets.pure else tests_folder
            with self._bench.workspace({}) as folder, start_secret(self._targets, bug, folder, shared) as process:
                yield Live(process, patience, self._allowance, student_tests=True)

        return self._behind_bridge(answerer, enough)

    def _allowance(self, case: str, used: int) -> int:
        return call_allowance(self._rule.max_calls * (10 if case == COLLECTION else 1), used)

    def canned(self, script: Transcript) -> Run:
        return self._behind_bridge(lambda _: contextlib.nullcontext(Canned(script)), lambda _, end: end.was_stopped)
