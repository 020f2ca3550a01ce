"""Makes a class of distinct Wacky Poker submissions, a third of them faulty."""

import contextlib
import random
import re
from pathlib import Path

from benchmarks.evaluator_pieces import FUNCTIONS
from benchmarks.own_tests import OwnTests, UnusableSolution
from benchmarks.solutions import Author

# How many mistakes a faulty student makes, in the evaluator and in the deck.
_MISTAKES = ((1, 0), (1, 0), (1, 0), (0, 1), (0, 1), (1, 1), (2, 0), (2, 1))


def make_class(folder: Path, size: int, seed: int = 0) -> set[str]:
    """Write one folder for each student, and return the ids of those whose code is faulty.

    With the same seed, a smaller class is the start of a larger one.
    """
    chance = random.Random(seed)
    faulty: set[str] = set()
    written: set[str] = set()
    for number in range(size):
        student, is_faulty = f"student{number + 1:04}", number % 3 == 1
        files = _new_submission(chance, is_faulty, written)
        written.update(files.values())
        if is_faulty:
            faulty.add(student)
        (folder / student).mkdir(parents=True)
        for name, text in files.items():
            (folder / student / name).write_bytes(text.encode())
    return faulty


def add_endless_loops(folder: Path, seed: int = 0) -> set[str]:
    """Make one function loop for ever for every tenth student of a class, from the first on. Returns their ids."""
    chance = random.Random(seed)
    students = sorted(folder.iterdir())[::10]
    for student in students:
        path = student / "poker_hand_evaluator.py"
        function = chance.choice(list(FUNCTIONS))
        source = path.read_text(encoding="utf-8")
        looping = re.sub(rf"^def {function}\(.*\n", r"\g<0>    while True:\n        pass\n", source, flags=re.MULTILINE)
        path.write_bytes(looping.encode())
    return {student.name for student in students}


def _new_submission(chance: random.Random, is_faulty: bool, written: set[str]) -> dict[str, str]:
    while True:
        author = Author(chance)
        in_evaluator, in_deck = chance.choice(_MISTAKES) if is_faulty else (0, 0)
        evaluator = author.evaluator(in_evaluator)
        with contextlib.suppress(UnusableSolution):
            files = {
                "deck.py": author.deck(in_deck),
                "poker_hand_evaluator.py": evaluator,
                "student_tests.py": OwnTests(chance, evaluator).source(),
            }
            if written.isdisjoint(files.values()):
                return files
