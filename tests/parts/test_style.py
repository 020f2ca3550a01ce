import dataclasses
import textwrap
from fractions import Fraction

import pytest
from helpers.support import ROOT, write_tree
from helpers.tidy_solutions import COUNTING, DECK, SORTING, TYPED

from harness.assignment.find import find_assignment, load_assignment
from harness.assignment.starter import starter_files
from harness.parts.style.check import check_style
from harness.parts.style.handout_text import describe_rules
from harness.parts.style.key import style_key

WACKY = load_assignment(ROOT)
EVALUATOR = "poker_hand_evaluator.py"
WORK = "def has_flush(cards):\n    return len(cards) > 5\n"


def check(evaluator=WORK, deck=DECK, **others):
    texts = {EVALUATOR: evaluator, "deck.py": deck} | {f"{name}.py": text for name, text in others.items()}
    files = {name: text.encode() if isinstance(text, str) else text for name, text in texts.items() if text is not None}
    return check_style(WACKY, files)


def found(details):
    return [(finding.rule, finding.line) for finding in details.findings]


def in_function(code):
    return "def has_pair(cards):\n" + textwrap.indent(code, "    ") + "\n"


@pytest.mark.parametrize("step", ["    ", "  ", "\t"])
@pytest.mark.parametrize("evaluator", [COUNTING, SORTING, TYPED], ids=["counting", "sorting", "typed"])
def test_tidy_beginner_code_gets_full_marks(evaluator, step):
    details = check(evaluator.replace("    ", step), DECK.replace("    ", step).replace("\n", "\r\n"))
    assert (details.findings, details.share) == ((), "1")


@pytest.mark.parametrize("name", ["wacky-poker", "video-poker"])
def test_the_reference_earns_all_and_the_starter_nothing(name):
    assignment = find_assignment(name)
    assert check_style(assignment, assignment.solution_files()).share == "1"
    assert check_style(assignment, starter_files(assignment)).share == "0"


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "def has_pair(:",
        b"x = 1\0",
        b"name = '\xff'",
        b"# coding: rot13\n",
        "def has_pair(cards):\n    pass\ndef helper():\n    'Later.'\n    return None\ndef more(): ...",
        "# By Ada\n" + starter_files(WACKY)[EVALUATOR].decode(),
    ],
    ids=range(8),
)
def test_a_missing_broken_or_unwritten_file_loses_only_its_own_share(text):
    details = check(text)
    assert (details.share, [finding.file for finding in details.findings]) == ("1/2", [EVALUATOR])


BANNED = [
    "sorted(cards)",
    "order = sorted",
    "list(map(sorted, cards))",
    "cards.sort(key=id)",
    "list.sort(cards)",
    "getattr(cards, 'sort')()",
    "import operator\noperator.methodcaller('sort')(cards)",
    "import builtins as base\nbase.sorted(cards)",
    "import builtins\nbase = builtins\ngetattr(base, 'sorted')(cards)",
    "from builtins import sorted as order",
    "__builtins__['sorted'](cards)",
    "__import__('builtins').sorted(cards)",
    "def inner(sorted=sorted):\n    return sorted(cards)",
    "[1 for sorted in cards]\nsorted(cards)",
    "eval('sorted(cards)')",
    "f'{sorted(cards)}'",
    "set(cards)",
    "frozenset(cards)",
    "set[int]()",
    "1 in {1, 2}",
    "{card for card in cards}",
    "counts: dict = {}",
    "{card: 1 for card in cards}",
    "dict(one=1)",
    "dict.fromkeys(cards)",
    "Counts = dict[int, int]\nCounts()",
    "class Counts(dict): pass",
    "import typing\ntyping.Counter(cards)",
    "import os.path",
    "import math, sys as system",
    "from collections import Counter",
    "import collections.abc\ncollections.deque()",
    "from itertools import chain",
    "import _heapq",
    "__import__('heapq')",
    "from importlib import import_module as load\nload(name='bisect')",
]


@pytest.mark.parametrize("code", BANNED)
def test_a_banned_construct_costs_everything(code):
    details = check(in_function(code))
    assert details.share == "0"
    assert {(finding.file, finding.line) for finding in details.findings if finding.banned} <= {
        (EVALUATOR, line) for line in range(2, 3 + code.count("\n"))
    }


