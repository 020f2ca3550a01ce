"""The routes that `harness submit` uses."""

from http import HTTPStatus

import msgspec
from django.http import HttpResponse

from harness.checking.server_messages import AttemptState, CourseOffer, OfferedAssignment
from harness.records import Record
from harness.server import progress
from harness.server.attempts import store_attempt
from harness.server.django_setup import current_site
from harness.server.models import Attempt
from harness.server.student_work import StudentWork
from harness.server.web.visit import Visit


def _answer(message: Record, status: HTTPStatus = HTTPStatus.OK) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(message), content_type="application/json", status=status)


def assignments(visit: Visit) -> HttpResponse:
    offered = tuple(
        OfferedAssignment(id=work.assignment.pk, folder=work.assignment.folder, name=work.rubric.name)
        for work in visit.open_works()
    )
    upload_mb = current_site().upload_mb
    return _answer(
        CourseOffer(course=visit.course.name, person=visit.person.key, upload_mb=upload_mb, assignments=offered)
    )


def upload(visit: Visit, assignment_id: int) -> HttpResponse:
    """The request's body is a zip."""
    work = visit.work(assignment_id)
    files = [("submission.zip", visit.request.body)] if visit.request.body else []
    stored = store_attempt(work, files, spends_token=visit.request.GET.get("token") == "1")
    return _answer(_state(visit, work, stored), HTTPStatus.CREATED)


def attempt(visit: Visit, receipt: str) -> HttpResponse:
    return _answer(_state(visit, *visit.attempt(receipt, own_only=True)))


def _state(visit: Visit, work: StudentWork, attempt: Attempt) -> AttemptState:
    check, tokens = progress.requests_seen_by(work, attempt)
    return AttemptState(
        receipt=attempt.receipt,
        text=progress.describe_receipt(work, attempt),
        page=current_site().url.origin + visit.link("attempt", attempt.receipt),
        check=progress.progress_of(check),
        token=progress.progress_of(tokens[-1]) if tokens else None,
        poll_seconds=progress.poll_seconds([check, *tokens]),
    )
