import dataclasses

import pytest
from helpers.sample_results import RUBRIC, scored

from harness.assignment.model import View
from harness.results.json_files import encode
from harness.results.model import Cause, Hold
from harness.results.views import visible

WORDS = {"PUBLIC", "RELEASE", "SECRET", "OWN", "BUGS"}


@pytest.mark.parametrize(
    ("view", "hints", "shown"),
    [
        ("public", "all", "PUBLIC OWN"),
        ("release", "all", "PUBLIC RELEASE OWN"),
        ("all", "all", "PUBLIC RELEASE SECRET OWN BUGS"),
        ("public", "release", "PUBLIC OWN"),
        ("release", "release", "PUBLIC RELEASE OWN BUGS"),
        ("public", "public", "PUBLIC OWN BUGS"),
    ],
)
def test_a_view_keeps_the_points_and_no_word_of_a_more_hidden_tier(view, hints, shown):
    rubric = dataclasses.replace(RUBRIC, student_tests=dataclasses.replace(RUBRIC.student_tests, hints=View(hints)))
    whole = scored()
    seen = visible(whole, View(view), rubric)
    assert {word for word in WORDS if word.encode() in encode(seen)} == set(shown.split())
    assert [part.earned for part in seen.parts.values()] == [10, 25, 5, 5, 5]
    assert seen.total == whole.total


@pytest.mark.parametrize("view", list(View))
@pytest.mark.parametrize("cause", list(Cause))
def test_a_hold_from_grading_may_name_a_hidden_test_so_only_the_full_view_gives_it(view, cause):
    seen = visible(scored(parts={}, hold=Hold(cause=cause, reason="SECRET")), view, RUBRIC)
    assert seen.held
    assert (b"SECRET" in encode(seen)) == (view is View.ALL or cause is Cause.INTAKE)
