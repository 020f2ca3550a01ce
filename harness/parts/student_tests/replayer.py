"""Replays a run's calls on a bug, to find out what the bug would have answered."""

import contextlib
import functools
from pathlib import Path
from typing import NamedTuple

from harness.calls.reader import CallReader
from harness.calls.steps import Call
from harness.files import Files
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.kind_bug import KindBug
from harness.parts.student_tests.targets import Targets
from harness.runner.module_process import ModuleProcess
from harness.runner.transcript import ReplayFailed, Segment, replay
from harness.sandbox.sandbox import is_untouched


class _Folders(NamedTuple):
    """The two folders of a bug's module process."""

    provided: Path  # It has the provided files alone.
    working: Path


class Replayer:
    """One run's calls, ready to be sent to one bug after another.

    Each bug gets a fresh process. The folders are used again for as long as nothing
    touches them.
    """

    def __init__(self, targets: Targets, calls: Segment, files: Files) -> None:
        """`files` are those that the bug would find in its working folder."""
        self._targets = targets
        self._calls = calls
        self._files = files
        self._stack = contextlib.ExitStack()
        self._folders: _Folders | None = None

    def close(self) -> None:
        """Delete the folders. A later replay makes new ones."""
        self._stack.close()
        self._folders = None

    def answers(self, bug: Bug, *, until_different: bool = False) -> list[bytes] | None:
        """The bug's answers, or None if they do not tell all that it does: it was slow, crashed, or touched a file.

        With `until_different`, they end with the first batch that differs from the run's.
        """
        if self._cannot_show(bug):
            return self._calls.answers
        folders = self._open_folders()
        with contextlib.suppress(ReplayFailed):
            with self._targets.start_module_process(bug, folders.provided, folders.working) as process:
                answers = self._replay(process, until_different)
            if all(map(is_untouched, folders)):
                return answers
        self.close()
        return None

    def _cannot_show(self, bug: Bug) -> bool:
        """Whether the bug is the reference for every one of these calls."""
        if bug.when:
            return not KindBug(bug, bug.when, self._targets.context.interface).affects_any(self._read_calls)
        if bug.learned:
            return not any(call.step.callee.name in bug.learned.callees for call in self._read_calls)
        return False

    @functools.cached_property
    def _read_calls(self) -> list[Call]:
        calls = map(CallReader(reads_arrays=True).read, self._calls.requests, self._calls.answers)
        return [call for call in calls if call]

    def _open_folders(self) -> _Folders:
        if self._folders is None:
            context = self._targets.context
            provided = self._stack.enter_context(context.workspace({}))
            working = self._stack.enter_context(context.workspace(self._files))
            self._folders = _Folders(provided, working)
        return self._folders

    def _replay(self, process: ModuleProcess, until_different: bool) -> list[bytes]:
        seconds = self._targets.context.limits.call_seconds
        answers: list[bytes] = []
        for batch in replay(process, self._calls.requests, seconds):
            start = len(answers)
            answers += batch
            if until_different and batch != self._calls.answers[start : len(answers)]:
                break
        return answers