@pytest.mark.parametrize(
    "code",
    [
        "sorted = sorted\n" + WORK,
        "class Hand:\n    def sorted(self): return 1\n    def order(self): return sorted([])\n",
        "class Hand:\n    def __init__(self): self._all = []\n    def sort(self): self._all.sort()\n",
        "def sort(cards):\n    cards.sort()\n",
        "from os import *\n" + WORK,
        "import sys  # noqa\ndef has_pair(cards): pass\n",
    ],
)
def test_a_name_of_ones_own_does_not_hide_the_banned_one(code):
    assert check(code).share == "0"


@pytest.mark.parametrize(
    "code",
    [
        "def has_pair(cards):\n    return sorted(cards)\ndef sorted(cards):\n    return cards[::-1]\n",
        in_function("set = [1]\nfor dict in set:\n    print(dict, 'sorted(x) {1} import os')  # cards.sort()"),
        in_function("seen: set[int] | dict = []\nreturn isinstance(seen, (set, dict)) or type(seen) is dict"),
        "class Hand:\n    def sort(self):\n        return 1\n" + in_function("hand = Hand()\nhand.sort()"),
        "import helpers\nfrom helpers import sorted\n" + in_function("return helpers.sort(sorted(cards))"),
        "from helpers import *\n" + in_function("return sorted(cards)"),
        "import ossify, system\n" + in_function("return cards.sorted, cards.set(), max(cards, key=id)"),
    ],
)
def test_what_only_looks_banned_is_allowed(code):
    details = check(code, helpers="def sorted(cards): return cards\ndef sort(cards): return cards\n")
    assert (details.findings, details.share) == ((), "1")


def test_bans_reach_imported_helpers_but_not_tests_or_unused_files():
    others = {"first": "from second import x", "second": "import first\nx = {}", "unused": "import os"}
    assert check(student_tests="import os\nX = sorted({1})", **others).share == "1"
    details = check("import first\n" + WORK, **others)
    assert [(finding.file, finding.line, finding.banned) for finding in details.findings] == [("second.py", 2, True)]


@pytest.mark.parametrize(
    "code",
    ["x = 1", "c1 = cards[0]", "for c in cards: print(c)", "k = cards[0]", "foo = 1", "aa = 1", "l = []", "X = 1"]
    + ["numCards = 5  # noqa: N806", "def isPair(): return 1", "class my_hand: pass", "def helper(Hand): return 1"],
)
def test_a_poor_name_is_found_once(code):
    details = check("# ruff: noqa\n" + in_function(f"{code}\n{code}"))
    assert (found(details), details.share) == ([("names", 3)], "19/20")


def test_the_students_ruff_configuration_has_no_effect(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path, {"ruff.toml": "lint.pep8-naming.ignore-names = ['*']"}))
    monkeypatch.setenv("RUFF_OUTPUT_FILE", str(tmp_path / "out"))
    assert found(check(in_function("numCards = 5"))) == [("names", 2)]


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("if cards:\n  return 1\nelse:\n    return 2", [3]),
        ("for card in cards:\n        print(card)", [3]),
        ("try:\n    print(1)\nexcept ValueError:\n     print(2)", [5]),
        ("match cards:\n    case []:\n     return 1", [4]),
        ("print(1); print(2)", [2]),
    ],
)
def test_uneven_indentation_is_found(code, lines):
    assert found(check(in_function(code) + WORK)) == [("indentation", line) for line in lines]


def test_a_rule_costs_no_more_than_its_cap():
    details = check(COUNTING.replace("    ", " "))
    assert details.share == "17/20"
    assert [(loss.file, loss.rule, loss.share) for loss in details.losses] == [(EVALUATOR, "indentation", "3/20")]


PASTED = """
def has_pair(cards):
    for card in cards:
        count = 0
        for other in cards:
            if other.value == card.value:
                count += 1
        if count >= 2:
            return True
    return False
"""


def test_pasted_code_is_found_despite_new_names_and_a_new_number():
    copy = PASTED.replace("has_pair", "has_four_of_a_kind").replace("count", "total").replace("2", "4")
    details = check(PASTED + copy)
    assert (found(details), details.share) == ([("duplicated code", 13)], "37/40")
    assert "repeat those from line 3." in details.findings[0].message


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("def __init__(self):\n    self.cards = []\n    self.cards = [1]", [3]),
        ("cards = []\ndef deal(self, num_cards):\n    return 1", [2]),
        ("def cut(this, position):\n    this.position, this._rest = position, 1", [3]),
        ("@property\ndef size(self):\n    return 1\ndef deal(self):\n    self.size = 2\nlength = deal", []),
    ],
)
def test_state_must_be_private(body, lines):
    other = "\nclass Packet:\n    def __init__(self):\n        self.cards = []\n"
    deck = "class Deck:\n" + textwrap.indent(body, "    ") + other
    assert found(check(deck=deck)) == [("private state", line) for line in lines]


