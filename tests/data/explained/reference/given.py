from dataclasses import dataclass

looks = 0
PRICES = {"tea": 2}


class Link:
    def __init__(self, label, rest=None):
        self.label = label
        self.rest = rest


class Pile:
    def __init__(self):
        self._items = []

    def push(self, item):
        self._items.append(item)

    def size(self):
        return len(self._items)


@dataclass(frozen=True, repr=False)
class Coin:
    cents: int

    def __repr__(self):
        return f"{self.cents}c"


def look():
    global looks
    looks += 1
