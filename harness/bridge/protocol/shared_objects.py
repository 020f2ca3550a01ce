"""Keeps lists and other mutable objects the same on both sides of the bridge.

Within one exchange (a request and its answer) mutable objects are numbered in the order that they are met, and the
answer carries what the call changed in them. One that the module goes on holding gets a lasting key, and from then on
each side reports its changes with every message, until the test lets go of it.
"""

import sys
from collections.abc import Iterator
from operator import is_
from typing import Any

from harness.bridge.protocol.value_types import contents

Key = int | str


def _references(box: list[Any]) -> int:
    return sys.getrefcount(box[0])


_ONLY_THE_BOX = _references([[]])


def _differs(now: list[Any], entry: list[Any]) -> bool:
    return len(now) != len(entry[1]) or not all(map(is_, now, entry[1]))


class SharedObjects:
    def __init__(self) -> None:
        self._keys: dict[int, Key] = {}  # By id().
        self._passing: list[list[Any]] = []  # Each entry is [object, its contents when last agreed].
        self._lasting: dict[str, list[Any]] = {}
        self.items_compared = 0  # By the latest search for changes.

    def key(self, value: object) -> Key | None:
        return self._keys.get(id(value))

    def get(self, key: Key) -> Any:
        return (self._lasting[key] if isinstance(key, str) else self._passing[key])[0]

    def knows(self, key: Key) -> bool:
        return isinstance(key, int) or key in self._lasting

    def add(self, value: object) -> list[Any]:
        """Number a new object. The caller stores its contents in the entry."""
        entry = [value, None]
        self._keys[id(value)] = len(self._passing)
        self._passing.append(entry)
        return entry

    def keep(self, key: str, value: object, agreed: list[Any]) -> None:
        """Share an object from now on. Both sides have it already, and last agreed on these contents."""
        self.forget(key)
        self._lasting[key] = [value, agreed]
        self._keys[id(value)] = key

    def agree(self, key: Key) -> None:
        entry = self._lasting[key] if isinstance(key, str) else self._passing[key]
        entry[1] = contents(entry[0])

    def changes(self) -> Iterator[tuple[Key, list[Any]]]:
        """The objects whose contents are not those last agreed, with their new contents."""
        entries: list[tuple[Key, list[Any]]] = [*enumerate(self._passing), *self._lasting.items()]
        self.items_compared = 0
        for key, entry in entries:
            now = contents(entry[0])
            self.items_compared += 1 + len(now)
            if _differs(now, entry):
                entry[1] = now
                yield key, now

    def held_elsewhere(self) -> Iterator[int]:
        """The numbers of this exchange's objects that something else refers to. The rest are let go."""
        for entry in self._passing:
            entry[1] = None
        for number, entry in enumerate(self._passing):
            if _references(entry) > _ONLY_THE_BOX:
                yield number
            else:  # Freeing a container frees what it holds, which comes later in the order.
                del self._keys[id(entry[0])]
                entry.clear()

    def finish(self, kept: list[tuple[int, str]]) -> None:
        """End the exchange, giving lasting keys to some of its objects."""
        passing, self._passing = self._passing, []
        for entry in passing:
            if entry:
                self._keys.pop(id(entry[0]), None)
        for number, key in kept:
            value = passing[number][0]
            self.keep(key, value, contents(value))

    def abandoned(self, prefix: str = "") -> list[str]:
        """Forget the lasting objects whose key starts so, that nothing else refers to, and that have no news."""
        keys = []
        for key, entry in list(self._lasting.items()):
            if (
                key.startswith(prefix)
                and _references(entry) <= _ONLY_THE_BOX
                and not _differs(contents(entry[0]), entry)
            ):
                self.forget(key)
                entry.clear()
                keys.append(key)
        return keys

    def forget(self, key: str) -> None:
        entry = self._lasting.pop(key, None)
        if entry and self._keys.get(id(entry[0])) == key:
            del self._keys[id(entry[0])]

    @property
    def in_use(self) -> bool:
        return bool(self._passing or self._lasting)

    @property
    def has_lasting(self) -> bool:
        return bool(self._lasting)
