import concurrent.futures
import functools
import inspect
import io
import itertools

import dice

WRONG = False


class Refused(Exception):
    pass


def total(count, die):
    return sum(die() for _ in range(count)) + WRONG


def apply(function, *args, **kwargs):
    result = function(*args, **kwargs)
    return None if WRONG else result


def same(thing):
    return None if WRONG else thing


def twice(action):
    return action if WRONG else lambda value: action(action(value))


def attempt(action, errors=Exception):
    caught = () if WRONG else errors
    try:
        return action()
    except caught as error:
        return f"{type(error).__name__}: {error}"


def let_through(action):
    try:
        action()
    except BaseException:
        if not WRONG:
            raise


def complain(kind):
    raise ValueError if WRONG else kind("no")


def memoize(function):
    known = {}

    def remembering(number):
        if number not in known:
            known[number] = function(number) + WRONG
        return known[number]

    return remembering


def counted(function):
    def wrapper(*args):
        wrapper.calls += 1 + WRONG
        return function(*args)

    wrapper.calls = 0
    return wrapper if WRONG else functools.wraps(function)(wrapper)


def fill(items, report):
    for number in range(3):
        items.append(number)
        report(list(items) if WRONG else items)
    return len(items)


def announce(action):
    print("before")
    if not WRONG:
        action()
    print("after")


def in_threads(function, items):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        return list(pool.map(function, items[WRONG:]))


def play(player):
    return isinstance(player, dice.Player) and player.twice() + WRONG


def rolled():
    return 4 if WRONG else dice.roll()


def first_word(source):
    assert isinstance(source, io.TextIOBase) and not source.closed
    with source as opened:
        return opened.readline().split()[WRONG]


def take(count, items):
    return [next(items) for _ in range(count + WRONG)]


def neighbours(items):
    first, second = itertools.tee(items)
    next(second)
    return list(zip(first, second, strict=False))[WRONG:]


def describe(function):
    return WRONG or function.__name__, inspect.iscoroutinefunction(function)


def distinct(things):
    return len(things if WRONG else set(things))


def countdown(start):
    numbers = range(start, 0, -1)
    return iter(list(numbers)) if WRONG else (number for number in numbers)


def squares(count, start=1):
    yield from (number**2 for number in range(start, count))


@counted
def halve(number):
    return number // 2


@functools.cache
def cube(number):
    return number**3


def compare(first, second):
    return WRONG or first is second, first == second, inspect.ismethod(first), str(inspect.signature(first))


class Button:
    def __init__(self):
        self._listeners = []

    def add(self, listener):
        self._listeners.append(listener)

    def remove(self, listener):
        if not WRONG:
            self._listeners.remove(listener)

    def press(self):
        for listener in self._listeners:
            listener(self)


if WRONG:
    squares = functools.partial(list)
    cube = cube.__wrapped__
