"""The stand-ins for student code's coroutines, and for whatever else of it a test can await."""

from collections.abc import Coroutine, Generator
from typing import Any

from harness.bridge.protocol.messages import Op


def await_steps(self: Any) -> Generator[Any, Any, Any]:
    """The stand-in's `__await__`."""
    caller = type(self)._codec.caller
    caller.call_log.shares_code = True
    if awaiting := caller.callbacks.awaiting():
        return (yield from awaiting.wait_for(self))
    sent = None
    while True:  # The test drives it by hand, with `send`.
        try:
            yielded = caller.request(Op.METHOD, self, "send", [sent])
        except StopIteration as end:
            return end.value
        sent = yield yielded


def as_coroutine(stand_in: Any) -> Coroutine[Any, Any, Any]:
    """A real coroutine that awaits the stand-in, since asyncio and `inspect` accept nothing less."""

    async def coroutine() -> Any:
        return await stand_in

    made = coroutine()
    made.__qualname__ = "of your code"  # type: ignore[attr-defined]
    return made
