"""Which edits leave a program's patterns as they were, and which do not."""

import pytest
from helpers.notebooks import Text, notebook

from harness.insight.similarity.profiles import handed_out_patterns, profile_of

TALLY = """\
def tally(words, least):
    counts = {}
    for word in words:
        if len(word) > least:
            counts[word] = counts.get(word, 0) + 1
        else:
            least -= 1
    return counts
"""
SHELF = """\
class Shelf:
    def __init__(self):
        self.books = []

    def _is_full(self):
        return len(self.books) == 12

    def add(self, book):
        if self._is_full():
            raise ValueError("the shelf is full")
        self.books.append(book)
"""
ORIGINAL = TALLY + SHELF


def patterns(code, name="a.py"):
    data = code if isinstance(code, bytes) else code.encode()
    return profile_of({name: data}, frozenset()).patterns


def edited(old, new):
    assert old in ORIGINAL
    return ORIGINAL.replace(old, new)


def inserted(*lines):
    return edited("    return counts\n", "".join(f"    {line}\n" for line in (*lines, "return counts")))


SAME = {
    "variable": edited("counts", "seen"),
    "name of a builtin": edited("least", "min"),
    "attribute": edited("books", "_items"),
    "method": edited("_is_full", "_no_room"),
    "comment and docstring": edited("least):\n", 'least):  # Mine.\n    """Count."""\n'),
    "layout": edited("counts.get(word, 0) + 1", "(counts.get(\nword,\n0,\n)) + 1").replace("    ", "\t"),
    "line ends": edited("\n", "\r\n"),
    "annotations": edited("least):\n    counts =", "least: int) -> dict:\n    counts: dict ="),
    "order": SHELF + TALLY,
    "plainly idle": inserted("pass", "least = least", "assert True", "import os", "if False:", "    print(1)"),
    "idle chain": inserted("spare = len(words)", "more = spare * 2", "more += 1"),
    "idle loop": inserted("spare = 0", "for turn in range(3):", "    spare += turn"),
    "idle global": "UNUSED = 0\n" + ORIGINAL,
    "mirrored": edited("len(word) > least", "least < len(word)"),
    "mirrored equality": edited("len(self.books) == 12", "12 == len(self.books)"),
    "spelled out": edited("least -= 1", "least = least - 1"),
}
DIFFERENT = {
    "operator": edited("> least", ">= least"),
    "number": edited("12", "13"),
    "builtin": edited("len(word)", "sum(word)"),
    "method of a list": edited("append", "remove"),
    "which variable is used": edited("len(word)", "len(words)"),
    "assignment that is read": inserted("counts = dict(counts)"),
    "assignment with a call": inserted("spare = words.pop()"),
    "assignment to a global": inserted("global spare", "spare = 1"),
}


@pytest.mark.parametrize("edit", SAME)
def test_a_disguise_changes_no_pattern(edit):
    assert patterns(SAME[edit]) == patterns(ORIGINAL) != frozenset()


@pytest.mark.parametrize("edit", DIFFERENT)
def test_other_code_has_other_patterns(edit):
    assert patterns(DIFFERENT[edit]) != patterns(ORIGINAL)


def test_a_reworded_message_costs_one_pattern():
    assert len(patterns(ORIGINAL) - patterns(edited("the shelf is full", "no more room"))) == 1


def test_a_notebook_has_the_patterns_of_its_code_cells():
    assert patterns(notebook(Text("# My work"), TALLY, SHELF), "a.ipynb") == patterns(ORIGINAL)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("in words:", "in words"),
        ("least):", "least)"),
        ("counts = {}", "counts = {"),
        ("    return counts", "   return counts"),
        ("least -= 1", "print 'short'"),
        ("least -= 1", "least -= 1\0"),
    ],
)
def test_a_syntax_error_costs_only_the_patterns_near_it(old, new):
    kept = patterns(edited(old, new)) & patterns(ORIGINAL)
    assert kept >= patterns(SHELF)
    assert len(kept & patterns(TALLY)) > len(patterns(TALLY)) / 2


def test_a_file_of_errors_is_compared_word_by_word():
    java = "".join(f"int total = size * {number};\n" for number in range(30))
    assert len(patterns(java)) >= 30
    assert patterns(java.replace("size", "width")) == patterns(java)


def test_a_table_that_the_starter_never_reads_is_still_handed_out():
    starter = "LIMIT = 12\n"
    own = "def is_over(size):\n    return size > LIMIT\n"
    handed_out = handed_out_patterns([{"a.py": starter.encode()}])
    assert patterns(starter + own) > patterns(own)
    assert profile_of({"a.py": (starter + own).encode()}, handed_out).patterns == patterns(own)
