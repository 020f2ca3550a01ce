"""One student of a roster, and how the rows that repeat a student become one."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.intake.roster.names import letters_and_digits
from harness.text import fold

_NO_GROUP = ("none", "nogroup", "defaultgroup", "na")


@dataclass(frozen=True)
class Student:
    """A student as one row of a roster gives them, or as several do together."""

    line: int
    ids: tuple[str, ...]  # One for each of the roster's id columns; some may be empty.
    name: str = ""
    group_cells: tuple[str, ...] = ()  # As written, so `None` or `Default group` may be among them.
    other_ids: tuple[tuple[int, str], ...] = ()  # More that they may go by, each with its index into `ids`.
    other_lines: tuple[int, ...] = ()

    @property
    def id(self) -> str:
        """The first id that is not empty."""
        return next(filter(None, self.ids))

    @property
    def lines(self) -> tuple[int, ...]:
        return (self.line, *self.other_lines)

    @property
    def groups(self) -> list[str]:
        return [text for text in self.group_cells if _names_a_group(text)]

    @property
    def group(self) -> str:
        """Their group, if they are in just one."""
        groups = self.groups
        return groups[0] if len(groups) == 1 else ""

    def __str__(self) -> str:
        if self.name:
            return f"{self.name} ({self.id}, line {self.line})"
        return f"{self.id} (line {self.line})"


def _names_a_group(text: str) -> bool:
    return bool(text.strip("-–—.?/ ")) and letters_and_digits(text) not in _NO_GROUP


def merged(rows: Sequence[Student]) -> Student:
    """One student with all that these rows say, which is the same in whichever order they come."""
    ids = []
    other_ids = {pair for row in rows for pair in row.other_ids}
    for column, texts in enumerate(zip(*(row.ids for row in rows), strict=True)):
        first, *others = sorted(set(filter(None, texts))) or [""]
        ids.append(first)
        other_ids.update((column, text) for text in others)
    groups = {fold(text): text for text in sorted(text for row in rows for text in row.group_cells)}
    line, *other_lines = sorted(row.line for row in rows)
    return Student(
        line=line,
        ids=tuple(ids),
        name=max(sorted(row.name for row in rows), key=len),
        group_cells=tuple(groups.values()),
        other_ids=tuple(sorted(other_ids)),
        other_lines=tuple(other_lines),
    )
