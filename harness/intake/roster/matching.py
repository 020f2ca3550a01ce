"""Joins people to the rows of a roster or gradebook: by id where that is possible, and never by a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from harness.intake.roster.roster import Student, letters_and_digits


class Person(Protocol):
    @property
    def student(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...


class Match(NamedTuple):
    rows: tuple[Student, ...] = ()  # More than one means that it is ambiguous.
    by_name: bool = False


class _Hit(NamedTuple):
    column: int
    row: Student


def loose_id(text: str) -> str:
    """An id without what a spreadsheet or a person may change: letter case and leading zeros."""
    return text.lstrip("0") or "0" if text.isdigit() else text.strip().casefold()


def _words(name: str) -> list[str]:
    return [word for piece in re.split(r"[\s,_]+", name) if (word := letters_and_digits(piece))]


def _name_forms(name: str) -> set[str]:
    """`Ada M. Quill`, `Quill, Ada M.` and Canvas's `quilladam` share a form."""
    words = _words(name)[:12]
    return {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}


def names_differ(one: str, other: str) -> bool:
    """Whether two names are both known and have nothing in common."""
    shared = any(
        word in letters_and_digits(b) for a, b in ((one, other), (other, one)) for word in _words(a) if len(word) > 1
    )
    return (
        bool(letters_and_digits(one) and letters_and_digits(other))
        and not shared
        and not _name_forms(one) & _name_forms(other)
    )


class Matcher:
    def __init__(self, rows: Sequence[Student]) -> None:
        self._ids: list[dict[str, list[_Hit]]] = [defaultdict(list) for _ in range(3)]  # From strict to lenient.
        self._names: dict[str, list[Student]] = defaultdict(list)
        self.id_column = 0  # After `join`: the column that holds most of the people's own ids.
        for row in rows:
            for column, text in enumerate(row.ids):
                mailbox = text.partition("@")[0].casefold() if "@" in text else ""
                for index, key in zip(self._ids, (text, loose_id(text), mailbox), strict=True):
                    if key:
                        index[key].append(_Hit(column, row))
            for form in _name_forms(row.name):
                self._names[form].append(row)

    def _hits(self, text: str) -> list[_Hit]:
        """For each column, the rows that hold this id, as strictly as any does."""
        hits: list[_Hit] = []
        for index, key in zip(self._ids, (text, loose_id(text), text.casefold()), strict=True):
            done = {hit.column for hit in hits}
            hits += [hit for hit in index.get(key, ()) if hit.column not in done]
        return hits

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and bool(self._hits(text))

    def _named(self, name: str) -> list[Student]:
        return list(dict.fromkeys(row for form in sorted(_name_forms(name)) for row in self._names.get(form, ())))

    def _own_hits(self, people: Sequence[Person]) -> list[list[_Hit]]:
        """Numbers from different systems can coincide: one counts if the names agree, or if its column fits most."""
        found = [self._own(person) for person in people]
        support = Counter(
            hit.column
            for person, hits in zip(people, found, strict=True)
            for hit in hits
            if not (self._named(person.name) and names_differ(person.name, hit.row.name))
        )
        best = min(support, key=lambda column: (-support[column], column), default=None)
        trusted = best if best is not None and 2 * support[best] >= len(people) else None
        return [
            [hit for hit in hits if hit.column == trusted or self._plausible(person, person.student, hit)]
            for person, hits in zip(people, found, strict=True)
        ]

    def _own(self, person: Person) -> list[_Hit]:
        """Where the person's own id stands, but for another person's row when an alias leads to a likelier one."""
        hits = self._hits(person.student)
        found = [(text, hit.row) for text in person.aliases for hit in self._hits(text)]
        if person.student.isdigit() and (by_login := {row for text, row in found if not text.isdigit()}):
            return [hit for hit in hits if hit.row in by_login]
        has_likelier = any(not names_differ(person.name, row.name) for _, row in found)
        return [hit for hit in hits if not (has_likelier and names_differ(person.name, hit.row.name))]

    @staticmethod
    def _plausible(person: Person, text: str, hit: _Hit) -> bool:
        return not text.isdigit() or not names_differ(person.name, hit.row.name)

    def _by_id(self, person: Person, own: Sequence[_Hit], column: int | None) -> tuple[Student, ...]:
        if rows := [hit.row for hit in own if hit.column == column]:
            return tuple(rows)
        others = [hit for text in person.aliases for hit in self._hits(text) if self._plausible(person, text, hit)]
        votes = Counter(hit.row for hit in dict.fromkeys([*own, *others]))
        return tuple(row for row, number in votes.items() if number == max(votes.values()))

    def join(self, people: Sequence[Person]) -> list[Match]:
        """One match for each person. Several people may match one row: the caller decides what that means."""
        own = self._own_hits(people)
        counts: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}  # For numbers and for other ids.
        for person, hits in zip(people, own, strict=True):
            counts[person.student.isdigit()].update({hit.column for hit in hits})
        columns = {kind: max(sorted(count), key=count.__getitem__, default=None) for kind, count in counts.items()}
        overall = counts[True] + counts[False]
        self.id_column = max(sorted(overall), key=overall.__getitem__, default=0)
        found = [self._by_id(p, hits, columns[p.student.isdigit()]) for p, hits in zip(people, own, strict=True)]
        taken = {rows[0] for rows in found if len(rows) == 1}
        matches = []
        for person, rows in zip(people, found, strict=True):
            if rows:
                matches.append(Match(rows))
                continue
            # Where the roster holds this kind of id, a row with another id is another person, whatever the name.
            column = columns[person.student.isdigit()] if person.name else None
            named = [row for row in self._named(person.name or person.student) if row not in taken]
            matches.append(Match(tuple(row for row in named if column is None or not row.ids[column]), by_name=True))
        return matches
