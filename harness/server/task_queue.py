"""The order in which workers take tasks, and what becomes of a task whose worker fails."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from harness.server.models import Grading, Reading, Request, Task

_PAUSE_SECONDS = (2, 20)  # After the first failure, and after the second.
MOST_FAILURES = len(_PAUSE_SECONDS) + 1
_BEHIND_EVERYONE = timedelta(days=1)
_TASK_TABLES = (Request, Grading)


def _free(table: type[Request] | type[Grading]) -> QuerySet[Any]:
    return table.objects.filter(is_done=False, worker=None, not_before__lte=timezone.now())


def take_request(worker: int) -> Request | None:
    """The request whose turn it is. A student or a group never has more than one worker."""
    running = Request.objects.filter(is_done=False, worker__isnull=False)
    waiting = _free(Request).exclude(lane__in=running.values("lane"))
    taken = _take(waiting, worker, most=1)
    return Request.objects.select_related("attempt__assignment").filter(pk__in=taken).first()


def take_gradings(worker: int, most: int) -> list[Grading]:
    """The most urgent gradings, all of one assignment."""
    assignment = _free(Grading).values_list("assignment", flat=True).first()
    if assignment is None:
        return []
    taken = _take(_free(Grading).filter(assignment=assignment), worker, most)
    return list(Grading.objects.select_related("assignment").filter(pk__in=taken))


def _take(waiting: QuerySet[Any], worker: int, most: int) -> list[int]:
    if not waiting.exists():  # An idle worker does not compete for the lock on writing.
        return []
    with transaction.atomic():
        taken = list(waiting.values_list("pk", flat=True)[:most])
        waiting.model.objects.filter(pk__in=taken).update(worker=worker)
    return taken


def _if_still_held(task: Request | Grading) -> QuerySet[Any]:
    """A regrade takes a task away from its worker, whose result must then be dropped."""
    return type(task).objects.filter(pk=task.pk, worker=task.worker, is_done=False)


@transaction.atomic
def finish_request(request: Request, reply: bytes, problem: str = "") -> None:
    """The student's other requests go to the back of the queue."""
    _if_still_held(request).update(is_done=True, worker=None, reply=reply, problem=problem)
    now = timezone.now()
    others = Request.objects.filter(is_done=False, lane=request.lane, turn__lt=now)
    others.exclude(attempt=request.attempt).update(turn=now)


@transaction.atomic
def finish_grading(grading: Grading, findings: bytes, problem: str = "") -> None:
    _if_still_held(grading).update(is_done=True, worker=None, findings=findings, problem=problem)
    grading.assignment.mark_changed()


def retry_later(task: Request | Grading, problem: str) -> None:
    """Count a failure. After MOST_FAILURES, the next worker to take the task only reports the fault."""
    failures = task.failures + 1
    pause = 0 if failures >= MOST_FAILURES else _PAUSE_SECONDS[task.failures]
    not_before = timezone.now() + timedelta(seconds=pause)
    _if_still_held(task).update(worker=None, failures=failures, problem=problem, not_before=not_before)


def postpone(gradings: Sequence[Grading], problem: str, seconds: float) -> None:
    """Put tasks back with no failure counted, since the cause lies in none of them."""
    with transaction.atomic():
        for grading in gradings:
            not_before = timezone.now() + timedelta(seconds=seconds)
            _if_still_held(grading).update(worker=None, problem=problem, not_before=not_before)


def release(worker: int, *, was_killed: bool) -> None:
    """Put back what this worker had taken."""
    for table in _TASK_TABLES:
        held = table.objects.filter(is_done=False, worker=worker)
        if was_killed:
            held.update(worker=None, failures=F("failures") + 1, problem="its grading process was killed.")
        else:
            held.update(worker=None)


@transaction.atomic
def restart() -> None:
    """Put back all that the last server left unfinished, or gave up on."""
    for table in _TASK_TABLES:
        table.objects.filter(is_done=False).update(worker=None, failures=0)
    check_again(Request.objects.filter(is_done=True, is_token=False).exclude(problem=""))
    run_again(Grading.objects.filter(is_done=True).exclude(problem=""))


def check_again(checks: QuerySet[Request]) -> None:
    """Read and check these attempts anew. Those that had been checked go after all who are waiting."""
    Reading.objects.filter(attempt__requests__in=checks).delete()
    run_again(checks.filter(is_done=False))
    run_again(checks.filter(is_done=True), turn=timezone.now() + _BEHIND_EVERYONE)


def run_again(tasks: QuerySet[Any], **changes: object) -> None:
    tasks.update(is_done=False, worker=None, failures=0, problem="", not_before=timezone.now(), **changes)


def place_of(request: Request) -> int:
    """1 for the next to be taken, and 0 once it runs. Those ahead count once, however many requests they have."""
    if request.worker is not None:
        return 0
    is_ahead = Q(turn__lt=request.turn) | Q(turn=request.turn, pk__lt=request.pk)
    ahead = Request.objects.filter(is_ahead, is_done=False, worker=None)
    return 1 + ahead.order_by().values("lane").distinct().count()


def has_given_up(task: Task) -> bool:
    return task.failures >= MOST_FAILURES
