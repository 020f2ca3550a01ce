"""Joins people to the rows of a roster or gradebook: by id where that is possible, and never by a guess."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from harness.intake.roster.names import is_same_name, name_forms, names_differ
from harness.intake.roster.student import Student
from harness.text import without_invisible


class Person(Protocol):
    """Somebody to look for on the roster: a submission's author or a result's."""

    @property
    def student(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...


class Match(NamedTuple):
    """The rows that one person may be."""

    rows: tuple[Student, ...] = ()  # More than one means that it is ambiguous.
    by_name: bool = False


class _IdCell(NamedTuple):
    """A place on the roster where an id stands."""

    column: int  # An index into the row's `ids`.
    row: Student


def loose_id(text: str) -> str:
    """An id without what a spreadsheet or a person may change: letter case, width, leading zeros, what is invisible."""
    text = unicodedata.normalize("NFKC", without_invisible(text))
    if text.isdigit():
        return text.lstrip("0") or "0"
    return text.casefold()


def _mailbox(text: str) -> str:
    """What stands before the @ of an e-mail address, or "" for another id."""
    if "@" not in text:
        return ""
    return text.partition("@")[0].casefold()


def _commonest(columns: Counter[int]) -> int | None:
    """The column with the highest count, and the leftmost of several."""
    return max(sorted(columns), key=lambda column: columns[column], default=None)


def _is_plausible(person: Person, id_text: str, cell: _IdCell) -> bool:
    """Whether finding this id in this cell counts. A number does not if the names differ."""
    return not id_text.isdigit() or not names_differ(person.name, cell.row.name)


class Matcher:
    """An index of a roster's rows by their ids and names. `text in matcher` says whether any row has that id."""

    def __init__(self, rows: Sequence[Student]) -> None:
        self._by_exact_id: dict[str, list[_IdCell]] = defaultdict(list)
        self._by_loose_id: dict[str, list[_IdCell]] = defaultdict(list)
        self._by_mailbox: dict[str, list[_IdCell]] = defaultdict(list)
        self._by_name_form: dict[str, list[Student]] = defaultdict(list)
        self._id_column = 0  # After `join`: the column that holds most of the people's own ids.
        for row in rows:
            self._add(row)

    def _add(self, row: Student) -> None:
        for column, text in (*enumerate(row.ids), *row.other_ids):
            cell = _IdCell(column, row)
            if text:
                self._by_exact_id[text].append(cell)
            if loose := loose_id(text):
                self._by_loose_id[loose].append(cell)
            if mailbox := _mailbox(text):
                self._by_mailbox[mailbox].append(cell)
        for form in name_forms(row.name):
            self._by_name_form[form].append(row)

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and bool(self._cells_with(text))

    def rows_with(self, id_text: str) -> list[Student]:
        return [cell.row for cell in self._cells_with(id_text)]

    def id_of(self, row: Student) -> str:
        """After `join`: the row's id of the kind that the people have, if it has one."""
        return row.ids[self._id_column] or row.id

    def join(self, people: Sequence[Person]) -> list[Match]:
        """One match for each person. Several people may match one row: the caller decides what that means."""
        own_cells = self._trusted_own_cells(people)
        columns = self._choose_id_columns(people, own_cells)
        rows_by_id = [
            self._rows_by_id(person, cells, column)
            for person, cells, column in zip(people, own_cells, columns, strict=True)
        ]
        taken = {rows[0] for rows in rows_by_id if len(rows) == 1}
        matches = []
        for person, rows, column in zip(people, rows_by_id, columns, strict=True):
            if rows:
                matches.append(Match(rows))
            else:
                matches.append(self._match_by_name(person, column, taken))
        return matches

    def _cells_with(self, id_text: str) -> list[_IdCell]:
        """For each column, the cells that hold this id, as strictly as any does."""
        from_strict_to_lenient = (
            self._by_exact_id.get(id_text, []),
            self._by_loose_id.get(loose_id(id_text), []),
            self._by_mailbox.get(without_invisible(id_text).casefold(), []),
        )
        cells: list[_IdCell] = []
        for found in from_strict_to_lenient:
            settled_columns = {cell.column for cell in cells}
            cells += [cell for cell in found if cell.column not in settled_columns]
        return list(dict.fromkeys(cells))

    def _rows_named(self, name: str) -> list[Student]:
        rows = []
        for form in sorted(name_forms(name)):
            rows += self._by_name_form.get(form, [])
        return [row for row in dict.fromkeys(rows) if is_same_name(name, row.name)]

    def _own_cells(self, person: Person) -> list[_IdCell]:
        """Where the person's own id stands, less other people's rows if an alias leads to a likelier one."""
        cells = self._cells_with(person.student)
        rows_by_alias = set()
        rows_by_login = set()
        for alias in person.aliases:
            rows = {cell.row for cell in self._cells_with(alias)}
            rows_by_alias |= rows
            if not alias.isdigit():
                rows_by_login |= rows
        if person.student.isdigit() and rows_by_login:
            return [cell for cell in cells if cell.row in rows_by_login]
        if any(not names_differ(person.name, row.name) for row in rows_by_alias):
            return [cell for cell in cells if not names_differ(person.name, cell.row.name)]
        return cells

    def _trusted_own_cells(self, people: Sequence[Person]) -> list[list[_IdCell]]:
        """For each person, where their own id stands, less the coincidences.

        Numbers from different systems can coincide. One counts if the names agree,
        or if its column fits at least half of the people.
        """
        own_cells = [self._own_cells(person) for person in people]
        support: Counter[int] = Counter()
        for person, cells in zip(people, own_cells, strict=True):
            for cell in cells:
                is_named_elsewhere = self._rows_named(person.name) and names_differ(person.name, cell.row.name)
                if not is_named_elsewhere:
                    support[cell.column] += 1
        trusted_column = _commonest(support)
        if trusted_column is not None and 2 * support[trusted_column] < len(people):
            trusted_column = None

        def counts(person: Person, cell: _IdCell) -> bool:
            return cell.column == trusted_column or _is_plausible(person, person.student, cell)

        trusted = []
        for person, cells in zip(people, own_cells, strict=True):
            trusted.append([cell for cell in cells if counts(person, cell)])
        return trusted

    def _choose_id_columns(self, people: Sequence[Person], own_cells: Sequence[list[_IdCell]]) -> list[int | None]:
        """For each person, the column that holds most ids of their kind: numbers, or others. Sets `_id_column`."""
        numbers: Counter[int] = Counter()
        others: Counter[int] = Counter()
        for person, cells in zip(people, own_cells, strict=True):
            columns = {cell.column for cell in cells}
            if person.student.isdigit():
                numbers.update(columns)
            else:
                others.update(columns)
        self._id_column = _commonest(numbers + others) or 0
        number_column = _commonest(numbers)
        other_column = _commonest(others)
        return [number_column if person.student.isdigit() else other_column for person in people]

    def _rows_by_id(self, person: Person, own_cells: Sequence[_IdCell], column: int | None) -> tuple[Student, ...]:
        """The rows with the person's id in `column`, or else those that hold most of the person's ids."""
        if rows := [cell.row for cell in own_cells if cell.column == column]:
            return tuple(rows)
        cells = list(own_cells)
        for alias in person.aliases:
            cells += [cell for cell in self._cells_with(alias) if _is_plausible(person, alias, cell)]
        votes = Counter(cell.row for cell in dict.fromkeys(cells))
        most = max(votes.values(), default=0)
        return tuple(row for row in votes if votes[row] == most)

    def _match_by_name(self, person: Person, column: int | None, taken: set[Student]) -> Match:
        rows = [row for row in self._rows_named(person.name or person.student) if row not in taken]
        if person.name and column is not None:
            # Where the roster holds this kind of id, a row with another id is another person, whatever the name.
            rows = [row for row in rows if not row.ids[column]]
        return Match(tuple(rows), by_name=True)
