"""Gives each student of the roster a place in an assignment's results, and copies their extensions there."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q
from msgspec.structs import replace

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
    for leaver in standings.keys() - current:
        _remove(standings.pop(leaver), store)
    newcomers = [student for student in students if student.pk not in standings]
    taken = {standing.result_id for standing in standings.values()}
    unclaimed = _unclaimed_work(store, taken)
    empty_handed = [one.person for one in standings.values() if unclaimed and _has_no_work(one, store)]
    # An LMS's download may have put a student into the results under another of their ids.
    same_as = arrivals.known_by_another_id(unclaimed, [placeholder(one, one.key) for one in newcomers + empty_handed])
    for person in empty_handed:
        if person.key in same_as:
            _move(standings[person.pk], same_as[person.key], store)
    created = []
    for person in newcomers:
        result_id = same_as.get(person.key, person.key)
        while result_id in taken:  # Their id is one under which another student's work is kept.
            result_id += "+"
        created.append(Standing(assignment=assignment, person=person, result_id=result_id))
    return [*standings.values(), *Standing.objects.bulk_create(created)]


def _unclaimed_work(store: Store, taken: set[str]) -> dict[str, Submission]:
    claimed = {store.folder(student) for student in taken}
    works = [store.work_in(folder) for folder in store.folders() if folder not in claimed]
    return {work.submission.student: work.submission for work in works if work}


def _has_no_work(standing: Standing, store: Store) -> bool:
    work = store.work_in(store.folder(standing.result_id))
    return work is None or work.submission.missing


def _move(standing: Standing, result_id: str, store: Store) -> None:
    """Tie the student to work that is kept under another id. Their adjustments go with them."""
    earlier = standing.result_id
    if ledger := store.adjustments():
        store.save_adjustments(
            [replace(made, student=result_id) if made.student == earlier else made for made in ledger]
        )
    store.remove(earlier)
    standing.result_id = result_id
    standing.save(update_fields=["result_id"])


def _remove(standing: Standing, store: Store) -> None:
    """Someone who has left is no longer missing. Any work or grade of theirs stays."""
    result = store.result_in(store.folder(standing.result_id))
    if result and result.status is Status.MISSING:
        store.remove(standing.result_id)
    standing.delete()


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
            adjustments.add(ledger, student, request, extension.reason, extension.made_at)
    elif extension.is_withdrawn and not copy.withdrawn:
        adjustments.withdraw(ledger, copy.number, student)
    elif copy.withdrawn and not extension.is_withdrawn and extension.person is not None:
        extensions.withdraw(extension, history.COMMAND_LINE)
