"""Who marks whom, and how far each marker has got. Pure."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from harness.results.mark_book import SharedMarking
from harness.results.marks import Marking
from harness.results.model import Result, Status

Team = Sequence[Result]  # A student, or partners who handed in one piece of work. It is marked once.


@dataclass(frozen=True)
class MarkerProgress:
    """One marker's numbers, in pieces of work."""

    marker: str
    share: int  # How many were given to them.
    left: int  # Of those.
    marked: int  # In anyone's share: those that are done, and hold some marking of theirs.


def is_to_be_marked(result: Result) -> bool:
    return result.has_work and result.status is not Status.EXCUSED


def needs_a_marker(result: Result) -> bool:
    is_unmarked = bool(result.unmarked_parts) and not result.has_total_by_hand
    return is_to_be_marked(result) and (is_unmarked or result.needs_second_look)


def is_left(team: Team) -> bool:
    return any(map(needs_a_marker, team))


def teams(results: Iterable[Result]) -> list[Team]:
    """All the work that is to be marked. Partners who have been given different marks stay apart."""
    found: dict[tuple[object, ...], list[Result]] = {}
    for result in filter(is_to_be_marked, results):
        key = (piece_of_work(result), _substance(result.marking))
        found.setdefault(key, []).append(result)
    return list(found.values())


def _substance(marking: Marking) -> frozenset[object]:
    """What a marking says and about which files, whoever typed it and wherever."""
    marks = [(one.part, one.item, float(one.points), float(one.possible), one.signature.files) for one in marking.marks]
    comments = [(one.id, one.text, one.part, float(one.cost), one.signature.files) for one in marking.comments]
    return frozenset([*marks, *comments, *(one.finding for one in marking.dismissals)])


def piece_of_work(result: Result) -> tuple[str, ...]:
    """It is the same for partners whose grades are for the same files, and for nobody else."""
    if result.receipt:
        return (result.graded_with.files, "receipt", result.receipt)
    return (result.graded_with.files, "students", *sorted({result.student, *result.partners}))


def marker_of(team: Team, shared: SharedMarking) -> str:
    return next((shared.marker_of[one.student] for one in team if one.student in shared.marker_of), "")


def divided(shared: SharedMarking, all_teams: Sequence[Team], markers: Sequence[str]) -> SharedMarking:
    """With the work that is left divided evenly among these markers.

    If they are the same as last time, only work that is nobody's is given out, so sheets that were sent stay right.
    """
    is_new_staff = set(markers) != set(shared.markers)
    kept: dict[str, str] = {}
    to_give = []
    load = Counter(dict.fromkeys(markers, 0))
    for team in all_teams:
        marker = marker_of(team, shared)
        if marker in markers and not (is_new_staff and is_left(team)):
            kept |= _for_each(team, marker)
            load[marker] += is_left(team)
        elif is_left(team):
            to_give.append(team)
    for team in to_give if markers else ():
        marker = min(markers, key=load.__getitem__)
        kept |= _for_each(team, marker)
        load[marker] += 1
    return replace(shared, markers=tuple(markers), marker_of=kept)


def _for_each(team: Team, marker: str) -> Mapping[str, str]:
    return {result.student: marker for result in team}


def progress(all_teams: Sequence[Team], shared: SharedMarking) -> list[MarkerProgress]:
    share = Counter(marker_of(team, shared) for team in all_teams)
    left = Counter(marker_of(team, shared) for team in all_teams if is_left(team))
    marked = Counter(marker for team in all_teams if not is_left(team) for marker in team[0].marking.markers)
    names = sorted({*shared.markers, *marked})
    return [MarkerProgress(name, share[name], left[name], marked[name]) for name in names]
