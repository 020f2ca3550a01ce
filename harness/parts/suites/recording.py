"""The reference's run of a suite. It decides which tests there are, and it is what a submission is compared with."""

import contextlib
from pathlib import Path

import msgspec
from msgspec import Struct

from harness.atomic import write_atomically
from harness.fingerprint import file_fingerprint
from harness.runner.events import Case
from harness.runner.transcript import Transcript


class Recording(Struct, frozen=True):
    cases: list[Case]  # Those that the reference passes.
    transcript: Transcript
    slowest: dict[str, float]
    replayable: bool  # The suite saw nothing but the transcript's answers, and no file was touched.
    skipped: list[str]
    changed_variables: frozenset[str]  # The provided ones that the reference or the tests change.
    outside_files: dict[str, str]  # The fingerprint of each file that the suite read outside the assignment.
    format: int = 2


def load_recording(path: Path | None) -> Recording | None:
    """A recording is only a cache: one that cannot be read is made again."""
    with contextlib.suppress(OSError, msgspec.MsgspecError):
        recording = msgspec.msgpack.decode(path.read_bytes(), type=Recording) if path else None
        if recording and all(file_fingerprint(name) == mark for name, mark in recording.outside_files.items()):
            return recording
    return None


def save_recording(path: Path, recording: Recording) -> None:
    for stale in path.parent.glob(f"{path.name.partition('-')[0]}-*.recording"):
        stale.unlink(missing_ok=True)
    write_atomically(path, msgspec.msgpack.encode(recording))
