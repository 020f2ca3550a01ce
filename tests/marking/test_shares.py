"""Which students are marked as one."""

from helpers.sample_results import comment, scored
from msgspec.structs import replace

from harness.marking.shares import teams
from harness.results.marks import Marking
from harness.results.model import GradedWith


def test_only_partners_with_the_same_files_and_marking_are_marked_once():
    results = [
        scored(student="a", partners=("b", "c", "d")),
        scored(student="b", partners=("a", "c", "d")),
        scored(student="c", partners=("a", "b", "d"), graded_with=GradedWith(files="mended")),
        scored(student="d", partners=("a", "b", "c"), marking=Marking(comments=(comment(),))),
        scored(student="e"),
        scored(student="f"),
        scored(student="g", receipt="1", partners=("h", "i")),
        scored(student="h", receipt="1", partners=("g",)),
        scored(student="i", receipt="2", partners=("g",)),
        scored(student="j", submitted=False),
    ]
    found = ["".join(result.student for result in team) for team in teams(results)]
    assert found == ["ab", "c", "d", "e", "f", "gh", "i"]


def test_partners_with_the_same_marks_from_two_rows_stay_together():
    first = comment()
    second = replace(first, signature=replace(first.signature, marker="ta2", source="v123456"))
    results = [
        scored(student="a", partners=("b",), marking=Marking(comments=(first,))),
        scored(student="b", partners=("a",), marking=Marking(comments=(second,))),
    ]
    assert teams(results) == [results]
