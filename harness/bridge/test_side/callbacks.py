"""Performs what student code asks of a test's functions and objects, in the middle of a call."""

import contextlib
import contextvars
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from harness.bridge.protocol.loans import Action, Callback
from harness.bridge.test_side.caller import Caller
from harness.bridge.test_side.lender import Lender

if TYPE_CHECKING:  # Importing asyncio takes long, so only assignments that use it do.
    from harness.bridge.test_side.awaiting import Awaiting


class Callbacks:
    """The test's side of each callback, and of what the two sides await of each other."""

    def __init__(self, caller: Caller, lender: Lender) -> None:
        self._caller = caller
        self._lender = lender
        self._is_running = contextvars.ContextVar("is_running", default=False)  # A callback's tasks inherit it.
        # What the runner wants around the test's code that a callback runs.
        self.surroundings: list[Callable[[], contextlib.AbstractContextManager[object]]] = []
        self._awaiting: Awaiting | None = None
        self._loops_seen = 0

    @property
    def is_running(self) -> bool:
        """Whether this is a callback's doing, so that student code may have chosen the values."""
        return self._is_running.get()

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        token = self._is_running.set(True)
        try:
            yield
        finally:
            self._is_running.reset(token)

    def perform(self, callback: Callback) -> tuple[bool, Any]:
        """Whether the test's code raised, and its result or exception. Raises MalformedMessage if it may not run."""
        work = self._work_for(callback)
        try:
            with contextlib.ExitStack() as stack:
                for surrounding in self.surroundings:
                    stack.enter_context(surrounding())
                return False, work()
        except BaseException as error:
            return True, error

    def _work_for(self, callback: Callback) -> Callable[[], Any]:
        if callback.action not in (Action.START, Action.CANCEL):
            return self._lender.work_for(callback)
        awaitable = self._lender.awaitable(callback.key)
        if callback.action == Action.START:
            return lambda: self._start(callback.key, awaitable)
        return lambda: self._cancel(callback.key)

    def _start(self, key: str, awaitable: Any) -> tuple[bool, Any]:
        """Whether it has ended already, and if so its result."""
        from harness.bridge.test_side.awaiting import run_alone

        if awaiting := self.awaiting():
            awaiting.start_lent(key, awaitable)
            return False, None
        return True, run_alone(awaitable)

    def _cancel(self, key: str) -> None:
        if awaiting := self.awaiting():
            awaiting.cancel_lent(key)

    def awaiting(self) -> "Awaiting | None":
        """What is being awaited on the event loop that is running here, or None if none is."""
        asyncio = sys.modules.get("asyncio")
        loop = asyncio and asyncio._get_running_loop()
        if not loop:
            return None
        if self._awaiting is None or self._awaiting.loop is not loop:
            from harness.bridge.test_side.awaiting import Awaiting

            self._awaiting = Awaiting(self._caller, loop)
            self._loops_seen += 1
        return self._awaiting

    def loop_number(self) -> int:
        """Which of this process's event loops is running, or 0 if none is."""
        return self._loops_seen if self.awaiting() else 0
