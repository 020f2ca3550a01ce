"""The reference's run of a suite. It decides which tests there are, and it is what a submission is compared with."""

import contextlib
from pathlib import Path

import msgspec
from msgspec import Struct

from harness.atomic import write_atomically
from harness.suites.events import Case
from harness.suites.transcript import Transcript


class Recording(Struct, frozen=True):
    cases: list[Case]  # Those that the reference passes.
    transcript: Transcript
    slowest: dict[str, float]
    replayable: bool
    skipped: list[str]
    entangled: bool  # A test may depend on a call that it does not make itself, so none can be judged alone.
    ignores_order: dict[str, bool] = {}  # Only `harness verify` finds this out in advance.
    format: int = 1


def load_recording(path: Path | None) -> Recording | None:
    """A recording is only a cache: one that cannot be read is made again."""
    with contextlib.suppress(OSError, msgspec.MsgspecError):
        return msgspec.msgpack.decode(path.read_bytes(), type=Recording) if path else None
    return None


def save_recording(path: Path, recording: Recording) -> None:
    for stale in path.parent.glob(f"{path.name.partition('-')[0]}-*.recording"):
        stale.unlink(missing_ok=True)
    write_atomically(path, msgspec.msgpack.encode(recording))