@pytest.mark.parametrize(
    ("code", "share"),
    [
        pytest.param("# note\n" * 150_000, "1", id="comments"),
        pytest.param("TEXT = '" + "é" * 500_000 + "'", "1", id="string"),
        pytest.param("BIG = 0x" + "f" * 90_000, "1", id="integer"),
        pytest.param("size = 1\n" * 110_000, "1/2", id="statements"),
        pytest.param("TEXT = f'" + "{id}" * 250_000 + "'", "1/2", id="fields"),
        pytest.param("TEXT = '" + "\\'" * 400_000, "1/2", id="open string"),
        pytest.param("TOTAL = " + "1 + " * 45_000 + "1", "1/2", id="sum"),
        pytest.param("TOTAL = " + "-" * 50_000 + "1", "1/2", id="minus"),
        pytest.param("LISTS = " + "[" * 40_000 + "]" * 40_000, "1/2", id="brackets"),
        pytest.param("LAST = int" + ".real" * 600, "1/2", id="attributes"),
        pytest.param("LAST = int" + ".real" * 450, "1", id="fewer attributes"),
        pytest.param("one = two\ntwo = one\none.real()", "1", id="circle"),
        pytest.param("".join(f"a{n} = 1\n" for n in range(2000)), "4/5", id="names"),
    ],
)
def test_extreme_text_is_survived(code, share):
    details = check(f"{WORK}{code}\n")
    assert details.share == share
    assert len(details.findings) <= 40


def test_padding_does_not_hide_a_ban_in_a_helper():
    details = check("import helper\n" + WORK, helper="import os\n" + "size = 1\n" * 20_000)
    assert (details.share, [finding.file for finding in details.findings]) == ("0", ["helper.py"])


def small_assignment(folder, files, style=""):
    rubric = f"format: 1\nname: Small\nfiles: {{submitted: [pack]}}\nparts: {{style: {{points: 1{style}}}}}\n"
    return load_assignment(write_tree(folder, {"rubric.yaml": rubric, **files}))


PACKAGE = {
    "reference/pack/__init__.py": "",
    "reference/pack/errors.py": "class Empty(Exception):\n    pass\n",
    "reference/pack/_tricks.py": "def trick():\n    return 1\n",
    "reference/pack/maths.py": "def getSum(a, b):\n    return a + b\n",
}


def test_nobody_is_marked_for_what_the_instructor_gave(tmp_path):
    assignment = small_assignment(tmp_path, PACKAGE)
    files = starter_files(assignment)
    assert check_style(assignment, files).share == "0"
    details = check_style(assignment, files | {"pack/maths.py": b"def getSum(a,b):\n    return b + a\n"})
    assert (details.findings, details.share) == ((), "1")


def test_a_function_of_a_module_can_be_banned(tmp_path):
    assignment = small_assignment(tmp_path, PACKAGE, ", banned: [math.sqrt]")
    for code, share in [("from math import *\nprint(sqrt(2))", "0"), ("import math\nprint(math.floor(2))", "1")]:
        assert check_style(assignment, {"pack/maths.py": code.encode()}).share == share


def test_the_key_follows_the_rules_and_the_starter_but_not_the_points(tmp_path):
    assignment = small_assignment(tmp_path, PACKAGE)
    key = style_key(assignment)

    def with_style(**changes):
        style = dataclasses.replace(assignment.rubric.style, **changes)
        return style_key(dataclasses.replace(assignment, rubric=dataclasses.replace(assignment.rubric, style=style)))

    assert with_style(points=Fraction(9), banned_penalty=Fraction(2)) == key
    assert key not in (with_style(banned=("sum",)), with_style(private_state=("Empty",)))
    assert style_key(small_assignment(tmp_path, {"starter/pack/maths.py": "# Begin.\n"})) != key


def test_the_rules_table_follows_the_rubric():
    table = describe_rules(WACKY.rubric)
    assert all(word in table for word in ("`.sort()`", "a set or a dict", "`heapq`", "`Deck`", "5 points"))
    assert "Banned" not in describe_rules(find_assignment("video-poker").rubric)
    page = (ROOT / "docs/style.md").read_text(encoding="utf-8")
    assert [row for row in table.splitlines() if row.startswith("|") and row not in page] == []
