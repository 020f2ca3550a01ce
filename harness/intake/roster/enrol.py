"""Joins submissions to a roster's rows, gives a group's work to its members, and finds who is missing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.assignment.model import Deadline
from harness.intake.model import Submission
from harness.intake.raw_submissions import RawSubmission
from harness.intake.roster.clone_names import with_clone_owners
from harness.intake.roster.group_work import Owners, find_owners
from harness.intake.roster.groups import Groups
from harness.intake.roster.matching import Matcher
from harness.intake.roster.names import names_differ
from harness.intake.roster.roster import Roster
from harness.intake.roster.row_details import RowDetails, warning
from harness.intake.roster.student import Student


class _Joined(NamedTuple):
    """A submission and its row of the roster, if it clearly has one."""

    row: Student | None
    raw: RawSubmission


def _who(person: Submission) -> str:
    if person.name not in ("", person.student):
        return f"{person.student} ({person.name})"
    return person.student


class Enrolment:
    """A roster, ready to be applied to submissions. `name in enrolment` says whether that is an id or a group."""

    def __init__(self, roster: Roster, deadline: Deadline | None) -> None:
        self._roster = roster
        self._index_students()
        self._details = RowDetails(roster, deadline)
        self.warnings: list[str] = []
        self._renamed: list[str] = []
        self._ambiguous_ids: set[str] = set()
        self._ambiguous_rows: set[Student] = set()  # They may or may not be somebody's.

    def _index_students(self) -> None:
        self._students = self._roster.distinct()
        self._matcher = Matcher(self._students)
        self._groups = Groups(self._students)

    def __contains__(self, name: object) -> bool:
        if name in self._matcher:
            return True
        return isinstance(name, str) and not name.isdigit() and bool(self._groups.named(name))

    def apply(self, submissions: Sequence[RawSubmission]) -> tuple[list[RawSubmission], list[Submission]]:
        """The submissions with all that the roster adds, and the students who have none."""
        if self._roster.worksheet:
            self._roster.find_group_column([raw.person.name for raw in submissions if raw.may_be_group_id])
            self._index_students()
        submissions = self._without_group_ids(with_clone_owners(submissions, self))
        matched = self._match(submissions)
        joined = self._add_details_and_members(matched)

        # Two submissions on one row are one student's, and must meet under one id.
        ids: dict[Student, str] = {}
        for row, raw in matched + joined:
            if row:
                ids.setdefault(row, raw.person.student)
        enrolled = []
        unknown = []
        for row, raw in joined:
            if row:
                raw = replace(raw, person=replace(raw.person, student=ids[row]))
            elif raw.person.student not in self._ambiguous_ids:
                unknown.append(raw)
            enrolled.append(raw)

        absent = [row for row in self._students if row not in ids and row not in self._ambiguous_rows]
        if any(raw.is_anonymous for raw in unknown):
            absent = []  # That work may be anybody's.
        missing = [
            self._details.with_details(Submission(self._matcher.id_of(row), missing=True), row) for row in absent
        ]
        self._add_warnings(unknown, absent)
        return enrolled, missing

    def _add_warnings(self, unknown: Sequence[RawSubmission], absent: Sequence[Student]) -> None:
        absent_with_time = [str(row) for row in absent if self._details.has_time(row)]
        self.warnings += [
            *self._details.finish(),
            *warning("Not found on the roster", [_who(raw.person) for raw in unknown if not raw.is_anonymous]),
            *warning("Named otherwise on the roster. If these are groups, give it a Group column", self._renamed),
            *warning("These groups look alike, and count as different ones", self._groups.lookalikes()),
            *warning("The roster has a time, but no files were found", absent_with_time),
        ]

    def _without_group_ids(self, submissions: Sequence[RawSubmission]) -> list[RawSubmission]:
        """Moodle's groups under their names, since a group's number may be any student's too."""
        has_groups = any(raw.may_be_group_id and self._groups.resembles(raw.person.name) for raw in submissions)
        if not has_groups:
            return list(submissions)
        renamed = []
        for raw in submissions:
            if raw.may_be_group_id and raw.person.name and not self._is_own_number(raw.person):
                raw = replace(raw, person=replace(raw.person, student=raw.person.name))
            renamed.append(raw)
        return renamed

    def _is_own_number(self, person: Submission) -> bool:
        """Whether the number beside a name can stay its id: it is that person's, or else nobody's."""
        rows = self._matcher.rows_with(person.student)
        if rows and self._groups.resembles(person.name):
            return False
        return not rows or any(not names_differ(person.name, row.name) for row in rows)

    def _person_to_match(self, raw: RawSubmission) -> Submission:
        """The submission's author, without what belongs to a group. Under a group's name Canvas gives a member's id."""
        if not (raw.is_of_default_group or self._groups.resembles(raw.person.name)):
            return raw.person
        if raw.may_be_group_id:
            return replace(raw.person, name="", student="")
        return replace(raw.person, name="")

    def _match(self, submissions: Sequence[RawSubmission]) -> list[_Joined]:
        """Each submission with its row. One that is ambiguous gets none, and a warning."""
        people = [self._person_to_match(raw) for raw in submissions]
        matches = self._matcher.join(people)
        namesakes: dict[Student, set[str]] = defaultdict(set)  # The ids that were matched to a row by name.
        for person, match in zip(people, matches, strict=True):
            if match.by_name and person.name:
                for row in match.rows:
                    namesakes[row].add(person.student)
        matched = []
        for raw, person, match in zip(submissions, people, matches, strict=True):
            if len(match.rows) == 1 and len(namesakes[match.rows[0]]) <= 1:
                matched.append(_Joined(match.rows[0], raw))
                continue
            matched.append(_Joined(None, raw))
            if match.rows:
                self._record_ambiguity(person, match.rows)
        return matched

    def _record_ambiguity(self, person: Submission, rows: Sequence[Student]) -> None:
        self._ambiguous_rows.update(rows)
        self._ambiguous_ids.add(person.student)
        choices = " or ".join(map(str, rows))
        self.warnings.append(
            f"{_who(person)} may be {choices} of the roster, and was joined to none. "
            f"To settle that, put {person.student} in an ID column of the right row."
        )

    def _add_details_and_members(self, matched: Sequence[_Joined]) -> list[_Joined]:
        """The submissions with their rows' details, and a group's work once for each member."""
        all_owners = [find_owners(raw, row, self._groups, self._matcher) for row, raw in matched]
        senders = {row for (row, _), owners in zip(matched, all_owners, strict=True) if owners}
        joined = []
        for (row, raw), owners in zip(matched, all_owners, strict=True):
            if owners:
                shared = self._share(raw, owners, sender=row)
                # Where each member has a copy and no time tells which is the latest, each keeps their own.
                if not self._groups.resembles(raw.person.name) and raw.person.submitted_at is None:
                    shared = [one for one in shared if one.row is row or one.row not in senders]
                joined += shared
            elif row:
                person = self._details.with_time(raw.person, [row])
                joined.append(_Joined(row, replace(raw, person=self._details.with_details(person, row))))
                if names_differ(raw.person.name, row.name):
                    self._renamed.append(f"{raw.person.name} is {row}")
            else:
                joined.append(_Joined(None, raw))
        return joined

    def _share(self, raw: RawSubmission, owners: Owners, sender: Student | None) -> list[_Joined]:
        """A group's work for each member. They share the sender's time. If it may not be theirs, they are held."""
        work = raw.person
        if owners.group:
            work = replace(work, notes=(*work.notes, f"This is the work of the group {owners.group}."))
        if owners.doubt:
            work = replace(work, held=owners.doubt)
        shared = []
        for row in owners.members:
            person = work
            if row is not sender:
                person = replace(work, student=self._matcher.id_of(row), name="", aliases=())
            team = owners.members if owners.group else (row,)
            timed = (sender,) if sender and sender in team and self._details.has_time(sender) else team
            person = self._details.with_details(self._details.with_time(person, timed), row)
            person = replace(person, partners=tuple(self._matcher.id_of(other) for other in team if other is not row))
            if raw.is_of_default_group:
                person = replace(person, group="")
            shared.append(_Joined(row, replace(raw, person=person)))
        return shared
