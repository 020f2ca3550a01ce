"""The whole class's position in an assignment, and in the course, for staff."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus

from harness.reports.gradebooks.grades_csv import csv_file, spreadsheet_text
from harness.results.model import Result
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
    standings = list(assignment.standings.select_related("person"))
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
    """A row for each student, and a column for each assignment: the total, or else why there is none."""
    assignments = list(CourseAssignment.objects.filter(is_listed=True).exclude(edition=None))
    header = ["student", "name", "email"]
    rows = {person: [person.key, person.name, person.email] for person in students()}
    for assignment in assignments:
        results = settled_results(assignment)
        header.append(f"{assignment.folder} (of {points(rubric_of(assignment).total_points)})")
        grades = {row.person: row.result for row in class_rows(assignment, results)}
        for person, cells in rows.items():
            cells.append(_grade(grades.get(person)))
    table = [[*header, "late_days_spent"], *([*cells, str(late_days_spent(person))] for person, cells in rows.items())]
    return csv_file([spreadsheet_text(cell) for cell in row] for row in table)


def _grade(result: Result | None) -> str:
    if result is None:
        return "missing"
    return points(result.total, result.possible) or result.status.value
