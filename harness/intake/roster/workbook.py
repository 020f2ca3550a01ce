"""Reads the table in an Excel workbook, with each cell as the text that it stands for."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.errors import InputError
from harness.intake.roster.table import LONGEST_SHOWN_LINE, Cell, HeaderRater, Row, Table, header_ratings
from harness.text import listed

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.worksheet.worksheet import Worksheet

_MOST_CELLS = 5_000_000
_LEAST_ROUNDED_NUMBER = 10**15  # Excel keeps 15 digits, and turns the rest into zeros.
_HALF_A_SECOND = timedelta(milliseconds=500)
_FIXED_DECIMALS = re.compile(r"0\.(0+)")
# Number formats that only lay out digits, such as 000000, 000-00-0000 and "S"0000.
_DIGIT_FORMAT = re.compile(r'(?:"[^"]*"|\\.|[-0])+')
_FORMAT_PIECE = re.compile(r'"(?P<quoted>[^"]*)"|\\?(?P<character>.)')


def is_workbook(path: Path) -> bool:
    """Whether the file is an .xlsx workbook, whatever its name."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def read_workbook(path: Path, rate_header: HeaderRater, wanted: str) -> Table:
    """The one visible sheet that has a header. `wanted` ends the message "FILE has no ...", for when none does."""
    values = _load(path, data_only=True)
    formulas = _load(path, data_only=False)
    tables = {}
    first_rows = []
    for sheet in values.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = _rows(path, sheet, formulas[sheet.title])
        first_rows += rows[:1]
        ratings = header_ratings(rows, rate_header)
        if any(ratings):
            header, *body = rows[ratings.index(max(ratings)) :]
            tables[sheet.title] = Table(path, tuple(cell.text for cell in header.cells), tuple(body))
    if not first_rows:
        raise InputError(f"{path} has no {wanted}. It is empty.")
    if not tables:
        start = ", ".join(cell.text for cell in first_rows[0].cells if cell.text)
        raise InputError(f"{path} has no {wanted}. It starts: {start[:LONGEST_SHOWN_LINE]}")
    filled = [title for title, table in tables.items() if table.rows]
    if len(filled) > 1:
        raise InputError(
            f"{path} lists students on several sheets: {listed(map(repr, filled))}. "
            "Put the class on one sheet, and hide or delete the others."
        )
    return max(tables.values(), key=lambda table: len(table.rows))


def _load(path: Path, data_only: bool) -> "Workbook":
    import openpyxl  # The students' copy of the harness does without it.

    data = io.BytesIO(path.read_bytes())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which it would lose on saving.
            return openpyxl.load_workbook(data, data_only=data_only)
    except Exception as error:  # It passes on whatever its zip and XML readers raise.
        raise InputError(f"{path} is a workbook that cannot be read ({error}). Save it again, or as CSV.") from None


def _rows(path: Path, sheet: "Worksheet", formulas: "Worksheet") -> list[Row]:
    """The rows that hold anything."""
    if sheet.max_row * sheet.max_column > _MOST_CELLS:
        raise InputError(
            f"{path}: the sheet '{sheet.title}' spans {sheet.dimensions}, too much to read. Save it as CSV."
        )
    texts = []
    for cells, sources in zip(sheet.iter_rows(), formulas.iter_rows(), strict=True):
        texts.append([_text(cell, source).strip() for cell, source in zip(cells, sources, strict=True)])
    # A cell that is merged downwards, as a group's name often is, holds for each of its rows.
    for merged in sheet.merged_cells.ranges:
        column = merged.min_col - 1
        for below in texts[merged.min_row : merged.max_row]:
            below[column] = texts[merged.min_row - 1][column]
    return [Row(line, list(map(Cell, row))) for line, row in enumerate(texts, start=1) if any(row)]


def _text(cell: Any, source: Any) -> str:
    """A cell's value. A formula that no spreadsheet has worked out is given as written, and not as an empty cell."""
    value = cell.value
    if value is None:
        is_uncalculated = source.data_type == "f" and cell.data_type == "n"
        return str(getattr(source.value, "text", source.value)) if is_uncalculated else ""
    if isinstance(value, datetime):
        return _date_text(value, cell.number_format)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number_text(value, cell.number_format)
    return str(value)


def _date_text(value: datetime, number_format: str) -> str:
    """A date alone is stored as its midnight, which must not pass for a time of day."""
    if value.time() == time.min and "h" not in number_format.lower():
        return value.date().isoformat()
    return (value + _HALF_A_SECOND).isoformat(" ", "seconds")


def _number_text(value: float, number_format: str) -> str:
    if not abs(value) < _LEAST_ROUNDED_NUMBER:
        return f"{value:.5E}"  # As Excel shows it, and as the roster refuses it for an id.
    if (decimals := _FIXED_DECIMALS.fullmatch(number_format)) and value == round(value, len(decimals[1])):
        return f"{value:.{len(decimals[1])}f}"
    if value != int(value):
        return f"{value:.15g}"
    if value >= 0 and _DIGIT_FORMAT.fullmatch(number_format):
        return _laid_out(str(int(value)), number_format)
    return str(int(value))


def _laid_out(digits: str, number_format: str) -> str:
    """The digits in the places of the format's zeros. The first place takes any that are left over."""
    pieces = list(_FORMAT_PIECE.finditer(number_format))
    places = [index for index, piece in enumerate(pieces) if piece[0] == "0"]
    if not places:
        return digits
    texts = [piece["quoted"] or piece["character"] or "" for piece in pieces]
    digits = digits.zfill(len(places))
    for place in reversed(places):
        texts[place] = digits[-1]
        digits = digits[:-1]
    texts[places[0]] = digits + texts[places[0]]
    return "".join(texts)
