"""Gives and withdraws more time: extensions, standing accommodations and the course's late days."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from django.db import transaction
from django.utils import timezone

from harness.results import deadlines
from harness.results.model import Adjustment
from harness.results.wording import count
from harness.server import history
from harness.server.editions import rubric_of
from harness.server.errors import Refusal
from harness.server.granted_time import Grant, grants_in
from harness.server.models import Course, CourseAssignment, Extension, Person

# A student's feedback shows these, and so markers read them too.
_STANDING_REASON = "A standing extension"
_LATE_DAYS_REASON = "Late days"


def total_days(extensions: Iterable[Extension]) -> Fraction:
    return sum((extension.days for extension in extensions), Fraction(0))


def grants_in_force(extensions: Sequence[Extension], adjustments: Sequence[Adjustment]) -> list[Grant]:
    """One student's, given the server's extensions that are in force and all of the student's adjustments.

    The command line can add an extension, or withdraw the copy of one of the server's.
    """
    grants = grants_in(made for made in adjustments if made.server_extension is None)
    withdrawn = {made.server_extension for made in adjustments if made.withdrawn}
    for one in extensions:
        if one.pk not in withdrawn:
            grants.append(Grant(one.days, one.made_at, is_for_everyone=one.person_id is None, reopens=one.reopens))
    return grants


@transaction.atomic
def grant(
    assignment: CourseAssignment,
    person: Person | None,
    days: Fraction,
    reason: str,
    by: Person,
    *,
    reopens: bool = False,
) -> str:
    """Extend one student's deadline, or without a `person` everyone's. Returns what was done, in words."""
    same = assignment.extensions.filter(person=person, exact_days=str(days), reason=reason, reopens=reopens)
    if same.filter(is_withdrawn=False).exists():  # As after a double click.
        return "That extension was already given, with the same reason, so it does not count again."
    _add(assignment, person, Extension.Kind.GRANTED, days, reason, by, reopens=reopens)
    verb = "Reopened the uploads, and extended" if reopens else "Extended"
    text = f"{verb} the deadline for {_whom(person)} by {count(days, 'day')}: {reason}"
    history.record(by, text, assignment)
    return text


@transaction.atomic
def withdraw(extension: Extension, by: Person | str) -> str:
    """Late days go back to the student. Returns what was done, in words."""
    Extension.objects.filter(pk=extension.pk).update(is_withdrawn=True)
    extension.assignment.mark_changed()
    text = f"Withdrew the extension of {count(extension.days, 'day')} for {_whom(extension.person)}: {extension.reason}"
    history.record(by, text, extension.assignment)
    return text


def _add(
    assignment: CourseAssignment,
    person: Person | None,
    kind: str,
    days: Fraction,
    reason: str,
    by: Person | str,
    *,
    reopens: bool = False,
) -> None:
    made_by = history.name_for_record(by)
    assignment.extensions.create(
        person=person, kind=kind, exact_days=str(days), reason=reason, made_by=made_by, reopens=reopens
    )
    assignment.mark_changed()


def _whom(person: Person | None) -> str:
    return person.key if person else "everyone"


def late_days_spent(person: Person) -> int:
    return int(total_days(person.extensions.filter(kind=Extension.Kind.LATE_DAYS, is_withdrawn=False)))


def late_days_left(person: Person, course: Course) -> int:
    return max(0, course.late_days - late_days_spent(person))


@transaction.atomic
def spend_late_days(assignment: CourseAssignment, person: Person, days: int, left_as_shown: int) -> None:
    """`left_as_shown` is the number that the student saw. A form that is sent twice must not spend twice."""
    left = late_days_left(person, Course.objects.get())
    if left != left_as_shown:
        raise Refusal(
            f"Your late days have changed since that page was shown: you have {left} left. "
            "Nothing more was spent. Open the assignment again to see your deadline."
        )
    if not 0 < days <= left:
        raise Refusal(f"You have {count(left, 'late day')} left, so you cannot spend {days}.")
    _add(assignment, person, Extension.Kind.LATE_DAYS, Fraction(days), _LATE_DAYS_REASON, person)
    history.record(person, f"Spent {count(days, 'late day')}.", assignment)


@transaction.atomic
def set_accommodation(person: Person, days: Fraction, by: Person) -> str:
    """Give these extra days on every assignment; 0 ends that. Returns what was done, in words.

    Published grades stay as they are, and no time is taken away from an assignment that was due already.
    """
    Person.objects.filter(pk=person.pk).update(standing_days=str(days) if days else "")
    for assignment in CourseAssignment.objects.filter(published_view=""):
        earlier = assignment.extensions.filter(person=person, kind=Extension.Kind.STANDING, is_withdrawn=False)
        earlier_days = total_days(earlier)
        if days == earlier_days or (days < earlier_days and _was_due(assignment)):
            continue
        earlier.update(is_withdrawn=True)
        assignment.mark_changed()
        if days:
            _add(assignment, person, Extension.Kind.STANDING, days, _STANDING_REASON, by)
    text = f"Set the standing extension of {person.key} to {count(days, 'day')}."
    history.record(by, text)
    return text


def _was_due(assignment: CourseAssignment) -> bool:
    deadline = rubric_of(assignment).deadline if assignment.edition_id else None
    return deadline is not None and deadlines.in_utc(deadline.due) < timezone.now()


def apply_accommodations(new_assignment: CourseAssignment) -> None:
    for person in Person.objects.exclude(standing_days=""):
        days = Fraction(person.standing_days)
        _add(new_assignment, person, Extension.Kind.STANDING, days, _STANDING_REASON, history.SERVER)
