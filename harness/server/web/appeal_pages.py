"""The pages and forms of appeals."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db import transaction
from django.http import HttpResponse

from harness.marking.shares import piece_of_work
from harness.marking.typed_points import read_points
from harness.results.adjustments import AdjustmentRequest
from harness.results.grade_changes import describe_change
from harness.results.model import Action, Part, Result
from harness.results.wording import points
from harness.server import appeals, history
from harness.server.editions import rubric_of
from harness.server.errors import Refusal
from harness.server.marking_list import MarkingList
from harness.server.models import Appeal, CourseAssignment
from harness.server.student_work import StudentWork
from harness.server.web.pages import done, page
from harness.server.web.visit import Visit, not_found

_LONGEST_TIME_TO_APPEAL = timedelta(days=731)


class _Partners(NamedTuple):
    """The others whose grade is for the same piece of work."""

    alike: list[Result]  # They have the same points for the part, so new ones can be theirs too.
    apart: list[Result]


def ask(visit: Visit, assignment_id: int) -> HttpResponse:
    appeals.ask(visit.work(assignment_id), visit.field("part"), visit.request.POST.get("reason", ""))
    return done(visit, "Your appeal has been sent. The answer will appear on this page.", "assignment", assignment_id)


def appeal_list(visit: Visit, assignment_id: int) -> HttpResponse:
    assignment = visit.assignment(assignment_id)
    found = list(assignment.appeals.select_related("person"))
    works = {appeal.pk: StudentWork(appeal.person, assignment, visit.course, visit.now) for appeal in found}
    marking = MarkingList(assignment)
    results = marking.store.read_for_marking()
    return page(
        visit,
        "appeals.html",
        listed=assignment,
        rubric=rubric_of(assignment),
        waiting=[appeal for appeal in found if appeal.answered_at is None],
        answered=[appeal for appeal in found if appeal.answered_at],
        works=works,
        partners=lambda work, part: _partners(work, part, results),
        marking_key=marking.key_of,
        points_of=appeals.points_of,
        longest=appeals.LONGEST_TEXT,
    )


def _partners(work: StudentWork, part: str, results: list[Result]) -> _Partners:
    partners = _Partners([], [])
    own = next((result for result in results if work.result and result.student == work.result.student), None)
    for other in results:
        if own and other is not own and piece_of_work(other) == piece_of_work(own):
            is_alike = _points(other, part) == _points(own, part) and not other.has_total_by_hand
            (partners.alike if is_alike else partners.apart).append(other)
    return partners


def _points(result: Result, part: str) -> str:
    return points(result.parts.get(part, Part()).earned)


def answer(visit: Visit, assignment_id: int, appeal_id: int) -> HttpResponse:
    appeal = visit.assignment(assignment_id).appeals.filter(pk=appeal_id).first()
    if appeal is None:
        raise not_found()
    work = visit.student_work(assignment_id, appeal.person_id)
    request = _adjustment(visit, appeal, work)
    students = [work.result] if work.result else []
    if visit.field("partners"):
        students += _partners(work, appeal.part, work.store.read_for_marking()).alike
    text = visit.request.POST.get("answer", "")
    appeals.answer(appeal, [result.student for result in students], text, request, visit.person, visit.now)
    message = f"Answered {appeal.person}."
    for before in students if request else ():
        after = work.store.read(before.student)
        part_change = f"{appeal.part} {_points(before, appeal.part)} -> {_points(after, appeal.part)}"
        message += f" {after.student}: {part_change}, and the grade {describe_change(before, after)}."
    return done(visit, message, "appeals", assignment_id)


def _adjustment(visit: Visit, appeal: Appeal, work: StudentWork) -> AdjustmentRequest | None:
    if not visit.field("points"):
        return None
    if work.result is None or appeal.part not in work.result.parts:
        raise Refusal(f"This student has no part '{appeal.part}' any more. Answer without points.")
    if work.result.has_total_by_hand:
        raise Refusal("This student's total was set by hand, so new points for a part would not change it.")
    amount = read_points(visit.field("points"), work.store.rubric.points[appeal.part], appeal.part)
    return AdjustmentRequest(Action.SET, amount, appeal.part)


@transaction.atomic
def move_last_day(visit: Visit, assignment_id: int) -> HttpResponse:
    return done(visit, set_last_day(visit, visit.assignment(assignment_id)), "appeals", assignment_id)


def set_last_day(visit: Visit, assignment: CourseAssignment) -> str:
    """Take the form's last day for appeals, and say what it means."""
    typed = visit.field("appeals_until")
    try:
        last_day = date.fromisoformat(typed) if typed else None
    except ValueError:
        raise Refusal(f"Give the last day for appeals as in 2027-03-15, not '{typed}'.") from None
    if last_day and last_day > visit.now.date() + _LONGEST_TIME_TO_APPEAL:
        raise Refusal(f"{last_day} is more than two years away. Check the year.")
    text = f"Appeals are taken until the end of {last_day}." if last_day else "No appeals are taken."
    if last_day != assignment.appeals_until:
        assignment.update(appeals_until=last_day)
        history.record(visit.person, text, assignment)
    return text
