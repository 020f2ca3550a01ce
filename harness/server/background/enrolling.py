"""Gives each student of the roster a place in an assignment's results, and copies their extensions there."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q

from harness.grading import arrivals
from harness.intake.model import Submission
from harness.results import adjustments
from harness.results.adjustments import AdjustmentRequest
from harness.results.model import Action, Adjustment, Status
from harness.results.store import Store
from harness.server import extensions, history
from harness.server.models import CourseAssignment, Extension, Person, Standing
from harness.server.roles import Role


def enrol(assignment: CourseAssignment, store: Store) -> list[Standing]:
    """The standing of each student who is on the roster, or who uploaded before they left it."""
    has_uploaded = Exists(assignment.attempts.filter(owners=OuterRef("pk")))
    students = list(Person.objects.filter(Q(is_active=True) | has_uploaded, role=Role.STUDENT.value))
    standings = {standing.person_id: standing for standing in assignment.standings.select_related("person")}
    current = {student.pk for student in students}
    for person, standing in standings.items():
        if person not in current:
            _remove(standing, store)
    standings = {person: standing for person, standing in standings.items() if person in current}
    if newcomers := [student for student in students if student.pk not in standings]:
        taken = {standing.result_id for standing in standings.values()}
        for standing in _new_standings(assignment, store, newcomers, taken):
            standings[standing.person_id] = standing
    return list(standings.values())


def _remove(standing: Standing, store: Store) -> None:
    """Someone who has left is no longer missing. Any work or grade of theirs stays."""
    result = store.result_in(store.folder(standing.result_id))
    if result and result.status is Status.MISSING:
        store.remove(standing.result_id)
    standing.delete()


def _new_standings(
    assignment: CourseAssignment, store: Store, newcomers: Sequence[Person], taken: set[str]
) -> list[Standing]:
    """An LMS's download may have put a student into the results already, under another of their ids."""
    stored = [work.submission for work in map(store.work_in, store.folders()) if work]
    unclaimed = {submission.student: submission for submission in stored if submission.student not in taken}
    arriving = [placeholder(person, person.key) for person in newcomers]
    same_as = arrivals.known_by_another_id(unclaimed, arriving)
    standings = []
    for person in newcomers:
        result_id = same_as.get(person.key, person.key)
        while result_id in taken:  # Their id is one under which another student's work is kept.
            result_id += "+"
        standings.append(Standing(assignment=assignment, person=person, result_id=result_id))
    return Standing.objects.bulk_create(standings)


def placeholder(person: Person, result_id: str) -> Submission:
    """The student, with nothing submitted."""
    aliases = tuple(label for label in (person.key, *person.aliases) if label != result_id)
    return Submission(result_id, name=person.name, aliases=aliases, missing=True)


def copy_extensions(assignment: CourseAssignment, store: Store, standings: Sequence[Standing]) -> set[str]:
    """Make the adjustments match the server's extensions. Returns the students whose results have changed."""
    ledger = list(store.adjustments())
    copies = {(made.server_extension, made.student): made for made in ledger if made.server_extension is not None}
    for extension in assignment.extensions.select_related("person"):
        for standing in standings:
            if extension.person_id in (None, standing.person_id):
                _copy(extension, standing.result_id, copies.get((extension.pk, standing.result_id)), ledger)
    if not ledger:
        return set()
    return adjustments.apply(store, ledger)


def _copy(extension: Extension, student: str, copy: Adjustment | None, ledger: list[Adjustment]) -> None:
    if copy is None:
        if not extension.is_withdrawn:
            request = AdjustmentRequest(
                Action.EXTEND, extension.days, made_by=extension.made_by, server_extension=extension.pk
            )
            adjustments.add(ledger, student, request, extension.reason, extension.made_at.replace(microsecond=0))
    elif extension.is_withdrawn and not copy.withdrawn:
        adjustments.withdraw(ledger, copy.number, student)
    elif copy.withdrawn and not extension.is_withdrawn and extension.person is not None:
        extensions.withdraw(extension, history.COMMAND_LINE)
