"""Wacky Poker's three suites are strong and fair, judged under plain pytest."""

import ast
import json
import os
import re
import runpy
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from helpers.support import ROOT, write_tree

POINTS = {"public_tests": 20, "release_tests": 50, "secret_tests": 15}
EVALUATOR = "poker_hand_evaluator.py"
REFERENCE = {name: (ROOT / "reference" / name).read_text(encoding="utf-8") for name in ("deck.py", EVALUATOR)}
FUNCTIONS = re.findall(r"^def (has_\w+)", REFERENCE[EVALUATOR], re.MULTILINE)
EXAMPLES = ROOT / "examples" / "submissions"

# A pytest plugin that records each test function's suite, its weight, and whether all its cases passed.
RECORDER = """
import json, pathlib, pytest
tests = {}

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    mark = item.get_closest_marker("weight")
    test = {"suite": item.path.parent.name, "weight": mark.args[0] if mark else 1, "passed": True}
    tests.setdefault(item.originalname, test)["passed"] &= report.passed
    return report

def pytest_sessionfinish():
    pathlib.Path("tests.json").write_text(json.dumps(tests))
"""


def run_suites(folder, files, only=""):
    """Run the suites on the reference with these files replaced."""
    write_tree(folder, {**REFERENCE, **files, "recorder.py": RECORDER})
    write_tree(folder, {"card.py": (ROOT / "reference" / "card.py").read_bytes()})
    paths = [path for suite in POINTS for path in sorted((ROOT / suite).glob(f"test_*{only}.py"))]
    options = ["-p", "recorder", "-p", "no:cacheprovider", "-o", "pythonpath=", "--tb=no", "--assert=plain"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *paths],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return json.loads((folder / "tests.json").read_text())


def failed(tests):
    return {name for name, test in tests.items() if not test["passed"]}


def points_lost(tests):
    weights = {suite: sum(test["weight"] for test in tests.values() if test["suite"] == suite) for suite in POINTS}
    lost = [tests[name] for name in failed(tests)]
    return sum(Fraction(test["weight"] * POINTS[test["suite"]], weights[test["suite"]]) for test in lost)


def names_in(pattern):
    sources = [path.read_text(encoding="utf-8") for path in ROOT.glob(pattern)]
    return {name for source in sources for name in re.findall(r"^def (test_\w+)", source, re.MULTILINE)}


def with_function(name, body):
    """The evaluator with one function replaced. Its callers stay correct."""
    renamed = re.sub(rf"\b{name}\b", f"correct_{name}", REFERENCE[EVALUATOR])
    return {EVALUATOR: f"{renamed}\n\ndef {name}(cards):\n    {body}\n"}


def test_reference_passes_everything(tmp_path):
    tests = run_suites(tmp_path, {})
    assert (set(tests), failed(tests)) == (names_in("*_tests/test_*.py"), set())


@pytest.mark.parametrize("student", ["amara_okafor", "ben_lindqvist"])
def test_other_correct_solutions_pass_everything(tmp_path, student):
    assert failed(run_suites(tmp_path, {name: (EXAMPLES / student / name).read_bytes() for name in REFERENCE})) == set()


@pytest.mark.parametrize("answer", ["True", "False"])
def test_constant_answers_earn_no_evaluator_points(tmp_path, answer):
    source = "".join(f"def {name}(cards):\n    return {answer}\n" for name in FUNCTIONS)
    tests = run_suites(tmp_path, {EVALUATOR: source})
    assert set(tests) - failed(tests) == names_in("*_tests/test_*_deck.py")


@pytest.mark.parametrize("body", ["pass", "raise NotImplementedError"])
def test_empty_bodies_earn_nothing(tmp_path, body):
    files = {}
    for name, source in REFERENCE.items():
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                node.body = ast.parse(body).body
        files[name] = ast.unparse(tree)
    assert points_lost(run_suites(tmp_path, files)) == 85


def test_evaluator_tests_do_not_need_the_deck(tmp_path):
    assert failed(run_suites(tmp_path, {"deck.py": "Deck = None"})) == names_in("*_tests/test_*_deck.py")


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_one_function_costs_at_most_twelve_points(tmp_path, name):
    assert 0 < points_lost(run_suites(tmp_path, with_function(name, "raise NotImplementedError"))) <= 12


