"""Brings a notebook into the form in which it is graded, and converts between notebooks and Python files."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from harness.assignment.syntax import parse_quietly
from harness.decoding import decode
from harness.intake.files.listing import Unusable
from harness.intake.files.source_encoding import RepairedSource, repair_source
from harness.pytest_support.notebooks.cells import CODE, BrokenNotebook, Cell, bare_notebook, write_cells
from harness.pytest_support.notebooks.magics import as_python
from harness.pytest_support.notebooks.script import LONGEST_PARSED, script_of, syntax_error
from harness.text import encodable

_NOTEBOOK_START = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
_BYTES_SEARCHED_FOR_START = 400
# What nbconvert and VS Code write before each cell of an export.
_EXPORTED_CELL = re.compile(r"^(?:# In\[[ \d]*\]:|# ?%%(?: .*)?)$", re.MULTILINE)


def starts_like_a_notebook(data: bytes) -> bool:
    return _NOTEBOOK_START.match(decode(data[:_BYTES_SEARCHED_FOR_START]).text) is not None


def as_notebook(data: bytes, shown: str, *, is_named_python: bool) -> RepairedSource:
    """A notebook without outputs, from a notebook or from Python. Raises Unusable if the file is neither."""
    text = encodable(decode(data).text)
    try:
        return RepairedSource(bare_notebook(text.encode()), [])
    except BrokenNotebook as error:
        python = repair_source(data).data.decode()
        is_python = is_named_python or (python.strip() and _is_short_and_valid(as_python(python)))
        if python.lstrip().startswith(("{", "[")) or not is_python:
            raise Unusable(f"{shown} cannot be read as a notebook: {error}.") from None
    cells = [Cell(CODE, source.strip("\n")) for source in _cell_sources(python) if source.strip()]
    return RepairedSource(write_cells(cells), ["it was a Python file, and was converted to a notebook"])


def as_saved_if_possible(saved: bytes, bare: bytes, size_limit: float) -> bytes:
    """The notebook as it was saved, since a test may read its tags or outputs; or if need be, its code and text."""
    is_utf8 = encodable(decode(saved).text).encode() == saved
    return saved if is_utf8 and len(saved) <= size_limit else bare


def as_python_file(data: bytes, shown: str) -> RepairedSource:
    """A notebook's code as a Python file, whose cells still run one by one when it is imported."""
    notebook = as_notebook(data, shown, is_named_python=False)
    if notebook.repairs:  # It only had a notebook's name.
        return repair_source(data)
    return RepairedSource(script_of(notebook.data).encode(), ["it was a notebook, and was converted to a Python file"])


def _is_short_and_valid(code: str) -> bool:
    return len(code) <= LONGEST_PARSED and syntax_error(code) is None


def _cell_sources(python: str) -> Iterator[str]:
    """The cells that an export marks. Without marks, each statement is one, so that an error costs no other."""
    code = as_python(python)
    if _EXPORTED_CELL.search(python) or not _is_short_and_valid(code):
        yield from _EXPORTED_CELL.split(python)
        return
    statements: list[ast.stmt] = parse_quietly(code).body
    ends = [one.end_lineno for one, following in pairwise(statements) if one.end_lineno != following.lineno]
    lines = python.split("\n")
    for start, end in pairwise([0, *ends, len(lines)]):
        yield "\n".join(lines[start:end])
