"""Keeps lists and other mutable objects the same on both sides of the bridge.

Within one exchange (a request and its answer) mutable objects are numbered in the order that they are met, and the
answer carries what the call changed in them. One that the module goes on holding gets a lasting key, and from then on
each side reports its changes with every message, until the test lets go of it.

Whether anything still holds an object is told by its reference count. So code that counts, here and in the callers,
must not have the object in a variable of its own. Objects that only hold each other, as in a doubly linked list, are
not held. A view of an array is held for as long as that array is, since a change to either shows in both.
"""

import collections
import contextlib
import sys
from collections.abc import Iterator, Sequence
from operator import is_
from typing import Any

from msgspec import Struct

from harness.bridge.protocol import library_values
from harness.bridge.protocol.value_types import contents

Key = int | str  # A number within one exchange, or a lasting key.


class SharedObject(Struct):
    """A mutable object that both sides have, with the contents on which they last agreed."""

    value: Any  # None once it is released.
    agreed: Any = None  # A list, except while the object is first read and after its exchange is over.

    def reference_count(self) -> int:
        return sys.getrefcount(self.value)

    def base_id(self) -> int | None:
        """If it is a view of an array, that array's id()."""
        if library_values.is_plain_array(self.value) and self.value.base is not None:
            return id(self.value.base)
        return None

    def base_reference_count(self) -> int:
        return sys.getrefcount(self.value.base)

    def differs_from(self, now: list[Any]) -> bool:
        if library_values.is_mutable(type(self.value)):
            return not library_values.are_same_contents(now, self.agreed)
        return len(now) != len(self.agreed) or not all(map(is_, now, self.agreed))

    def release(self) -> None:
        self.agreed = None
        self.value = None


_COUNT_IF_UNHELD = SharedObject([]).reference_count()
_BYTES_PER_ITEM = 8  # Of an array, when the work of comparing it is reckoned.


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

    def with_id(self, address: int) -> Any:
        """The object of this exchange, or the lasting one, that has this id(); or None."""
        key = self._keys.get(address)
        if key is None or (isinstance(key, int) and key >= len(self._passing)):
            return None
        value = self.get(key)
        return value if id(value) == address else None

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

    def reserve(self) -> int:
        """The number for an object that can only be built after what it holds. `place` gives it to that object."""
        self._passing.append(SharedObject(None))
        return len(self._passing) - 1

    def place(self, number: int, value: object) -> SharedObject:
        shared = self._passing[number]
        shared.value = value
        self._keys[id(value)] = number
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
            if now and type(now[0]) is bytes:
                self.items_compared += len(now[0]) // _BYTES_PER_ITEM
            if shared.differs_from(now):
                shared.agreed = now
                yield key, now

    def has_changed_array(self) -> bool:
        """Whether the numbers in some array are not those last agreed."""
        for shared in (*self._passing, *self._lasting.values()):
            if library_values.is_plain_array(shared.value) and contents(shared.value)[0] != shared.agreed[0]:
                return True
        return False

    def held_elsewhere(self) -> Iterator[int]:
        """The numbers of this exchange's objects that something else refers to. The rest are let go."""
        for shared in self._passing:
            shared.agreed = None  # It would count as a reference to each nested object.
        for shared in self._passing:  # Freeing a container frees what it holds, which mostly comes later in the order.
            if not self._seems_held(shared):
                self._let_go(shared)
        for shared in self._held_only_by_each_other([shared for shared in self._passing if shared.value is not None]):
            self._let_go(shared)
        for number, shared in enumerate(self._passing):
            if shared.value is not None:
                yield number

    def _let_go(self, shared: SharedObject) -> None:
        self._keys.pop(id(shared.value), None)
        shared.release()

    def _seems_held(self, shared: SharedObject) -> bool:
        if shared.reference_count() > _COUNT_IF_UNHELD:
            return True
        base = shared.base_id()
        return base is not None and base not in self._keys and shared.base_reference_count() > _COUNT_IF_UNHELD

    def _held_only_by_each_other(self, group: Sequence[SharedObject]) -> list[SharedObject]:
        """Those of the group to which nothing outside it leads, found as a garbage collector finds them."""
        by_id = {id(shared.value): shared for shared in group}
        holds = {address: self._held_by(shared, by_id) for address, shared in by_id.items()}
        inner_references = collections.Counter(address for held in holds.values() for address in held)
        reached = []
        for address, shared in by_id.items():
            base = shared.base_id()
            is_held = shared.reference_count() > _COUNT_IF_UNHELD + inner_references[address]
            if base is not None and base not in self._keys:
                is_held |= shared.base_reference_count() >= _COUNT_IF_UNHELD + inner_references[base]
            if is_held:
                reached.append(address)
        while reached:
            address = reached.pop()
            if by_id.pop(address, None) is not None:
                reached += holds[address]
        return list(by_id.values())

    def _held_by(self, shared: SharedObject, group: dict[int, SharedObject]) -> list[int]:
        """An id() for each reference that this entry surely has to its base or to one of the group."""
        if base := shared.base_id():
            return [base]
        is_counted_elsewhere = id(getattr(shared.value, "__dict__", None)) in self._keys
        if is_counted_elsewhere or library_values.is_mutable(type(shared.value)):
            return []
        parts = [*contents(shared.value), *(shared.agreed or ())]
        return [address for address in map(id, parts) if address in group]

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

        With `prefix`, only those whose keys start so are looked at, and the slower search for circles is left out.
        """
        keys = []
        in_circles = set() if prefix else self._unused_circles()
        for key, shared in list(self._lasting.items()):
            if not key.startswith(prefix) or (id(shared) not in in_circles and self._seems_held(shared)):
                continue
            if not shared.differs_from(contents(shared.value)):
                self.forget(key)
                shared.release()
                keys.append(key)
        return keys

    def _unused_circles(self) -> set[int]:
        """The id() of each lasting entry that only unchanged and unused entries refer to."""
        unchanged = [shared for shared in self._lasting.values() if not shared.differs_from(contents(shared.value))]
        return set(map(id, self._held_only_by_each_other(unchanged)))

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
