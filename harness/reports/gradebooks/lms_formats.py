"""All that differs between the gradebook files of one LMS and another. A new format goes here.

It needs a member of `Lms` and a test in `detect_lms`. The other functions need a case only where it is peculiar.
"""

import enum
import re
from collections.abc import Iterable
from fractions import Fraction

from harness.errors import InputError
from harness.intake.roster.headers import is_canvas_export
from harness.intake.roster.names import letters_and_digits
from harness.intake.roster.roster import Roster, is_points_row
from harness.intake.roster.worksheet import Worksheet
from harness.reports.gradebooks.numbers import parse_number
from harness.results.wording import points
from harness.text import fold, listed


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
    if book.worksheet:
        return Lms.MOODLE
    if keys & {"orgdefinedid", "endoflineindicator"} or any(map(_BRIGHTSPACE_HEADER.fullmatch, header)):
        return Lms.BRIGHTSPACE
    if any(re.search(r"\|\d+$", title) for title in header):
        return Lms.BLACKBOARD
    if is_canvas_export(header) or any(map(is_points_row, book.table.rows)):
        return Lms.CANVAS
    if any(title.endswith("(Real)") for title in header):
        return Lms.MOODLE
    return Lms.OTHER


def _header_keys(book: Roster) -> list[str]:
    return [letters_and_digits(title) for title in book.table.header]


def short_title(header: str) -> str:
    """A column's title without the id and the points that the LMS adds to it."""
    for pattern in _GRADE_HEADERS:
        if found := pattern.fullmatch(header):
            return found["title"]
    return header


def is_preferred_column(header: str) -> bool:
    """Brightspace may give one item several columns, of which this one takes points."""
    return " Points Grade" in header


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
    if book.worksheet:
        return _worksheet_maximum(book, book.worksheet, place)
    return _one_maximum([row(index) for row in book.table.rows if is_points_row(row)], place)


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


def _worksheet_maximum(book: Roster, worksheet: Worksheet, place: str) -> str:
    if "scale" in _header_keys(book):
        raise InputError(f"{place} takes a scale's words, not points. Set the grade type to Point.")
    student_lines = {student.line for student in book.students}
    return _one_maximum([row(worksheet.maximum_column) for row in book.table.rows if row.line in student_lines], place)


def _one_maximum(cells: Iterable[str], place: str) -> str:
    """The maximum that several rows give. If they disagree, their order must not choose one."""
    maxima = {parse_number(text) or text: text for text in sorted(cells) if text}
    if len(maxima) > 1:
        raise InputError(f"{place} has different maxima: {listed(maxima.values())}. Export the file again.")
    return next(iter(maxima.values()), "")


def is_excused(cell: str) -> bool:
    """Whether a cell says that the student is excused."""
    return fold(cell) in ("ex", "excused")


def above_maximum(lms: Lms, grade: Fraction, maximum: Fraction, *, is_stated: bool) -> tuple[Fraction, str]:
    """What to write for a grade above the maximum, and the heading under which to report it.

    `is_stated` says that the maximum is the column's own, and not merely the assignment's.
    """
    if lms is Lms.MOODLE and is_stated:
        return maximum, f"Capped at {points(maximum)}, as Moodle silently skips a grade above the maximum"
    if lms is Lms.BRIGHTSPACE:
        return grade, "Above the maximum, which Brightspace caps unless the item has Can Exceed"
    return grade, "Above the maximum"
