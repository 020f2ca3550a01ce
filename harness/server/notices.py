"""What staff should know about the state of the course, as sentences."""

from collections import Counter

from harness.assignment.model import Assignment
from harness.authoring.last_verify import failure_warning
from harness.results.wording import count
from harness.server.editions import edition_of, folder_fingerprint, rubric_of
from harness.server.models import Course, CourseAssignment, Person
from harness.server.roles import Role
from harness.text import listed


def describe_people() -> str:
    groups = list(Person.objects.filter(is_active=True, role=Role.STUDENT.value).values_list("group_key", flat=True))
    text = count(len(groups), "student")
    if sizes := [size for group, size in Counter(groups).items() if group and size > 1]:
        text += f", with {count(len(sizes), 'group')} of up to {max(sizes)} who share their uploads"
    return text


def course_notices(course: Course) -> list[str]:
    notices = []
    if course.problem:
        notices.append(f"The course's last good settings and roster are in use, because of this: {course.problem}")
    if course.rows_without_id:
        notices.append(f"The roster gives no id for these, so they cannot sign in: {listed(course.rows_without_id)}.")
    for assignment in CourseAssignment.objects.filter(is_listed=True):
        notices += [f"{assignment.folder}: {notice}" for notice in assignment_notices(assignment)]
    return notices


def assignment_notices(assignment: CourseAssignment) -> list[str]:
    if assignment.edition_id is None:
        cause = assignment.edition_problem or "its files are still being read."
        return [f"Students cannot see this assignment yet: {cause}"]
    edition = edition_of(assignment)
    notices = []
    if warning := failure_warning(Assignment(assignment.root, rubric_of(assignment))):
        notices.append(warning)
    if edition.handout_problem:
        notices.append(f"Students get no handout and no text: {edition.handout_problem}")
    if assignment.edition_problem:
        notices.append(f"Its earlier files are still in use, since the new ones failed: {assignment.edition_problem}")
    elif not assignment.regrade_asked_by and _has_changed(assignment, edition.folder_fingerprint):
        notices.append("Its files have changed. Students and grades still have the earlier ones, until you regrade.")
    if assignment.filing_problem:
        notices.append(f"Uploads are stored, but their grades cannot be: {assignment.filing_problem}")
    return notices


def _has_changed(assignment: CourseAssignment, fingerprint: str) -> bool:
    try:
        return folder_fingerprint(assignment) != fingerprint
    except OSError:
        return True
