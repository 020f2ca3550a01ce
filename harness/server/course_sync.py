"""Copies course.yaml and the roster into the database, at the start and whenever they change."""

import dataclasses
import math
import threading
import time
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import F

from harness.errors import InputError
from harness.grading.arrivals import known_by_another_id
from harness.intake.model import Submission
from harness.results.wording import count
from harness.server import history
from harness.server.course_file import AssignmentEntry, CourseFile, read_course_file
from harness.server.course_folder import change_stamp
from harness.server.django_setup import course_folder
from harness.server.extensions import apply_accommodations
from harness.server.members import Member, read_members
from harness.server.models import Course, CourseAssignment, Person
from harness.server.roles import Role
from harness.text import listed, without_invisible

_RETRY_SECONDS = 3


def sync_course() -> CourseFile:
    """Raises InputError, and changes nothing, if either file cannot be used."""
    course = read_course_file(course_folder())
    members, rows_without_id = read_members(course)
    values = {
        "name": course.name,
        "timezone": course.timezone,
        "late_days": course.late_days,
        "problem": "",
        "rows_without_id": rows_without_id,
    }
    with transaction.atomic():
        if not Course.objects.filter(**values).exists():  # A start with nothing to write works on a full disk.
            Course.objects.update_or_create(pk=1, defaults=values)
        _sync_people(members)
        _sync_assignments(course.assignments)
    return course


class CourseWatcher:
    """Syncs the course again once its files have changed. While they are broken, the last good ones hold."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files = [course_folder().course_file]
        self._stamp = ""
        self._retry_at = math.inf

    def sync_if_changed(self) -> None:
        with self._lock:
            while (stamp := change_stamp(*self._files)) != self._stamp or time.monotonic() > self._retry_at:
                self._sync()
                self._stamp = stamp  # It is from before the reading, so an edit made meanwhile is not missed.

    def _sync(self) -> None:
        self._retry_at = math.inf
        try:
            self._files = [course_folder().course_file, read_course_file(course_folder()).roster]
            sync_course()
        except (InputError, OSError) as error:
            Course.objects.exclude(problem=str(error)).update(problem=str(error))
            self._retry_at = time.monotonic() + _RETRY_SECONDS  # The cure may be another file, such as a rubric.


def _under_known_ids(members: Sequence[Member], known: Mapping[str, Person]) -> list[Member]:
    """A student keeps the id that they were first known by, when the roster gains or loses a kind of id."""
    students = {key: person for key, person in known.items() if person.role == Role.STUDENT.value}
    before = {key: Submission(key, person.name, aliases=tuple(person.aliases)) for key, person in students.items()}
    now = [Submission(member.key, member.name, aliases=member.aliases) for member in members]
    same_as = known_by_another_id(before, now)
    renamed = []
    for member in members:
        person = students.get(same_as.get(member.key, ""))
        if person and member.role is Role.STUDENT and member.key not in known and _share_own_id(member, person):
            aliases = tuple(label for label in (member.key, *member.aliases) if label != person.key)
            member = dataclasses.replace(member, key=person.key, aliases=aliases)
        renamed.append(member)
    return renamed


def _share_own_id(member: Member, person: Person) -> bool:
    """Any other column of ids, such as an adviser's, may be the same for two students."""
    is_same_address = bool(member.email) and member.email.casefold() == person.email.casefold()
    looks_the_same = without_invisible(person.key) == member.key
    return is_same_address or looks_the_same or person.key in member.aliases or member.key in person.aliases


def _sync_people(members: Sequence[Member]) -> None:
    known = {person.key: person for person in Person.objects.all()}
    changes: dict[str, list[str]] = {"added": [], "changed": [], "removed": []}
    for member in _under_known_ids(members, known):
        values = {
            "role": member.role.value,
            "name": member.name,
            "email": member.email,
            "aliases": list(member.aliases),
            "group": member.group,
            "group_key": member.group.casefold(),
            "is_active": True,
        }
        person = known.pop(member.key, None)
        if person is None:
            Person.objects.create(key=member.key, **values)
            changes["added"].append(member.key)
        elif any(getattr(person, name) != value for name, value in values.items()):
            Person.objects.filter(pk=person.pk).update(**values)
            changes["changed" if person.is_active else "added"].append(member.key)
    for person in known.values():
        if person.is_active:
            Person.objects.filter(pk=person.pk).update(is_active=False)
            changes["removed"].append(person.key)
    for verb, keys in changes.items():
        if keys:
            history.record(
                history.SERVER, f"The roster or the staff list {verb} {count(len(keys), 'id')}: {listed(keys)}."
            )
    if any(changes.values()):
        CourseAssignment.objects.update(revision=F("revision") + 1)


def _sync_assignments(entries: Sequence[AssignmentEntry]) -> None:
    for position, entry in enumerate(entries):
        values = {
            "position": position,
            "is_listed": True,
            "opens": entry.opens.isoformat() if entry.opens else "",
            "has_groups": entry.groups,
            "takes_uploads": entry.uploads,
        }
        if CourseAssignment.objects.filter(folder=entry.folder, **values).exists():
            continue
        assignment, is_new = CourseAssignment.objects.update_or_create(folder=entry.folder, defaults=values)
        if is_new:
            apply_accommodations(assignment)
    folders = [entry.folder for entry in entries]
    CourseAssignment.objects.filter(is_listed=True).exclude(folder__in=folders).update(is_listed=False)
