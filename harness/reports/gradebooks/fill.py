"""Fills one column of an LMS's own gradebook file, and keeps account of everyone whose cell was not filled."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from harness.errors import InputError
from harness.intake.roster.matching import Matcher
from harness.intake.roster.roster import Roster
from harness.intake.roster.student import Student
from harness.intake.roster.table import Row
from harness.intake.roster.worksheet import Worksheet
from harness.reports.gradebooks.column import Column
from harness.reports.gradebooks.grades_csv import spreadsheet_text
from harness.reports.gradebooks.lms_formats import EXCUSED_MARKS, NO_GRADE_YET, Lms, above_maximum, is_excused
from harness.reports.gradebooks.numbers import parse_number
from harness.results.marking_wording import comment_lines, mark_lines
from harness.results.model import Result, Status
from harness.results.wording import points


@dataclass
class Filled:
    """The cells to write into the column, and what to tell the instructor about them."""

    cells: dict[int, str] = field(default_factory=dict)  # By line.
    comments: dict[int, str] = field(default_factory=dict)  # The same, for the column of comments.
    remarks: dict[str, list[str]] = field(default_factory=dict)  # The students that each heading is about.

    def remark(self, heading: str, who: str) -> None:
        self.remarks.setdefault(heading, []).append(who)


def _who(result: Result) -> str:
    if result.name:
        return f"{result.name} ({result.student})"
    return result.student


def _is_placeholder(result: Result) -> bool:
    """Whether only the roster put it there. The same student's work may have come later, under the LMS's own id."""
    return result.status is Status.MISSING


def _claims(book: Roster, results: Sequence[Result], filled: Filled) -> tuple[dict[Student, list[Result]], list[str]]:
    """The results that match each row, and a sentence about each result that matches several rows."""
    matcher = Matcher(book.students)
    claims: dict[Student, list[Result]] = {}
    doubts = []
    for submitted in (True, False):  # The two kinds may have ids from different systems.
        some = [result for result in results if result.submitted is submitted]
        for result, match in zip(some, matcher.join(some), strict=True):
            who = _who(result)
            if len(match.rows) > 1:
                doubts.append(f"{who} could be {' or '.join(map(str, match.rows))}")
            elif not match.rows:
                filled.remark("In the results but not in the gradebook", f"{who}: {_grade(result)}")
            else:
                claims.setdefault(match.rows[0], []).append(result)
                if match.by_name:
                    filled.remark("Matched by name, as no id was found", f"{who} is {match.rows[0]}")
    return claims, doubts


def _grade(result: Result) -> str:
    if result.total is None:
        return result.status.value
    return f"{points(result.total, result.possible)} points"


def _pair(book: Roster, results: Sequence[Result], filled: Filled) -> dict[Student, Result]:
    """Each row's result. Any doubt about who is who refuses the whole export."""
    claims, doubts = _claims(book, results, filled)
    pairs = {}
    for row, rivals in claims.items():
        rivals = [result for result in rivals if not _is_placeholder(result)] or rivals[:1]
        pairs[row] = rivals[0]
        if len(rivals) > 1:
            doubts.append(f"{row} could be {' or '.join(map(_who, rivals))}")
    if doubts:
        advice = "Nothing was written. Remove a repeated row, or grade again with a --roster that gives both ids."
        problem = "\n  ".join([f"{book.table.path}: the match is ambiguous.", *doubts])
        raise InputError(f"{problem}\n{advice}")
    if not pairs:
        raise InputError(
            f"{book.table.path}: no row matches a student of these results. The results have ids such as "
            f"'{results[0].student}', and the gradebook such as '{book.students[0].id}'. Check that it is this "
            "course's and this assignment's file, or grade again with a --roster that gives both ids. "
            "The ids in an anonymous Canvas download are in no gradebook."
        )
    return pairs


def _scaled_grade(result: Result, total: Fraction, column: Column, filled: Filled) -> str:
    maximum = column.maximum or result.possible
    scaled = total
    if result.possible:
        scaled = total * maximum / result.possible
    if scaled > maximum:
        who = f"{_who(result)}: {points(scaled, maximum)}"
        scaled, heading = above_maximum(column.system, scaled, maximum, is_stated=bool(column.maximum))
        filled.remark(heading, who)
    return points(scaled, maximum).replace(".", column.decimal_mark)


