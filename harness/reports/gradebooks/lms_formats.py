"""All that differs between the gradebook files of one LMS and another. A new format goes here.

It needs a member of `Lms` and a test in `detect_lms`. The other functions need a case only where it is peculiar.
"""

import enum
import re
from fractions import Fraction

from harness.errors import InputError
from harness.intake.roster.csv_table import Row
from harness.intake.roster.names import letters_and_digits
from harness.intake.roster.roster import Roster, is_points_row
from harness.results.wording import points
from harness.text import fold


class Lms(enum.Enum):
    """The learning management system that wrote a gradebook. The value names it in messages."""

    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    OTHER = "the LMS"


EXCUSED_MARKS = {Lms.CANVAS: "EX"}  # The others cannot excuse a student through the file.
NO_GRADE_YET = ("", "-", "Needs Grading")

# "Lab 3 [Total Pts: 10 Score] |48"
_BLACKBOARD_HEADER = re.compile(
    r"(?P<title>.*?) ?\[[^\[\]]*: ?(?P<before>[^\d\]]*)(?P<max>\d[\d.,]*) ?(?P<kind>[^\]]*)\] ?\|\d+"
)
# "Lab 3 Points Grade <Numeric MaxPoints:10>"
_BRIGHTSPACE_HEADER = re.compile(
    r"(?i)(?P<title>.*?) (?P<kind>Points Grade|Grade Symbol|Scheme Symbol|Text Grade)(?: <.*>)?"
)
_GRADE_HEADERS = (
    _BLACKBOARD_HEADER,
    _BRIGHTSPACE_HEADER,
    re.compile(r"(?P<title>.*) \(\d+\)"),  # Canvas
    re.compile(r"(?P<title>.*?) ?\|\d+"),  # Blackboard, without the points
    re.compile(r"(?:\w+: )?(?P<title>.*) \(Real\)"),  # Moodle's gradebook, as opposed to its worksheet
)


def detect_lms(book: Roster) -> Lms:
    header = book.table.header
    keys = set(_header_keys(book))
    if book.is_worksheet:
        return Lms.MOODLE
    if keys & {"orgdefinedid", "endoflineindicator"} or any(map(_BRIGHTSPACE_HEADER.fullmatch, header)):
        return Lms.BRIGHTSPACE
    if any(re.search(r"\|\d+$", title) for title in header):
        return Lms.BLACKBOARD
    if {"id", "section"} <= keys or _points_row(book):
        return Lms.CANVAS
    if any(title.endswith("(Real)") for title in header):
        return Lms.MOODLE
    return Lms.OTHER


def _header_keys(book: Roster) -> list[str]:
    return [letters_and_digits(title) for title in book.table.header]


def _points_row(book: Roster) -> Row | None:
    """Canvas's row of "Points Possible"."""
    return next(filter(is_points_row, book.table.rows), None)


def short_title(header: str) -> str:
    """A column's title without the id and the points that the LMS adds to it."""
    for pattern in _GRADE_HEADERS:
        if found := pattern.fullmatch(header):
            return found["title"]
    return header


def is_preferred_column(header: str) -> bool:
    """Brightspace may give one item several columns, of which this one takes points."""
    return " Points Grade" in header


def worksheet_grade_column(book: Roster) -> int | None:
    """The one grade column of a Moodle worksheet, or None if the file is no worksheet or has none.

    This works in any language, since the word for a grade comes again in `Last modified (grade)`.
    """
    if not book.is_worksheet:
        return None
    header = [fold(title) for title in book.table.header]
    in_brackets = [title.rpartition("(")[2][:-1] for title in reversed(header) if title.endswith(")")]
    for word in ["grade", *in_brackets]:
        if word in header:
            return header.index(word)
    return None


def describe_column(book: Roster, index: int) -> str:
    """The start of an error message about a column."""
    return f"{book.table.path}: the column '{book.table.header[index]}'"


def stated_maximum(book: Roster, lms: Lms, index: int) -> str:
    """A column's maximum as the file writes it, or nothing. A column that does not take points is refused."""
    title = book.table.header[index]
    place = describe_column(book, index)
    if found := _BLACKBOARD_HEADER.fullmatch(title):
        return _blackboard_maximum(found, place)
    if lms is Lms.BRIGHTSPACE:
        return _brightspace_maximum(title, place)
    if book.is_worksheet:
        return _worksheet_maximum(book, index, place)
    if row := _points_row(book):
        return row(index)
    return ""


def _blackboard_maximum(header: re.Match[str], place: str) -> str:
    is_calculated = bool(header["before"])  # "Total Pts: up to 30"
    if is_calculated or header["kind"].startswith(("Letter", "Percentage", "Text", "Complete")):
        raise InputError(f"{place} is calculated, or is not shown as a score. Fill one that is shown as Score.")
    return header["max"]


def _brightspace_maximum(title: str, place: str) -> str:
    header = _BRIGHTSPACE_HEADER.fullmatch(title)
    if not header or header["kind"].lower() != "points grade":
        raise InputError(f"{place} does not take points. Export the gradebook with 'Points grade' ticked.")
    if found := re.search(r"(?i)Max ?Points: ?([\d.,]+)", title):
        return found[1]
    return ""


def _worksheet_maximum(book: Roster, index: int, place: str) -> str:
    keys = _header_keys(book)
    if "maximumgrade" in keys:
        column = keys.index("maximumgrade")
    elif keys[index] != "grade":  # In another language, the maximum is known only by its place.
        column = index + 1
    elif "scale" in keys:
        raise InputError(f"{place} takes a scale's words, not points. Set the grade type to Point.")
    else:
        return ""
    student_lines = {student.line for student in book.students}
    for row in book.table.rows:
        if row.line in student_lines and row(column):
            return row(column)
    return ""


def above_maximum(lms: Lms, grade: Fraction, maximum: Fraction, *, is_stated: bool) -> tuple[Fraction, str]:
    """What to write for a grade above the maximum, and the heading under which to report it.

    `is_stated` says that the maximum is the column's own, and not merely the assignment's.
    """
    if lms is Lms.MOODLE and is_stated:
        return maximum, f"Capped at {points(maximum)}, as Moodle silently skips a grade above the maximum"
    if lms is Lms.BRIGHTSPACE:
        return grade, "Above the maximum, which Brightspace caps unless the item has Can Exceed"
    return grade, "Above the maximum"


def is_locked(book: Roster, row: Row) -> bool:
    """Whether a Moodle worksheet says that this grade cannot be changed."""
    keys = _header_keys(book)
    return "gradecanbechanged" in keys and row(keys.index("gradecanbechanged")) == "No"
