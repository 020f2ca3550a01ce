"""Fills one column of an LMS's own gradebook file, and keeps account of everyone whose cell was not filled."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from harness.errors import InputError
from harness.intake.roster.csv_table import Row
from harness.intake.roster.matching import Matcher
from harness.intake.roster.names import letters_and_digits
from harness.intake.roster.roster import Roster, Student
from harness.reports.gradebooks.column import Column, System, parse_number
from harness.results.model import Result, Status
from harness.results.wording import points

_CANVAS_EXCUSED = "EX"


@dataclass
class Filled:
    cells: dict[int, str] = field(default_factory=dict)  # By line.
    remarks: dict[str, list[str]] = field(default_factory=dict)  # The students that each heading is about.

    def remark(self, heading: str, who: str) -> None:
        self.remarks.setdefault(heading, []).append(who)


def _who(result: Result) -> str:
    return f"{result.name} ({result.student})" if result.name else result.student


def _is_placeholder(result: Result) -> bool:
    """Only the roster put it there. The same student's work may have come later, under the LMS's own id."""
    return result.status is Status.MISSING


def _pair(book: Roster, results: Sequence[Result], filled: Filled) -> dict[Student, Result]:
    """Each row's result. Any doubt about who is who refuses the whole export."""
    matcher = Matcher(book.students)
    claims: dict[Student, list[Result]] = {}
    doubts = []
    for submitted in (True, False):  # The two kinds may have ids from different systems.
        some = [result for result in results if result.submitted is submitted]
        for result, match in zip(some, matcher.join(some), strict=True):
            if len(match.rows) > 1:
                doubts.append(f"{_who(result)} could be {' or '.join(map(str, match.rows))}")
            elif not match.rows:
                grade = f"{points(result.total, result.possible)} points" if result.total is not None else ""
                filled.remark(
                    "In the results but not in the gradebook", f"{_who(result)}: {grade or result.status.value}"
                )
            else:
                claims.setdefault(match.rows[0], []).append(result)
                if match.by_name:
                    filled.remark("Matched by name, as no id was found", f"{_who(result)} is {match.rows[0]}")
    pairs = {}
    for row, rivals in claims.items():
        rivals = [result for result in rivals if not _is_placeholder(result)] or rivals[:1]
        pairs[row] = rivals[0]
        if len(rivals) > 1:
            doubts.append(f"{row} could be {' or '.join(map(_who, rivals))}")
    if doubts:
        advice = "Nothing was written. Remove a repeated row, or grade again with a --roster that gives both ids."
        raise InputError("\n  ".join([f"{book.table.path}: the match is ambiguous.", *doubts]) + f"\n{advice}")
    if not pairs:
        raise InputError(
            f"{book.table.path}: no row matches a student of these results. The results have ids such as "
            f"'{results[0].student}', and the gradebook such as '{book.students[0].id}'. Check that it is this "
            "course's and this assignment's file, or grade again with a --roster that gives both ids."
        )
    return pairs


def _mark(result: Result, total: Fraction, column: Column, filled: Filled) -> str:
    maximum = column.maximum or result.possible
    scaled = total * maximum / result.possible if result.possible else total
    if scaled > maximum:
        who = f"{_who(result)}: {points(scaled, maximum)}"
        if column.system is System.MOODLE and column.maximum:
            filled.remark(f"Capped at {points(maximum)}, as Moodle silently skips a grade above the maximum", who)
            scaled = maximum
        elif column.system is System.BRIGHTSPACE:
            filled.remark("Above the maximum, which Brightspace caps unless the item has Can Exceed", who)
        else:
            filled.remark("Above the maximum", who)
    return points(scaled, maximum).replace(".", column.decimal_mark)


def _cell(result: Result, old: str, column: Column, missing_zero: bool, filled: Filled) -> str | None:
    """What to write for one student, or None to leave the cell."""
    if result.status is Status.EXCUSED:
        if column.system is System.CANVAS:
            return _CANVAS_EXCUSED
        filled.remark(f"Excused, and left as they are: excuse them in {column.system.value} itself", _who(result))
    elif result.status is Status.HELD:
        filled.remark("Held, and left as they are", f"{_who(result)}: {result.held}")
    elif result.total is not None:
        return _mark(result, result.total, column, filled)
    elif not missing_zero:
        filled.remark("Missing, and left as they are (--missing-zero gives them 0)", _who(result))
    elif old.upper() == _CANVAS_EXCUSED:
        filled.remark("Missing, but excused in the gradebook, and left so", _who(result))
    else:
        filled.remark("Missing, and given 0", _who(result))
        return "0"
    return None


def _replaces(old: str, new: str) -> bool:
    if old in ("", "-", "Needs Grading", new):
        return False
    return parse_number(old) is None or parse_number(old) != parse_number(new)


def _is_locked(book: Roster, row: Row) -> bool:
    titles = [letters_and_digits(title) for title in book.table.header]
    return "gradecanbechanged" in titles and row(titles.index("gradecanbechanged")) == "No"


def fill(book: Roster, column: Column, results: Sequence[Result], missing_zero: bool = False) -> Filled:
    filled = Filled()
    pairs = _pair(book, results, filled)
    rows = {row.line: row for row in book.table.rows}
    for student in book.students:
        if student not in pairs:
            filled.remark("In the gradebook but not in the results, and left as they are", str(student))
            continue
        result, old = pairs[student], rows[student.line](column.index)
        new = _cell(result, old, column, missing_zero, filled)
        if new is None:
            continue
        filled.cells[student.line] = new
        if _replaces(old, new):
            filled.remark("An earlier entry was replaced", f"{_who(result)}: {old} is now {new}")
        if _is_locked(book, rows[student.line]):
            filled.remark("Locked in Moodle, which will skip them", _who(result))
        for flag in result.flags:
            filled.remark("Written, but worth a look", f"{_who(result)}: {flag.message}")
    for who in book.without_id():
        filled.remark("In the gradebook with no id, and left as they are", who)
    return filled