def _cell(result: Result, old: str, column: Column, missing_zero: bool, filled: Filled) -> str | None:
    """What to write for one student, or None to leave the cell."""
    if is_excused(old) and result.status is not Status.EXCUSED:
        heading = "Excused in the gradebook, and left so (to give the grade, empty the cell first)"
        filled.remark(heading, f"{_who(result)}: {_grade(result)}")
    elif result.status is Status.EXCUSED:
        if column.system in EXCUSED_MARKS:
            return EXCUSED_MARKS[column.system]
        filled.remark(f"Excused, and left as they are: excuse them in {column.system.value} itself", _who(result))
    elif result.status is Status.HELD:
        filled.remark("Held, and left as they are", f"{_who(result)}: {result.held}")
    elif result.status is Status.WAITING:
        filled.remark("Not marked yet, and left as they are", _who(result))
    elif result.total is not None:
        return _scaled_grade(result, result.total, column, filled)
    elif not missing_zero:
        filled.remark("Missing, and left as they are (--missing-zero gives them 0)", _who(result))
    else:
        filled.remark("Missing, and given 0", _who(result))
        return "0"
    return None


def _replaces(old: str, new: str) -> bool:
    """Whether writing `new` loses an entry that says something else."""
    if old == new or old in NO_GRADE_YET or is_excused(old):
        return False
    return parse_number(old) is None or parse_number(old) != parse_number(new)


def fill(book: Roster, column: Column, results: Sequence[Result], missing_zero: bool = False) -> Filled:
    """Work out the column's new cells. Nothing is written to the file."""
    filled = Filled()
    pairs = _pair(book, results, filled)
    rows = {row.line: row for row in book.table.rows}
    for student in book.students:
        if student not in pairs:
            filled.remark("In the gradebook but not in the results, and left as they are", str(student))
            continue
        result = pairs[student]
        row = rows[student.line]
        old = row(column.index)
        new = _cell(result, old, column, missing_zero, filled)
        if new is None:
            continue
        filled.cells[student.line] = new
        if _replaces(old, new):
            filled.remark("An earlier entry was replaced", f"{_who(result)}: {old} is now {new}")
        if column.comments_index is not None:
            _fill_comments(result, row, column, filled)
        elif comment_lines(result):
            filled.remark("With comments that were left out, as no column was named for them", _who(result))
        if book.worksheet:
            _remark_on_worksheet(book.worksheet, row, result, filled)
        for flag in result.flags:
            filled.remark("Written, but worth a look", f"{_who(result)}: {flag.message}")
    for who in book.without_id():
        filled.remark("In the gradebook with no id, and left as they are", who)
    return filled


def _remark_on_worksheet(worksheet: Worksheet, row: Row, result: Result, filled: Filled) -> None:
    if worksheet.is_locked(row):
        filled.remark("Locked in Moodle, which will skip them", _who(result))
    elif worksheet.may_be_locked(row):
        filled.remark("Perhaps locked in Moodle: see whether their grade can be changed", _who(result))
    if status := worksheet.draft_status(row):
        filled.remark("Written, but only a draft in Moodle", f"{_who(result)}: {status}")


def _fill_comments(result: Result, row: Row, column: Column, filled: Filled) -> None:
    text = " | ".join([*mark_lines(result), *comment_lines(result)])
    if not text:
        return
    if column.system is Lms.MOODLE:  # It shows the cell as HTML.
        text = html.escape(text, quote=False)
    new = filled.comments[row.line] = spreadsheet_text(text)
    old = row(column.comments_index)
    if old not in ("", new):
        filled.remark("An earlier comment was replaced", f"{_who(result)}: {old}")


def filled_file(book: Roster, column: Column, filled: Filled) -> bytes:
    columns = {column.index: filled.cells}
    if column.comments_index is not None:
        columns[column.comments_index] = filled.comments
    try:
        return column.table.with_columns(columns)
    except UnicodeEncodeError as error:
        raise InputError(
            f"{book.table.path} is saved as {column.table.decoded.encoding}, which cannot hold the "
            f"{error.object[error.start]!r} in a comment. Use the file as the LMS wrote it, or save it as CSV UTF-8."
        ) from None


def describe_scaling(column: Column, possible: Fraction, how_to_scale: str = "use --out-of") -> str:
    if column.maximum is None:
        return (
            f"The file gives no maximum for this column, so the grades are out of {points(possible)}, as in the "
            f"rubric. To scale them, {how_to_scale}."
        )
    if column.maximum == possible:
        return f"The column's maximum is {points(possible)}, as in the rubric."
    return f"Grades were scaled from the rubric's {points(possible)} points to the column's {points(column.maximum)}."
