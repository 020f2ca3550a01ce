"""Applies a roster to the submissions that a results folder already holds, without their download."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from harness.assignment.model import Deadline
from harness.errors import InputError
from harness.intake.model import Intake, Submission
from harness.intake.roster.groups import Groups
from harness.intake.roster.matching import Matcher
from harness.intake.roster.roster import Roster
from harness.intake.roster.row_details import RowDetails, warning
from harness.intake.roster.student import Student


def apply_to_stored(stored: Sequence[Submission], roster: Roster, deadline: Deadline | None) -> Intake:
    """The stored submissions with the roster's details, and its other students as missing. No id changes."""
    return _StoredEnrolment(roster, deadline).apply(stored)


class _StoredEnrolment:
    """A roster that is being applied to stored submissions."""

    def __init__(self, roster: Roster, deadline: Deadline | None) -> None:
        self._roster = roster
        self._students = roster.distinct()
        self._matcher = Matcher(self._students)
        self._groups = Groups(self._students)
        self._details = RowDetails(roster, deadline)
        self._rows: dict[str, Student] = {}  # By the stored id.
        self._claimed: set[Student] = set()  # The rows that are, or may be, somebody's.
        self._doubtful: list[str] = []
        self._unshared: list[str] = []
        self._times_kept: list[str] = []

    def apply(self, stored: Sequence[Submission]) -> Intake:
        handed_in = [person for person in stored if not person.missing]
        # The two kinds may have ids from different systems.
        self._match([person for person in stored if person.missing])
        self._match([person for person in handed_in if not self._is_unshared(person)])
        if handed_in and not self._claimed:
            raise InputError(
                f"{self._roster.table.path}: no row matches a student of these results. They have ids such as "
                f"'{handed_in[0].student}', and the roster such as '{self._students[0].id}'."
            )
        submissions = [self._updated(person) for person in stored if person.student in self._rows]
        taken = {person.student for person in stored}
        for row in self._students:
            student = self._matcher.id_of(row)
            if row not in self._claimed and student not in taken:
                submissions.append(self._details.with_details(Submission(student, missing=True), row))
        accounted_for = {*self._rows, *self._doubtful, *self._unshared}
        unknown = [person.student for person in handed_in if person.student not in accounted_for]
        warnings = [
            *self._details.finish(),
            *warning("Not found on the roster", unknown),
            *warning("No row of the roster is clearly theirs, so they were left as they are", self._doubtful),
            *warning("To give a group's work to its members, name the download too", self._unshared),
            *warning(
                "The stored time was kept, as it may be the LMS's own. To replace it, name the submissions too",
                self._times_kept,
            ),
        ]
        return Intake("a roster", tuple(submissions), warnings=tuple(warnings))

    def _is_unshared(self, person: Submission) -> bool:
        """Whether this was stored under a group's name. Its members are then not known to be missing."""
        is_an_id = not person.name and person.student in self._matcher
        name = person.name or person.student
        if person.group is not None or is_an_id or not self._groups.resembles(name):
            return False
        self._unshared.append(person.student)
        for group in self._groups.named(name):
            self._claimed.update(group.members)
        return True

    def _match(self, people: Sequence[Submission]) -> None:
        if not people:
            return
        matches = self._matcher.join(people)
        claims = Counter(row for match in matches for row in match.rows)
        self._claimed.update(claims)
        for person, match in zip(people, matches, strict=True):
            if len(match.rows) == 1 and claims[match.rows[0]] == 1:
                self._rows[person.student] = match.rows[0]
            elif match.rows:
                self._doubtful.append(person.student)

    def _updated(self, person: Submission) -> Submission:
        row = self._rows[person.student]
        updated = self._details.with_details(person, row)
        if self._roster.group_column is None:  # A list of times says nothing about groups.
            updated = replace(updated, group=person.group)
        if person.missing:
            return updated
        team = [row, *(self._rows[partner] for partner in person.partners if partner in self._rows)]
        updated = self._details.with_time(updated, team)
        given = self._details.latest_time(team)
        if (
            given
            and updated.submitted_at
            and self._details.instant(given) != self._details.instant(updated.submitted_at)
        ):
            self._times_kept.append(person.student)
        return updated
