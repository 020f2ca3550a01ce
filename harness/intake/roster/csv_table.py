"""Reads a CSV file however it was saved, remembering where each cell lies so that one can be replaced alone."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness.decoding import Decoded, decode
from harness.errors import InputError
from harness.intake.roster.table import (
    LONGEST_SHOWN_LINE,
    ROWS_SEARCHED_FOR_HEADER,
    Cell,
    HeaderRater,
    Row,
    Table,
    header_ratings,
)

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(?P<separator>.)"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)  # Excel's hint.
_LINE_END = re.compile(r"\r\n|\r|\n")
_NOT_TEXT = {
    b"PK\x03\x04": "an Excel or LibreOffice workbook, or a zip",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
}


@dataclass(frozen=True)
class CsvTable(Table):
    """A CSV file that has been read, with all that is needed to write it back."""

    decoded: Decoded
    separator: str

    def with_columns(self, columns: Mapping[int, Mapping[int, str]]) -> bytes:
        """The file with these cells, given by column and then by line, replaced. Every other byte stays as it was."""
        text = self.decoded.text
        pieces = []
        position = 0
        for row in self.rows:
            values = {column: cells[row.line] for column, cells in sorted(columns.items()) if row.line in cells}
            for new in self._replacements(row, values):
                pieces += [text[position : new.start], new.text]
                position = new.end
        pieces.append(text[position:])
        return self.decoded.encode("".join(pieces))

    def _replacements(self, row: Row, values: Mapping[int, str]) -> Iterator["_Replacement"]:
        """The edits that put values in cells, from the left. Each is quoted as the row's other cells are."""
        all_quoted = all(cell.quoted for cell in row.cells if cell.text)
        last_column = len(row.cells) - 1
        row_end = row.cells[-1].end
        for column, value in values.items():
            cell_exists = column < len(row.cells)
            was_quoted = cell_exists and row.cells[column].quoted
            if self.separator in value or '"' in value or all_quoted or was_quoted:
                value = '"' + value.replace('"', '""') + '"'
            if cell_exists:
                yield _Replacement(row.cells[column].start, row.cells[column].end, value)
            else:
                yield _Replacement(row_end, row_end, self.separator * (column - last_column) + value)
                last_column = column


class _Replacement(NamedTuple):
    """New text for a span of the file's text."""

    start: int
    end: int
    text: str


class _HeaderChoice(NamedTuple):
    """A row that may be the header, if the file is read with this separator."""

    rating: int
    separator: str
    row_index: int


def _cell(found: re.Match[str], path: Path, line: int) -> Cell:
    if found["quoted"] is not None:
        text = found["quoted"].replace('""', '"')
        return Cell(text.strip(), found.start(), found.end(), quoted=True)
    text = found[0]
    if text.startswith('"') and text.count('"') % 2:
        raise InputError(f"{path}:{line}: a quotation mark is not closed. Is the file complete?")
    return Cell(text.strip(), found.start(), found.end())


def _rows(path: Path, text: str, start: int, separator: str) -> Iterator[Row]:
    """The rows that hold anything. `start` is 0, or where the second line starts."""
    # The csv module gives no positions, and lets a stray quote swallow the rows below it.
    in_cell = f"[^{re.escape(separator)}\\r\\n]"
    cell_pattern = re.compile(f' *"(?P<quoted>[^"]*(?:""[^"]*)*)" *(?!{in_cell})|{in_cell}*')
    position = start
    line = 2 if start else 1
    while position < len(text):
        row_start = position
        cells = []
        while True:
            found = cell_pattern.match(text, position)
            assert found
            cells.append(_cell(found, path, line))
            position = found.end() + 1
            if not text.startswith(separator, found.end()):
                break
        if text.startswith("\r\n", found.end()):
            position += 1
        if any(cell.text for cell in cells):
            yield Row(line, cells)
        line += len(_LINE_END.findall(text, row_start, position))


def _top_rows(rows: Iterator[Row]) -> list[Row]:
    top = []
    # With the wrong separator quotes may not pair up. With the right one the error is raised again.
    with contextlib.suppress(InputError):
        for row in itertools.islice(rows, ROWS_SEARCHED_FOR_HEADER):
            top.append(row)
    return top


def _choose_header(path: Path, text: str, start: int, separators: str, rate_header: HeaderRater) -> _HeaderChoice:
    choices = []
    for separator in separators:
        top = _top_rows(_rows(path, text, start, separator))
        for index, rating in enumerate(header_ratings(top, rate_header)):
            choices.append(_HeaderChoice(rating, separator, index))
    if not choices:
        return _HeaderChoice(rating=0, separator=",", row_index=0)
    return max(choices, key=lambda choice: choice.rating)


def _read_text(path: Path) -> Decoded:
    """The file's text. A file is refused unless its text gives the same bytes again."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    for magic, kind in _NOT_TEXT.items():
        if data.startswith(magic):
            raise InputError(f"{path} is {kind}, not a CSV file. Save it as CSV, or use the LMS's own CSV export.")
    decoded = decode(data)
    if "\0" in decoded.text or decoded.encode(decoded.text) != data:
        raise InputError(f"{path} is not a text file, or is damaged. Save it again as CSV.")
    return decoded


def read_table(path: Path, rate_header: HeaderRater, wanted: str) -> CsvTable:
    """Read a CSV file. Its header is the row that rates highest, which also settles the separator.

    `wanted` ends the message "FILE has no ...", for a file in which no row can be the header.
    """
    decoded = _read_text(path)
    text = decoded.text
    start = 0
    separators = _SEPARATORS
    if hint := _SEPARATOR_LINE.match(text):
        start = hint.end()
        separators = hint["separator"]
    choice = _choose_header(path, text, start, separators, rate_header)
    rows = list(_rows(path, text, start, choice.separator))
    if not rows:
        raise InputError(f"{path} has no {wanted}. It is empty.")
    if not choice.rating:
        first_line = _LINE_END.split(text.strip())[0]
        raise InputError(f"{path} has no {wanted}. It starts: {first_line[:LONGEST_SHOWN_LINE]}")

    header_row, *body = rows[choice.row_index :]
    header = tuple(cell.text for cell in header_row.cells)
    for row in body:
        if any(cell.text for cell in row.cells[len(header) :]):
            raise InputError(
                f"{path}:{row.line}: this row has {len(row.cells)} cells and the header {len(header)}. "
                f"Put quotation marks around any cell that holds {choice.separator!r}."
            )
    return CsvTable(path, header, tuple(body), decoded, choice.separator)
