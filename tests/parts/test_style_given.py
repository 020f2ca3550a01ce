"""Given code costs no style points, and excuses none of the student's own."""

import pytest
from helpers.engine import make_assignment

from harness.assignment.find import load_assignment
from harness.authoring.handout import handout_files
from harness.authoring.handout_folder import write_handout
from harness.parts.style.check import check_style

GIVEN = '''\
def load(path):
    """Given."""
    inFile = open(path)
    unused = 1
    words = inFile.read().split()
    return sorted(words)
'''
OWN = "\n\ndef first(words):\n    return min(words)\n"
STYLE = "style: {points: 1, lint: standard, banned: [sorted]}"


@pytest.fixture(scope="module", params=["assignment", "handout"])
def rules_broken(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("given")
    files = {"reference/m.py": GIVEN + OWN}
    assignment = make_assignment(folder / "course", files, ["m.py"], parts=STYLE, more="given: [m.load]")
    if request.param == "handout":
        write_handout(assignment, handout_files(assignment), folder / "out")
        assignment = load_assignment(folder / "out")
    return lambda code: [
        (found.line, found.rule) for found in check_style(assignment, {"m.py": code.encode()}).findings
    ]


@pytest.mark.parametrize(
    "given",
    [
        GIVEN,
        GIVEN.replace("sorted(words)", "sorted(\n        words\n    )"),
        GIVEN.replace("open(path)", "open('C:/words.txt')\n    print( 'here' )"),
    ],
)
def test_given_code_is_not_marked_even_after_small_edits(rules_broken, given):
    assert rules_broken(given + OWN) == []


def test_the_same_mistakes_in_the_students_own_code_are_marked(rules_broken):
    own = GIVEN.replace("load(path)", "first(path)")
    assert [line for line, _ in rules_broken(f"{GIVEN}\n\n{own}")] == [11, 12, 14]


def test_a_banned_call_cannot_be_hidden_in_a_given_function(rules_broken):
    hidden = GIVEN.replace("    unused = 1", "    if type(path) is list: return sorted(path)[0]")
    assert [line for line, _ in rules_broken(hidden + OWN)] == [4]


def test_given_code_alone_earns_no_style_points(rules_broken):
    assert len(rules_broken(GIVEN + OWN.replace("return min(words)", "pass"))) == 1
