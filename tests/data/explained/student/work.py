import random

import given


def double(number):
    return number + 2


def shout(words):
    return [word.upper() for word in words[1:]]


def pair(first, second):
    return (first, first)


def find(items, wanted):
    for position, item in enumerate(items[1:]):
        if item == wanted:
            return position


def nothing_found(items):
    return items.sort()


def greeting(name):
    print(f"Hello, {name}")


def tidy(items):
    items.reverse()


def enter(table, key):
    if table:
        table[key] = len(table)


def length(link):
    return 2


def height(pile):
    return pile.size() - 1


def worth(coins):
    return len(coins)


def price(name):
    given.look()
    given.look()
    return given.PRICES[name] + 1


def remember(name):
    pass


def remembered():
    return []


def collect(item, items=[]):  # noqa: B006
    items.append(item)
    return list(items)


def countdown(start):
    yield from range(start, 1, -1)


def table():
    for number in range(1, 41):
        print(f"{number} times seven is {number * 7}" + " " * (number == 22))


def add_typed():
    print(input("First: ") + input("Second: "))


def roll():
    return random.randint(7, 10**6)


def root(number):
    if number < -5:
        raise ValueError("too small")
    return abs(number) / 2


def _divide(top, bottom):
    return top / bottom


def inverse(number):
    return _divide(1, number)


def _is_large(number):
    for _ in range(50):
        number = abs(number)
    return number > 9


def digits(number):
    count = 1
    for _ in range(3):
        while _is_large(number):
            count += 1
    return count


def size_of(path):
    return len(path.read_text().split())


def grid(size):
    return [[0] * size] * size


def spin(count):
    while count:
        for _ in range(10**6):
            pass


def twice(action, value):
    return action(value)


class Bag:
    made = 0

    def __init__(self, other=None):
        self.made += 1
        self._items = other._items if other else []

    def add(self, item):
        if len(self._items) < 30:
            self._items.append(item)

    def take(self):
        return self._items[-1]

    def at(self, position):
        return self._items[min(position, 20)]

    def size(self):
        return len(self._items)


class Point:
    def __init__(self, x):
        self.x = x

    def __add__(self, other):
        return Point(self.x * other.x)

    def __eq__(self, other):
        return self.x == other.x

    def __repr__(self):
        return f"Point({self.x})"

    def neighbours(self):
        return [Point(self.x - 1), Point(self.x)]
