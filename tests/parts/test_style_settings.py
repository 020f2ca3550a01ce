"""The rubric's settings for style: allowed names, costs and lint, and the losses that they lead to."""

import textwrap
from dataclasses import replace
from fractions import Fraction

import pytest
from helpers.engine import as_files, make_assignment
from helpers.support import ROOT, write_tree
from helpers.tidy_solutions import COUNTING, DECK, SORTING, TYPED

from harness.assignment.find import load_assignment
from harness.assignment.lint_rules import stable_codes
from harness.assignment.model import Rubric
from harness.authoring.student_rubric import student_rubric
from harness.errors import InputError
from harness.parts.style.check import check_style
from harness.parts.style.handout_text import describe_rules
from harness.parts.style.key import style_key
from harness.parts.style.rules.standard import MISTAKE_OF_CODE
from harness.results import json_files

REFERENCE = "def work(items):\n    return items\n"
STANDARD = "lint: standard"
LINT = "common mistakes"


@pytest.fixture
def assignment(tmp_path):
    def make(settings, submitted=("work.py",), **starters):
        files = {f"reference/{name}": REFERENCE for name in submitted}
        files |= {f"starter/{name}.py": text for name, text in starters.items()}
        return make_assignment(tmp_path, files, submitted, parts=f"style: {{points: 10, {settings}}}")

    return make


def marked(assignment, code, **others):
    files = {"work.py": code} | {f"{name}.py": text for name, text in others.items()}
    details = check_style(assignment, as_files(files))
    assert Fraction(details.share) + sum(Fraction(loss.share) for loss in details.losses) == 1
    return details


def losses(details):
    return [(loss.file, loss.rule, loss.share) for loss in details.losses]


def in_function(code):
    return "def work(items):\n" + textwrap.indent(code, "    ") + "\n"


# For each rule, the body of a function that breaks it on its last line, and words of the message.
MISTAKES = {
    "S307": ("return eval(items)", "run any text"),
    "S102": ("exec(items)", "run any text"),
    "E722": ("try: print(items)\nexcept: print(0)", "catches every error"),
    "F403": ("return items\nfrom math import *", "`import *`"),
    "F401": ("import os.path", "You import `os.path`"),
    "F841": ("print('é')\nprint('é', (größe := 1))", "`größe` gets a value"),
    "F811": ("def inner(): return 1\ndef inner(): return 2", "`inner` is defined a second time"),
    "unreachable-code": ("if items: return 1\nelse: raise ValueError\nprint(items == None)", "can never run"),
    "B015": ("items == True", "throws it away"),
    "B018": ("items.reverse", "throws it away"),
    "E711": ("return items != None", "`is None`"),
    "E712": ("return items == False", "`if not found:`"),
    "F632": ("return items is 5", "very same object"),
    "A001": ("return [max for max in items]", "your `max` hides it"),
    "A002": ("def inner(list): return list", "your `list` hides it"),
    "B006": ("def inner(seen=[]): return seen", "every call shares it"),
}


@pytest.mark.parametrize("code", MISTAKE_OF_CODE)
def test_each_standard_rule_finds_its_mistake_once_and_is_documented(assignment, code):
    body, words = MISTAKES[code]
    source = in_function(f"{body}  # noqa  # ruff: ignore[{code}]")
    source = source.replace("    from math", "from math")  # Python allows `import *` only outside a function.
    details = marked(assignment(STANDARD), source)
    assert [(found.rule, found.line) for found in details.findings] == [(LINT, body.count("\n") + 2)]
    assert words in details.findings[0].message
    assert losses(details) == [("work.py", LINT, "3/20")]
    assert stable_codes(code) == {code}
    assert f"`{code}`" in (ROOT / "docs/style.md").read_text(encoding="utf-8")


CARELESS = "import os, sys\nfrom math import *\n" + in_function(
    "try: total = eval(items)\nexcept: return 0\nreturn total\nprint('done')"
)


def test_lint_is_off_unless_it_is_asked_for_and_then_takes_up_to_60_percent(assignment):
    for settings in ("", "lint: none", "lint: off", "lint: []", "lint: standard, rules: {lint: off}"):
        assert marked(assignment(settings), CARELESS).findings == ()
    details = marked(assignment(STANDARD), CARELESS)
    assert (len(details.findings), details.share) == (5, "2/5")
    assert details.findings[0].message.endswith("at no further cost: `sys` on line 1.")
    assert "has lost the most" in details.notes[0]


