"""The one way in which a suite's verdicts are reached without running it.

A suite that saw nothing but its calls' answers in the reference's run would, given the
same answers, do the same again. So a fresh process with the student's modules is sent
those very calls, in order. If every answer equals the reference's and no file was
touched, every test passes. In any other case the whole suite is run.
"""

import itertools

from harness.files import Files
from harness.parts.suites.recording import Recording
from harness.runner.run_context import RunContext
from harness.runner.transcript import ReplayFailed, as_one_segment, is_same_answer, replay
from harness.sandbox.sandbox import is_untouched


def answers_like_the_reference(context: RunContext, recording: Recording, files: Files) -> bool:
    """Whether a replay of the recorded calls proves that these files pass every bridged test."""
    if not (context.shortcuts and recording.replayable):
        return False
    calls = as_one_segment(recording.transcript)
    with context.workspace(files) as folder, context.module_process(folder) as process:
        batches = replay(process, calls.requests, context.limits.call_seconds)
        answers = itertools.chain.from_iterable(batches)
        try:
            all_same = all(map(is_same_answer, answers, calls.answers))
        except ReplayFailed:
            return False
        return all_same and is_untouched(folder)
