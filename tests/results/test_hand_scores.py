"""From marks, comments and dismissals to points."""

import dataclasses
import random
from datetime import timedelta
from fractions import Fraction

import pytest
from helpers.sample_results import DEADLINE, HOSTILE, RUBRIC, adjustment, comment, details, scored, signature
from helpers.shown_points import printed
from msgspec.structs import replace

from harness.assignment.model import HandPart, View
from harness.assignment.style_rules import costs_in_force
from harness.reports.pages.junit import junit_xml
from harness.reports.pages.student_page import feedback_page
from harness.results.costs import part_costs
from harness.results.details import Finding, StyleDetails, UnlistedFindings
from harness.results.marks import Dismissal, Mark, Marking
from harness.results.model import Cause, GradedWith, Hold, Status
from harness.results.scores import details_of
from harness.results.style_score import style_score

ITEMS = {"Helpers": Fraction(6), "Names": Fraction(4)}
MARKED = dataclasses.replace(RUBRIC, hand_parts=(HandPart("design", Fraction(10), ITEMS),))
NAME = Finding(file="sums.py", line=2, rule="names", message="The name `x`")
BAN = Finding(file="sums.py", line=3, rule="banned", message="sorted is banned.", banned=True)


def mark(points, item="", possible=None):
    possible = possible or ITEMS.get(item, 10)
    return Mark(part="design", item=item, points=Fraction(points), possible=Fraction(possible), signature=signature())


def marked(*marks, comments=(), dismissed=(), style=None, adjustments=(), **facts):
    """Without design, and with no style finding, it earns 50."""
    dismissals = tuple(Dismissal(finding=finding, signature=signature()) for finding in dismissed)
    marking = Marking(marks=marks, comments=tuple(comments), dismissals=dismissals)
    parts = details() | ({"style": style} if style else {})
    return scored(*adjustments, parts=parts, rubric=MARKED, marking=marking, **facts)


def style_with(*findings, unlisted=()):
    score = style_score(["sums.py"], findings, unlisted, costs_in_force(RUBRIC.style))
    return StyleDetails(
        share=str(score.share),
        findings=findings,
        losses=tuple(score.losses),
        marked_files=("sums.py",),
        unlisted=unlisted,
    )


@pytest.mark.parametrize(
    ("marks", "total"),
    [
        ([], None),
        ([mark(6, "Helpers")], None),
        ([mark(0)], 50),
        ([mark(5, "Helpers"), mark(3, "Names")], 58),
        ([mark(7)], 57),
        ([mark(15, possible=20)], Fraction(115, 2)),  # The part was worth 20 when it was marked.
        ([mark(5, "Helpers"), mark(3, "An item that is gone", 4)], None),
    ],
)
def test_there_is_a_total_once_all_is_marked(marks, total):
    result = marked(*marks)
    assert (result.total, result.status) == (total, Status.WAITING if total is None else Status.GRADED)


def test_a_comment_alone_is_no_mark_and_takes_no_part_below_zero():
    comments = [comment("design", 2), comment("design", 3), comment("style", 1), comment("secret", 4)]
    assert marked(comments=comments).status is Status.WAITING
    assert marked(mark(9), comments=comments).total == 53
    assert marked(mark(4), comments=comments).total == 49


def test_lateness_and_adjustments_apply_to_marks_too():
    assert marked(mark(10), submitted_at=DEADLINE.due + timedelta(hours=1)).total == 54
    assert marked(adjustments=[adjustment("set", 4, "design")]).total == 54
    assert marked(mark(9), comments=[comment("design", 1)], adjustments=[adjustment("set", 4, "design")]).total == 54


@pytest.mark.parametrize(
    ("facts", "status"),
    [({"submitted": False}, Status.MISSING), ({"hold": Hold(cause=Cause.INTAKE, reason="Damaged")}, Status.HELD)],
)
def test_old_marks_give_no_grade_to_a_student_without_work(facts, status):
    by_hand_alone = dataclasses.replace(MARKED, suites=(), style=None, student_tests=None)
    result = scored(parts={}, rubric=by_hand_alone, marking=Marking(marks=(mark(9),)), **facts)
    assert (result.status, result.total) == (status, None)


def test_a_dismissed_ban_takes_its_penalty_with_it_and_the_other_findings_count():
    style = style_with(NAME, BAN)
    assert marked(mark(10), style=style).total == 47
    assert marked(mark(10), style=style, dismissed=[BAN]).total == Fraction(119, 2)
    result = marked(mark(10), style=style, dismissed=[BAN, NAME])
    assert (result.total, result.flags, details_of(result)["style"]) == (60, (), style)


def test_findings_that_are_not_listed_or_leave_a_file_unchecked_still_count():
    more_bans = (UnlistedFindings(file="sums.py", rule="banned", count=1),)
    assert marked(mark(10), style=style_with(BAN, unlisted=more_bans), dismissed=[BAN]).total == 47
    unread = replace(NAME, rule="not marked")
    assert marked(mark(10), style=style_with(unread), dismissed=[unread]).total == 55


@pytest.mark.parametrize(
    ("files", "findings", "style", "needs_a_look"),
    [
        ("new", [replace(NAME, line=9)], 5, True),
        ("new", [replace(NAME, line=8), replace(NAME, line=9)], 4, True),
        ("", [replace(NAME, line=9)], 4.5, False),
        ("", [replace(NAME, message="Other words")], 4.5, True),
        ("", [], 5, False),
    ],
)
def test_a_dismissal_follows_its_finding_only_where_that_is_certain(files, findings, style, needs_a_look):
    result = marked(style=style_with(*findings), dismissed=[NAME], graded_with=GradedWith(files=files))
    assert (result.parts["style"].earned, result.needs_second_look) == (style, needs_a_look)


def test_the_costs_that_are_shown_add_up():
    chance = random.Random(1)
    for _ in range(200):
        marks = [mark(Fraction(chance.randint(0, 28), 7), item) for item in ITEMS]
        comments = [comment(part, Fraction(chance.randint(1, 15), 3)) for part in ("design", "design", "style")]
        result = marked(*marks, comments=comments, style=style_with(NAME))
        for name in ("design", "style"):
            costs = part_costs(result.parts[name], MARKED)
            assert costs.graded + sum(loss.cost.shown for loss in costs.losses) == result.parts[name].possible


@pytest.mark.parametrize("view", View)
def test_every_view_has_the_comments_as_text_and_no_student_sees_the_marker(view):
    remarks = [comment("design", 1, f"<b>{HOSTILE}", file="sums.py", line=1), comment(text="Well done")]
    result = marked(mark(7), comments=remarks)
    page = feedback_page(result, {"sums.py": b"pass\n"}, MARKED, view).decode()
    text = printed(result, MARKED, view)
    for report in (page, text):
        assert "Well done" in report and "The mark: 7 / 10" in report
        assert "\x1b[2J" not in report and "earlier submission" not in report
    assert "<b>Marker:</b> &lt;b&gt;" in page and "ta1" not in page
    assert ("Marked by ta1" in text) == (view is View.ALL)
    assert b"6 / 10 points" in junit_xml(result, MARKED)
