"""Makes a test's `plt.gca()`, `plt.close()` and the like act on the figures of the code under test."""

import functools
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from harness.bridge.interpreter.after_import import after_import
from harness.bridge.protocol.library_handles import PYPLOT, PYPLOT_FUNCTIONS, PYPLOT_TAG
from harness.bridge.protocol.messages import Op
from harness.bridge.test_side.lendable import is_library
from harness.bridge.test_side.stand_in_codec import StandInCodec

_BOTH_DRAW = "pyplot's current figure, while the test draws a figure of its own"


class PyplotForwarder:
    """The stand-in for the module process's pyplot. Only calls that a test itself makes are passed on to it."""

    def __init__(self, codec: StandInCodec) -> None:
        self._codec = codec
        self._own_figures: Callable[[], list[int]] = list

    def install(self) -> None:
        self._codec.keys[id(self)] = [PYPLOT_TAG]
        after_import(PYPLOT, self._take_over)

    def _take_over(self, pyplot: Any) -> None:
        self._own_figures = pyplot.get_fignums
        for name in PYPLOT_FUNCTIONS:
            setattr(pyplot, name, self._forwarding(name, getattr(pyplot, name)))

    def _forwarding(self, name: str, real: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(real)
        def forward(*args: Any, **kwargs: Any) -> Any:
            if not self._is_a_tests(sys._getframe(1)):
                return real(*args, **kwargs)
            caller = self._codec.caller
            if self._own_figures():  # As after `plt.plot(...)`. Plain pytest has one list of figures, and we have two.
                if name != "close" or not (args and isinstance(args[0], str) and args[0] == "all"):
                    caller.refuse(_BOTH_DRAW)
                real("all")
            return caller.request(Op.METHOD, self, name, args, kwargs)

        return forward

    def _is_a_tests(self, frame: FrameType) -> bool:
        module = frame.f_globals.get("__name__")
        return not is_library(module) and module not in self._codec.interface.provided
