"""Keeps lists and other mutable objects the same on both sides of the bridge.

Within one exchange (a request and its answer) mutable objects are numbered in the order that they are met, and the
answer carries what the call changed in them. One that the module goes on holding gets a lasting key, and from then on
each side reports its changes with every message, until the test lets go of it.

Whether anything still holds an object is told by its reference count. So code that counts, here and in the callers,
must not have the object in a variable of its own.
"""

import contextlib
import sys
from collections.abc import Iterator
from operator import is_
from typing import Any

from msgspec import Struct

from harness.bridge.protocol.value_types import contents

Key = int | str  # A number within one exchange, or a lasting key.


class SharedObject(Struct):
    """A mutable object that both sides have, with the contents on which they last agreed."""

    value: Any  # None once it is released.
    agreed: Any = None  # A list, except while the object is first read and after its exchange is over.

    def reference_count(self) -> int:
        return sys.getrefcount(self.value)

    def differs_from(self, now: list[Any]) -> bool:
        return len(now) != len(self.agreed) or not all(map(is_, now, self.agreed))

    def release(self) -> None:
        self.agreed = None
        self.value = None


_COUNT_IF_UNHELD = SharedObject([]).reference_count()


class SharedObjects:
    """One side's table of the mutable objects that have crossed."""

    def __init__(self) -> None:
        self._keys: dict[int, Key] = {}  # By id().
        self._passing: list[SharedObject] = []  # Those of this exchange, by number.
        self._lasting: dict[str, SharedObject] = {}
        self.items_compared = 0  # By the latest search for changes.

    def key(self, value: object) -> Key | None:
        return self._keys.get(id(value))

    def get(self, key: Key) -> Any:
        return self._find(key).value

    def _find(self, key: Key) -> SharedObject:
        if isinstance(key, str):
            return self._lasting[key]
        return self._passing[key]

    def knows(self, key: Key) -> bool:
        return isinstance(key, int) or key in self._lasting

    def add(self, value: object) -> SharedObject:
        """Number a new object. The caller sets `agreed` on the result."""
        shared = SharedObject(value)
        self._keys[id(value)] = len(self._passing)
        self._passing.append(shared)
        return shared

    def keep(self, key: str, shared: SharedObject) -> None:
        """Give a lasting key to an object that both sides have already."""
        self.forget(key)
        self._lasting[key] = shared
        self._keys[id(shared.value)] = key

    def agree(self, key: Key) -> None:
        """Note that the other side has the contents that the object has now."""
        shared = self._find(key)
        shared.agreed = contents(shared.value)

    def changes(self) -> Iterator[tuple[Key, list[Any]]]:
        """The objects whose contents are not those last agreed, with their new contents."""
        everything: list[tuple[Key, SharedObject]] = [*enumerate(self._passing), *self._lasting.items()]
        self.items_compared = 0
        for key, shared in everything:
            now = contents(shared.value)
            self.items_compared += 1 + len(now)
            if shared.differs_from(now):
                shared.agreed = now
                yield key, now

    def held_elsewhere(self) -> Iterator[int]:
        """The numbers of this exchange's objects that something else refers to. The rest are let go."""
        for shared in self._passing:
            shared.agreed = None  # It would count as a reference to each nested object.
        for number, shared in enumerate(self._passing):
            if shared.reference_count() > _COUNT_IF_UNHELD:
                yield number
            else:  # Freeing a container frees what it holds, which comes later in the order.
                del self._keys[id(shared.value)]
                shared.release()

    def finish(self, kept: list[tuple[int, str]]) -> None:
        """End the exchange. `kept` has the numbers of the objects that go on being shared, and their lasting keys."""
        passing = self._passing
        self._passing = []
        for shared in passing:
            if shared.value is not None:
                self._keys.pop(id(shared.value), None)
        for number, key in kept:
            value = passing[number].value
            self.keep(key, SharedObject(value, contents(value)))

    @contextlib.contextmanager
    def inner_exchange(self) -> Iterator[None]:
        """Set this exchange's objects aside, so that another exchange can take place in the middle of it."""
        outer = self._passing
        self._passing = []
        try:
            yield
        finally:
            self._passing = outer

    def forget_unused(self, prefix: str = "") -> list[str]:
        """Forget the lasting objects that nothing else refers to and that are unchanged, and return their keys.

        Only those whose keys start with `prefix` are looked at.
        """
        keys = []
        for key, shared in list(self._lasting.items()):
            if not key.startswith(prefix) or shared.reference_count() > _COUNT_IF_UNHELD:
                continue
            if not shared.differs_from(contents(shared.value)):
                self.forget(key)
                shared.release()
                keys.append(key)
        return keys

    def forget(self, key: str) -> None:
        shared = self._lasting.pop(key, None)
        if shared is not None and self._keys.get(id(shared.value)) == key:
            del self._keys[id(shared.value)]

    @property
    def passing_count(self) -> int:
        """How many objects this exchange has numbered so far."""
        return len(self._passing)

    @property
    def in_use(self) -> bool:
        return bool(self._passing or self._lasting)
