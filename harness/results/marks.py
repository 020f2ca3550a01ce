"""What markers have given one student: marks, comments, and style findings that they dismissed."""

from datetime import datetime
from fractions import Fraction

from harness.pytest_support.notebooks.script import Place
from harness.records import Record
from harness.results.details import Finding

WHOLE_PART = ""  # Stands for an item's name in a mark for all of a part.
OVERALL = "overall"  # The id of the comment on the work as a whole.
_VERSION_LENGTH = 12


def files_version(files_fingerprint: str) -> str:
    """The version of a student's files that a mark records. It is short enough for a cell of the marks sheet."""
    return files_fingerprint[:_VERSION_LENGTH]


class Signature(Record, frozen=True, kw_only=True):
    """Who did a piece of marking, when, and on which version of the files."""

    marker: str
    at: datetime
    files: str
    source: str = ""  # The id of the sheet or of the open page in which it was typed.
    checked_by: str = ""  # Who took a second look, and so carried it over to `files`.


class Mark(Record, frozen=True, kw_only=True):
    """The points for one item of a part that is marked by hand, or for the whole of that part."""

    part: str
    item: str = WHOLE_PART
    points: Fraction
    possible: Fraction  # At the time. If the rubric changes that, the mark keeps its share.
    signature: Signature

    def scaled_to(self, possible: Fraction) -> Fraction:
        return self.points * possible / self.possible


class Comment(Record, frozen=True, kw_only=True):
    """A marker's remark on one line, or on the whole work. It may take points off a part."""

    id: str
    text: str = ""
    part: str = ""  # Style, or a part that is marked by hand. Empty if the comment costs nothing.
    cost: Fraction = Fraction(0)
    reusable: int | None = None  # The number of the reusable comment that gives the three fields above.
    file: str = ""
    cell: int = 0  # In a notebook. `line` is then counted from the start of that cell.
    line: int = 0  # It is 0 if the comment is on no line of the files.
    code: str = ""  # That line's text.
    signature: Signature

    @property
    def place(self) -> str:
        """As in "deck.py, line 12"."""
        if self.line:
            return Place(self.line, self.cell).in_file(self.file)
        return self.file


class Dismissal(Record, frozen=True, kw_only=True):
    """An automatic style finding that a marker has ruled out."""

    finding: Finding
    signature: Signature


class Marking(Record, frozen=True, kw_only=True):
    """All that markers have given one student."""

    marks: tuple[Mark, ...] = ()
    comments: tuple[Comment, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    overruled: tuple[str, ...] = ()  # As "SOURCE/COLUMN": imported cells that have been changed or removed since.

    @property
    def signatures(self) -> list[Signature]:
        entries: tuple[Mark | Comment | Dismissal, ...] = (*self.marks, *self.comments, *self.dismissals)
        return [entry.signature for entry in entries]

    @property
    def markers(self) -> list[str]:
        return sorted({signature.marker for signature in self.signatures})

    def rival_marks(self, part: str, item: str) -> list[Mark]:
        """The marks that one for this item would replace. A part is marked by its items or as a whole, never both."""
        is_whole = item == WHOLE_PART
        return [mark for mark in self.marks if mark.part == part and (mark.item == WHOLE_PART) != is_whole]

    def mark(self, part: str, item: str = WHOLE_PART) -> Mark | None:
        return next((mark for mark in self.marks if (mark.part, mark.item) == (part, item)), None)

    def comment(self, comment_id: str) -> Comment | None:
        return next((comment for comment in self.comments if comment.id == comment_id), None)


NO_MARKING = Marking()
