"""Sets a new process's resource limits. A lower limit from the instructor's shell must never cost a student points."""

import resource
import sys

from harness.errors import GraderFault
from harness.sandbox.process_config import LARGEST_FILE_BYTES, MOST_OPEN_FILES, TRUSTED_MEMORY_FACTOR

_CPU_SECONDS = 3600  # Far more than any process gets; the real limits on time are enforced from outside.


def set_limits(memory_mb: int, *, is_trusted: bool) -> None:
    """Raises GraderFault if this process has inherited a lower limit, and may not raise it."""
    memory_bytes = memory_mb * 1024 * 1024
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _set(resource.RLIMIT_FSIZE, LARGEST_FILE_BYTES, "ulimit -f", "files of 64 MB")
    _set(resource.RLIMIT_NOFILE, MOST_OPEN_FILES, "ulimit -n", f"{MOST_OPEN_FILES} open files")
    _set(resource.RLIMIT_CPU, _CPU_SECONDS, "ulimit -t", f"{_CPU_SECONDS} seconds")
    if sys.platform != "linux":  # There the grader watches memory from outside.
        return
    need = f"the rubric's memory_mb, {memory_mb} MB"
    wanted = memory_bytes
    if is_trusted:
        wanted *= TRUSTED_MEMORY_FACTOR
    _set(resource.RLIMIT_AS, wanted, "ulimit -v", need, least=memory_bytes)
    _set(resource.RLIMIT_DATA, wanted, "ulimit -d", need, least=memory_bytes)


def _set(kind: int, wanted: int, command: str, need: str, least: int | None = None) -> None:
    """An inherited limit of at least `least` will do. `command` and `need` are for the error's message."""
    _, inherited = resource.getrlimit(kind)
    if least is not None and least <= inherited < wanted:
        wanted = inherited
    try:
        resource.setrlimit(kind, (wanted, wanted))
    except ValueError:
        raise GraderFault(
            f"this shell's `{command}` does not allow {need}. Raise that limit, or grade from another shell."
        ) from None
