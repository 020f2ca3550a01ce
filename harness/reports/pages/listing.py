"""One submitted file as a student's page shows it: its lines, or a notebook's cells, with findings and comments."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from harness.pytest_support.notebooks.cells import CODE, BrokenNotebook, is_notebook, read_cells
from harness.pytest_support.notebooks.script import Place, code_cells, has_cells
from harness.reports.pages.escaping import readable, with_code
from harness.results.details import Finding
from harness.results.marks import Comment
from harness.text import shorten, show_odd_spaces

_MAX_LINES = 3000
_MAX_COLUMNS = 400
_LONGEST_TEXT_CELL = 4000
# A student can choose the text, and `int` refuses a very long number.
_PLACE = re.compile(r"(?P<file>.*?)(?:, cell (?P<cell>\d{1,8}))?, line (?P<line>\d{1,8})", re.DOTALL)


class Block(NamedTuple):
    """A whole file, or one cell of a notebook."""

    cell: int  # It is 0 for a whole file.
    lines: Markup = Markup()
    line_count: int = 0  # Of those shown.
    text: str = ""  # A text cell has this in place of lines.


@dataclass(frozen=True)
class Listing:
    """One submitted file, as the page shows it."""

    file: str
    anchor: str
    remark: str
    blocks: list[Block] = field(default_factory=list)


def line_anchor(listings: Mapping[str, Listing], place: str) -> str:
    """The id of the line that "deck.py, line 12" means, or nothing if the page does not show it."""
    found = _PLACE.fullmatch(place)
    if not found or found["file"] not in listings:
        return ""
    listing = listings[found["file"]]
    wanted = Place(int(found["line"]), int(found["cell"] or 0))
    if any(block.cell == wanted.cell and 1 <= wanted.line <= block.line_count for block in listing.blocks):
        return _line_id(listing.anchor, wanted)
    return ""


def list_file(
    anchor: str,
    file: str,
    data: bytes,
    findings: Iterable[Finding] = (),
    comments: Iterable[Comment] = (),
    to_html: Callable[[str], str] = escape,
    longest: int | None = None,
) -> Listing:
    """`to_html` is given the code of the file or of one cell. No element that it makes may span two lines.

    `longest` replaces the usual limits on the length of a line and of a text cell.
    """
    text = _text(data)
    if not text:
        return Listing(file, anchor, remark="This file is empty.")
    if "\0" in text and not file.endswith(".py"):
        return Listing(file, anchor, remark="This file is not text.")
    beside: dict[Place, str] = {}
    for finding in findings:
        place = Place(finding.line, finding.cell)
        beside[place] = beside.get(place, "") + _finding_html(finding)
    for comment in comments:
        place = Place(comment.line, comment.cell)
        beside[place] = beside.get(place, "") + f'<p class="remark"><b>Marker:</b> {with_code(comment.text)}</p>'
    blocks = []
    line_count = 0
    for cell, source, is_code in _parts(file, data, text):
        lines = _split(source)
        shown = lines[: max(_MAX_LINES - line_count, 0)]
        line_count += len(lines)
        if shown and is_code:
            shown = [shorten(line, longest or _MAX_COLUMNS) for line in shown]
            blocks.append(Block(cell, _lines(anchor, cell, shown, beside, to_html), len(shown)))
        elif shown:
            blocks.append(Block(cell, text=readable(shorten(source, longest or _LONGEST_TEXT_CELL))))
    remark = ""
    if line_count > _MAX_LINES:
        remark = f"Only the first {_MAX_LINES} of {line_count} lines are shown."
    return Listing(file, anchor, remark, blocks)


def code_lines(file: str, data: bytes) -> dict[Place, str]:
    """The text of each line that a listing numbers."""
    found: dict[Place, str] = {}
    for cell, source, is_code in _parts(file, data, _text(data)):
        if is_code:
            found |= {Place(number, cell): line for number, line in enumerate(_split(source), start=1)}
    return found


def _text(data: bytes) -> str:
    return data.decode("utf-8", "replace").replace("\r\n", "\n")


def _split(source: str) -> list[str]:
    # Not splitlines(): Python does not count a form feed as the end of a line, and the findings' numbers are its.
    return source.removesuffix("\n").split("\n")


def _parts(file: str, data: bytes, text: str) -> list[tuple[int, str, bool]]:
    """Each cell that is not empty, or else the whole file: a cell's number, the text, and whether that is code."""
    if is_notebook(file):
        with contextlib.suppress(BrokenNotebook):
            return list(_cells(data))
    elif has_cells(file, data):
        return [(cell.number, cell.code, True) for cell in code_cells(text)]
    return [(0, text, True)]


def _cells(notebook: bytes) -> Iterator[tuple[int, str, bool]]:
    for number, cell in enumerate(read_cells(notebook), start=1):
        if cell.source.strip():
            yield number, cell.source, cell.kind == CODE


def _line_id(anchor: str, place: Place) -> str:
    if place.cell:
        return f"{anchor}-cell{place.cell}-{place.line}"
    return f"{anchor}-{place.line}"


def _lines(
    anchor: str, cell: int, lines: Iterable[str], beside: Mapping[Place, str], to_html: Callable[[str], str]
) -> Markup:
    """Each line with its findings. This is most of a page, and a template's loop takes several times as long."""
    text = "\n".join(lines)
    rows = []
    for number, code in enumerate(to_html(show_odd_spaces(readable(text))).split("\n"), start=1):
        place = Place(number, cell)
        rows.append(f'<div id="{_line_id(anchor, place)}"><code>{code}</code>{beside.get(place, "")}</div>\n')
    return Markup("".join(rows))


def _finding_html(finding: Finding) -> str:
    message = with_code(finding.message)
    if finding.banned:
        return f'<p><span class="tag bad">banned</span> {message}</p>'
    return f"<p>{message}</p>"
