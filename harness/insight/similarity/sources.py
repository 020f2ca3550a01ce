"""The code in a submission's files, as lines of text, up to a limit."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from harness.files import Files
from harness.pytest_support.notebooks.cells import CODE, BrokenNotebook, bare_notebook, is_notebook, read_cells
from harness.pytest_support.notebooks.magics import as_python
from harness.pytest_support.notebooks.script import LONGEST_PARSED, Place, is_source

_MOST_CHARACTERS = 3 * LONGEST_PARSED  # Of all the files of one submission.


@dataclass(frozen=True)
class Line:
    """One line of a Python file or of a notebook's code cell."""

    place: Place
    text: str  # As the student wrote it.
    python: str  # The same, unless it is one of a notebook's magics.


@dataclass(frozen=True)
class Source:
    """A Python file, or the code cells of a notebook in a row."""

    name: str
    lines: list[Line]
    is_whole: bool  # False if it is too long, or is a damaged notebook.


def code_files(files: Files) -> dict[str, bytes]:
    """The source files alone, and notebooks without their outputs, so that a whole class fits in memory."""
    kept = {name: data for name, data in files.items() if is_source(name)}
    for name in filter(is_notebook, files):
        with contextlib.suppress(BrokenNotebook):
            kept[name] = bare_notebook(files[name])
    return kept


def read_sources(files: Files) -> Iterator[Source]:
    """The smallest files come first, so that a huge one cannot crowd them out."""
    room = _MOST_CHARACTERS
    for name in sorted(filter(is_source, files), key=lambda name: (len(files[name]), name)):
        source = _read_source(name, files[name], min(room, LONGEST_PARSED))
        room -= sum(len(line.text) + 1 for line in source.lines)
        yield source


def _read_source(name: str, data: bytes, room: int) -> Source:
    try:
        cells = _code_cells(name, data)
    except BrokenNotebook:
        return Source(name, [], is_whole=False)
    lines: list[Line] = []
    for cell, code in cells:
        lines += _lines(cell, code[: max(room, 0)])
        room -= len(code)
        if room < 0:
            return Source(name, lines, is_whole=False)
    return Source(name, lines, is_whole=True)


def _code_cells(name: str, data: bytes) -> list[tuple[int, str]]:
    """Each cell's number and code. A Python file is one cell, with the number 0."""
    if is_notebook(name):
        return [(number, cell.source) for number, cell in enumerate(read_cells(data), start=1) if cell.kind == CODE]
    text = data.decode("utf-8-sig", "replace")
    return [(0, text.replace("\r\n", "\n").replace("\r", "\n"))]


def _lines(cell: int, code: str) -> Iterator[Line]:
    if not code:
        return
    written = code.split("\n")
    python = written
    if cell:
        python = as_python(code).split("\n")
    if len(python) != len(written):
        written = python
    for number, (text, python_line) in enumerate(zip(written, python, strict=True), start=1):
        yield Line(Place(number, cell), text, python_line.replace("\0", " "))
