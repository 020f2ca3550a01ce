"""Reads a CSV file however it was saved, remembering where each cell lies so that one can be replaced alone."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness.decoding import decode
from harness.errors import InputError

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)  # Excel's hint.
_LINE_END = re.compile(r"\r\n|\r|\n")
_ROWS_ABOVE_HEADER = 30
_NOT_TEXT = {
    b"PK\x03\x04": "an Excel or LibreOffice workbook, or a zip",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
}


class Cell(NamedTuple):
    text: str  # Without its quotes and the blanks around it.
    start: int
    end: int
    quoted: bool = False


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]

    def __call__(self, column: int | None) -> str:
        """The text in a column, which is empty where the row is short."""
        return self.cells[column].text if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    text: str
    encoding: str
    mark: bytes
    separator: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]  # Those below the header that hold anything.

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with these cells, given by line, replaced. Every other byte stays as it was."""
        pieces, position = [], 0
        for row in self.rows:
            if row.line in values:
                cell = row.cells[min(column, len(row.cells) - 1)]
                absent = max(0, column + 1 - len(row.cells))
                value = values[row.line]
                all_quoted = all(other.quoted for other in row.cells if other.text)
                if self.separator in value or all_quoted or (cell.quoted and not absent):
                    value = f'"{value}"'
                pieces += [self.text[position : cell.end if absent else cell.start], self.separator * absent, value]
                position = cell.end
        return self.mark + "".join([*pieces, self.text[position:]]).encode(self.encoding)


def _rows(path: Path, text: str, start: int, separator: str) -> Iterator[Row]:
    # The csv module gives no positions, and lets a stray quote swallow the rows below it.
    other = f"[^{re.escape(separator)}\\r\\n]"
    pattern = re.compile(f' *"([^"]*(?:""[^"]*)*)" *(?!{other})|{other}*')
    position, line = start, 2 if start else 1
    while position < len(text):
        cells, first = [], position
        while True:
            found = pattern.match(text, position)
            assert found
            quoted = found[1] is not None
            if not quoted and found[0].startswith('"') and found[0].count('"') % 2:
                raise InputError(f"{path}:{line}: a quotation mark is not closed. Is the file complete?")
            cells.append(Cell((found[1].replace('""', '"') if quoted else found[0]).strip(), *found.span(), quoted))
            position = found.end() + 1
            if not text.startswith(separator, found.end()):
                break
        position += text.startswith("\r\n", position - 1)
        if any(cell.text for cell in cells):
            yield Row(line, cells)
        line += len(_LINE_END.findall(text, first, position))


def _top(rows: Iterator[Row]) -> list[Row]:
    top: list[Row] = []
    try:
        while len(top) < _ROWS_ABOVE_HEADER and (row := next(rows, None)):
            top.append(row)
    except InputError:  # With the wrong separator quotes may not pair up. With the right one it is raised again.
        pass
    return top


def read_table(path: Path, rate_header: Callable[[Row, Sequence[Row]], int], wanted: str) -> Table:
    """The header is the row that rates highest, given the rows below it; that also settles the separator."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    for magic, kind in _NOT_TEXT.items():
        if data.startswith(magic):
            raise InputError(f"{path} is {kind}, not a CSV file. Save it as CSV, or use the LMS's own CSV export.")
    text, encoding, mark = decode(data)
    if "\0" in text or mark + text.encode(encoding) != data:
        raise InputError(f"{path} is not a text file, or is damaged. Save it again as CSV.")
    hint = _SEPARATOR_LINE.match(text)
    start = hint.end() if hint else 0
    tops = {separator: _top(_rows(path, text, start, separator)) for separator in (hint[1] if hint else _SEPARATORS)}
    choices = [
        (rate_header(row, top[index + 1 :]), separator, index)
        for separator, top in tops.items()
        for index, row in enumerate(top)
    ]
    rating, separator, index = max(choices, key=lambda choice: choice[0], default=(0, ",", 0))
    rows = list(_rows(path, text, start, separator))
    if not rating:
        first = _LINE_END.split(text.strip())[0]
        raise InputError(f"{path} has no {wanted}. " + (f"It starts: {first[:120]}" if rows else "It is empty."))
    header = tuple(cell.text for cell in rows[index].cells)
    for row in rows[index + 1 :]:
        if any(cell.text for cell in row.cells[len(header) :]):
            raise InputError(
                f"{path}:{row.line}: this row has {len(row.cells)} cells and the header {len(header)}. "
                f"Put quotation marks around any cell that holds {separator!r}."
            )
    return Table(path, text, encoding, mark, separator, header, tuple(rows[index + 1 :]))
