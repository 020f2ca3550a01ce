"""What the grader tells the fork server and each new process, and what they report back."""

import struct

from msgspec import Struct

# All that passes between the grader and the fork server.
COMMAND = struct.Struct("!ci")  # START, or STOP and a process id.
REPLY = struct.Struct("!id")  # The new process's id, or the stopped one's exit status and CPU seconds.
START = b"S"
STOP = b"K"

HAS_DISPLAY_VARIABLE = "HARNESS_HAS_DISPLAY"  # Set in a process that may open a window.
LARGEST_FILE_BYTES = 64 * 1024 * 1024  # That a process may write.
MOST_OPEN_FILES = 256
TRUSTED_MEMORY_FACTOR = 2  # A trusted process holds copies of the student's values beside its own.


class Confinement(Struct, frozen=True):
    """All that a confined process may still reach."""

    readable: tuple[str, ...]
    writable: tuple[str, ...]
    user: int | None  # The user to become, when the grader is root.
    display_socket: str = ""


class ProcessConfig(Struct, frozen=True):
    """The first frame to a new process: what it is to run, where, and within which limits."""

    main_module: str  # Its `serve(frames)` is the process's work.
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
    library_bytes: int = 0  # What the fork server's libraries take up, which does not count against the limit.
