import abc
import enum
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Coin:
    cents: int


class Pair(NamedTuple):
    left: int
    right: int


class Light(enum.Enum):
    RED = 1
    GREEN = 2


class Jar:
    def __init__(self, *coins):
        self.coins = list(coins)

    def total(self):
        return sum(coin.cents for coin in self.coins)


class JarError(Exception):
    def __init__(self, missing):
        super().__init__(f"{missing} cents short")
        self.missing = missing


class Animal(abc.ABC):
    @abc.abstractmethod
    def sound(self): ...

    def greet(self):
        return f"{self.sound()}!"
