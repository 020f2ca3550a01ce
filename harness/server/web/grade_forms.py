"""The forms with which an instructor changes an assignment's grades. Each records who sent it."""

import dataclasses
from http import HTTPStatus

from django.db import transaction
from django.http import HttpResponse

from harness.assignment.model import View
from harness.grading.adjust_grade import add_adjustments, withdraw_adjustment
from harness.reports import publish as reports
from harness.results import adjustments
from harness.results.adjustments import AdjustmentRequest, FieldNames
from harness.results.grade_changes import describe_change
from harness.results.model import Action
from harness.results.store import Store
from harness.results.wording import describe_adjustment
from harness.server import extensions, history
from harness.server.editions import rubric_of
from harness.server.errors import Refusal
from harness.server.models import Attempt, CourseAssignment, Extension, Person
from harness.server.student_work import StudentWork
from harness.server.web.appeal_pages import set_last_day
from harness.server.web.pages import done
from harness.server.web.student_pages import feedback_in_view
from harness.server.web.visit import Visit, not_found

_FIELD_NAMES = FieldNames(set="Setting", add="“Add points”", extend="An extension")
_LOCK_SECONDS = 20
_LONGEST_REASON = 500


def regrade(visit: Visit, assignment_id: int) -> HttpResponse:
    assignment = visit.assignment(assignment_id)
    with transaction.atomic():
        assignment.update(regrade_asked_by=visit.person.key)
        history.record(visit.person, "Asked for a regrade.", assignment)
    return done(visit, "The regrade has begun.", "overview", assignment_id)


def _view(text: str) -> View:
    try:
        return View(text)
    except ValueError:
        raise Refusal("Choose a view: public, release or all.") from None


def publish(visit: Visit, assignment_id: int) -> HttpResponse:
    view = _view(visit.field("view")).value
    return _set_published(visit, assignment_id, view, f"Published the grades, with the view '{view}'.")


def unpublish(visit: Visit, assignment_id: int) -> HttpResponse:
    return _set_published(visit, assignment_id, "", "Unpublished the grades.")


@transaction.atomic
def _set_published(visit: Visit, assignment_id: int, view: str, text: str) -> HttpResponse:
    assignment = visit.assignment(assignment_id)
    published_at = assignment.published_at or visit.now
    assignment.update(published_view=view, published_at=published_at if view else None)
    history.record(visit.person, text, assignment)
    if "appeals_until" in visit.request.POST:
        text += f" {set_last_day(visit, assignment)}"
    return done(visit, text, "overview", assignment_id)


def preview_feedback(visit: Visit, assignment_id: int, person_id: int, view: str) -> HttpResponse:
    """What the student would read if the grades were published with this view."""
    return feedback_in_view(visit.student_work(assignment_id, person_id), _view(view))


def _reason(visit: Visit) -> str:
    reason = visit.field("reason")
    if not reason or len(reason) > _LONGEST_REASON:
        raise Refusal(f"Give a reason, of up to {_LONGEST_REASON} characters. The student's feedback shows it.")
    return reason


def _extend(visit: Visit, assignment: CourseAssignment, person: Person | None) -> str:
    days = adjustments.request_extend(visit.field("days"), rubric_of(assignment), _FIELD_NAMES).amount
    reopens = bool(person and visit.field("reopens"))
    return extensions.grant(assignment, person, days, _reason(visit), visit.person, reopens=reopens)


def extend_everyone(visit: Visit, assignment_id: int) -> HttpResponse:
    return done(visit, _extend(visit, visit.assignment(assignment_id), None), "overview", assignment_id)


def extend_student(visit: Visit, assignment_id: int, person_id: int) -> HttpResponse:
    work = visit.student_work(assignment_id, person_id)
    return done(visit, _extend(visit, work.assignment, work.person), "student", assignment_id, person_id)


def withdraw_extension(visit: Visit, extension_id: int) -> HttpResponse:
    extension = Extension.objects.filter(pk=extension_id).first()
    if extension is None:
        raise not_found()
    text = "" if extension.is_withdrawn else extensions.withdraw(extension, visit.person)
    if extension.person_id is None:
        return done(visit, text, "overview", extension.assignment_id)
    return done(visit, text, "student", extension.assignment_id, extension.person_id)


def _result_id(work: StudentWork) -> str:
    if work.result is None:
        raise Refusal("This student is not in the results yet. Try again in a moment.", HTTPStatus.CONFLICT)
    return work.result.student


def _adjustment(visit: Visit, store: Store) -> AdjustmentRequest:
    action, _, part = visit.field("action").partition(" ")
    if action in (Action.SET.value, Action.ADD.value) and not visit.field("points"):
        raise Refusal("Give the number of points.")
    if action == Action.SET.value:
        return adjustments.request_set(f"{part}={visit.field('points')}", store.rubric, _FIELD_NAMES)
    if action == Action.ADD.value:
        return adjustments.request_add(visit.field("points"), store.rubric, _FIELD_NAMES)
    if action == Action.EXCUSE.value:
        return AdjustmentRequest(Action.EXCUSE)
    raise Refusal("Choose what to adjust.")


def adjust(visit: Visit, assignment_id: int, person_id: int) -> HttpResponse:
    work = visit.student_work(assignment_id, person_id)
    student = _result_id(work)
    request = dataclasses.replace(_adjustment(visit, work.store), made_by=visit.person.key)
    reason = _reason(visit)
    with work.store.lock(seconds=_LOCK_SECONDS):
        adjusted = add_adjustments(work.store, student, [request], reason, reports)
    [(made, is_new)] = adjusted.adjustments
    text = "That adjustment was already recorded, so it does not count again."
    if is_new:
        change = describe_change(adjusted.before, adjusted.after)
        text = f"Adjusted {student}, {describe_adjustment(made)}: {reason}. The grade: {change}."
        history.record(visit.person, text, work.assignment)
    return done(visit, text, "student", assignment_id, person_id)


def undo_adjustment(visit: Visit, assignment_id: int, person_id: int, number: int) -> HttpResponse:
    work = visit.student_work(assignment_id, person_id)
    student = _result_id(work)
    with work.store.lock(seconds=_LOCK_SECONDS):
        adjusted = withdraw_adjustment(work.store, number, student, reports)
    [(made, _)] = adjusted.adjustments
    change = describe_change(adjusted.before, adjusted.after)
    text = f"Withdrew the adjustment of {student}, {describe_adjustment(made)}. The grade: {change}."
    history.record(visit.person, text, work.assignment)
    return done(visit, text, "student", assignment_id, person_id)


@transaction.atomic
def set_aside(visit: Visit, assignment_id: int, person_id: int, receipt: str) -> HttpResponse:
    work = visit.student_work(assignment_id, person_id)
    attempt = Attempt.objects.filter(receipt=receipt, assignment=work.assignment, owners=work.person).first()
    if attempt is None:
        raise not_found()
    if work.result and work.result.graded_with.mended:
        command = f"harness grade --unmend {work.result.student}"
        raise Refusal(f"Your mended copy is graded, whichever attempt counts. First withdraw it, with `{command}`.")
    attempt.is_set_aside = visit.field("aside") == "yes"
    attempt.save(update_fields=["is_set_aside"])
    work.assignment.mark_changed()
    owners = " and ".join(owner.key for owner in attempt.owners.all())
    text = f"{'Set aside' if attempt.is_set_aside else 'Restored'} attempt {attempt.number} of {owners}."
    history.record(visit.person, text, work.assignment)
    return done(visit, text, "student", assignment_id, person_id)
