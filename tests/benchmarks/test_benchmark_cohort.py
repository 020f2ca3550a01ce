"""The benchmark's class must be what the benchmark says that it is."""

import os
import random
import subprocess
import sys

import pytest
from helpers.support import ROOT

from benchmarks.cohort import add_endless_loops, make_class
from benchmarks.evaluator_pieces import FUNCTIONS
from benchmarks.own_tests import answer, draw_hand, load

HANDS = [draw_hand(random.Random(seed)) for seed in range(200)]


def deck_story(deck_class):
    """What a deck holds and deals while it is shuffled, cut and copied at odd and even sizes."""
    deck, story = deck_class(), []
    try:
        for number in (0, 3, 8, 1):
            story.append(deck.deal(number))
            deck.shuffle()
            deck.cut(7)
            deck = deck_class(deck)
            story.append([deck.get_card_at(i) for i in range(deck.get_num_cards())])
    except IndexError:
        story.append("crashed")
    return story


def behaviour(folder):
    evaluator, deck = (load((folder / name).read_text("utf-8")) for name in ("poker_hand_evaluator.py", "deck.py"))
    return [answer(evaluator[name], hand) for name in FUNCTIONS for hand in HANDS], deck_story(deck["Deck"])


def contents(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*/*.py"))]


def test_files_are_distinct_and_exactly_the_named_third_is_faulty(tmp_path):
    faulty = make_class(tmp_path, 18, seed=1)
    right = behaviour(ROOT / "reference")
    assert len(set(contents(tmp_path))) == 54
    assert len(faulty) == 6
    assert {folder.name for folder in tmp_path.iterdir() if behaviour(folder) != right} == faulty


def test_every_tenth_student_gets_one_endless_loop(tmp_path):
    make_class(tmp_path, 11)
    assert add_endless_loops(tmp_path) == {"student0001", "student0011"}
    sources = [path.read_text("utf-8") for path in sorted(tmp_path.glob("*/poker_hand_evaluator.py"))]
    assert [source.count("):\n    while True:\n        pass\n") for source in sources] == [1, *[0] * 9, 1]


def test_a_seed_fixes_the_class(tmp_path):
    for name, size, seed in (("small", 2, 1), ("large", 4, 1), ("other", 2, 2)):
        make_class(tmp_path / name, size, seed)
    assert contents(tmp_path / "small") == contents(tmp_path / "large")[:6] != contents(tmp_path / "other")


@pytest.mark.parametrize("form", ["import unittest", "import pytest", "from card"])
def test_a_faulty_student_passes_their_own_30_to_60_tests(tmp_path, form):
    folders = [tmp_path / student for student in sorted(make_class(tmp_path, 45, seed=1))]
    folder = next(folder for folder in folders if (folder / "student_tests.py").read_text("utf-8").startswith(form))
    (folder / "card.py").write_bytes((ROOT / "reference" / "card.py").read_bytes())
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "student_tests.py"],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    assert 30 <= int(done.stdout.splitlines()[-1].split()[0]) <= 60
