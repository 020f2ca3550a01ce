"""A student's request for a second look at one part of a published grade, and the staff's answer."""

import dataclasses
from collections.abc import Sequence
from datetime import date, datetime
from http import HTTPStatus

from django.db import transaction

from harness.grading.adjust_grade import add_adjustments
from harness.reports import publish
from harness.results.adjustments import AdjustmentRequest
from harness.results.wording import out_of, part_title
from harness.server import clocks, history
from harness.server.errors import Refusal
from harness.server.granted_time import feedback_time
from harness.server.models import Appeal, Person
from harness.server.student_work import StudentWork

LONGEST_TEXT = 2000
_LOCK_SECONDS = 20
_REASON = "Changed on appeal"


def _day(work: StudentWork, when: datetime) -> date:
    return clocks.local_time(when, work.course, work.assignment).date()


def last_day(work: StudentWork) -> date | None:
    """A student whose extension kept their feedback back has as many days to appeal as the class."""
    for_the_class = work.assignment.appeals_until
    published_at = work.assignment.published_at
    if for_the_class is None or published_at is None:
        return for_the_class
    seen_at = feedback_time(work.rubric.deadline, work.grants, published_at)
    return for_the_class + (_day(work, seen_at) - _day(work, published_at))


def is_open(work: StudentWork) -> bool:
    """Appeals are taken until the end of their last day, on the assignment's clocks."""
    until = last_day(work)
    return work.sees_grade and until is not None and _day(work, work.now) <= until


def appeals_of(work: StudentWork) -> list[Appeal]:
    return list(work.assignment.appeals.filter(person=work.person))


def parts_to_appeal(work: StudentWork) -> list[str]:
    """Each part that has its points may be appealed once."""
    if work.result is None or not is_open(work):
        return []
    appealed = {appeal.part for appeal in appeals_of(work)}
    return [name for name, part in work.result.parts.items() if part.earned is not None and name not in appealed]


def points_of(work: StudentWork, part: str) -> str:
    """As in "7 / 10", or nothing if the student has no such part now."""
    if work.result is None or part not in work.result.parts:
        return ""
    return out_of(work.result.parts[part].earned, work.result.parts[part].possible)


def _checked_text(typed: str, what: str) -> str:
    text = "\n".join(typed.strip().splitlines())
    if not text or len(text) > LONGEST_TEXT:
        raise Refusal(f"Give {what}, of up to {LONGEST_TEXT} characters.")
    return text


@transaction.atomic
def ask(work: StudentWork, part: str, reason: str) -> None:
    if not is_open(work):
        raise Refusal("This assignment takes no appeals now. Ask your instructor.", HTTPStatus.FORBIDDEN)
    if part not in parts_to_appeal(work):
        raise Refusal("Choose a part that has its points, and that you have not asked about already.")
    work.assignment.appeals.create(
        person=work.person,
        part=part,
        reason=_checked_text(reason, "your reason"),
        asked_at=work.now,
        points_before=points_of(work, part),
    )
    history.record(work.person, f"Asked for a second look at {part}.", work.assignment)


def answer(
    appeal: Appeal, students: Sequence[str], text: str, request: AdjustmentRequest | None, by: Person, now: datetime
) -> None:
    """`request` is applied to `students`, which are ids in the results."""
    text = _checked_text(text, "an answer")
    store = appeal.assignment.store
    with store.lock(seconds=_LOCK_SECONDS):  # It also keeps two answers apart.
        appeal.refresh_from_db()
        if appeal.answered_at:
            message = f"{appeal.answered_by} has answered this in the meantime, so yours was not sent: {text}"
            raise Refusal(message, HTTPStatus.CONFLICT)
        record = f"Answered the appeal of {appeal.person.key} about {appeal.part}"
        if request:
            for student in students:  # After a crash, giving the answer again makes no second adjustment.
                add_adjustments(store, student, [dataclasses.replace(request, made_by=by.key)], _REASON, publish)
            new_points = out_of(request.amount, store.rubric.points[appeal.part])
            record += f", and set {part_title(appeal.part)} to {new_points} for {' and '.join(students)}"
        with transaction.atomic():
            appeal.answer = text
            appeal.answered_by = by.key
            appeal.answered_at = now
            appeal.save()
            history.record(by, f"{record}.", appeal.assignment)
