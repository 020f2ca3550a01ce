"""What any process that starts workers needs. It is quick to import."""

import multiprocessing
import os


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def end_with_parent() -> None:
    """For a thread of a worker process: wait until its parent has gone, and then end the process."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
