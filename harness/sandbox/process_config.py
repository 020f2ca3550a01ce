"""What a new process is told before it runs anything."""

import struct

from msgspec import Struct

# All that passes between the grader and the clean server.
COMMAND = struct.Struct("!ci")
REPLY = struct.Struct("!id")
START, STOP = b"S", b"K"

FILE_BYTES = 64 * 1024 * 1024  # The largest file that a process may write.
TRUSTED_MEMORY_FACTOR = 2  # A trusted process holds copies of the student's values beside its own.


class Confinement(Struct, frozen=True):
    readable: tuple[str, ...]
    writable: tuple[str, ...]
    user: int | None  # The user to become, when the grader is root.
    display_socket: str = ""


class ProcessConfig(Struct, frozen=True):
    entry: str  # A module whose `serve(wire)` is the process's work.
    folder: str
    memory_mb: int
    environment: dict[str, str]
    confinement: Confinement | None
    is_trusted: bool  # It never runs student code.
    file_owner: int | None = None  # Who owns what a trusted process creates, so that student code can use it.


class StartReport(Struct, frozen=True):
    """The first frame from a process. No student code has run yet, so it can be believed."""

    pid: int
    error: str = ""
