"""Tells the module process of each provided module that a test imports, so that both sides share its variables."""

import contextlib
import sys
from types import ModuleType

from harness.bridge.protocol.messages import Op
from harness.bridge.protocol.provided_state import ProvidedState
from harness.bridge.test_side.caller import Caller


class ProvidedModuleQueue:
    """The provided modules that have been imported on this side and are not yet shared."""

    def __init__(self, caller: Caller, state: ProvidedState) -> None:
        self._caller = caller
        self._state = state
        self.waiting: list[str] = []
        self._shared: dict[str, ModuleType] = {}

    def share_next(self) -> None:
        """Share the module that has waited longest. This makes a request."""
        name = self.waiting.pop(0)
        module = sys.modules[name]
        args = []
        if name in self._shared:  # It has run again here, so it must run again there.
            is_reload = self._shared[name] is module
            args.append(is_reload)
        self._shared[name] = module
        self._state.share(name)
        with contextlib.suppress(Exception, SystemExit):  # Student code that cannot import it cannot change it.
            self._caller.request(Op.SHARE, None, name, args)