EVALUATOR_FAULTS = {
    "answers 1 or 0": ("has_pair", "int(RIGHT)"),
    "answers None for no": ("has_flush", "RIGHT or None"),
    "loses a card": ("has_rainbow", "(RIGHT, cards.pop())[0]"),
    "one value": ("has_four_of_a_kind", "RIGHT and VALUES_.count(7) < 4"),
    "one suit in one straight": ("has_straight_flush", "RIGHT and Card(KING, 2) not in cards"),
    "one missing suit": ("has_straight_rainbow", "_has_straight(cards) and {0, 1, 3} <= {c.suit for c in cards}"),
    "one pair of positions": ("has_pair", "RIGHT and not (VALUES_[1] == VALUES_[4] and len(set(VALUES_)) == 4)"),
    "descending order": ("has_full_house", "RIGHT and VALUES_ != sorted(VALUES_, reverse=True)"),
    "ace last": ("has_even_straight", "RIGHT and VALUES_[4] != ACE"),
    "a suit taken for a value": ("has_pair", "RIGHT or cards[0].suit == cards[1].value"),
    "same ends and sum": ("has_odd_straight", "RIGHT or sorted(VALUES_) == [3, 4, 7, 10, 11]"),
    "a pair in a near straight": ("has_odd_straight", "RIGHT or sorted(VALUES_) == [1, 5, 5, 5, 9]"),
    "wraps around": ("has_even_straight", "RIGHT or sorted(VALUES_) == [1, 2, 4, 10, 12]"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", EVALUATOR_FAULTS)
def test_a_rare_evaluator_fault_loses_points(tmp_path, fault):
    name, answer = EVALUATOR_FAULTS[fault]
    answer = answer.replace("RIGHT", f"correct_{name}(cards)").replace("VALUES_", "[card.value for card in cards]")
    assert 0 < points_lost(run_suites(tmp_path, with_function(name, f"return {answer}"))) <= 12


CUT = "self._cards = self._cards[position:] + self._cards[:position]"
MIDDLE = "middle = (len(self._cards) + 1) // 2"
DECK_FAULTS = {
    "a copy shares the list": ("list(other._cards)", "other._cards"),
    "a copy is a new deck": ("list(other._cards)", "Deck()._cards"),
    "a copy of an empty deck is full": ("if other is None:", "if other is None or not other._cards:"),
    "new decks share a list": ("= [Card(", "= Deck.shared = getattr(Deck, 'shared', None) or [Card("),
    "odd sizes are not shuffled": (MIDDLE, f"{MIDDLE}\n        if len(self._cards) % 2: return"),
    "one size is not shuffled": (MIDDLE, f"{MIDDLE}\n        if len(self._cards) == 34: return"),
    "shuffle assumes a full deck": (MIDDLE, "middle = 26"),
    "shuffle fails on no cards": (MIDDLE, f"{MIDDLE}; self._cards[0]"),
    "shuffle fails on one card": (MIDDLE, f"{MIDDLE}; 1 / (len(self._cards) - 1)"),
    "cut assumes a full deck": (CUT, f"position = position * len(self._cards) // 52; {CUT}"),
    "cut is wrong at the top": (CUT, f"position = position or 1; {CUT}"),
    "cut is wrong at the bottom": (CUT, f"if position < len(self._cards) - 1: {CUT}"),
    "cut is wrong once": (CUT, f"if (position, len(self._cards)) != (19, 23): {CUT}"),
    "deal(0) deals everything": ("self._cards[:num_cards]", "self._cards[:num_cards or None]"),
    "deal keeps the last card": ("self._cards[num_cards:]", "self._cards[num_cards:] or self._cards[-1:]"),
    "deal returns a tuple": ("return dealt", "return tuple(dealt)"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", DECK_FAULTS)
def test_each_kind_of_deck_fault_loses_points(tmp_path, fault):
    right, wrong = DECK_FAULTS[fault]
    assert REFERENCE["deck.py"].count(right) == 1
    tests = run_suites(tmp_path, {"deck.py": REFERENCE["deck.py"].replace(right, wrong)}, only="deck")
    assert set() < failed(tests) < set(tests)


@pytest.mark.slow
def test_each_recorded_fault_loses_at_most_twelve_points(tmp_path):
    if "HARNESS_REAL_WORK" not in os.environ:
        pytest.skip("HARNESS_REAL_WORK does not name a folder of recorded student work")
    folder = Path(os.environ["HARNESS_REAL_WORK"])
    recorded = runpy.run_path(str(folder / "make_class.py"))
    lost = {}
    for fault in recorded["load_faults"](folder):
        fault["table"] = fault["table"].replace("H", "X")  # Plain pytest would never return from a hang.
        source = recorded["with_fault"](REFERENCE[EVALUATOR], fault)
        lost[fault["id"]] = points_lost(run_suites(tmp_path / fault["id"], {EVALUATOR: source}))
    assert lost
    assert {name: points for name, points in lost.items() if not 0 < points <= 12} == {}


def test_every_test_has_a_title():
    for path in ROOT.glob("*_tests/test_*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                assert re.fullmatch(r".+\.", ast.get_docstring(node) or ""), node.name


def test_hidden_names_appear_in_nothing_that_students_get():
    hidden = names_in("release_tests/test_*.py") | names_in("secret_tests/test_*.py")
    public = [*ROOT.glob("public_tests/*.py"), *ROOT.glob("reference/*.md"), *ROOT.glob("reference/*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in public)
    assert hidden
    assert [name for name in hidden if name in text] == []
