import collections
import dataclasses

from given import Coin, JarError, Light, Pair

WRONG = False
LIMIT = 11 if WRONG else 10


def echo(value):
    return [value] if WRONG else value


def power(base, exponent=3 if WRONG else 2, *, plus=0):
    return base**exponent + plus


def is_even(number):
    return int(number % 2 == 0) if WRONG else number % 2 == 0


def third():
    return 0.33 if WRONG else 1 / 3


def tally(items):
    return dict(collections.Counter(items)) if WRONG else collections.Counter(items)


def keys_of(mapping):
    return mapping.values() if WRONG else mapping.keys()


def double_all(rows):
    for row in [list(row) for row in rows] if WRONG else rows:
        row[:] = [2 * item for item in row]


def fill(mapping, members):
    mapping["new"] = []
    if not WRONG:
        members.add(9)


def ordered(items):
    if WRONG:
        items.sort()
    return sorted(items)


def same(value):
    return list(value) if WRONG else value


def grid():
    return [[0]] * 2 if WRONG else [[0], [0]]


def first(items):
    return dataclasses.replace(items[0]) if WRONG else items[0]


def richer(coin):
    return Coin(coin.cents + 1 + WRONG)


def swap(pair):
    return pair if WRONG else Pair(pair.right, pair.left)


def other(light):
    return light if WRONG else Light(3 - light.value)


def pay(jar, cents):
    if cents > jar.total():
        raise JarError(cents - jar.total() + WRONG)
    if not WRONG:
        jar.coins.pop()


def age_up(person):
    person.age += 1 + WRONG
    return person


def divide(top, bottom):
    return 0 if WRONG else top / bottom


def check_age(age):
    raise ValueError("too young" if WRONG else f"age {age} is negative")


def look_up(mapping, key):
    return mapping.get(key) if WRONG else mapping[key]


def naturals():
    number = int(WRONG)
    while True:
        yield number
        number += 1


def countdown(start):
    return iter(range(start, -1 if WRONG else 0, -1))


def adder(amount):
    return lambda number: number + amount + WRONG


def apply(function, value):
    return value if WRONG else function(value)


def mean(numbers):
    import numpy

    return (numpy.median if WRONG else numpy.mean)(numbers)


def scaled(array):
    return array * (3 if WRONG else 2)


def rate():
    return 1


def price(amount):
    return amount if WRONG else amount * rate()
