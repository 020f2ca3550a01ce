"""Words what limits a comparison: why its scores may mislead, and what it left out. Pure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from harness.insight.similarity.entries import Entry
from harness.insight.similarity.matching import ENOUGH_WEIGHT
from harness.insight.similarity.partners import LARGEST_TEAM, Partners
from harness.insight.similarity.ranking import SMALL_CLASS, Ranking
from harness.insight.similarity.rarity import SMALLEST_CROWD
from harness.results.wording import count
from harness.text import listed, shorten

_LONGEST_NAME = 70


def warnings(current: Sequence[Entry], ranking: Ranking) -> Iterator[str]:
    if ranking.threshold is None:
        yield (
            "This assignment is too short for likeness to mean anything. A typical submission has little code besides "
            "what was handed out and what much of the class writes alike. Students who work alone can then "
            "write the same."
        )
    if ranking.team_count < SMALL_CLASS:
        yield (
            "There are too few submissions to show what students commonly write, so ordinary code may count as shared. "
            "Add earlier terms with --with."
        )
    for crowd in _crowds(current, ranking):
        yield (
            f"{len(crowd)} students have the same code throughout. They are so many that it counts as common, "
            f"and they are not paired: {_ids(crowd)}."
        )


def _crowds(current: Sequence[Entry], ranking: Ranking) -> Iterator[list[Entry]]:
    """Each set of students who have the same long program, and who are too many for any of it to be rare."""
    same = defaultdict(list)
    for entry in current:
        same[entry.profile.patterns].append(entry)
    for patterns, entries in same.items():
        is_long = len(patterns) >= 2 * ENOUGH_WEIGHT
        if is_long and len(entries) >= SMALLEST_CROWD and ranking.weights.keys().isdisjoint(patterns):
            yield entries


def notes(entries: Sequence[Entry], partners: Partners) -> Iterator[str]:
    current = [entry for entry in entries if not entry.author.term]
    if partnered := list(filter(partners.has_partner, current)):
        yield f"Not compared with their partners: {count(len(partnered), 'student')}."
    if teams := [team for team in partners.roster_teams if not team[0].author.term]:
        names = listed(shorten(team[0].submission.group or "", _LONGEST_NAME) for team in teams)
        yield (
            f"The roster's groups of up to {LARGEST_TEAM} were taken for partners, though their members handed in "
            f"separately: {names}. To compare those too, add --within-groups."
        )
    if returning := [entry for entry in current if partners.earlier_selves[entry]]:
        yield f"Not compared with their own work of an earlier term: {_ids(returning)}."
    if empty := [entry for entry in current if not entry.profile.patterns]:
        yield f"No code of their own was found for: {_ids(empty)}."
    if cut := [f"{_id(entry)} ({name})" for entry in entries for name in entry.profile.cut_files]:
        files = listed(shorten(name, 2 * _LONGEST_NAME) for name in cut)
        yield f"Too long or too damaged to be read to the end: {files}."


def _id(entry: Entry) -> str:
    student = shorten(entry.author.student, _LONGEST_NAME)
    if entry.author.term:
        return f"{student} in {entry.author.term}"
    return student


def _ids(entries: Sequence[Entry]) -> str:
    return listed(map(_id, entries), most=20)
