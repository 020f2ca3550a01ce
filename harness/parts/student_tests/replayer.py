"""Replays a run's calls on a bug, to find out what the bug would have answered."""

import contextlib
import functools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness.bridge.protocol.messages import CompiledBug, PlantingPoint
from harness.calls.reader import CallReader
from harness.calls.steps import Call
from harness.files import Files
from harness.parts.student_tests.bug_forks import BugForks
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.kind_bug import KindBug
from harness.parts.student_tests.targets import Targets
from harness.runner.transcript import ReplayFailed, Segment, replay
from harness.sandbox import isolation
from harness.sandbox.sandbox import is_untouched


class _Folders(NamedTuple):
    """The two folders of a bug's module process."""

    provided: Path  # It has the provided files alone.
    working: Path


class Replayer:
    """One run's calls, ready to be sent to one bug after another.

    Each bug gets a process of its own. The folders are used again for as long as nothing
    touches them.
    """

    def __init__(self, targets: Targets, calls: Segment, files: Files) -> None:
        """`files` are those that the bug would find in its working folder."""
        self._targets = targets
        self._calls = calls
        self._files = files
        self._seconds = targets.context.limits.call_seconds
        self._may_fork = targets.context.shortcuts and isolation.mode().confines and bool(calls.requests)
        self._stack = contextlib.ExitStack()
        self._folders: _Folders | None = None
        self._forks: dict[PlantingPoint, BugForks | None] = {}  # None where copies do not do what a new process does.

    def close(self) -> None:
        """End the processes and delete the folders. A later replay makes new ones."""
        self._stack.close()
        self._folders = None
        self._forks = {point: None for point, forks in self._forks.items() if forks is None}

    def answers(self, bug: Bug, *, until_different: bool = False) -> list[bytes] | None:
        """The bug's answers, or None if they do not tell all that it does: it was slow, crashed, or touched a file.

        With `until_different`, they end with the first batch that differs from the run's.
        """
        if self._cannot_show(bug):
            return self._calls.answers
        with contextlib.suppress(ReplayFailed):
            answers = self._replay(bug, until_different)
            if all(map(is_untouched, self._open_folders())):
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

    def _replay(self, bug: Bug, until_different: bool) -> list[bytes]:
        code = self._targets.code_of(bug)
        if code and (forks := self._forks_at(code.planting_point)):
            return self._replay_in_copy(forks, code, until_different)
        with self._targets.start_module_process(bug, *self._open_folders()) as process:
            return self._gather(replay(process, self._calls.requests, self._seconds), until_different)

    def _forks_at(self, point: PlantingPoint) -> BugForks | None:
        if self._may_fork and point not in self._forks:
            try:
                self._forks[point] = self._start_forks(point)
            except ReplayFailed:
                self._forks[point] = None
                self.close()
        return self._forks.get(point)

    def _start_forks(self, point: PlantingPoint) -> BugForks:
        """Raises ReplayFailed unless a copy without a bug gives every answer that the reference gave."""
        folders = self._open_folders()
        process = self._stack.enter_context(self._targets.start_process_to_copy(point, *folders))
        forks = BugForks(process, self._calls.requests, self._seconds)
        answers = self._replay_in_copy(forks, None, until_different=True)
        if answers != self._calls.answers or not all(map(is_untouched, folders)):
            raise ReplayFailed
        return forks

    def _replay_in_copy(self, forks: BugForks, code: CompiledBug | None, until_different: bool) -> list[bytes]:
        answers = self._gather(forks.replay(code), until_different)
        forks.end_copy()
        return answers

    def _gather(self, batches: Iterable[list[bytes]], until_different: bool) -> list[bytes]:
        answers: list[bytes] = []
        for batch in batches:
            start = len(answers)
            answers += batch
            if until_different and batch != self._calls.answers[start : len(answers)]:
                break
        return answers
