"""The pages on which staff see the course, a class, a student and the queue."""

from datetime import datetime, timedelta
from fractions import Fraction
from urllib.parse import quote

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.urls import reverse

from harness.marking.shares import is_to_be_marked, needs_a_marker
from harness.reports.pages.results_pages import STUDENT_PAGE
from harness.results import deadlines
from harness.results.model import Result, Status
from harness.results.scores import adjustments_in_force
from harness.results.store import CLASS_REPORT, Store
from harness.server import clocks, notices
from harness.server.class_list import class_rows
from harness.server.counting import Content
from harness.server.editions import name_of, rubric_of
from harness.server.extensions import total_days
from harness.server.gradings import findings_of, total_for_comparing
from harness.server.marking_list import MarkingList
from harness.server.models import Attempt, CourseAssignment, Event, Grading, Reading, Request
from harness.server.student_work import StudentWork
from harness.server.web.pages import page
from harness.server.web.visit import Visit, not_found

_POLL_SECONDS = 5
_MOST_REQUESTS_LISTED = 100
_EVENTS_A_PAGE = 100
_USUAL_TIME_TO_APPEAL = timedelta(days=7)


def staff_home(visit: Visit) -> HttpResponse:
    listed = CourseAssignment.objects.filter(is_listed=True)
    uploaders = Count("attempts__owners", distinct=True, filter=Q(attempts__owners__role="student"))
    return page(
        visit,
        "staff_home.html",
        listed=listed.annotate(uploaders=uploaders).order_by("position"),
        people=notices.describe_people(),
        notices=notices.course_notices(visit.course),
        name_of=name_of,
        opening_time=clocks.opening_time,
        class_due=_class_due,
    )


def _class_due(assignment: CourseAssignment) -> datetime | None:
    deadline = rubric_of(assignment).deadline
    if deadline is None:
        return None
    return deadlines.due_date(deadline, _class_extension_days(assignment))


def _class_extension_days(assignment: CourseAssignment) -> Fraction:
    return total_days(assignment.extensions.filter(person=None, is_withdrawn=False))


def _can_still_earn(assignment: CourseAssignment, now: datetime) -> bool:
    """Whether there is a deadline, and its late rule leaves some points to work that arrives now."""
    deadline = rubric_of(assignment).deadline
    if deadline is None:
        return False
    return deadlines.lateness(deadline, now, _class_extension_days(assignment)).percent < 100


def _report_link(assignment: CourseAssignment, store: Store, result: Result) -> str:
    base = reverse("class_report", args=[assignment.pk]).removesuffix(CLASS_REPORT)
    return f"{base}students/{quote(store.folder(result.student).name)}/{STUDENT_PAGE}"


def overview(visit: Visit, assignment_id: int) -> HttpResponse:
    assignment = visit.assignment(assignment_id)
    store = Store.open(assignment.results)
    rows = class_rows(assignment, store.read_all())
    results = [(row, row.result) for row in rows if row.result]
    queued = [row for row, result in results if result.hold and result.hold.cause.needs_only_grading]
    is_excused = {id(row) for row, result in results if result.status is Status.EXCUSED}
    is_filed = assignment.revision == assignment.filed_revision
    is_regrading = bool(assignment.is_regrading or assignment.regrade_asked_by)
    return page(
        visit,
        "overview.html",
        ["search.js", "table.js", "live.js"],
        listed=assignment,
        rubric=rubric_of(assignment),
        due=_class_due(assignment),
        can_still_earn=_can_still_earn(assignment, visit.now),
        notices=notices.assignment_notices(assignment),
        rows=rows,
        queued=len(queued),
        held=[
            row for row, result in results if result.held and result.hold and not result.hold.cause.needs_only_grading
        ],
        absent=[row for row in rows if not row.has_submitted and id(row) not in is_excused],
        is_regrading=is_regrading,
        to_mark=sum(needs_a_marker(result) for _, result in results),
        usual_last_day=clocks.local_time(visit.now + _USUAL_TIME_TO_APPEAL, visit.course, assignment).date(),
        wrong_files=set(
            assignment.attempts.filter(reading__content=Content.NOTHING.value).values_list("receipt", flat=True)
        ),
        class_extensions=assignment.extensions.filter(person=None, is_withdrawn=False),
        events=assignment.events.all()[:5],
        report_link=lambda result: _report_link(assignment, store, result),
        poll_seconds=_POLL_SECONDS if queued or is_regrading or not is_filed else 0,
    )


