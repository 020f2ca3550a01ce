"""A student's entries: each of their uploads, and any work of theirs that `harness grade` was given."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from harness.assignment.model import Rubric
from harness.fingerprint import fingerprint
from harness.intake.model import Submission
from harness.results.deadlines import course_time
from harness.results.store import Store
from harness.server.counting import Content
from harness.server.gradings import decode_work, encode_work, files_fingerprint
from harness.server.models import CourseAssignment, Reading, Standing


@dataclass(frozen=True)
class Entry:
    """Work that could count, without its files."""

    receipt: str  # Empty for outside work.
    order: datetime
    submitted_at: datetime | None  # Outside work may have no time.
    content: Content | None  # None until an upload has been read.
    files_fingerprint: str  # Empty if there is nothing to run.
    load: Callable[[], Submission]
    is_set_aside: bool = False


def uploads_by_person(assignment: CourseAssignment) -> dict[int, list[Entry]]:
    fields = ("owners", "receipt", "number", "arrived_at", "is_set_aside")
    rows = assignment.attempts.values_list(*fields, "reading__content", "reading__files_fingerprint")
    uploads = defaultdict(list)
    for owner, receipt, number, arrived_at, is_set_aside, content, files in rows:
        load = functools.partial(_load_upload, receipt, number, arrived_at)
        read = Content(content) if content else None
        uploads[owner].append(Entry(receipt, arrived_at, arrived_at, read, files or "", load, is_set_aside))
    return uploads


def partners_by_student(assignment: CourseAssignment) -> dict[str, set[str]]:
    """Who shares any upload with whom, by their ids in the results."""
    result_ids = dict(assignment.standings.values_list("person_id", "result_id"))
    owners = defaultdict(set)
    for attempt, owner in assignment.attempts.values_list("pk", "owners"):
        if owner in result_ids:
            owners[attempt].add(result_ids[owner])
    partners: dict[str, set[str]] = defaultdict(set)
    for students in owners.values():
        for student in students:
            partners[student] |= students - {student}
    return partners


def _load_upload(receipt: str, number: int, arrived_at: datetime) -> Submission:
    read = decode_work(Reading.objects.values_list("work", flat=True).get(attempt__receipt=receipt))
    note = f"This is attempt {number}, with the receipt {receipt}."
    return dataclasses.replace(read, notes=(note, *read.notes), submitted_at=arrived_at, receipt=receipt)


def remember_outside_work(standing: Standing, stored: Submission, store: Store, has_uploads: bool) -> None:
    """Keep what `harness grade` has put into the results, before an upload can take its place there."""
    changes: dict[str, object] = {}
    if stored.missing and standing.outside_fingerprint:  # The instructor has deleted the student's folder.
        changes = {"outside_fingerprint": "", "outside_since": None, "outside_work": None}
    elif not (stored.missing or stored.receipt):
        key = fingerprint(files_fingerprint(stored.files), repr((stored.held, stored.submitted_at, stored.marked_late)))
        if key != standing.outside_fingerprint:
            since = store.work_saved_at(standing.result_id)
            changes = {"outside_fingerprint": key, "outside_since": since, "outside_work": None}
        if has_uploads and (changes or standing.outside_work is None):
            changes["outside_work"] = encode_work(stored)
    if changes:
        Standing.objects.filter(pk=standing.pk).update(**changes)
        for name, value in changes.items():
            setattr(standing, name, value)


def outside_entry(standing: Standing, rubric: Rubric) -> Entry | None:
    """With no time of its own, it is as new as the moment when it was given to `harness grade`."""
    if standing.outside_work is None or standing.outside_since is None:
        return None
    work = decode_work(standing.outside_work)
    submitted_at = course_time(work.submitted_at, rubric) if work.submitted_at else None
    order = submitted_at or standing.outside_since
    if work.held:
        return Entry("", order, submitted_at, Content.UNREADABLE, "", lambda: work)
    content = Content.WORK if work.files else Content.NOTHING
    return Entry("", order, submitted_at, content, files_fingerprint(work.files), lambda: work)
