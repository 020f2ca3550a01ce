"""The record of who changed what."""

from harness.server.models import CourseAssignment, Event, Person

SERVER = "(the server)"
COMMAND_LINE = "(the command line)"


def record(who: Person | str, text: str, assignment: CourseAssignment | None = None) -> None:
    Event.objects.create(who=name_for_record(who), text=text, assignment=assignment)


def name_for_record(who: Person | str) -> str:
    return who.key if isinstance(who, Person) else who
