"""A student's pages about the course and its assignments."""

import functools
from http import HTTPStatus

from django.http import HttpResponse
from markdown_it import MarkdownIt
from markupsafe import Markup

from harness.assignment.model import View
from harness.reports.pages.student_page import feedback_page
from harness.results.wording import count
from harness.server import appeals, clocks, extensions, links
from harness.server.attempts import store_attempt
from harness.server.django_setup import current_site
from harness.server.editions import edition_of
from harness.server.errors import Refusal
from harness.server.models import Edition, Request
from harness.server.replies import reply_to
from harness.server.student_work import StudentWork
from harness.server.web.pages import done, download, page
from harness.server.web.staff_pages import staff_home
from harness.server.web.visit import Visit, not_found

_MOST_LATE_DAYS_OFFERED = 7


def home(visit: Visit) -> HttpResponse:
    if visit.subject.is_staff:
        return staff_home(visit)
    late_days = extensions.late_days_left(visit.subject, visit.course)
    return page(visit, "home.html", works=visit.open_works(), late_days=late_days)


def assignment(visit: Visit, assignment_id: int) -> HttpResponse:
    work = visit.work(assignment_id)
    visit.request.session.modified = True  # So that the sign-in cannot run out between this page and its upload.
    edition = edition_of(work.assignment)
    checks = Request.objects.filter(attempt__in=work.attempts, is_token=False)
    site = current_site()
    late_days = extensions.late_days_left(work.person, visit.course)
    return page(
        visit,
        "assignment.html",
        ["upload.js"],
        work=work,
        has_handout=not edition.handout_problem,
        text=_text(edition.pk),
        replies={check.attempt_id: reply_to(check) for check in checks},
        site=site,
        appeals=appeals,
        own_link="" if visit.is_preview else links.link_of(work.person, site.url),
        late_days=late_days,
        late_day_choices=range(1, min(late_days, _MOST_LATE_DAYS_OFFERED) + 1) if _takes_late_days(work) else (),
    )


@functools.lru_cache(maxsize=64)
def _text(edition: int) -> Markup:
    markdown = Edition.objects.values_list("text", flat=True).get(pk=edition)
    return Markup(MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown))


def handout(visit: Visit, assignment_id: int) -> HttpResponse:
    work = visit.work(assignment_id)
    edition = edition_of(work.assignment)
    if edition.handout_problem:
        raise not_found()
    return download(f"{work.assignment.root.name}.zip", bytes(edition.handout), "application/zip")


def upload(visit: Visit, assignment_id: int) -> HttpResponse:
    work = visit.work(assignment_id)
    files = [(file.name or "", file.read()) for file in visit.request.FILES.getlist("files")]
    return done(visit, "", "attempt", store_attempt(work, files).receipt)


def _takes_late_days(work: StudentWork) -> bool:
    """Also for work that is collected elsewhere. After the grades are out, it is too late."""
    return work.rubric.deadline is not None and not work.sees_grade and not work.person.is_staff


def spend_late_days(visit: Visit, assignment_id: int) -> HttpResponse:
    work = visit.work(assignment_id)
    if not _takes_late_days(work):
        raise Refusal("Late days cannot be spent on this assignment.", HTTPStatus.FORBIDDEN)
    try:
        days = int(visit.field("days"))
        left = int(visit.field("left"))
    except ValueError:
        raise Refusal("Choose how many late days to spend.") from None
    extensions.spend_late_days(work.assignment, work.person, days, left)
    due = visit.work(assignment_id).due()
    assert due is not None
    message = f"You spent {count(days, 'late day')}, and have {left - days} left."
    deadline = clocks.shown_time(due, visit.course, work.assignment)
    return done(visit, f"{message} Your deadline is now {deadline}.", "assignment", assignment_id)


def feedback(visit: Visit, assignment_id: int) -> HttpResponse:
    work = visit.work(assignment_id)
    if not work.sees_grade:
        raise Refusal("Your grade is not published yet.", HTTPStatus.FORBIDDEN)
    return feedback_in_view(work, View(work.assignment.published_view))


def feedback_in_view(work: StudentWork, view: View) -> HttpResponse:
    if work.result is None:
        raise Refusal("The feedback is being prepared. Look again in a minute.", HTTPStatus.CONFLICT)
    files = work.store.files(work.result.student)
    return HttpResponse(feedback_page(work.result, files, work.store.rubric, view))
