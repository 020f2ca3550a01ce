"""What a student's rows of the roster add to their submission: a name, other ids, a group, a time and notes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

from harness.assignment.model import Deadline
from harness.errors import InputError
from harness.intake.model import Submission
from harness.intake.roster.roster import Roster
from harness.intake.roster.student import Student
from harness.text import listed

_MOST_NAMES = 20
_DRAFT_NOTE = "Moodle lists this work as a draft"


def warning(heading: str, names: Sequence[str]) -> list[str]:
    """A warning about these people, or none if there are none."""
    if not names:
        return []
    return [f"{heading}: {listed(names, _MOST_NAMES)}."]


class RowDetails:
    """The details of a roster's rows. Once they have been handed out, `finish` says what was doubtful."""

    def __init__(self, roster: Roster, deadline: Deadline | None) -> None:
        self._roster = roster
        self._deadline = deadline
        self._zone = ZoneInfo(deadline.timezone) if deadline else timezone.utc
        self._drafts = roster.drafts()
        self._times: dict[int, datetime] = {}
        try:
            self._times = roster.times()
        except InputError:
            if deadline:  # Without one, the times decide nothing.
                raise
        self._conflicts: list[str] = []
        self._with_draft: list[str] = []
        self._in_several_groups: list[str] = []

    def instant(self, time: datetime) -> datetime:
        """The time in UTC. A naive one is in the course's zone."""
        return time.replace(tzinfo=time.tzinfo or self._zone).astimezone(timezone.utc)

    def has_time(self, row: Student) -> bool:
        return any(line in self._times for line in row.lines)

    def latest_time(self, rows: Sequence[Student]) -> datetime | None:
        """The latest time in these rows, whichever it may be worth."""
        times = [self._times[line] for line in self._lines_with_time(rows)]
        return max(times, key=lambda time: (self.instant(time), str(time)), default=None)

    def _lines_with_time(self, rows: Sequence[Student]) -> list[int]:
        return sorted({line for row in rows for line in row.lines if line in self._times})

    def with_time(self, person: Submission, rows: Sequence[Student]) -> Submission:
        """The person with the time that these rows give for one piece of work. The LMS's own time stays."""
        latest = self.latest_time(rows)
        if latest is None or (person.submitted_at and not person.time_is_from_roster):
            return person
        lines = self._lines_with_time(rows)
        times_differ = len({self.instant(self._times[line]) for line in lines}) > 1
        if times_differ and self._deadline and self.instant(latest) > self._deadline.due:
            who = " and ".join(sorted({row.id for row in rows}))
            self._conflicts.append(f"{who} (lines {listed(map(str, lines))})")
        return replace(person, submitted_at=latest, time_is_from_roster=True)

    def with_details(self, person: Submission, row: Student) -> Submission:
        """The person with the row's name, other ids and group."""
        all_ids = dict.fromkeys(row.ids + person.aliases)
        if len(row.groups) > 1:
            self._in_several_groups.append(f"{row.id} ({' and '.join(row.groups)})")
        return replace(
            person,
            name=row.name or person.name,
            aliases=tuple(text for text in all_ids if text and text != person.student),
            notes=self._notes(person, row),
            group=row.group,
        )

    def _notes(self, person: Submission, row: Student) -> tuple[str, ...]:
        if person.missing or self._roster.worksheet is None:
            return person.notes
        notes = [note for note in person.notes if not note.startswith(_DRAFT_NOTE)]
        if statuses := sorted(self._drafts[line] for line in row.lines if line in self._drafts):
            notes.append(f"{_DRAFT_NOTE}: '{statuses[0]}'.")
            self._with_draft.append(str(row))
        return tuple(notes)

    def finish(self) -> list[str]:
        """The warnings. Times that disagree about a late penalty are an error."""
        if self._conflicts:
            raise InputError(
                f"{self._roster.table.path} gives one submission different times, and which is right decides a late "
                f"penalty: {listed(self._conflicts, _MOST_NAMES)}. Keep only the time of the work that is to be graded."
            )
        return [
            *warning("The roster gives no id for", self._roster.without_id()),
            *warning("In several groups, and given the work of any of them", self._in_several_groups),
            *warning("Only a draft in Moodle, and graded like any submission", self._with_draft),
        ]
