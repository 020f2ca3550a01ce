"""A request from someone who is signed in, and what they may reach with it."""

from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from django.http import HttpRequest
from django.urls import reverse

from harness.server.errors import Refusal
from harness.server.models import Attempt, Course, CourseAssignment, Person
from harness.server.student_work import StudentWork, is_open_to

PREVIEW_PARAMETER = "as"


def not_found() -> Refusal:
    """The same for what does not exist and for what is somebody else's."""
    return Refusal("There is no such page, or it is not yours to see.", HTTPStatus.NOT_FOUND)


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    course: Course
    now: datetime  # When the request arrived.
    person: Person  # Who is signed in.
    subject: Person  # Whose pages are shown. It is another person only in a preview by staff.

    @property
    def is_preview(self) -> bool:
        return self.subject != self.person

    def link(self, route: str, *arguments: object) -> str:
        """The path of a student's page. A preview stays one."""
        path = reverse(route, args=arguments)
        if self.is_preview:
            return f"{path}?{PREVIEW_PARAMETER}={self.subject.pk}"
        return path

    def field(self, name: str) -> str:
        """A form's field, on one line."""
        return " ".join(self.request.POST.get(name, "").split())

    def open_works(self) -> list[StudentWork]:
        listed = CourseAssignment.objects.all()
        return [self._work(one) for one in listed if is_open_to(self.subject, one, self.course, self.now)]

    def work(self, assignment_id: int) -> StudentWork:
        assignment = CourseAssignment.objects.filter(pk=assignment_id).first()
        if assignment is None or not is_open_to(self.subject, assignment, self.course, self.now):
            raise not_found()
        return self._work(assignment)

    def _work(self, assignment: CourseAssignment) -> StudentWork:
        return StudentWork(self.subject, assignment, self.course, self.now)

    def attempt(self, receipt: str, *, own_only: bool = False) -> tuple[StudentWork, Attempt]:
        """Staff may read anyone's attempt."""
        attempts = self.subject.attempts.all()
        if self.subject.is_staff and not own_only:
            attempts = Attempt.objects.all()
        attempt = attempts.filter(receipt=receipt).first()
        if attempt is None:
            raise not_found()
        return self.work(attempt.assignment_id), attempt

    def assignment(self, assignment_id: int) -> CourseAssignment:
        """For staff."""
        return self.work(assignment_id).assignment

    def student_work(self, assignment_id: int, person_id: int) -> StudentWork:
        """For staff."""
        return StudentWork(find_person(person_id), self.assignment(assignment_id), self.course, self.now)


def find_person(person_id: int) -> Person:
    person = Person.objects.filter(pk=person_id).first()
    if person is None:
        raise not_found()
    return person
