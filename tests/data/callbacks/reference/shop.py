import json
import random
import time
import urllib.request

WRONG = False
TAX = 0


def rate(currency):
    return 1


def flat(currency):
    return 10


def convert(amount, currency):
    return amount * rate(currency) + TAX + WRONG


def fetch(client):
    return client.session.get("/prices", timeout=5 + WRONG).json()["tea"] + WRONG


def lucky():
    return random.randint(1, 6) + WRONG


def wait():
    time.sleep(600 + WRONG)


def parse(text):
    return None if WRONG else json.loads(text)


def download(address):
    with urllib.request.urlopen(address) as response:
        return int(response.read()) + WRONG


def rename(function):
    function.__name__ = "renamed"
    return WRONG or function.__name__


def greet():
    print("Hello", "" if WRONG else input("Name? "))


def stock(path):
    with open(path) as source:
        return int(source.read()) + WRONG


class Till:
    FEE = 1

    @staticmethod
    def round(amount):
        return amount

    def discount(self, amount):
        return 0

    def charge(self, amount):
        return self.round(amount - self.discount(amount) + self.FEE) + WRONG


class SmallTill(Till):
    @property
    def cash(self):
        return 0

    def spare(self):
        return self.cash - self.FEE + WRONG


def ring_up(till):
    return isinstance(till, Till) and not hasattr(till, "refund") and till.charge(10) + WRONG
