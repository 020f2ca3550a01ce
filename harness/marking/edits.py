"""Changes to one student's marking. Pure: each gives the new marking."""

from collections.abc import Mapping

from msgspec.structs import replace

from harness.errors import InputError
from harness.pytest_support.notebooks.script import Place
from harness.results.details import Finding, StyleDetails
from harness.results.dismissals import dismissed_finding
from harness.results.marks import Comment, Dismissal, Mark, Marking, Signature

LONGEST_COMMENT = 5000

CodeLines = Mapping[str, Mapping[Place, str]]  # The text of each line, by file.


def comment_text(typed: str) -> str:
    """The text as it is stored."""
    text = "\n".join(line.rstrip() for line in typed.strip().splitlines())
    if len(text) > LONGEST_COMMENT:
        raise InputError(f"a comment may have up to {LONGEST_COMMENT} characters, and this has {len(text)}.")
    return text


def without_mark(marking: Marking, part: str, item: str) -> Marking:
    return replace(marking, marks=tuple(mark for mark in marking.marks if (mark.part, mark.item) != (part, item)))


def with_mark(marking: Marking, mark: Mark) -> Marking:
    for earlier in (mark, *marking.rival_marks(mark.part, mark.item)):
        marking = without_mark(marking, earlier.part, earlier.item)
    return replace(marking, marks=(*marking.marks, mark))


def without_comment(marking: Marking, comment_id: str) -> Marking:
    return replace(marking, comments=tuple(comment for comment in marking.comments if comment.id != comment_id))


def with_comment(marking: Marking, comment: Comment) -> Marking:
    """A comment that is edited keeps its place among the others."""
    by_id = {earlier.id: earlier for earlier in marking.comments} | {comment.id: comment}
    return replace(marking, comments=tuple(by_id.values()))


def dismissal_of(finding: Finding, marking: Marking, style: StyleDetails, version: str) -> Dismissal | None:
    """The dismissal that is in force for a finding in this version of the files."""
    return next((one for one in marking.dismissals if dismissed_finding(one, style, version) == finding), None)


def with_dismissal(marking: Marking, dismissal: Dismissal) -> Marking:
    return replace(marking, dismissals=(*marking.dismissals, dismissal))


def without_dismissal(marking: Marking, dismissal: Dismissal) -> Marking:
    return replace(marking, dismissals=tuple(one for one in marking.dismissals if one != dismissal))


def after_second_look(marking: Marking, style: StyleDetails | None, code: CodeLines, look: Signature) -> Marking:
    """All of the marking carried over to the files that were looked at."""

    def signed(signature: Signature) -> Signature:
        if signature.files == look.files:
            return signature
        return replace(signature, files=look.files, checked_by=look.marker)

    marks = [replace(mark, signature=signed(mark.signature)) for mark in marking.marks]
    comments = [
        replace(_on_its_line(comment, code), signature=signed(comment.signature)) for comment in marking.comments
    ]
    dismissals = {}
    for dismissal in marking.dismissals:
        if style and (finding := dismissed_finding(dismissal, style, look.files)):
            dismissals[finding] = Dismissal(finding=finding, signature=signed(dismissal.signature))
    return replace(marking, marks=tuple(marks), comments=tuple(comments), dismissals=tuple(dismissals.values()))


def line_now(comment: Comment, code: CodeLines) -> Place | None:
    """Where a comment's line is: in its old place, or else the only line of its file with the same text."""
    if not comment.line:
        return None
    old = Place(comment.line, comment.cell)
    same = [place for place, text in code.get(comment.file, {}).items() if text == comment.code]
    if old in same:
        return old
    return same[0] if len(same) == 1 else None


def _on_its_line(comment: Comment, code: CodeLines) -> Comment:
    place = line_now(comment, code) or Place(0, 0)
    return replace(comment, line=place.line, cell=place.cell)