ORDINARY = [
    "from turtle import *\nforward(10)\n",
    "import pandas\n" + in_function("return pandas.DataFrame(items)[items.done == True]"),
    "class Node:\n    def __init__(self, id, next=None):\n        self.pair = (id, next)\n",
    in_function("try:\n    return int(items)\nexcept ValueError as error:\n    return 0"),
    in_function("try:\n    items < 1\nexcept TypeError:\n    return 0"),
    in_function("first, rest = items\nfor turn in range(3):\n    print(first)"),
    in_function("return items\n'''Old code.'''\nraise NotImplementedError"),
    in_function("print(items)\nreturn\nyield"),
    in_function("for item in items:\n    if item:\n        return 1\n    else:\n        break\nreturn 0"),
    in_function("if items:\n    return 1\nelif items is None:\n    return 2\nreturn 3"),
    in_function("with items:\n    raise ValueError\nreturn 3"),
]


@pytest.mark.parametrize("code", ORDINARY, ids=range(len(ORDINARY)))
def test_ordinary_code_has_no_common_mistake(assignment, code):
    assert marked(assignment(STANDARD), code).findings == ()


@pytest.mark.parametrize("evaluator", [COUNTING, SORTING, TYPED], ids=["counting", "sorting", "typed"])
def test_tidy_solutions_of_wacky_poker_have_none_either(evaluator):
    wacky = load_assignment(ROOT)
    rubric = replace(wacky.rubric, style=replace(wacky.rubric.style, lint=("standard",)))
    files = as_files({"poker_hand_evaluator.py": evaluator, "deck.py": DECK})
    assert check_style(replace(wacky, rubric=rubric), files).findings == ()


def test_what_the_starter_dictates_is_no_mistake_even_on_an_edited_line(assignment):
    starter = "from card import hand\nfrom math import *\ndef work(list, seen=[]):\n    return 0\ndef more(): pass\n"
    code = (
        "from card import Card, hand\nfrom math import *  # Given.\nfrom helpers import more\n"
        "def work(list: str, seen=[]):\n    return Card(list), seen\n    return 0\n"
        "def helper(hand):\n    return hand\n"
    )
    given = assignment(STANDARD, work=starter)
    assert marked(given, code).findings == ()
    assert [found.line for found in marked(given, f"from os import *\n{code}").findings] == [1]


def test_a_package_may_pass_names_on(tmp_path):
    files = {"reference/pack/__init__.py": REFERENCE}
    package = make_assignment(tmp_path, files, ["pack"], parts="style: {points: 1, lint: [standard, N999, INP]}")
    code = "from .one import first\nfrom .two import *\n" + REFERENCE
    assert check_style(package, as_files({"pack/__init__.py": code})).share == "1"


@pytest.mark.parametrize(
    ("settings", "body", "rules"),
    [
        (STANDARD, "c = 1", ["names"]),
        (STANDARD, "list = 1", [LINT]),
        ("lint: standard, rules: {names: off}", "c = 1", [LINT]),
        ("lint: standard, banned: [sum]", "sum = 1\nreturn sum", []),
        ("lint: [E741, N]", "l = myList = 1", ["names", "names"]),
        ("lint: [N], rules: {names: off}", "myList = 1", [LINT]),
        ("lint: [E7]", "print(1); print(2)", ["indentation"]),
        ("lint: [standard, E741], allowed_names: [l, max]", "l = max = 1\nreturn l, max", []),
        ("lint: standard, lint_ignore: E7", "return items == True", []),
        ("lint: unused-variable", "import os\nsize = 1", [LINT]),
        ("lint: [f841, F401]", "import os\nsize = 1", [LINT, LINT]),
        ("rules: {indentation: off}", "if items:\n print(1); print(2)", []),
        ("allowed_names: [y, no, dT]", "y = no = dT = items", []),
        ("allowed_names: y", "y = z = Y = items", ["names", "names"]),
    ],
)
def test_a_fault_counts_under_one_rule_of_those_in_force(assignment, settings, body, rules):
    assert [found.rule for found in marked(assignment(settings), in_function(body)).findings] == rules


def test_another_rule_of_ruffs_has_its_code_and_counts_once(assignment):
    details = marked(assignment("lint: [E731]"), in_function("one = lambda: 1\ntwo = lambda: 2"))
    (found,) = details.findings
    assert found.message.endswith("(ruff's rule E731). The same kind of mistake, at no further cost: line 3.")


def test_a_group_is_no_prefix_of_other_groups():
    assert "F401" in stable_codes("F") and "FA100" not in stable_codes("F")
    assert {"PLC0414", "PLW0127"} <= stable_codes("PL")


TWO_NAMES = in_function("a = b = items")
MANY_NAMES = in_function(" = ".join(f"a{number}" for number in range(25)) + " = items")


