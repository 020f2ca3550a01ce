"""Gathers items into sets, one link at a time."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Links(Generic[T]):
    """The sets of items that are linked, directly or through others."""

    def __init__(self, pairs: Iterable[tuple[T, T]] = ()) -> None:
        self._sets: dict[T, set[T]] = {}
        for first, second in pairs:
            self.link(first, second)

    def set_of(self, item: T) -> set[T]:
        return self._sets.setdefault(item, {item})

    def link(self, first: T, second: T) -> bool:
        """Say whether the two were apart until now."""
        smaller, larger = sorted((self.set_of(first), self.set_of(second)), key=len)
        if smaller is larger:
            return False
        larger.update(smaller)
        self._sets.update(dict.fromkeys(smaller, larger))
        return True

    def sets(self, items: Iterable[T]) -> list[list[T]]:
        """These items, divided by their sets. The order is theirs."""
        found: dict[int, list[T]] = {}
        for item in dict.fromkeys(items):
            found.setdefault(id(self.set_of(item)), []).append(item)
        return list(found.values())
