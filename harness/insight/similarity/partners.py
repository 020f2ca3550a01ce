"""Decides who may have the same code: partners, and a student who took the course before."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from harness.insight.similarity.entries import Entry
from harness.insight.similarity.linking import Links
from harness.intake.roster.names import names_differ
from harness.text import fold

LARGEST_TEAM = 4  # A larger group of the roster's is taken for a tutorial group.
_GROUP_NOTE = "This is the work of "  # In a folder from version 0.1.0, this note is all that shows a group's work.


class Partners:
    """The pairs that are not compared."""

    def __init__(self, entries: Sequence[Entry], trusts_roster: bool) -> None:
        """With `trusts_roster`, a small group of the roster's is partners even if each member handed in alone."""
        self._entries = entries
        self._by_id: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            for label in _ids(entry):
                self._by_id[label].append(entry)
        self._partners: dict[Entry, set[Entry]] = {entry: {entry} for entry in entries}
        self._add(self._named_partners())
        for sharers in _gathered((entry, _shared_work(entry)) for entry in entries):
            self._add(itertools.combinations(sharers, 2))
        self.roster_teams: list[list[Entry]] = []  # Those who are partners only by the roster.
        if trusts_roster:
            self._add_roster_teams()
        self.earlier_selves = {entry: self._earlier_selves(entry) for entry in entries if not entry.author.term}

    def of(self, entry: Entry) -> set[Entry]:
        """For a student of this term: they and their partners, and the earlier teams of any of them."""
        team = self._partners[entry]
        earlier = [self._partners[one] for member in team for one in self.earlier_selves[member]]
        return team.union(*earlier)

    def has_partner(self, entry: Entry) -> bool:
        return len(self._partners[entry]) > 1

    def links(self) -> Links[Entry]:
        return Links((entry, partner) for entry in self._entries for partner in self._partners[entry])

    def _add(self, pairs: Iterable[tuple[Entry, Entry]]) -> None:
        for first, second in pairs:
            self._partners[first].add(second)
            self._partners[second].add(first)

    def _named_partners(self) -> Iterator[tuple[Entry, Entry]]:
        for entry in self._entries:
            for label in entry.submission.partners:
                known = [one for one in self._by_id.get(label.casefold(), ()) if one.author.term == entry.author.term]
                # One student's alias may be another's id.
                exact = [one for one in known if one.author.student == label]
                yield from ((entry, partner) for partner in exact or known)

    def _add_roster_teams(self) -> None:
        for group in _gathered((entry, fold(entry.submission.group or "")) for entry in self._entries):
            if len(group) <= LARGEST_TEAM and not self._partners[group[0]].issuperset(group):
                self._add(itertools.combinations(group, 2))
                self.roster_teams.append(group)

    def _earlier_selves(self, entry: Entry) -> set[Entry]:
        """An id may have gone to someone else since, so the names must not contradict it."""
        earlier = {one for label in _ids(entry) for one in self._by_id[label] if one.author.term}
        return {one for one in earlier if not names_differ(one.author.name, entry.author.name)}


def _ids(entry: Entry) -> set[str]:
    return {label.casefold() for label in (entry.author.student, *entry.submission.aliases)}


def _shared_work(entry: Entry) -> Hashable:
    """What the copies of one group's work have in common, for results that name no partners."""
    submission = entry.submission
    notes = [note for note in submission.notes if note.startswith(_GROUP_NOTE)]
    if notes and not submission.partners:
        return (notes[0], submission.submitted_at, *sorted(submission.files.items()))
    return submission.receipt


def _gathered(keyed: Iterable[tuple[Entry, Hashable]]) -> list[list[Entry]]:
    """The entries of each term that have the same key. An empty key is none."""
    found = defaultdict(list)
    for entry, key in keyed:
        if key:
            found[entry.author.term, key].append(entry)
    return list(found.values())
