"""Recordings that `harness verify` leaves beside the assignment, so that a first grading need not make them again.

One is used only while its suite and the reference are unchanged, and only after the reference, in this machine's own
sandbox, has given every answer in it again. Otherwise the suite is recorded anew, which costs a few seconds.
"""

import contextlib
import lzma

import msgspec
from msgspec.structs import replace

from harness.assignment.model import RECORDINGS_FOLDER
from harness.atomic import write_atomically
from harness.suites.indifference import ignoring_order
from harness.suites.recording import Recording
from harness.suites.suite import Suite
from harness.suites.transcript import replay

_Stored = tuple[str, Recording]


def _read(suite: Suite) -> Recording | None:
    with contextlib.suppress(OSError, lzma.LZMAError, msgspec.MsgspecError):
        data = (suite.bench.assignment.root / RECORDINGS_FOLDER / f"{suite.source.rule.name}.xz").read_bytes()
        key, recording = msgspec.msgpack.decode(lzma.decompress(data), type=_Stored)
        return recording if key == suite.source.recording_key else None
    return None


def thaw(suite: Suite) -> Recording | None:
    bench, recording = suite.bench, _read(suite)
    if recording is None or not bench.shortcuts:
        return None
    with bench.workspace(bench.solution) as folder, bench.module_process(folder) as process:
        answered = replay(process, recording.transcript, bench.limits.call_seconds)
    return recording if answered == recording.transcript else None


def freeze_run(suite: Suite, recording: Recording) -> None:
    """For a suite that passes in both orders. A replay can only check one whose transcript says everything."""
    if not recording.replayable or suite.source.together or recording.skipped:
        return
    indifferent = ignoring_order(suite, recording.transcript, [case.id for case in recording.cases])
    recording, stored = replace(recording, ignores_order=indifferent), _read(suite)
    if stored is None or replace(stored, slowest=recording.slowest) != recording:
        path = suite.bench.assignment.root / RECORDINGS_FOLDER / f"{suite.source.rule.name}.xz"
        write_atomically(path, lzma.compress(msgspec.msgpack.encode((suite.source.recording_key, recording))))
