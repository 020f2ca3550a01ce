"""What the call tracer and the line tracer have in common."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from harness.runner.events import RunConfig

TraceFunction = Callable[[FrameType, str, Any], Any]  # As for `sys.settrace`.


def traced_files(config: RunConfig) -> dict[str, str]:
    """The name of each traced file, by the path that its code objects have."""
    return {os.path.join(config.modules, *name.split("/")): name for name in config.traced_files}


@contextlib.contextmanager
def tracing_with(function: TraceFunction | None) -> Iterator[None]:
    """Set a trace function for a block. With None, whichever one is set already stays."""
    if function is None:
        yield
        return
    before = sys.gettrace()
    sys.settrace(function)
    try:
        yield
    finally:
        sys.settrace(before)
