"""All that can change on a marking page, as the data from which its script draws it."""

from collections.abc import Iterator
from typing import Any

from harness.assignment.model import Rubric
from harness.marking import edits
from harness.marking.marked_files import MarkedFiles
from harness.marking.sheet_cells import mark_columns
from harness.pytest_support.notebooks.script import Place
from harness.results.dismissals import can_be_dismissed
from harness.results.mark_book import ReusableComment, SharedMarking
from harness.results.marking_wording import is_on_earlier_files
from harness.results.marks import OVERALL, Comment
from harness.results.model import Part, Result
from harness.results.wording import out_of, part_title, points
from harness.server import marking_fields as fields

Data = dict[str, Any]


def marking_state(result: Result, files: MarkedFiles, rubric: Rubric, shared: SharedMarking) -> Data:
    entries = fields.entries(result.marking)
    on_lines = [comment for comment in result.marking.comments if comment.id != OVERALL]
    return {
        "stamps": {field: fields.stamp(entry) for field, entry in entries.items()},
        "markers": {field: entry.signature.marker for field, entry in entries.items()},
        "values": _values(result, rubric),
        "comments": [_comment(comment, result, files) for comment in on_lines],
        "findings": list(_findings(result)),
        "reusable": [_reusable(comment, result) for comment in shared.reusable],
        "sums": [_part_sum(name, part) for name, part in result.parts.items()],
        "total": out_of(result.total, result.possible) if result.total is not None else result.status.value,
        "needsSecondLook": result.needs_second_look,
    }


def _values(result: Result, rubric: Rubric) -> dict[str, str]:
    """What each input holds."""
    values = {}
    for column in mark_columns(rubric):
        if mark := result.marking.mark(column.part, column.item):
            values[fields.mark_field(column)] = points(mark.scaled_to(column.possible), column.possible)
    if overall := result.marking.comment(OVERALL):
        values[fields.comment_field(OVERALL)] = overall.text
    return values


def _words(comment: Comment | ReusableComment) -> Data:
    return {"text": comment.text, "part": comment.part, "cost": points(comment.cost) if comment.cost else ""}


def _reusable(comment: ReusableComment, result: Result) -> Data:
    return {**_words(comment), "isCharged": comment.part in result.parts, "number": comment.number}


def _comment(comment: Comment, result: Result, files: MarkedFiles) -> Data:
    place = edits.line_now(comment, files.code) or Place(0, 0)
    return {
        **_words(comment),
        "isCharged": comment.part in result.parts,
        "id": comment.id,
        "reusable": comment.reusable,
        "file": comment.file,
        "cell": place.cell,
        "line": place.line,
        "place": comment.place,
        "isEarlier": is_on_earlier_files(comment, result),
    }


def _findings(result: Result) -> Iterator[Data]:
    style = result.found_style
    if style is None:
        return
    for found in style.findings:
        yield {
            "field": fields.dismissal_field(found),
            "file": found.file,
            "cell": found.cell,
            "line": found.line,
            "place": found.place,
            "text": found.message,
            "isBanned": found.banned,
            "isDismissed": found not in result.style_findings,
            "canBeDismissed": can_be_dismissed(found, style),
        }


def _part_sum(name: str, part: Part) -> Data:
    remark = ""
    if part.by_hand:
        remark = "set by an adjustment"
    elif part.deductions:
        remark = f"after {points(sum(comment.cost for comment in part.deductions) or None)} off for comments"
    return {"title": part_title(name), "points": out_of(part.earned, part.possible), "remark": remark}
