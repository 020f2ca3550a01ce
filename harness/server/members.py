"""Who belongs to a course, by its roster and its list of staff."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from harness.errors import InputError
from harness.intake.roster.roster import Roster
from harness.intake.roster.student import Student
from harness.server.course_file import CourseFile, StaffEntry
from harness.server.roles import Role


@dataclass(frozen=True)
class Member:
    """A student, or one of the staff."""

    key: str  # The id under which their grades are kept.
    role: Role
    name: str
    email: str
    aliases: tuple[str, ...]
    group: str


def read_members(course: CourseFile) -> tuple[list[Member], list[str]]:
    """The staff and then the students; and the rows of the roster that name somebody but give no id."""
    roster = Roster(course.roster)
    rows = roster.distinct()
    staff_rows = {entry: _row_of(entry, rows, roster) for entry in course.staff}
    members = [_staff_member(entry, row) for entry, row in staff_rows.items()]
    students: dict[str, Student] = {}
    for row in rows:
        if row in staff_rows.values():
            continue
        if row.id in students:
            raise InputError(f"{course.roster}: {students[row.id]} and {row} have the same id.")
        if len(row.groups) > 1:
            raise InputError(f"{course.roster}: {row} is in the groups {' and '.join(row.groups)}. Keep one.")
        students[row.id] = row
    members += map(_student, students.values())
    return members, roster.without_id()


def _row_of(entry: StaffEntry, rows: Sequence[Student], roster: Roster) -> Student | None:
    """An LMS's roster may list the staff too."""
    found = [row for row in rows if entry.id.casefold() in map(str.casefold, row.ids)]
    if len(found) > 1:
        raise InputError(f"{roster.table.path}: the staff id {entry.id!r} could be {' or '.join(map(str, found))}.")
    return next(iter(found), None)


def _student(row: Student) -> Member:
    emails = [text for text in row.ids if "@" in text]
    return Member(
        key=row.id,
        role=Role.STUDENT,
        name=" ".join(row.name.split()),
        email=emails[-1] if emails else "",  # A login can look like an address. The e-mail columns come last.
        aliases=tuple(dict.fromkeys(text for text in row.ids if text and text != row.id)),
        group=" ".join(row.group.split()),
    )


def _staff_member(entry: StaffEntry, row: Student | None) -> Member:
    listed = _student(row or Student(line=0, ids=(entry.id,)))
    labels = dict.fromkeys([listed.key, *listed.aliases, entry.email])
    return dataclasses.replace(
        listed,
        key=entry.id,
        role=entry.role,
        name=entry.name or listed.name,
        email=entry.email or listed.email,
        aliases=tuple(text for text in labels if text and text != entry.id),
        group="",
    )
