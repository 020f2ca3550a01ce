"""What reports say about a student's marking, in the same words on a page, in the terminal and in a gradebook."""

from harness.results.marks import Comment
from harness.results.model import Result
from harness.results.wording import count, describe_comment, format_time, out_of, part_title
from harness.text import listed

EARLIER_VERSION = "written on an earlier submission"


def comments_outside_parts(result: Result) -> list[Comment]:
    """Those that no part lists among its costs."""
    charged = {comment.id for part in result.parts.values() if part.earned is not None for comment in part.deductions}
    return [comment for comment in comments_in_order(result) if comment.id not in charged]


def comments_in_order(result: Result) -> list[Comment]:
    """Those on the whole work first, and the others by their lines."""
    if not result.has_work:
        return []
    return sorted(result.marking.comments, key=lambda comment: (comment.file, comment.cell, comment.line))


def is_on_earlier_files(comment: Comment, result: Result) -> bool:
    return comment.signature.files != result.files_version


def describe_deduction(comment: Comment, result: Result) -> str:
    """As in "2 points off design". It is nothing if the comment costs nothing."""
    if not comment.cost or comment.part not in result.parts:
        return ""
    return f"{count(comment.cost, 'point')} off {comment.part}"


def comment_line(comment: Comment, result: Result) -> str:
    remarks = [describe_deduction(comment, result)]
    if is_on_earlier_files(comment, result):
        remarks.append(EARLIER_VERSION)
    line = f"On {describe_comment(comment)}"
    if any(remarks):
        line += f" ({'; '.join(filter(None, remarks))})"
    return line


def comment_lines(result: Result) -> list[str]:
    return [comment_line(comment, result) for comment in comments_in_order(result)]


def mark_lines(result: Result) -> list[str]:
    """As in "Design: 7 / 10", for each part that has been marked by hand."""
    marked = {name: part for name, part in result.parts.items() if part.items and part.earned is not None}
    return [f"{part_title(name)}: {out_of(part.earned, part.possible)}" for name, part in marked.items()]


def describe_markers(result: Result) -> str:
    """Who marked, and when they last did. It is for staff alone."""
    signatures = result.marking.signatures
    if not signatures:
        return ""
    latest = max(signature.at for signature in signatures)
    return f"Marked by {listed(result.marking.markers)}, last on {format_time(latest.replace(second=0))}."
