"""Brings claims and the roster together: names, other ids, groups, times, and who is missing."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from harness.errors import InputError
from harness.intake.model import Submission
from harness.intake.raw_submissions import Claim
from harness.intake.roster.matching import Matcher, names_differ
from harness.intake.roster.roster import Roster, Student, letters_and_digits
from harness.text import listed


class Enrolment:
    def __init__(self, roster: Roster, has_deadline: bool) -> None:
        self._students = roster.distinct()
        self._matcher = Matcher(self._students)
        self._groups: dict[str, list[Student]] = defaultdict(list)
        for student in self._students:
            if student.group:
                self._groups[letters_and_digits(student.group)].append(student)
        self._times: dict[int, datetime] = {}
        with contextlib.nullcontext() if has_deadline else contextlib.suppress(InputError):
            self._times = roster.times()
        self.warnings: list[str] = []
        self._renamed: list[str] = []
        self._ambiguous: set[str] = set()
        self._warn("The roster gives no id for", roster.without_id())

    def __contains__(self, name: object) -> bool:
        return name in self._matcher or (
            isinstance(name, str) and letters_and_digits(name) in self._groups and not name.isdigit()
        )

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

    def _group(self, label: str) -> list[Student]:
        return self._groups.get(letters_and_digits(label), [])

    def _members(self, claim: Claim) -> list[Student]:
        """The group that the download names. A roster's group alone shares nothing: it may be a tutorial group."""
        name = claim.person.name
        labels = [label for label in claim.labels if label == name or label not in self._matcher]
        if members := next(filter(None, map(self._group, labels)), []):
            return members
        # Older Moodle writes `Team Red-Ada Quill`, but a person's own name may hold a hyphen too.
        members = next(filter(None, (self._group(name[: dash.start()]) for dash in re.finditer("-", name))), [])
        return [] if any(letters_and_digits(row.name) == letters_and_digits(name) for row in members) else members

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

    def _rows(self, claims: Sequence[Claim]) -> tuple[list[Student | None], set[Student]]:
        """Each claim's row, and the rows that may or may not be somebody's."""
        people = [_for_matching(claim) if self._group(claim.person.name) else claim.person for claim in claims]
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
                self._ambiguous.add(person.student)
                self.warnings.append(
                    f"{_who(person)} may be {' or '.join(map(str, match.rows))} of the roster, and was joined to none. "
                    f"To settle that, put {person.student} in an ID column of the right row."
                )
        return rows, doubtful

    def _joined(self, claims: Sequence[Claim], rows: Sequence[Student | None]) -> list[tuple[Student | None, Claim]]:
        groups = [self._members(claim) for claim in claims]
        senders = {row for row, members in zip(rows, groups, strict=True) if members}
        joined: list[tuple[Student | None, Claim]] = []
        for claim, members, row in zip(claims, groups, rows, strict=True):
            if members:
                shared = self._shared(claim, [*members, row] if row and row not in members else members, row)
                # Where each member has a copy and no time tells which is the latest, each keeps their own.
                is_copy = not self._group(claim.person.name) and claim.person.submitted_at is None
                joined += [pair for pair in shared if pair[0] is row or not (is_copy and pair[0] in senders)]
            else:
                joined.append((row, replace(claim, person=self._as(claim.person, row)) if row else claim))
                if row and names_differ(claim.person.name, row.name):
                    self._renamed.append(f"{claim.person.name} is {row}")
        return joined

    def apply(self, claims: Sequence[Claim]) -> tuple[list[Claim], list[Submission]]:
        """The claims with all that the roster adds, and the students who have none."""
        claims = self._without_prefix(claims)
        rows, doubtful = self._rows(claims)
        joined = self._joined(claims, rows)
        ids: dict[Student | None, str] = {}  # Two claims on one row are one student's, and must meet under one id.
        for row, claim in (*zip(rows, claims, strict=True), *joined):
            ids.setdefault(row, claim.person.student)
        claims = [replace(c, person=replace(c.person, student=ids[row])) if row else c for row, c in joined]
        absent = [row for row in self._students if row not in ids and row not in doubtful]
        unknown = [claim.person for row, claim in joined if row is None and claim.person.student not in self._ambiguous]
        self._warn("Not found on the roster", [_who(person) for person in unknown])
        self._warn("Named otherwise on the roster. If these are groups, give it a Group column", self._renamed)
        self._warn("The roster has a time, but no files were found", [str(r) for r in absent if r.line in self._times])
        missing = [self._as(Submission(self._id(row), missing=True), row) for row in absent]
        return claims, [replace(person, submitted_at=None) for person in missing]

    def _warn(self, heading: str, names: Sequence[str]) -> None:
        if names:
            self.warnings.append(f"{heading}: {listed(names, 20)}.")


def _for_matching(claim: Claim) -> Submission:
    """Under a group's name Canvas gives a member's id, and Moodle the group's, which may be any student's too."""
    return replace(claim.person, name="", student="" if claim.may_be_group_id else claim.person.student)


def _who(person: Submission) -> str:
    return f"{person.student} ({person.name})" if person.name else person.student
