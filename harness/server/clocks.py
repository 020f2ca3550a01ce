"""The zone in which a course's times are read and shown."""

from datetime import datetime
from zoneinfo import ZoneInfo

from harness.results.wording import format_time
from harness.server.editions import rubric_of
from harness.server.models import Course, CourseAssignment


def _deadline_zone(assignment: CourseAssignment | None) -> str:
    if assignment is None or assignment.edition_id is None:
        return ""
    deadline = rubric_of(assignment).deadline
    return deadline.timezone if deadline else ""


def local_time(when: datetime, course: Course, assignment: CourseAssignment | None = None) -> datetime:
    """On the clocks of the assignment's deadline, or else the course's, or else this machine's."""
    zone = _deadline_zone(assignment) or course.timezone
    return when.astimezone(ZoneInfo(zone) if zone else None)


def shown_time(when: datetime, course: Course, assignment: CourseAssignment | None = None) -> str:
    """As in "Mon 2027-03-01 23:59 EST"."""
    local = local_time(when, course, assignment)
    return f"{local:%a} {format_time(local)}"


def opening_time(assignment: CourseAssignment, course: Course) -> datetime | None:
    if not assignment.opens:
        return None
    on_the_clock = datetime.fromisoformat(assignment.opens)
    if zone := course.timezone or _deadline_zone(assignment):
        return on_the_clock.replace(tzinfo=ZoneInfo(zone))
    return on_the_clock.astimezone()
