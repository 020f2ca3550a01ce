"""Replays a run's calls on a bug, to find out what the bug would have answered."""

import contextlib
from pathlib import Path

from harness.files import Files
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.targets import Targets
from harness.runner.transcript import ReplayFailed, Segment, replay
from harness.sandbox.sandbox import is_untouched


class Replayer:
    """Each bug gets a fresh process. The folders are used again for as long as nothing touches them."""

    def __init__(self, targets: Targets, calls: Segment, files: Files) -> None:
        """`files` are those that the bug would find in its working folder."""
        self._targets, self._calls, self._files = targets, calls, files
        self._stack = contextlib.ExitStack()
        self._folders: list[Path] = []

    def close(self) -> None:
        self._stack.close()
        self._folders = []

    def answers(self, bug: Bug, *, until_different: bool = False) -> list[bytes] | None:
        """None if they do not tell all that the bug does: it was slow, crashed, or touched a file."""
        context, calls = self._targets.context, self._calls
        self._folders = self._folders or [self._stack.enter_context(context.workspace(f)) for f in ({}, self._files)]
        answers: list[bytes] = []
        try:
            with self._targets.start(bug, *self._folders) as process:
                for batch in replay(process, calls.requests, context.limits.call_seconds):
                    is_different = batch != calls.answers[len(answers) : len(answers) + len(batch)]
                    answers += batch
                    if is_different and until_different:
                        break
            if all(map(is_untouched, self._folders)):
                return answers
        except ReplayFailed:
            pass
        self.close()
        return None
