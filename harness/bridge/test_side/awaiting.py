"""Lets a test await student code's coroutines, and student code the test's.

Each side has an event loop, and the two take turns: when the test's loop has nothing to do, the module's runs until it
has news or until the test's next timer is due.
"""

import asyncio
import itertools
from collections.abc import Generator
from typing import Any

from harness.bridge.protocol.messages import UNREADABLE_ANSWER, Op
from harness.bridge.test_side.caller import Caller

_POLLING_SECONDS = 0.01  # While student code awaits the test, which may itself be waiting for a thread.
_MOST_IDLE_PASSES = 20  # A test that spins on `sleep(0)` must not starve student code.


class Awaiting:
    """What is being awaited across the bridge on one of the test's event loops."""

    def __init__(self, caller: Caller, loop: Any) -> None:
        self.loop = loop
        self._caller = caller
        self._numbers = itertools.count()
        self._futures: dict[int, asyncio.Future[Any]] = {}  # For the module's tasks, by number.
        self._lent: dict[str, asyncio.Future[Any]] = {}  # What student code awaits, by the loan's key.
        self._is_scheduled = False
        self._idle_passes = 0

    def wait_for(self, stand_in: Any) -> Generator[Any, None, Any]:
        """The steps of `await stand_in`."""
        number = next(self._numbers)
        self._caller.request(Op.AWAIT, stand_in, "", [number])
        while True:
            future = self._futures[number] = self.loop.create_future()
            self._schedule()
            try:
                has_raised, value = yield from future
                break
            except asyncio.CancelledError:  # Student code may clean up, or even go on, before its task ends.
                if number not in self._futures:
                    raise
                self._caller.request(Op.CANCEL, None, "", [number])
        if not has_raised:
            return value
        if value is None:
            raise asyncio.CancelledError
        self._caller.note_raised(value)
        raise value

    def start_lent(self, key: str, awaitable: Any) -> None:
        self._lent[key] = asyncio.ensure_future(awaitable, loop=self.loop)

    def cancel_lent(self, key: str) -> None:
        if task := self._lent.pop(key, None):
            task.cancel()

    def _schedule(self) -> None:
        if self._futures and not self._is_scheduled:
            self._is_scheduled = True
            self.loop.call_soon(self._take_turn)

    def _take_turn(self) -> None:
        self._is_scheduled = False
        self._idle_passes += 1
        if not self.loop._ready or self._idle_passes > _MOST_IDLE_PASSES:
            self._idle_passes = 0
            try:
                self._run_module_loop()
            except BaseException as error:  # The module process is gone, or something cannot cross.
                for number in list(self._futures):
                    self._settle(number, True, error)
        self._schedule()

    def _run_module_loop(self) -> None:
        ended = [key for key, task in self._lent.items() if task.done()]
        settled = tuple(_outcome(key, self._lent.pop(key)) for key in ended)
        with self._caller.callbacks.running():
            news = self._caller.request(Op.RUN_LOOP, None, "", [self._spare_seconds(), settled])
        if type(news) is not tuple:
            self._caller.interrupt(UNREADABLE_ANSWER)
        for item in news:
            match item:
                case (int(number), False as has_raised, value) | (int(number), has_raised, BaseException() as value):
                    self._settle(number, bool(has_raised), value)
                case (int(number), True, None):
                    self._settle(number, True, None)
                case _:
                    self._caller.interrupt(UNREADABLE_ANSWER)

    def _settle(self, number: int, has_raised: bool, value: Any) -> None:
        future = self._futures.pop(number, None)
        if future and not future.done():
            future.set_result((has_raised, value))

    def _spare_seconds(self) -> float | None:
        """How long the test's loop can wait, or None if it waits for nothing but student code."""
        if self.loop._ready:
            return 0.0
        waits = [timer.when() - self.loop.time() for timer in self.loop._scheduled if not timer.cancelled()]
        if self._lent:
            waits.append(_POLLING_SECONDS)
        return max(0.0, min(waits)) if waits else None


def run_alone(awaitable: Any) -> Any:
    """Await something for student code that runs an event loop of its own, when the test has none."""

    async def wait() -> Any:
        return await awaitable

    return asyncio.run(wait())


def _outcome(key: str, task: asyncio.Future[Any]) -> tuple[str, bool, Any]:
    if task.cancelled():
        return key, True, asyncio.CancelledError()
    if error := task.exception():
        return key, True, error
    return key, False, task.result()