@pytest.mark.parametrize(
    ("settings", "code", "lost", "note"),
    [
        ("", TWO_NAMES, [("work.py", "names", "1/10")], ""),
        ("rules: {names: {percent_each: 3}}", TWO_NAMES, [("work.py", "names", "3/100")], ""),
        ("rules: {names: {max_percent: 4}}", TWO_NAMES, [("work.py", "names", "1/50")], "has lost the most"),
        ("rules: {names: {percent_each: 0}}", TWO_NAMES, [], "are advice"),
        ("", MANY_NAMES, [("work.py", "names", "1/5")], "5 more findings"),
        (
            "lint: standard, rules: {names: {max_percent: 90}}",
            CARELESS + MANY_NAMES.replace("work", "more"),
            [("work.py", "names", "9/20"), ("work.py", LINT, "1/20")],
            "cannot lose more than its own share",
        ),
        ("", "def work(:", [("work.py", "not marked", "1/2")], ""),
        ("banned: [sum]", TWO_NAMES + "sum([])", [("", "banned", "1")], "all the style points"),
    ],
    ids=["plain", "cheaper", "capped", "advice", "unlisted", "floored", "unmarked", "banned"],
)
def test_the_losses_and_the_share_add_up(assignment, settings, code, lost, note):
    details = marked(assignment(settings, ["work.py", "other.py"]), code, other=REFERENCE)
    notes = " ".join(details.notes)
    assert losses(details) == lost
    assert note in notes and bool(note) == bool(notes) and "%" not in notes


def test_a_helper_too_big_to_check_for_bans_is_a_loss_of_everything(assignment):
    details = marked(assignment("banned: [sum]"), "import big\n" + REFERENCE, big="size = 1\n" * 20_000)
    assert losses(details) == [("", "not marked", "1")]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("lint: [F401, F9999]", "unknown rule 'F9999' under 'lint'."),
        ("lint: standrad", "Did you mean 'standard'?"),
        ("lint: true", "Write standard, or a list"),
        ("lint: ", "must be none, standard or a list"),
        ("lint: [E999]", "has been removed"),
        ("lint: [B909]", "is in preview"),
        ("lint_ignore: [unused-imports]", "Did you mean 'unused-import'?"),
        ("allowed_names: 'x, y'", "such as [x, y]"),
        ("allowed_names: {x: y}", "must be a list"),
        ("rules: {duplicated code: off}", "Did you mean 'duplicated_code'?"),
        ("rules: {names: 5}", "must be off, or a cost such as"),
        ("rules: {names: {percent_each: 50}}", "Set 'max_percent' to 50 or more."),
        ("rules: {names: {max_percent: 101}}", "at most 100"),
        ("rules: {names: {percent_each: 0.1}}", "a whole number"),
        ("rules: {lint: {percent_each: 5}}", "Add 'lint: standard'"),
    ],
)
def test_a_bad_setting_is_an_error_with_its_line(assignment, settings, words):
    with pytest.raises(InputError, match=r"rubric\.yaml:6: ") as error:
        assignment(settings)
    assert words in str(error.value)


SETTINGS = [
    "allowed_names: [y, no, on, 'null']",
    "lint: [standard, D103]",
    "lint_ignore: [E712]",
    "rules: {indentation: off, names: {percent_each: 0}, lint: {percent_each: 5, max_percent: 25}}",
]


def test_the_settings_reach_the_handout_and_the_results_folder(assignment, tmp_path):
    rubric = assignment(", ".join([*SETTINGS, "files: work.py"])).rubric
    files = {"rubric.yaml": student_rubric(rubric, ["work.py"], ["work.py"]), "grader/work.py": ""}
    assert load_assignment(write_tree(tmp_path / "handout", files)).rubric.style == rubric.style
    assert json_files.decode(json_files.encode(rubric, exact=True), Rubric) == rubric


def test_each_setting_makes_stored_results_stale(assignment):
    keys = {style_key(assignment(", ".join(SETTINGS[:count]))) for count in range(len(SETTINGS) + 1)}
    assert len(keys) == len(SETTINGS) + 1


def test_the_handouts_table_follows_the_settings(assignment):
    table = describe_rules(assignment(", ".join(SETTINGS)).rubric)
    assert "you may also use `y`, `no`, `on` and `null`. | Nothing; this is advice |" in table
    assert "`== None`" in table and "`D103`" in table and "5% of the file's share for each kind, up to 25%" in table
    assert not any(words in table for words in ("Indentation", "`== True`", "Docstrings and annotations are optional"))
    assert "Common mistakes" not in describe_rules(assignment("").rubric)
