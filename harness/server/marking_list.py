"""One assignment's work as markers see it: under keys that name nobody, in order, and with who has what open."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from django.db import transaction
from django.utils.crypto import salted_hmac

from harness.marking import shares
from harness.marking.shares import Team
from harness.results.model import Result
from harness.results.store import Store
from harness.server.models import CourseAssignment, OpenWork, Person

_KEY_LENGTH = 12
_SHOWN_KEY_LENGTH = 6
_OPEN_FOR = timedelta(minutes=10)  # After the marker's last sign of life.


@dataclass(frozen=True)
class Piece:
    """One piece of work to mark."""

    team: Team
    keys: list[str]  # One for each of the team.
    label: str
    marker: str  # In whose share it is.

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def result(self) -> Result:
        return self.team[0]

    @property
    def is_left(self) -> bool:
        return shares.is_left(self.team)


class MarkingList:
    """An assignment's pieces of work, as they stand during one request."""

    def __init__(self, assignment: CourseAssignment) -> None:
        self.assignment = assignment
        self.store = Store.open(assignment.results)
        self.shared = self.store.marks.shared()

    def _key(self, folder: Path) -> str:
        return salted_hmac("marking", f"{self.assignment.pk}/{folder.name}").hexdigest()[:_KEY_LENGTH]

    def key_of(self, student: str) -> str:
        return self._key(self.store.folder(student))

    def _piece(self, team: Team) -> Piece:
        keys = [self.key_of(result.student) for result in team]
        label = " and ".join(result.name or result.student for result in team)
        if self.shared.hides_names:
            label = f"Submission {keys[0][:_SHOWN_KEY_LENGTH]}"
        return Piece(team, keys, label, shares.marker_of(team, self.shared))

    @cached_property
    def pieces(self) -> list[Piece]:
        """With names hidden, their order tells nothing either."""
        pieces = list(map(self._piece, shares.teams(self.store.read_for_marking())))
        if self.shared.hides_names:
            pieces.sort(key=lambda piece: piece.key)
        return pieces

    def find(self, key: str) -> Piece | None:
        return next((piece for piece in self.pieces if key in piece.keys), None)

    def find_among(self, key: str, partner_keys: list[str]) -> Piece | None:
        """As `find`, without reading the whole class. Only those of these partners who still are partners count."""
        folders = [folder for folder in self.store.folders() if self._key(folder) in (key, *partner_keys)]
        pieces = map(self._piece, shares.teams(self.store.read_for_marking(folders)))
        return next((piece for piece in pieces if key in piece.keys), None)

    def share_of(self, marker: Person) -> list[Piece]:
        """What is left of their own share, and then of the work that is nobody's."""
        left = [piece for piece in self.pieces if piece.is_left]
        return [piece for whose in (marker.key, "") for piece in left if piece.marker == whose]

    def take_next(self, marker: Person, after: str, now: datetime) -> Piece | None:
        """The marker's next piece that nobody has open, which is then theirs. `after` is the key of their last."""
        last = self.find(after)
        position = {piece.key: number for number, piece in enumerate(self.pieces)}
        start = position[last.key] if last else -1
        candidates = self.share_of(marker)
        if not (candidates or self.store.rubric.hand_parts):  # Only style is reviewed, so all are read in turn.
            candidates = self.pieces[start + 1 :]
        candidates = [piece for piece in candidates if piece is not last]
        candidates = [piece for piece in candidates if piece.result.student not in self.store.queued]
        candidates.sort(key=lambda piece: (piece.marker != marker.key, position[piece.key] < start))
        with transaction.atomic():
            taken = self.open_by_others(marker, now)
            chosen = next((piece for piece in candidates if piece.key not in taken), None)
            self.record_open(marker, chosen, now)
        return chosen

    def open_by_others(self, marker: Person, now: datetime) -> dict[str, Person]:
        """By key."""
        recent = self.assignment.open_works.filter(seen_at__gt=now - _OPEN_FOR).exclude(marker=marker)
        return {one.key: one.marker for one in recent.select_related("marker")}

    def record_open(self, marker: Person, piece: Piece | None, now: datetime) -> None:
        values = {"key": piece.key if piece else "", "seen_at": now}
        OpenWork.objects.update_or_create(assignment=self.assignment, marker=marker, defaults=values)
