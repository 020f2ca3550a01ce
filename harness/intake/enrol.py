"""Brings claims and the roster together: names, other ids, groups, times, and who is missing."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from harness.errors import InputError
from harness.intake.claims import Claim
from harness.intake.matching import Matcher
from harness.intake.model import Submission
from harness.intake.repair import listed
from harness.intake.roster import Roster, Student, squash


class Enrolment:
    def __init__(self, roster: Roster, has_deadline: bool) -> None:
        self._students = roster.distinct()
        self._matcher = Matcher(self._students)
        self._groups: dict[str, list[Student]] = defaultdict(list)
        for student in self._students:
            if student.group:
                self._groups[squash(student.group)].append(student)
        self._times: dict[int, datetime] = {}
        with contextlib.nullcontext() if has_deadline else contextlib.suppress(InputError):
            self._times = roster.times()
        self.warnings = [f"The roster gives no id for {listed(names)}." for names in [roster.without_id()] if names]

    def __contains__(self, name: object) -> bool:
        return name in self._matcher or (isinstance(name, str) and squash(name) in self._groups and not name.isdigit())

    def _without_prefix(self, claims: Sequence[Claim]) -> list[Claim]:
        """Clones are named `lab-3-ada-q`. The prefix is the one that leaves a login or a team for most of them."""
        names = [claim.person.student for claim in claims if not claim.person.name and claim.person.student not in self]
        cuts = [(name, dash.end()) for name in names for dash in re.finditer("[-_]", name)]
        votes = Counter(name[:cut] for name, cut in cuts if name[cut:] in self)
        prefix = max(votes, key=lambda text: (votes[text], -len(text)), default="")
        if not prefix or 2 * sum(name.startswith(prefix) for name in names) <= len(names):
            return list(claims)

        def named(claim: Claim) -> Claim:
            rest = claim.person.student.removeprefix(prefix)
            rest = rest if rest in self else re.sub(r"-\d$", "", rest)  # Added when the repository's name was taken.
            return replace(claim, person=replace(claim.person, aliases=(rest,)), labels=(rest,))

        cloned = {name for name in names if name.startswith(prefix)}
        return [named(claim) if claim.person.student in cloned else claim for claim in claims]

    def _members(self, claim: Claim) -> list[Student]:
        """The group that the download names. A roster's group alone shares nothing: it may be a tutorial group."""
        labels = [
            *claim.labels,
            *(label[: dash.start()] for label in claim.labels[:1] for dash in re.finditer("-", label)),
        ]
        if claim.person.name:
            labels = [label for label in labels if label != claim.person.student or not label.isdigit()]
        else:
            labels = [label for label in claim.labels if label not in self._matcher]
        return next((self._groups[squash(label)] for label in labels if squash(label) in self._groups), [])

    def _id(self, row: Student) -> str:
        return row.ids[self._matcher.id_column] or row.id

    def _as(self, person: Submission, row: Student) -> Submission:
        aliases = tuple(text for text in dict.fromkeys((*row.ids, *person.aliases)) if text and text != person.student)
        time = person.submitted_at or self._times.get(row.line)
        return replace(person, name=row.name or person.name, aliases=aliases, submitted_at=time)

    def _shared(self, claim: Claim, members: Sequence[Student], sender: Student | None) -> list[tuple[Student, Claim]]:
        """A claim for each member. They share the time of whoever sent it."""
        times = [self._times[row.line] for row in (sender, *members) if row and row.line in self._times]
        notes = (*claim.person.notes, f"This is the work of the group {members[0].group}.")
        work = replace(claim.person, notes=notes, submitted_at=claim.person.submitted_at or next(iter(times), None))
        people = [
            work if row is sender else replace(work, student=self._id(row), name="", aliases=()) for row in members
        ]
        return [(row, replace(claim, person=self._as(p, row))) for row, p in zip(members, people, strict=True)]

    def _rows(
        self, claims: Sequence[Claim], groups: Sequence[Sequence[Student]]
    ) -> tuple[list[Student | None], set[Student]]:
        """Each claim's row, and the rows that may or may not be somebody's."""
        # A group's name in the place of a person's would make a true id look like a coincidence.
        people = [
            replace(claim.person, name="") if members and squash(claim.person.name) in self._groups else claim.person
            for claim, members in zip(claims, groups, strict=True)
        ]
        matches = self._matcher.join(people)
        claimants: dict[Student, set[str]] = defaultdict(set)
        for person, match in zip(people, matches, strict=True):
            for row in match.rows if match.by_name and person.name else ():
                claimants[row].add(person.student)
        rows: list[Student | None] = []
        doubtful: set[Student] = set()
        for person, match in zip(people, matches, strict=True):
            clear = len(match.rows) == 1 and len(claimants[match.rows[0]]) < 2
            rows.append(match.rows[0] if clear else None)
            if match.rows and not clear:
                doubtful.update(match.rows)
                self.warnings.append(
                    f"{_who(person)} may be {' or '.join(map(str, match.rows))} of the roster, and was joined to none. "
                    f"To settle that, put {person.student} in an ID column of the right row."
                )
        return rows, doubtful

    def apply(self, claims: Sequence[Claim]) -> tuple[list[Claim], list[Submission]]:
        """The claims with all that the roster adds, and the students who have none."""
        claims = self._without_prefix(claims)
        groups = [self._members(claim) for claim in claims]
        rows, accounted = self._rows(claims, groups)
        ids: dict[Student, str] = {}
        joined: list[tuple[Student, Claim]] = []
        strangers = []
        senders = {row for row, members in zip(rows, groups, strict=True) if row in members}
        for claim, members, row in zip(claims, groups, rows, strict=True):
            # Moodle numbers a group's folder with the group's id, which may be any student's number too.
            if members and (row is None or row in members or squash(claim.person.name) in self._groups):
                row = row if row in members else None
                per_member = squash(claim.person.name) not in self._groups and claim.person.submitted_at is None
                shared = self._shared(claim, members, row)
                joined += [pair for pair in shared if pair[0] is row or not (per_member and pair[0] in senders)]
            elif row:
                joined.append((row, replace(claim, person=self._as(claim.person, row))))
            else:
                strangers.append(claim)
            if row:
                ids.setdefault(row, claim.person.student)
        if unknown := [_who(claim.person) for claim in strangers]:
            self.warnings.append(f"Graded, but not found on the roster: {listed(unknown, 20)}.")
        # Two claims on one row are one student's, and must meet under one id.
        claims = [
            replace(c, person=replace(c.person, student=ids.setdefault(row, c.person.student))) for row, c in joined
        ]
        absent = [row for row in self._students if row not in ids and row not in accounted]
        missing = [replace(self._as(Submission(self._id(row), missing=True), row), submitted_at=None) for row in absent]
        self._warn_of_lost_work(absent)
        return claims + strangers, missing

    def _warn_of_lost_work(self, absent: Sequence[Student]) -> None:
        if timed := [str(row) for row in absent if row.line in self._times]:
            self.warnings.append(f"The roster has a submission time, but no files were found, for {listed(timed)}.")


def _who(person: Submission) -> str:
    return f"{person.student} ({person.name})" if person.name else person.student
