"""What the rubric's `given` keeps in a starter file, and what else a starter keeps for students."""

import subprocess
import sys

import pytest
from helpers.engine import make_assignment
from helpers.support import write_tree

from harness.assignment.starter import starter_files
from harness.authoring.handout import handout_files, notes_on_given_code
from harness.errors import InputError

GAME = '''
import functools
import random
import string
from collections import Counter
from tiles import BLANK

FILE = "words.txt"
VALUES = {}
for letter in string.ascii_lowercase:
    VALUES[letter] = 1
VALUES.update(q=10)
_SOLUTION_TABLE = [1, 2]
words = ["solution"]
score = 0


def _read(path):
    # One line has them all.
    with open(path) as source:
        return source.readline().split()  # No commas.


def _solution_helper(word):
    return sorted(word, key=lambda letter: (VALUES[letter], letter))


@functools.cache
def load_words():
    """Do not change this."""
    words = [word for word in _read(FILE) if all(letter in VALUES for letter in word)]
    return words


def play(word):
    print(score, best(word))


def best(word):
    return _solution_helper(word)[_SOLUTION_TABLE[0]] + random.choice(list(Counter(word))) + BLANK


class _Node:
    def __init__(self):
        self.kind = "node"


class Hand:
    _SEPARATOR = ("-",)

    def __str__(self):
        return self._joined(_Node().kind)

    def _joined(self, text):
        return self._SEPARATOR[0].join(text)

    def _solution_method(self):
        return 1

    def size(self):
        return self._solution_method()


class Bag:
    def draw(self):
        return "a"


for score in range(3):
    print("solution")
'''
GIVEN = "given: [game.load_words, game.play, game.Hand.__str__, game.Bag]"
PROVIDED = {"words.txt": "ox No quiz", "tiles.py": "BLANK = '?'"}


def course(folder, more=GIVEN, source=GAME, files=None):
    tree = {f"reference/{name}": text for name, text in (PROVIDED | {"game.py": source}).items()}
    tree |= {"public_tests/test_it.py": "", **(files or {})}
    parts = "public: {points: 1}, student_tests: {points: 1}"
    return make_assignment(folder, tree, ["game.py"], provided=PROVIDED, parts=parts, more=more)


def printed(folder, starter, code):
    write_tree(folder, PROVIDED | {"game.py": starter})
    command = [sys.executable, "-c", f"from game import *\n{code}"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    return (done.stdout + done.stderr).strip()


def test_given_code_is_handed_out_whole_and_works_with_what_it_uses(tmp_path):
    assignment = course(tmp_path)
    starter = handout_files(assignment)["game.py"].decode()
    assert GAME[GAME.index("def _read") : GAME.index("def _solution_helper")] in starter
    assert GAME[GAME.index("@functools") : GAME.index("def best")] in starter
    assert "solution" not in starter.lower() and starter.count("raise NotImplementedError") == 2
    code = "print(load_words(), VALUES['q'], Hand(), Bag().draw(), score)"
    assert printed(tmp_path / "out", starter, code) == "['ox', 'quiz'] 10 n-o-d-e a 0"
    (note,) = notes_on_given_code(assignment)
    assert "FILE, VALUES, score, _read, _Node, Hand._SEPARATOR" in note and "Hand._joined" in note


def test_a_variable_may_be_given_and_one_that_needs_the_students_code_is_left_blank(tmp_path):
    source = "def load(): return [1]\ndef solve(): return 7\nwords = load()\nBEST = solve()\ndef show(): print(BEST)\n"
    starter = starter_files(course(tmp_path, "given: [game.load, game.words, game.show]", source))["game.py"]
    assert printed(tmp_path / "out", starter, "print(words); show()") == "[1]\nNone"


def test_a_script_with_given_helpers_is_still_to_be_written(tmp_path):
    source = "def ask():\n    return int(input('How many? ').strip().replace(',', ''))\n\nprint(ask() + 7)\n"
    starter = handout_files(course(tmp_path, "given: game.ask", source))["game.py"].decode()
    assert starter == source.replace("\nprint(ask() + 7)", "\n\nraise NotImplementedError")


def test_the_rest_of_the_solution_is_still_a_leak(tmp_path):
    with pytest.raises(InputError, match="holds the body of best") as refusal:
        handout_files(course(tmp_path, files={"starter/game.py": GAME}))
    assert "load_words" not in str(refusal.value) and "_read" not in str(refusal.value)


def test_an_instructors_own_starter_must_have_the_given_code(tmp_path):
    own = 'class Bag:\n    def draw(self):\n        """Draws."""\n        return "a"  # Always.\n'
    assert handout_files(course(tmp_path, "given: [game.Bag]", files={"starter/game.py": own}))["game.py"]
    with pytest.raises(InputError, match="Bag is given code, but starter/game.py does not have it"):
        handout_files(course(tmp_path, "given: [game.Bag]", files={"starter/game.py": own.replace('"a"', "1")}))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("game.load_word", "rubric.yaml:7: 'game.load_word' under 'given' is not defined.*mean 'game.load_words'"),
        ("game.load_words()", "Did you mean 'game.load_words'"),
        ("game.py.load_words", "Did you mean 'game.load_words'"),
        ("load_words", "needs its full name. Did you mean 'game.load_words'"),
        ("Hand.size", "Did you mean 'game.Hand.size'"),
        ("game.py", "is a whole file"),
        ("tiles.BLANK", "is provided"),
        ("zzz", "Write module.name"),
    ],
)
def test_a_wrong_name_is_explained(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        course(tmp_path, f"given: [{name}]")


def test_a_starter_keeps_the_imports_that_the_solution_uses(tmp_path):
    starter = starter_files(course(tmp_path, more=""))["game.py"].decode()
    assert starter.startswith(
        "import random\nimport string\nfrom collections import Counter\nfrom tiles import BLANK\n"
    )


def test_a_property_stays_a_property_however_it_is_made(tmp_path):
    source = """
        import functools

        def _lazy(method):
            return property(functools.cache(method))

        def setter():
            return 1

        class Box:
            def _get(self): return 7
            def _set(self, value): self._value = 7
            by_call = property(_get, _set, doc="The size.")
            by_lambda = property(lambda self: 7)

            @_lazy
            def by_own_decorator(self): return 7

            @functools.cached_property
            def cached(self): return 7

            @property
            def usual(self): return 7
            @usual.setter
            def usual(self, value): self._value = 7
    """
    starter = starter_files(course(tmp_path, "", source))["game.py"]
    code = "print([type(value).__name__ for name, value in vars(Box).items() if name[0] != '_'])\n"
    code += "print([bool(one.fset) for one in (Box.by_call, Box.by_lambda, Box.usual)], Box.by_call.__doc__)"
    kinds = ["property", "property", "property", "cached_property", "property"]
    assert printed(tmp_path / "out", starter, code) == f"{kinds}\n[True, False, True] The size."
    assert b"7" not in starter


def test_model_tests_are_secret_only_if_they_are_not_public(tmp_path):
    public = "from game import *\n\ndef test_best():\n    assert best('ox') == 'x' and best('quiz') == 'u' * 1 + ''\n"
    files = {"public_tests/test_it.py": public, "reference/student_tests.py": public}
    assert handout_files(course(tmp_path, files=files))["public_tests/test_it.py"] == public.encode()
    more = f"{public}\ndef test_more():\n    assert best('a')\n"
    with pytest.raises(InputError, match="student_tests.py holds the model tests"):
        handout_files(
            course(tmp_path, files={**files, "reference/student_tests.py": more, "starter/student_tests.py": more})
        )
