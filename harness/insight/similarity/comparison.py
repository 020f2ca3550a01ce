"""Compares a class with itself and with earlier terms. Student code is read as text, and never run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.assignment.model import Assignment
from harness.assignment.starter import starter_files
from harness.errors import InputError
from harness.insight.similarity import remarks
from harness.insight.similarity.entries import Entry, read_entries
from harness.insight.similarity.excerpts import side_by_side
from harness.insight.similarity.linking import Links
from harness.insight.similarity.partners import Partners
from harness.insight.similarity.profiles import Patterns, handed_out_patterns
from harness.insight.similarity.ranking import Ranking
from harness.results.similarity import Author, Pair, SideBySide, Similarity
from harness.results.store import Store

_MOST_SHOWN = 50
_FEWEST_SHOWN = 20  # Pairs that do not stand out fill the page up to this many.
_SMALLEST_RING = 3  # Teams.


def compare_class(assignment: Assignment, store: Store, earlier: Sequence[Store], trusts_roster: bool) -> Similarity:
    handed_out = _handed_out(assignment)
    entries = []
    for term, folder in [("", store), *((str(one.root), one) for one in earlier)]:
        found = list(read_entries(folder, term, handed_out))
        if not any(entry.submission.files for entry in found):
            raise InputError(f"{folder.root} holds no student's code, so there is nothing to compare.")
        entries += found
    return compare_entries(entries, trusts_roster)


def _handed_out(assignment: Assignment) -> Patterns:
    """The starter holds the given code. Students may also take their own tests from the public suite."""
    public = assignment.read(suite.folder for suite in assignment.rubric.suites if suite.name == "public")
    others = [{name: data} for name, data in (assignment.provided_files() | public).items()]
    return handed_out_patterns([starter_files(assignment), *others])


def compare_entries(entries: Sequence[Entry], trusts_roster: bool) -> Similarity:
    partners = Partners(entries, trusts_roster)
    ranking = Ranking(entries, partners)
    current = [entry for entry in entries if not entry.author.term]
    found = Similarity(
        compared=len(current),
        compared_earlier=len(entries) - len(current),
        pairs=tuple(ranking.pairs()),
        typical_score=ranking.typical_score,
        threshold=ranking.threshold,
        rings=(),
        shown=(),
        warnings=tuple(remarks.warnings(current, ranking)),
        notes=tuple(remarks.notes(entries, partners)),
    )
    by_author = {entry.author: entry for entry in entries}
    rings = _rings(found.outstanding, by_author, partners.links())
    shown = _shown(found, by_author, partners.links(), ranking)
    return replace(found, rings=tuple(rings), shown=tuple(shown))


def _rings(pairs: Sequence[Pair], entries: Mapping[Author, Entry], teams: Links[Entry]) -> Iterator[tuple[Author, ...]]:
    links = Links((pair.first, pair.second) for pair in pairs)
    for authors in links.sets(author for pair in pairs for author in (pair.first, pair.second)):
        if len(teams.sets(entries[author] for author in authors)) >= _SMALLEST_RING:
            yield tuple(sorted(authors))


def _shown(
    found: Similarity, entries: Mapping[Author, Entry], links: Links[Entry], ranking: Ranking
) -> list[SideBySide]:
    """The best pairs, but for those whose students are linked already. A ring of ten takes 9 places, not 45."""
    shown: list[SideBySide] = []
    for pair in found.pairs:
        if len(shown) == _MOST_SHOWN or (len(shown) >= _FEWEST_SHOWN and not found.stands_out(pair)):
            break
        first = entries[pair.first]
        second = entries[pair.second]
        if links.link(first, second):
            shown.append(side_by_side(pair, first, second, ranking.weights))
    return shown