def student(visit: Visit, assignment_id: int, person_id: int) -> HttpResponse:
    work = visit.student_work(assignment_id, person_id)
    assignment = work.assignment
    result = work.result
    is_filed = assignment.revision == assignment.filed_revision
    return page(
        visit,
        "staff_student.html",
        ["live.js"],
        work=work,
        listed=assignment,
        result=result,
        report=_report_link(assignment, work.store, result) if result else "",
        marking_link=_marking_link(assignment, result),
        totals={attempt.pk: _total(work, attempt) for attempt in work.attempts},
        adjustments=[made for made in work.adjustments if made.server_extension is None and not made.withdrawn],
        poll_seconds=0 if is_filed and not work.store.queued else _POLL_SECONDS,
    )


def _marking_link(assignment: CourseAssignment, result: Result | None) -> str:
    """There is none while names are hidden."""
    if result is None or not is_to_be_marked(result):
        return ""
    marking = MarkingList(assignment)
    if marking.shared.hides_names:
        return ""
    return reverse("mark", args=[assignment.pk, marking.key_of(result.student)])


def _total(work: StudentWork, attempt: Attempt) -> Fraction | str:
    """What the attempt scores after its penalty, or why that is not known."""
    key = Reading.objects.filter(attempt=attempt).values_list("files_fingerprint", flat=True).first()
    if key == "":
        return "unusable"
    grading = work.assignment.gradings.defer("work").filter(files_fingerprint=key, is_done=True).first()
    if grading is None or work.standing is None:
        return "waiting"
    student = work.standing.result_id
    facts = Result(student=student, submitted_at=attempt.arrived_at, marking=work.store.marks.marking(student))
    adjustments = adjustments_in_force(work.adjustments, facts.student)
    total = total_for_comparing(facts, findings_of(grading).details, work.rubric, adjustments)
    return "held" if total is None else total


def class_report(visit: Visit, assignment_id: int) -> HttpResponse:
    """The results folder's own page, which the keeper keeps current."""
    path = visit.assignment(assignment_id).results / CLASS_REPORT
    if not path.is_file():
        raise not_found()
    return HttpResponse(path.read_bytes())


def student_report(visit: Visit, assignment_id: int, folder: str) -> HttpResponse:
    store = Store.open(visit.assignment(assignment_id).results)
    pages = {known.name: known / STUDENT_PAGE for known in store.folders()}
    if folder not in pages or not pages[folder].is_file():
        raise not_found()
    return HttpResponse(pages[folder].read_bytes())


def queue(visit: Visit) -> HttpResponse:
    requests = Request.objects.filter(is_done=False).defer("reply").select_related("asker", "attempt__assignment")
    gradings = Grading.objects.filter(is_done=False).order_by("assignment__position")
    running = Count("pk", filter=Q(worker__isnull=False))
    problems = Request.objects.exclude(problem="").values_list("attempt__assignment__folder", "problem")
    more_problems = Grading.objects.exclude(problem="").values_list("assignment__folder", "problem")
    return page(
        visit,
        "queue.html",
        ["live.js"],
        request_count=requests.count(),
        requests=requests[:_MOST_REQUESTS_LISTED],
        gradings=gradings.values("assignment__folder").annotate(pending=Count("pk"), running=running),
        problems=sorted({*problems, *more_problems}),
        poll_seconds=_POLL_SECONDS,
    )


def history(visit: Visit) -> HttpResponse:
    events = Paginator(Event.objects.select_related("assignment"), _EVENTS_A_PAGE)
    return page(visit, "history.html", events=events.get_page(visit.request.GET.get("page")))
