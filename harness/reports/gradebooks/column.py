"""Finds the column of a gradebook that is to be filled, and reads how its numbers are written."""

import re
from dataclasses import dataclass
from fractions import Fraction

from harness.errors import InputError
from harness.intake.roster.csv_table import CsvTable
from harness.intake.roster.roster import Roster
from harness.reports.gradebooks.lms_formats import (
    Lms,
    describe_column,
    detect_lms,
    is_preferred_column,
    short_title,
    stated_maximum,
)
from harness.reports.gradebooks.numbers import parse_number
from harness.text import fold, listed

_DECIMAL = re.compile(r"[\d.,]*\d([.,])\d\d?")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # "1,000" may be one or a thousand.
_MOST_LISTED = 30


@dataclass(frozen=True)
class Column:
    """The column of a gradebook that takes the grades."""

    table: CsvTable
    system: Lms
    index: int
    title: str
    maximum: Fraction | None  # None if the file does not say.
    decimal_mark: str
    comments_index: int | None = None  # Of the column that takes the markers' comments, if one does.


def find_column(book: Roster, wanted: str, out_of: Fraction | None = None, comments: str = "") -> Column:
    """The column with this title, which may leave out the id and points that the LMS adds.

    `out_of` overrides the maximum that the file gives. `comments` is the title of a column for the markers' comments.
    """
    if not isinstance(book.table, CsvTable):
        raise InputError(f"{book.table.path} is a workbook, which cannot be filled. Use the LMS's own CSV export.")
    system = detect_lms(book)
    index = _index(book, wanted)
    stated = stated_maximum(book, system, index)
    return Column(
        table=book.table,
        system=system,
        index=index,
        title=book.table.header[index],
        maximum=out_of or _parse_maximum(stated, describe_column(book, index)),
        decimal_mark=_decimal_mark(book, index, stated),
        comments_index=_comments_index(book, comments, index) if comments else None,
    )


def _comments_index(book: Roster, wanted: str, grade_index: int) -> int:
    header = book.table.header
    taken = {*book.columns, grade_index}
    choices = {index: title for index, title in enumerate(header) if title and index not in taken}
    found = _best_matches(wanted, choices)
    if len(found) != 1:
        titles = listed([f"'{title}'" for title in choices.values()], _MOST_LISTED) or "none"
        raise InputError(f"{book.table.path} has no one column '{wanted}' for comments. Its other columns: {titles}.")
    return found[0]


def _index(book: Roster, wanted: str) -> int:
    header = book.table.header
    path = book.table.path
    only = book.worksheet.grade_column if book.worksheet else None
    if only is not None:
        if fold(wanted) not in ("grade", fold(header[only])):
            raise InputError(f"{path} is a Moodle worksheet, whose one grade column is '{header[only]}'. Name that.")
        return only
    choices = {index: title for index, title in enumerate(header) if title and index not in book.columns}
    found = _best_matches(wanted, choices)
    if len(found) == 1:
        return found[0]
    if found:
        titles = " and ".join(f"'{header[index]}'" for index in found)
        raise InputError(f"{path} has more than one column '{wanted}': {titles}. Give the whole title of one.")
    graded = [title for title in choices.values() if short_title(title) != title]
    quoted = [f"'{short_title(title)}'" for title in graded or choices.values()]
    titles = listed(quoted, _MOST_LISTED) or "none"
    raise InputError(f"{path} has no grade column '{wanted}'. Its columns: {titles}.")


def _best_matches(wanted: str, choices: dict[int, str]) -> list[int]:
    """The columns whose whole title is the wanted one; or else whose short one is; or else either, loosely."""
    whole = []
    short = []
    loose = []
    for index, title in choices.items():
        if title == wanted:
            whole.append(index)
        elif short_title(title) == wanted:
            short.append(index)
        elif fold(wanted) in (fold(title), fold(short_title(title))):
            loose.append(index)
    found = whole or short or loose
    preferred = [index for index in found if is_preferred_column(choices[index])]
    return preferred or found


def _parse_maximum(text: str, place: str) -> Fraction | None:
    if _AMBIGUOUS.fullmatch(text):
        raise InputError(f"{place} has a maximum of {text}, which can be read in two ways. Give it with --out-of.")
    maximum = parse_number(text)
    if text and maximum is None:
        raise InputError(f"{place} does not take points: its maximum is '{text}'.")
    return maximum or None  # Nothing can be scaled to a maximum of 0.


def _decimal_mark(book: Roster, index: int, stated: str) -> str:
    """The mark that the file's own numbers have, this column's first."""
    rows = book.table.rows
    others = [column for column in range(len(book.table.header)) if column not in book.columns]
    texts = [stated, *(row(index) for row in rows)]
    for row in rows:
        texts += [row(column) for column in others]
    for text in texts:
        if found := _DECIMAL.fullmatch(text):
            return found[1]
    return "."
