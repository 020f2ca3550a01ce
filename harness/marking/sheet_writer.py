"""Writes the marks sheet."""

import codecs
from collections.abc import Sequence

from harness.assignment.model import Rubric
from harness.marking import sheet_cells as cells
from harness.marking.shares import Team, marker_of
from harness.reports.gradebooks.grades_csv import csv_file, spreadsheet_text
from harness.results.mark_book import SharedMarking
from harness.results.model import Result
from harness.results.wording import points


def marks_sheet(teams: Sequence[Team], rubric: Rubric, shared: SharedMarking) -> bytes:
    """A row for each student, with partners next to each other."""
    columns = [*cells.mark_columns(rubric), cells.COMMENT_COLUMN]
    titles = [cells.STUDENT, cells.NAME, cells.MARKER, *(column.title for column in columns)]
    titles += [cells.OUT_OF, cells.SECOND_LOOK, cells.VERSION]
    sheet = cells.new_sheet_id()
    rows = [_row(sheet, result, marker_of(team, shared), columns, rubric) for team in teams for result in team]
    table = csv_file([_cell(text) for text in row] for row in [titles, *rows])
    if table.isascii():
        return table
    return codecs.BOM_UTF8 + table  # Without it Excel garbles the names, and saves them so.


def _row(sheet: str, result: Result, marker: str, columns: Sequence[cells.Column], rubric: Rubric) -> list[str]:
    filled = cells.cells_of(result.marking, rubric)
    return [
        result.student,
        result.name,
        marker,
        *(filled.get(column, "") for column in columns),
        " + ".join(f"{part.name} {points(part.points)}" for part in rubric.hand_parts),
        cells.NEEDED if result.needs_second_look else "",
        str(cells.Stamp.of(sheet, rubric, result.student, result.files_version, filled)),
    ]


def _cell(text: str) -> str:
    return "\n".join(map(spreadsheet_text, text.split("\n")))
