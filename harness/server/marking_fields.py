"""The fields of the marking page, and what typing in one does to a student's marking. Pure.

A field is "mark:COLUMN", "comment:ID" or "dismiss:FINDING". Each has a stamp, which changes with its content. A page
sends the stamp that it last showed, so an edit that would overwrite what another marker has saved since is refused.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from http import HTTPStatus

import msgspec
from msgspec.structs import replace

from harness.assignment.model import Rubric
from harness.fingerprint import fingerprint
from harness.marking import edits
from harness.marking.marked_files import MarkedFiles
from harness.marking.sheet_cells import Column, imported_cell, mark_columns
from harness.marking.typed_points import read_points
from harness.pytest_support.notebooks.script import Place
from harness.results import json_files
from harness.results.details import Finding
from harness.results.dismissals import can_be_dismissed
from harness.results.mark_book import SharedMarking
from harness.results.marks import OVERALL, Comment, Dismissal, Mark, Marking, Signature
from harness.results.model import Result
from harness.results.wording import points
from harness.server.errors import Refusal
from harness.text import shorten

SECOND_LOOK = "second-look"
RELOAD = "The files or the rubric have changed since this page was opened. Reload it."
_COMMENT_ID = re.compile(r"[a-z0-9]{1,32}")
_LONGEST_QUOTE = 200


class Conflict(Refusal):
    """Another marker has changed the field since the page showed it."""

    def __init__(self, message: str) -> None:
        super().__init__(message, HTTPStatus.CONFLICT)


class RivalMark(Conflict):
    """The part is marked in the other way. That mark must be removed, since nothing may overwrite it unseen."""


class TypedComment(msgspec.Struct, frozen=True):
    """The value of a comment's field, as JSON."""

    text: str = ""
    part: str = ""
    cost: str = ""
    reusable: int | None = None
    file: str = ""
    cell: int = 0
    line: int = 0


def mark_field(column: Column) -> str:
    return f"mark:{column.name}"


def comment_field(comment_id: str) -> str:
    return f"comment:{comment_id}"


def dismissal_field(finding: Finding) -> str:
    return f"dismiss:{fingerprint(json_files.encode(finding))}"


def entries(marking: Marking) -> dict[str, Mark | Comment]:
    """The content of each field that has a stamp."""
    marks = {mark_field(Column(mark.part, mark.item)): mark for mark in marking.marks}
    return {**marks, **{comment_field(comment.id): comment for comment in marking.comments}}


def stamp(entry: Mark | Comment | None) -> str:
    return fingerprint(json_files.encode(entry, exact=True)) if entry else ""


def read_deduction(part: str, cost: str, rubric: Rubric) -> tuple[str, Fraction]:
    """The part that a comment takes points off, and how many. A minus sign changes nothing."""
    cost = cost.strip().removeprefix("-")
    if not cost:
        return "", Fraction(0)
    if part not in rubric.deductible_parts:
        raise Refusal("A comment can take points only off style, or off a part that is marked by hand.")
    amount = read_points(cost, rubric.points[part], part)
    return (part if amount else ""), amount


