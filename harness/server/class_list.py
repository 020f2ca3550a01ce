"""The whole class's position in an assignment, and in the course, for staff."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus

from harness.reports.gradebooks.grades_csv import csv_file, spreadsheet_text
from harness.results.model import Result, Status
from harness.results.store import Store
from harness.results.wording import points
from harness.server.editions import rubric_of
from harness.server.errors import Refusal
from harness.server.extensions import late_days_spent
from harness.server.models import CourseAssignment, Person
from harness.server.roles import Role

_FILING_SECONDS = 20


@dataclass
class ClassRow:
    """One student. There is no `person` for one who is only in the results, and no `result` until it is filed."""

    person: Person | None
    result: Result | None
    arrivals: list[datetime] = field(default_factory=list)  # Of their attempts, from the oldest.

    @property
    def has_submitted(self) -> bool:
        return bool(self.arrivals or (self.result and self.result.submitted))


def students() -> list[Person]:
    return list(Person.objects.filter(is_active=True, role=Role.STUDENT.value))


def class_rows(assignment: CourseAssignment, results: list[Result]) -> list[ClassRow]:
    by_id = {result.student: result for result in results}
    standings = list(assignment.standings.select_related("person").defer("outside_work"))
    result_ids = {standing.person_id: standing.result_id for standing in standings}
    arrivals = defaultdict(list)
    for owner, arrived_at in assignment.attempts.values_list("owners", "arrived_at"):
        arrivals[owner].append(arrived_at)
    people = dict.fromkeys([*students(), *(standing.person for standing in standings)])
    rows = [ClassRow(person, by_id.pop(result_ids.get(person.pk, ""), None), arrivals[person.pk]) for person in people]
    return rows + [ClassRow(None, result) for result in by_id.values()]


def settled_results(assignment: CourseAssignment) -> list[Result]:
    """The results once they reflect every change so far. A student with work in the queue is held."""
    wanted = assignment.revision
    give_up_at = time.monotonic() + _FILING_SECONDS
    while True:
        assignment.refresh_from_db()
        store = Store.open(assignment.results)
        is_regrading = assignment.is_regrading or assignment.regrade_asked_by
        if assignment.filed_revision >= wanted and not (is_regrading or store.unfinished):
            return store.read_all()
        if assignment.filing_problem or time.monotonic() > give_up_at:
            cause = assignment.filing_problem or "They are being worked out again. Try again in a while."
            raise Refusal(f"The grades of {assignment.folder} are not up to date. {cause}", HTTPStatus.CONFLICT)
        time.sleep(0.2)


def course_grades_csv() -> bytes:
    """A row for each student, and a column for each assignment: the total, or else why there is none.

    Work of anyone who is not on the roster has a row too, so that no grade is left out unseen.
    """
    people = {one.key: [one.key, one.name, one.email, "yes", str(late_days_spent(one))] for one in students()}
    columns: dict[str, dict[str, str]] = {}
    for assignment in CourseAssignment.objects.filter(is_listed=True).exclude(edition=None):
        results = settled_results(assignment)
        grades = columns[f"{assignment.folder} (of {points(rubric_of(assignment).total_points)})"] = {}
        for row in class_rows(assignment, results):
            if row.person and row.person.key in people:
                grades[row.person.key] = _grade(row.result)
            elif row.result and row.result.status is not Status.MISSING:
                key = f"{row.result.student} "  # Apart from any student who has that id on the roster.
                people.setdefault(key, [row.result.student, row.result.name, "", "no", ""])
                grades[key] = _grade(row.result)
    table = [["student", "name", "email", "on_roster", "late_days_spent", *columns]]
    table += [[*cells, *(grades.get(key, "") for grades in columns.values())] for key, cells in people.items()]
    return csv_file([spreadsheet_text(cell) for cell in row] for row in table)


def _grade(result: Result | None) -> str:
    if result is None:
        return "missing"
    return points(result.total, result.possible) or result.status.value
