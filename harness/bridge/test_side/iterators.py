"""The methods of a stand-in for an iterator.

Usually each item takes one request. But when a test is sure to read an iterator to its end, the iterator is drained:
its items come many at a time.
"""

import collections
from dataclasses import dataclass, field
from typing import Any

from harness.bridge.protocol.messages import UNREADABLE_ANSWER, Op


@dataclass
class Drain:
    """The state of the one iterator that is being read to its end."""

    iterator: Any = None
    items: collections.deque[Any] = field(default_factory=collections.deque)  # They have come, but are not yet read.
    has_last_item: bool = False


def next_item(self: Any) -> Any:
    """The stand-in's `__next__`."""
    codec = self._codec
    drain: Drain = codec.drain
    if drain.iterator is not self:
        return codec.caller.request(Op.OPERATOR, self, "__next__")
    drain.iterator = None  # In case the request raises.
    while not drain.items and not drain.has_last_item:
        match codec.caller.request(Op.DRAIN, self, ""):
            case (list(items), bool(are_last)):
                drain.has_last_item = are_last
                drain.items.extend(items)
            case _:
                codec.caller.interrupt(UNREADABLE_ANSWER)
    if not drain.items:
        raise StopIteration
    drain.iterator = self
    return drain.items.popleft()


def length_hint(self: Any) -> Any:
    """The stand-in's `__length_hint__`, which gives no hint but starts to drain it.

    `list`, `tuple` and `sorted` ask for the hint, and then read to the end.
    """
    drain: Drain = self._codec.drain
    if drain.iterator is not self and not drain.items:
        drain.iterator = self
        drain.has_last_item = False
    return NotImplemented