@dataclass(frozen=True)
class FieldEditor:
    """One marker at one student's work. The signature has the version of the files that their page shows."""

    result: Result
    files: MarkedFiles
    rubric: Rubric
    shared: SharedMarking
    signature: Signature

    def edited(self, marking: Marking, field: str, value: str, seen: str) -> Marking:
        kind, _, name = field.partition(":")
        if kind == "dismiss":
            return self._dismissal(marking, field, is_wanted=bool(value))
        if field == SECOND_LOOK:
            self._require_current_files()
            return edits.after_second_look(marking, self.result.found_style, self.files.code, self.signature)
        if kind == "mark":
            after = self._mark(marking, field, value)
        elif kind == "comment" and _COMMENT_ID.fullmatch(name):
            after = self._comment(marking, name, value)
        else:
            raise Refusal(RELOAD)
        old = entries(marking).get(field)
        new = entries(after).get(field)
        if _says_the_same(old, new):
            return marking
        is_from_this_page = old is not None and old.signature.source == self.signature.source  # Its answer was lost.
        if stamp(old) != seen and not is_from_this_page:
            raise Conflict(_describe_conflict(old))
        if old and (cell := imported_cell(old)):
            after = replace(after, overruled=(*after.overruled, cell))
        return after

    def _require_current_files(self) -> None:
        if not self.signature.files == self.files.version == self.result.files_version:
            raise Refusal(RELOAD)

    def _mark(self, marking: Marking, field: str, value: str) -> Marking:
        columns: Mapping[str, Column] = {mark_field(column): column for column in mark_columns(self.rubric)}
        if field not in columns:
            raise Refusal(RELOAD)
        column = columns[field]
        if not value.strip():
            return edits.without_mark(marking, column.part, column.item)
        for rival in marking.rival_marks(column.part, column.item):
            if mark_field(Column(rival.part, rival.item)) in columns:
                given = f"{rival.signature.marker} has given {describe_entry(rival)}"
                raise RivalMark(f"{given}. A part is marked by its items or as a whole, so empty that first.")
        amount = read_points(value, column.possible, column.item or column.part)
        mark = Mark(
            part=column.part, item=column.item, points=amount, possible=column.possible, signature=self.signature
        )
        return edits.with_mark(marking, mark)

    def _comment(self, marking: Marking, comment_id: str, value: str) -> Marking:
        try:
            typed = msgspec.json.decode(value or "{}", type=TypedComment)
        except msgspec.DecodeError:
            raise Refusal("The comment could not be read.") from None
        text = edits.comment_text(typed.text)
        if typed.reusable is None and not text:
            return edits.without_comment(marking, comment_id)
        comment = self._placed(marking.comment(comment_id), comment_id, typed)
        if typed.reusable is None:
            part, cost = read_deduction(typed.part, typed.cost, self.rubric)
            return edits.with_comment(marking, replace(comment, text=text, part=part, cost=cost, reusable=None))
        source = self.shared.reusable_comment(typed.reusable)
        if source is None:
            raise Refusal("That reusable comment has been removed.")
        return edits.with_comment(marking, source.given_as(comment))

    def _placed(self, earlier: Comment | None, comment_id: str, typed: TypedComment) -> Comment:
        """The comment before it gets its words. One that is edited stays on its line, in its version of the files."""
        if comment_id == OVERALL or not (earlier or typed.file):
            return Comment(id=comment_id, signature=self.signature)
        if earlier:
            return replace(earlier, signature=replace(self.signature, files=earlier.signature.files))
        code: str | None = ""  # The page shows files that are gone.
        if self.signature.files == self.files.version:
            code = self.files.code.get(typed.file, {}).get(Place(typed.line, typed.cell))
        if code is None:
            raise Refusal("There is no such line.")
        return Comment(
            id=comment_id, file=typed.file, cell=typed.cell, line=typed.line, code=code, signature=self.signature
        )

    def _dismissal(self, marking: Marking, field: str, is_wanted: bool) -> Marking:
        self._require_current_files()
        style = self.result.found_style
        findings = {dismissal_field(found): found for found in (style.findings if style else ())}
        if style is None or field not in findings or not can_be_dismissed(findings[field], style):
            raise Refusal(RELOAD)
        earlier = edits.dismissal_of(findings[field], marking, style, self.signature.files)
        if is_wanted and earlier is None:
            return edits.with_dismissal(marking, Dismissal(finding=findings[field], signature=self.signature))
        if earlier and not is_wanted:
            return edits.without_dismissal(marking, earlier)
        return marking


def _says_the_same(old: Mark | Comment | None, new: Mark | Comment | None) -> bool:
    if old is None or new is None:
        return old is new
    return old.signature.files == new.signature.files and replace(new, signature=old.signature) == old


def describe_entry(entry: Mark | Comment) -> str:
    if isinstance(entry, Mark):
        return f"{points(entry.points)} for {entry.item or entry.part}"
    return f"the comment “{shorten(entry.text, _LONGEST_QUOTE)}”"


def _describe_conflict(current: Mark | Comment | None) -> str:
    if current is None:
        return "This has been removed in the meantime, so your change is not saved."
    return f"{current.signature.marker} has meanwhile given {describe_entry(current)}, so yours is not saved."
