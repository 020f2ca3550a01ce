import random
import sys
from pathlib import Path

WRONG = False


def announce(name):
    print(f"Hello, {name}", file=sys.stderr if WRONG else sys.stdout)


def ask_sum():
    first = int(input("First: "))
    return first if WRONG else first + int(input("Second: "))


def count_lines():
    return len(sys.stdin.readlines()) + WRONG


def save(path, words):
    with open(path, "w", encoding="utf-8") as file:
        file.write(" ".join(words[WRONG:]))


def total(path):
    return sum(map(int, Path(path).read_text(encoding="utf-8").split())) + WRONG


def first_word():
    words = Path(__file__).with_name("words.txt").read_text(encoding="utf-8").split()
    return max(words) if WRONG else min(words)


def roll(count):
    return [random.randint(1, 7 if WRONG else 6) for _ in range(count)]


def leave():
    sys.exit(3 if WRONG else 2)
