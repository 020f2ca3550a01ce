"""What is kept of the reference's run of a suite, and the file that caches it."""

import contextlib
from pathlib import Path

import msgspec
from msgspec import Struct

from harness.atomic import write_atomically
from harness.fingerprint import file_fingerprint
from harness.runner.events import Case
from harness.runner.transcript import Transcript


class Recording(Struct, frozen=True):
    """The reference's run of a suite.

    It decides which tests there are, and it is what a submission is compared with.
    """

    cases: list[Case]  # Those that the reference passes.
    transcript: Transcript
    slowest: dict[str, float]  # By case: its longest single step, in seconds.
    # The suite saw nothing but the transcript's answers, and no file was touched.
    replayable: bool
    skipped: list[str]  # Test functions with a case that the reference does not pass.
    # The provided variables that the reference or the tests change.
    changed_variables: frozenset[str]
    # The fingerprint of each file that the suite read outside the assignment.
    outside_files: dict[str, str]
    format: int = 2


def load_recording(path: Path | None) -> Recording | None:
    """The recording in this file, or None if it is missing, unreadable or out of date.

    None of those is an error: a recording is only a cache, and is made again.
    """
    if path is None:
        return None
    with contextlib.suppress(OSError, msgspec.MsgspecError):
        recording = msgspec.msgpack.decode(path.read_bytes(), type=Recording)
        outside_files = recording.outside_files.items()
        if all(file_fingerprint(name) == recorded for name, recorded in outside_files):
            return recording
    return None


def save_recording(path: Path, recording: Recording) -> None:
    """Write SUITE-KEY.recording, and delete that suite's earlier recordings."""
    suite_name = path.name.partition("-")[0]
    for stale in path.parent.glob(f"{suite_name}-*.recording"):
        stale.unlink(missing_ok=True)
    write_atomically(path, msgspec.msgpack.encode(recording))
