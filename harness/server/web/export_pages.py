"""An instructor's downloads of grades."""

import base64
import tempfile
from pathlib import Path

from django.http import HttpResponse

from harness.errors import InputError
from harness.intake.roster.roster import Roster
from harness.reports.gradebooks.column import find_column
from harness.reports.gradebooks.fill import describe_scaling, fill, filled_file
from harness.reports.gradebooks.grades_csv import grades_csv
from harness.reports.gradebooks.numbers import parse_number
from harness.results.store import GRADES_FILE
from harness.server.class_list import course_grades_csv, settled_results
from harness.server.editions import rubric_of
from harness.server.errors import Refusal
from harness.server.web.pages import download, page
from harness.server.web.visit import Visit


def course_grades(visit: Visit) -> HttpResponse:
    return download("course-grades.csv", course_grades_csv(), "text/csv")


def assignment_grades(visit: Visit, assignment_id: int) -> HttpResponse:
    assignment = visit.assignment(assignment_id)
    return download(f"{assignment.root.name}-{GRADES_FILE}", grades_csv(settled_results(assignment)), "text/csv")


def fill_gradebook(visit: Visit, assignment_id: int) -> HttpResponse:
    """As `harness export`. The filled copy travels in the page, so the server keeps none."""
    assignment = visit.assignment(assignment_id)
    sent = visit.request.FILES.get("gradebook")
    if sent is None:
        raise Refusal("Choose the gradebook file that your LMS exported.")
    out_of = parse_number(visit.field("out_of"))
    if visit.field("out_of") and not out_of:
        raise Refusal(f"The maximum must be a number of points above 0, not '{visit.field('out_of')}'.")
    results = settled_results(assignment)
    with tempfile.TemporaryDirectory(prefix="harness-gradebook-") as scratch:
        path = Path(scratch, "gradebook.csv")
        path.write_bytes(sent.read())
        try:
            book = Roster(path)
            column = find_column(book, visit.field("column"), out_of, visit.field("comments"))
            filled = fill(book, column, results, missing_zero=bool(visit.field("missing_zero")))
            content = filled_file(book, column, filled)
        except InputError as error:
            raise Refusal(str(error).replace(str(path), sent.name or path.name)) from None
    return page(
        visit,
        "gradebook.html",
        listed=assignment,
        rubric=rubric_of(assignment),
        column=column,
        filled=filled,
        student_count=len(book.students),
        scaling=describe_scaling(column, rubric_of(assignment).total_points, "go back and give a maximum"),
        name=f"filled-{sent.name}",
        content=base64.b64encode(content).decode(),
    )
