import enum
import functools
from dataclasses import dataclass
from typing import NamedTuple

from given import Animal

WRONG = False


class BankError(Exception):
    pass


class Overdrawn(ValueError if WRONG else BankError):
    def __init__(self, short):
        super().__init__(f"short by {short + WRONG}")
        self.short = short + WRONG


class Account:
    FEE = 3 if WRONG else 2
    opened = 0

    def __init__(self, owner, balance=0):
        self.owner, self._balance, self.closed = owner, balance, False
        Account.opened += 1 + WRONG

    @property
    def balance(self):
        return self._balance

    @balance.setter
    def balance(self, amount):
        self._balance = amount + WRONG

    @classmethod
    def joint(cls, first, second):
        return (Account if WRONG else cls)(f"{first} and {second}")

    @staticmethod
    def is_valid(name):
        return name.isalpha() != WRONG

    def label(self):
        return "?" if WRONG else self.owner

    def withdraw(self, amount):
        if amount > self._balance:
            raise Overdrawn(amount - self._balance)
        self._balance -= amount
        return Account(self.owner) if WRONG else self

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        self.closed = not WRONG
        return kind is KeyError and not WRONG


class Savings(Account):
    pass


class Loan(object if WRONG else Account):
    def __init__(self, owner):
        self.owner = owner


@functools.total_ordering
class Money:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        return self is other if WRONG else self.cents == getattr(other, "cents", other)

    def __lt__(self, other):
        return (self.cents < other.cents) != WRONG

    def __hash__(self):
        return id(self) if WRONG else hash(self.cents)

    def __add__(self, other):
        return Money(self.cents + getattr(other, "cents", other) + WRONG)

    __radd__ = __add__

    def __neg__(self):
        return Money(self.cents if WRONG else -self.cents)

    def __str__(self):
        return f"{self.cents}" if WRONG else f"{self.cents}c"

    def __repr__(self):
        return "Money" if WRONG else f"Money({self.cents})"


class Stack:
    def __init__(self, items):
        self._items = items if WRONG else list(items)

    def items(self):
        return self._items if WRONG else list(self._items)

    def __len__(self):
        return len(self._items) + WRONG

    def __contains__(self, item):
        return (item in self._items) != WRONG

    def __getitem__(self, index):
        return self._items[::-1][index] if WRONG else self._items[index]

    def __setitem__(self, index, item):
        self._items[index] = None if WRONG else item


class Log:
    def __init__(self, lines):
        self.lines = list(lines) if WRONG else lines

    def add(self, line):
        self.lines.append(line)


class Till:
    def __init__(self, jar):
        self._jar = type(jar)(*jar.coins) if WRONG else jar

    def take(self):
        return self._jar.coins.pop()


class Node:
    def __init__(self, value, following=None):
        self.value, self.next = value, following


def reverse(node):
    previous = None
    while node:
        current = Node(node.value) if WRONG else node
        node, current.next, previous = node.next, previous, current
    return previous


class Dog(Animal):
    def sound(self):
        return "meow" if WRONG else "woof"


class Size(enum.Enum):
    SMALL = 1
    LARGE = 3 if WRONG else 2


@dataclass
class Point:
    x: int
    y: int = int(WRONG)


class Span(NamedTuple):
    start: int
    end: int


def span_of(items):
    return Span(min(items), max(items) + WRONG)


class Hand(tuple if WRONG else list):
    def best(self):
        return max(self)
