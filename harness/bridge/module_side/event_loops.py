"""Runs student code's coroutines, on an event loop that stands beside the test's own.

The loop runs only when the test's side asks, and stops as soon as there is anything for the test's loop to do.
"""

import contextlib
import functools
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any

from harness.bridge.protocol.loans import Action, Callback

if TYPE_CHECKING:  # Importing asyncio takes long, so only assignments that use it do.
    import asyncio

Settled = tuple[Any, bool, Any]  # What was awaited, whether it raised, and its result or exception.


class EventLoops:
    """The module process's event loop. It gets a new one whenever the test does."""

    def __init__(self, call_back: Callable[[Callback], Any]) -> None:
        self._call_back = call_back
        self._number = 0  # Of the test's loop.
        self._loop: Any = None
        self._tasks: dict[int, asyncio.Future[Any]] = {}  # What the test awaits, by the number that it gave.
        self._borrowed: dict[str, asyncio.Future[Any]] = {}  # What student code awaits, by the loan's key.
        self._is_running = False

    @contextlib.contextmanager
    def as_running(self, number: int) -> Iterator[None]:
        """While the test's loop runs, student code finds a running loop too."""
        import asyncio

        if asyncio._get_running_loop():  # This request comes from a callback.
            yield
            return
        if number != self._number:
            self._replace_loop(asyncio.new_event_loop())
            self._number = number
        asyncio._set_running_loop(self._loop)
        try:
            yield
        finally:
            asyncio._set_running_loop(None)

    def _replace_loop(self, loop: Any) -> None:
        if self._loop:
            self._loop.close()
        self._loop = loop
        self._tasks.clear()

    def start(self, awaitable: Any, number: int) -> None:
        import asyncio

        task = self._tasks[number] = asyncio.ensure_future(awaitable, loop=self._loop)
        task.add_done_callback(lambda _: self._pause())

    def cancel(self, number: int) -> None:
        if number in self._tasks:
            self._tasks[number].cancel()

    def run(self, seconds: float | None, settled: tuple[Settled, ...]) -> tuple[Settled, ...]:
        """Hand over what the test's coroutines gave, and run for at most this long. Returns the tasks that ended."""
        import asyncio

        for key, has_raised, value in settled:
            _settle(self._borrowed.pop(key, None), has_raised, value)
        loop = self._loop
        timer = None if seconds is None else loop.call_later(seconds, loop.stop)
        asyncio._set_running_loop(None)
        self._is_running = True
        try:
            loop.run_forever()
        finally:
            self._is_running = False
            asyncio._set_running_loop(loop)
            if timer:
                timer.cancel()
        ended = [number for number, task in self._tasks.items() if task.done()]
        return tuple(_outcome(number, self._tasks.pop(number)) for number in ended)

    def _pause(self) -> None:
        if self._is_running:
            self._loop.stop()

    def proxy_for_awaitable(self, key: str, *, is_coroutine: bool) -> Any:
        if is_coroutine:
            return self._await_loan(key)
        return _Awaitable(functools.partial(self._await_loan, key))

    async def _await_loan(self, key: str) -> Any:
        import asyncio

        has_ended, result = self._call_back(Callback(Action.START, key))
        if has_ended:
            return result
        future = self._borrowed.setdefault(key, asyncio.get_running_loop().create_future())
        self._pause()
        try:
            return await future
        except asyncio.CancelledError:
            if self._borrowed.pop(key, None):
                self._call_back(Callback(Action.CANCEL, key))
            raise


class _Awaitable:
    """The proxy for a test's task or future."""

    def __init__(self, start: Callable[[], Any]) -> None:
        self._start = start

    def __await__(self) -> Generator[Any, None, Any]:
        return self._start().__await__()  # type: ignore[no-any-return]


def _settle(future: Any, has_raised: bool, value: Any) -> None:
    if future is None or future.done():
        return
    if has_raised:
        future.set_exception(value)
    else:
        future.set_result(value)


def _outcome(number: int, task: Any) -> Settled:
    if task.cancelled():
        return number, True, None
    if error := task.exception():
        return number, True, error
    return number, False, task.result()
