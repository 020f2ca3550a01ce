"""Which LMS a gradebook is from, and what it says about the column to fill."""

import enum
import re
from dataclasses import dataclass
from fractions import Fraction

from harness.errors import InputError
from harness.intake.roster.csv_table import Row
from harness.intake.roster.names import letters_and_digits
from harness.intake.roster.roster import Roster, is_points_row
from harness.text import listed


class System(enum.Enum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    OTHER = "the LMS"


@dataclass(frozen=True)
class Column:
    system: System
    index: int
    title: str
    maximum: Fraction | None  # None if the file does not say.
    decimal_mark: str


_BLACKBOARD = re.compile(
    r"(?P<title>.*?) ?\[[^\[\]]*: ?(?P<before>[^\d\]]*)(?P<max>\d[\d.,]*) ?(?P<kind>[^\]]*)\] ?\|\d+"
)
_BRIGHTSPACE = re.compile(r"(?i)(?P<title>.*?) (?P<kind>Points Grade|Grade Symbol|Scheme Symbol|Text Grade)(?: <.*>)?")
_DECORATIONS = (
    _BLACKBOARD,
    _BRIGHTSPACE,
    re.compile(r"(?P<title>.*) \(\d+\)"),  # Canvas
    re.compile(r"(?P<title>.*?) ?\|\d+"),  # Blackboard, without the points
    re.compile(r"(?:\w+: )?(?P<title>.*) \(Real\)"),  # Moodle's gradebook, as opposed to its worksheet
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+")
_DECIMAL = re.compile(r"[\d.,]*\d([.,])\d\d?")


def parse_number(text: str) -> Fraction | None:
    """The last comma or point is the decimal mark."""
    text = re.sub(r"\s", "", text)
    if not _NUMBER.fullmatch(text):
        return None
    return Fraction(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))


def _system(book: Roster) -> System:
    header = book.table.header
    squashed = set(map(letters_and_digits, header))
    if book.is_worksheet:
        return System.MOODLE
    if "orgdefinedid" in squashed or "endoflineindicator" in squashed or any(map(_BRIGHTSPACE.fullmatch, header)):
        return System.BRIGHTSPACE
    if any(re.search(r"\|\d+$", title) for title in header):
        return System.BLACKBOARD
    if {"id", "section"} <= squashed or _points_row(book):
        return System.CANVAS
    return System.MOODLE if any(title.endswith("(Real)") for title in header) else System.OTHER


def _points_row(book: Roster) -> Row | None:
    return next(filter(is_points_row, book.table.rows), None)


def _bare(header: str) -> str:
    return next((found["title"] for pattern in _DECORATIONS if (found := pattern.fullmatch(header))), header)


def _fold(title: str) -> str:
    return " ".join(title.casefold().split())


def _worksheet_column(book: Roster) -> int | None:
    """The grade's column in any language: the word comes again in `Last modified (grade)`."""
    header = [_fold(title) for title in book.table.header]
    words = ["grade", *(title.rpartition("(")[2][:-1] for title in reversed(header) if title.endswith(")"))]
    return next((header.index(word) for word in words if word in header), None)


def _index(book: Roster, wanted: str) -> int:
    header, path = book.table.header, book.table.path
    choices = [index for index, title in enumerate(header) if title and index not in book.columns]
    if book.is_worksheet and (only := _worksheet_column(book)) is not None:
        if _fold(wanted) not in ("grade", _fold(header[only])):
            raise InputError(f"{path} is a Moodle worksheet, whose one grade column is '{header[only]}'. Name that.")
        return only
    found = (
        [index for index in choices if header[index] == wanted]
        or [index for index in choices if _bare(header[index]) == wanted]
        or [index for index in choices if _fold(wanted) in (_fold(header[index]), _fold(_bare(header[index])))]
    )
    found = [index for index in found if " Points Grade" in header[index]] or found
    if len(found) == 1:
        return found[0]
    if found:
        titles = " and ".join(f"'{header[index]}'" for index in found)
        raise InputError(f"{path} has more than one column '{wanted}': {titles}. Give the whole title of one.")
    graded = [index for index in choices if _bare(header[index]) != header[index]] or choices
    titles = listed((f"'{_bare(header[index])}'" for index in graded), 30) or "none"
    raise InputError(f"{path} has no grade column '{wanted}'. Its columns: {titles}.")


def _stated_maximum(book: Roster, system: System, index: int) -> str:
    """The maximum as the file writes it. A column that does not take points is refused."""
    title, place = book.table.header[index], f"{book.table.path}: the column '{book.table.header[index]}'"
    if found := _BLACKBOARD.fullmatch(title):
        if found["before"] or found["kind"].startswith(("Letter", "Percentage", "Text", "Complete")):
            raise InputError(f"{place} is calculated, or is not shown as a score. Fill one that is shown as Score.")
        return found["max"]
    if system is System.BRIGHTSPACE:
        if not (found := _BRIGHTSPACE.fullmatch(title)) or found["kind"].lower() != "points grade":
            raise InputError(f"{place} does not take points. Export the gradebook with 'Points grade' ticked.")
        return found[1] if (found := re.search(r"(?i)Max ?Points: ?([\d.,]+)", title)) else ""
    if book.is_worksheet:
        named = [number for number, text in enumerate(book.table.header) if letters_and_digits(text) == "maximumgrade"]
        if not named and letters_and_digits(title) == "grade":
            if "scale" in map(letters_and_digits, book.table.header):
                raise InputError(f"{place} takes a scale's words, not points. Set the grade type to Point.")
            return ""
        lines = {student.line for student in book.students}
        stated = (row(named[0] if named else index + 1) for row in book.table.rows if row.line in lines)
        return next(filter(None, stated), "")
    row = _points_row(book)
    return row(index) if row else ""


def _maximum(text: str, place: str) -> Fraction | None:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise InputError(f"{place} has a maximum of {text}, which can be read in two ways. Give it with --out-of.")
    if text and parse_number(text) is None:
        raise InputError(f"{place} does not take points: its maximum is '{text}'.")
    return parse_number(text) or None


def _decimal_mark(book: Roster, index: int, stated: str) -> str:
    """As the file's own numbers have it, this column's first."""
    rows, others = book.table.rows, [n for n in range(len(book.table.header)) if n not in book.columns]
    texts = [stated, *(row(index) for row in rows), *(row(column) for row in rows for column in others)]
    return next((found[1] for text in texts if (found := _DECIMAL.fullmatch(text))), ".")


def find_column(book: Roster, wanted: str, out_of: Fraction | None = None) -> Column:
    """`wanted` is a column's whole title, or that without the id and points that the LMS adds."""
    system, index = _system(book), _index(book, wanted)
    title = book.table.header[index]
    stated = _stated_maximum(book, system, index)
    maximum = out_of or _maximum(stated, f"{book.table.path}: the column '{title}'")
    return Column(system, index, title, maximum, _decimal_mark(book, index, stated))
