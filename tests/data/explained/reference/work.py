import random

import given

_names = []


def double(number):
    return 2 * number


def shout(words):
    return [word.upper() for word in words]


def pair(first, second):
    return [first, second]


def find(items, wanted):
    return items.index(wanted)


def nothing_found(items):
    return len(items)


def greeting(name):
    return f"Hello, {name}"


def tidy(items):
    items.sort()


def enter(table, key):
    table[key] = len(table)


def length(link):
    return 0 if link is None else 1 + length(link.rest)


def height(pile):
    return pile.size()


def worth(coins):
    return sum(coin.cents for coin in coins)


def price(name):
    given.look()
    return given.PRICES[name]


def remember(name):
    _names.append(name)


def remembered():
    return list(_names)


def collect(item, items=None):
    return [*(items or []), item]


def countdown(start):
    yield from range(start, 0, -1)


def table():
    for number in range(1, 41):
        print(f"{number} times seven is {number * 7}")


def add_typed():
    print(int(input("First: ")) + int(input("Second: ")))


def roll():
    return random.randint(1, 6)


def root(number):
    if number < 0:
        raise ValueError("negative")
    return number**0.5


def inverse(number):
    return 1 / number if number else None


def digits(number):
    return len(str(number))


def size_of(path):
    return len(path.read_text())


def grid(size):
    return [[0] * size for _ in range(size)]


def spin(count):
    return count


def twice(action, value):
    return action(action(value))


class Bag:
    made = 0

    def __init__(self, other=None):
        Bag.made += 1
        self._items = list(other._items) if other else []

    def add(self, item):
        self._items.append(item)

    def take(self):
        return self._items.pop()

    def at(self, position):
        return self._items[position]

    def size(self):
        return len(self._items)


class Point:
    def __init__(self, x):
        self.x = x

    def __add__(self, other):
        return Point(self.x + other.x)

    def __eq__(self, other):
        return self.x == other.x

    def __repr__(self):
        return f"Point({self.x})"

    def neighbours(self):
        return [Point(self.x - 1), Point(self.x + 1)]
