"""Adds to submissions what the roster knows: names, other ids, groups, times, and who is missing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from harness.errors import InputError
from harness.intake.model import Submission
from harness.intake.raw_submissions import RawSubmission
from harness.intake.roster.clone_names import with_clone_owners
from harness.intake.roster.matching import Matcher
from harness.intake.roster.names import letters_and_digits, names_differ
from harness.intake.roster.roster import Roster, Student
from harness.text import listed

_MOST_NAMES_IN_WARNING = 20


class _Joined(NamedTuple):
    """A submission and its row of the roster, if it clearly has one."""

    row: Student | None
    raw: RawSubmission


def _who(person: Submission) -> str:
    if person.name:
        return f"{person.student} ({person.name})"
    return person.student


class Enrolment:
    """A roster, ready to be applied to submissions. `name in enrolment` says whether that is an id or a group."""

    def __init__(self, roster: Roster, has_deadline: bool) -> None:
        self._students = roster.distinct()
        self._matcher = Matcher(self._students)
        self._groups: dict[str, list[Student]] = defaultdict(list)
        for student in self._students:
            if student.group:
                self._groups[letters_and_digits(student.group)].append(student)
        self._times_by_line: dict[int, datetime] = {}
        try:
            self._times_by_line = roster.times()
        except InputError:
            if has_deadline:  # Without one, the times decide nothing.
                raise
        self.warnings: list[str] = []
        self._renamed: list[str] = []
        self._ambiguous_ids: set[str] = set()
        self._ambiguous_rows: set[Student] = set()  # They may or may not be somebody's.
        self._warn("The roster gives no id for", roster.without_id())

    def __contains__(self, name: object) -> bool:
        if name in self._matcher:
            return True
        return isinstance(name, str) and not name.isdigit() and letters_and_digits(name) in self._groups

    def apply(self, submissions: Sequence[RawSubmission]) -> tuple[list[RawSubmission], list[Submission]]:
        """The submissions with all that the roster adds, and the students who have none."""
        matched = self._match(with_clone_owners(submissions, self))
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
                unknown.append(_who(raw.person))
            enrolled.append(raw)

        absent = [row for row in self._students if row not in ids and row not in self._ambiguous_rows]
        absent_with_time = [str(row) for row in absent if row.line in self._times_by_line]
        self._warn("Not found on the roster", unknown)
        self._warn("Named otherwise on the roster. If these are groups, give it a Group column", self._renamed)
        self._warn("The roster has a time, but no files were found", absent_with_time)
        return enrolled, [self._missing(row) for row in absent]

    def _warn(self, heading: str, names: Sequence[str]) -> None:
        if names:
            self.warnings.append(f"{heading}: {listed(names, _MOST_NAMES_IN_WARNING)}.")

    def _group_named(self, name: str) -> list[Student]:
        return self._groups.get(letters_and_digits(name), [])

    def _person_to_match(self, raw: RawSubmission) -> Submission:
        """The submission's author, without what belongs to a group.

        Under a group's name Canvas gives a member's id, and Moodle the group's, which may be any student's too.
        """
        if not self._group_named(raw.person.name):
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

    def _group_members(self, raw: RawSubmission) -> list[Student]:
        """The group that the download names. A roster's group alone shares nothing: it may be a tutorial group."""
        name = raw.person.name
        for group in raw.possible_groups:
            is_an_id = group != name and group in self._matcher
            if not is_an_id and self._group_named(group):
                return self._group_named(group)
        # Older Moodle writes `Team Red-Ada Quill`, but a person's own name may hold a hyphen too.
        for dash in re.finditer("-", name):
            if members := self._group_named(name[: dash.start()]):
                member_names = {letters_and_digits(row.name) for row in members}
                if letters_and_digits(name) in member_names:
                    return []
                return members
        return []

    def _add_details_and_members(self, matched: Sequence[_Joined]) -> list[_Joined]:
        """The submissions with their rows' details, and a group's work once for each member."""
        groups = [self._group_members(raw) for _, raw in matched]
        senders = {row for (row, _), members in zip(matched, groups, strict=True) if members}
        joined = []
        for (row, raw), members in zip(matched, groups, strict=True):
            if members:
                shared = self._share(raw, members, sender=row)
                # Where each member has a copy and no time tells which is the latest, each keeps their own.
                if not self._group_named(raw.person.name) and raw.person.submitted_at is None:
                    shared = [one for one in shared if one.row is row or one.row not in senders]
                joined += shared
            elif row:
                joined.append(_Joined(row, replace(raw, person=self._with_details(raw.person, row))))
                if names_differ(raw.person.name, row.name):
                    self._renamed.append(f"{raw.person.name} is {row}")
            else:
                joined.append(_Joined(None, raw))
        return joined

    def _share(self, raw: RawSubmission, members: Sequence[Student], sender: Student | None) -> list[_Joined]:
        """A group's work for each member, and for whoever sent it. They share the sender's time."""
        if sender and sender not in members:
            members = [*members, sender]
        time = raw.person.submitted_at or self._first_time([sender, *members])
        note = f"This is the work of the group {members[0].group}."
        work = replace(raw.person, notes=(*raw.person.notes, note), submitted_at=time)
        shared = []
        for row in members:
            person = work
            if row is not sender:
                person = replace(work, student=self._id(row), name="", aliases=())
            person = replace(person, partners=tuple(self._id(other) for other in members if other is not row))
            shared.append(_Joined(row, replace(raw, person=self._with_details(person, row))))
        return shared

    def _first_time(self, rows: Sequence[Student | None]) -> datetime | None:
        """The time of the first of these rows that has one."""
        for row in rows:
            if row and row.line in self._times_by_line:
                return self._times_by_line[row.line]
        return None

    def _id(self, row: Student) -> str:
        """The row's id of the kind that the submissions have, if it has one."""
        return row.ids[self._matcher.id_column] or row.id

    def _with_details(self, person: Submission, row: Student) -> Submission:
        """The person with the row's name, other ids, time and group."""
        all_ids = dict.fromkeys(row.ids + person.aliases)
        return replace(
            person,
            name=row.name or person.name,
            aliases=tuple(text for text in all_ids if text and text != person.student),
            submitted_at=person.submitted_at or self._times_by_line.get(row.line),
            group=row.group,
        )

    def _missing(self, row: Student) -> Submission:
        person = self._with_details(Submission(self._id(row), missing=True), row)
        return replace(person, submitted_at=None)
