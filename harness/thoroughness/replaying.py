"""Replays a transcript on each bug, to find the tests that could notice it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from harness.bridge import messages
from harness.bridge.messages import Op
from harness.sandbox.process import Process
from harness.suites.transcript import Segment, Transcript, ask_all, replay
from harness.thoroughness.bugset import Bug
from harness.thoroughness.targets import Targets


def start_secret(targets: Targets, bug: Bug | None, folder: Path, working_folder: Path | None = None) -> Process:
    """A module process that holds the reference, or one bug. `folder` has the provided files alone."""
    process = targets.bench.module_process(folder, targets.compiled, working_folder)
    if bug:
        process.send(messages.VARIANT + targets.variant(bug))
    return process


class Replayer:
    def __init__(self, targets: Targets, transcript: Transcript, folder: Path) -> None:
        self._targets, self._transcript, self._folder = targets, transcript, folder
        self._process: Process | None = None
        self._calls = _calls_by_function(transcript)

    def close(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None

    def differences(self, bug: Bug) -> Transcript | None:
        """The tests that get another answer from this bug, with its answers. None if it hangs or crashes."""
        calls = self._calls.get(bug.function, {}) if self._calls is not None else None
        separable = calls is not None and self._targets.is_stateless(bug.file)
        if separable and not calls:
            return {}
        self._process = self._process or start_secret(self._targets, None, self._folder)
        self._process.send(messages.VARIANT + self._targets.variant(bug))
        seconds = self._targets.bench.limits.call_seconds
        if calls and separable:
            answers = ask_all(self._process, list(calls), seconds)
            found = None if answers is None else self._patched(calls, answers)
        else:
            replayed = replay(self._process, self._transcript, seconds)
            found = replayed and {case: part for case, part in replayed.items() if part != self._transcript[case]}
        if found is None:
            self.close()
        return found

    def _patched(self, calls: dict[bytes, list[tuple[str, int]]], answers: list[bytes]) -> Transcript:
        patched: Transcript = {}
        for places, answer in zip(calls.values(), answers, strict=True):
            for case, position in places:
                original = self._transcript[case]
                if answer != original.answers[position]:
                    if case not in patched:
                        patched[case] = Segment(original.requests, list(original.answers))
                    patched[case].answers[position] = answer
        return {case: patched[case] for case in self._transcript if case in patched}


@contextlib.contextmanager
def replayer(targets: Targets, transcript: Transcript) -> Iterator[Replayer]:
    with targets.bench.workspace({}) as folder, contextlib.closing(Replayer(targets, transcript, folder)) as opened:
        yield opened


def _calls_by_function(transcript: Transcript) -> dict[str, dict[bytes, list[tuple[str, int]]]] | None:
    """Where each distinct call of each module-level function stands, or None if some call is not self-contained."""
    calls: dict[str, dict[bytes, list[tuple[str, int]]]] = {}
    for case, segment in transcript.items():
        for position, (frame, reply) in enumerate(zip(segment.requests, segment.answers, strict=True)):
            request = messages.read_request(frame)
            if request.op is Op.METHOD and isinstance(request.subject, list) and request.subject[:1] == ["module"]:
                extras = messages.read_answer(reply).extras
                linked = b"handle" in frame or b"handle" in reply or b"method" in frame or b"method" in reply
                if linked or request.extras or (extras and extras.kept) or messages.op_of(reply) not in (0, 1):
                    return None
                calls.setdefault(request.name, {}).setdefault(frame, []).append((case, position))
    return calls
