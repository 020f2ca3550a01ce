"""Rows of text under a header, whether they come from a CSV file or a workbook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from harness.text import plain_spaces, without_invisible

ROWS_SEARCHED_FOR_HEADER = 30
LONGEST_SHOWN_LINE = 120


class Cell(NamedTuple):
    """One cell, and in a CSV file where it lies in the text."""

    text: str  # Without its quotes and the blanks around it.
    start: int = 0
    end: int = 0
    quoted: bool = False


class Row(NamedTuple):
    """One row's cells, and the line of the file on which it starts."""

    line: int
    cells: Sequence[Cell]

    def __call__(self, column: int | None) -> str:
        """The text in a column, which is empty where the row is short."""
        if column is None or column >= len(self.cells):
            return ""
        return self.cells[column].text

    def as_seen(self) -> "Row":
        """The row without invisible characters."""
        if all(cell.text.isascii() for cell in self.cells):
            return self
        return Row(self.line, [cell._replace(text=without_invisible(cell.text)) for cell in self.cells])


# How much a row looks like the header, given the rows below it. 0 means not at all.
HeaderRater = Callable[[Row, Sequence[Row]], int]


@dataclass(frozen=True)
class Table:
    """A file's header, and the rows below it that hold anything."""

    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]

    def as_seen(self) -> "Table":
        """The table without invisible characters, and with ordinary spaces in its header."""
        header = tuple(plain_spaces(without_invisible(title)) for title in self.header)
        return replace(self, header=header, rows=tuple(row.as_seen() for row in self.rows))


def header_ratings(rows: Sequence[Row], rate_header: HeaderRater) -> list[int]:
    """How much each of the first rows looks like the header."""
    top = [row.as_seen() for row in rows[:ROWS_SEARCHED_FOR_HEADER]]
    return [rate_header(row, top[index + 1 :]) for index, row in enumerate(top)]
