"""Imports large libraries once, in the fork server, so that no process pays for them with its time or its memory."""

import contextlib
import importlib
import sys
from collections.abc import Sequence


def import_libraries(modules: Sequence[str]) -> int:
    """Returns by how many bytes they have made this process grow, as the limit on memory counts."""
    if not modules:
        return 0
    before = _size()
    for module in modules:
        with contextlib.suppress(Exception):  # The code that needs it meets the same error, and reports it.
            importlib.import_module(module)
    return max(0, _size() - before)


def _size() -> int:
    import psutil

    memory = psutil.Process().memory_info()
    if sys.platform == "linux":
        return int(memory.vms)
    return int(memory.rss)
