"""A notebook as one valid Python file, its "script". Whatever reads or runs a notebook's code goes by this text.

Each code cell follows a comment that gives its number, so a line of the script tells its cell and its line there.
"""

import ast
import functools
import re
import symtable
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.util import decode_source
from typing import NamedTuple

from .cells import CODE, Cell, is_notebook, read_cells, write_cells
from .magics import as_python

HEADER = "# The code cells of a notebook. Each one runs by itself."
_MARKER = re.compile(r"^# %% cell (?P<number>\d{1,9})(?P<invalid>, which is not valid Python)?$", re.MULTILINE)
_INVALID_LINE = "#> "  # Before each line of a cell that is not valid Python.
LONGEST_PARSED = 100_000  # Characters. Longer code could keep the grader's parser busy, so only a sandbox tries it.
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class CodeCell(NamedTuple):
    """One cell of a script."""

    number: int
    offset: int  # How many lines of the script come before its first.
    code: str  # It need not be valid.


class Place(NamedTuple):
    """A line of a file. In a notebook it is counted from the start of its cell."""

    line: int
    cell: int = 0  # It is 0 outside a notebook.

    def __str__(self) -> str:
        if self.cell:
            return f"cell {self.cell}, line {self.line}"
        return f"line {self.line}"

    def in_file(self, file: str) -> str:
        """As in "deck.py, line 12" or "lab.ipynb, cell 3, line 2"."""
        return f"{file}, {self}"


def is_source(name: str) -> bool:
    """Whether a file of this name is a module: a Python file or a notebook."""
    return name.endswith(".py") or is_notebook(name)


def python_of(name: str, data: bytes) -> bytes:
    """The Python in a source file: its own content, or a notebook's script. Raises BrokenNotebook."""
    if is_notebook(name):
        return script_of(data).encode()
    return data


def python_text(name: str, data: bytes) -> str:
    return decode_source(python_of(name, data))


def file_with(name: str, python: str) -> bytes:
    """The content of a file of this name that holds this Python. It undoes `python_text`, less any text cells."""
    if not is_notebook(name):
        return python.encode()
    cells: list[Cell] = []
    for cell in code_cells(python):
        cells += [Cell(CODE, "")] * (cell.number - 1 - len(cells))
        cells.append(Cell(CODE, cell.code))
    return write_cells(cells)


def has_cells(name: str, data: bytes) -> bool:
    """Whether a file runs cell by cell: it is a notebook, or a Python file that was converted from one."""
    return is_notebook(name) or (name.endswith(".py") and data.startswith(HEADER.encode()))


@functools.lru_cache(maxsize=16)
def script_of(notebook: bytes) -> str:
    """Raises BrokenNotebook."""
    lines = [HEADER]
    for number, cell in enumerate(read_cells(notebook), start=1):
        if cell.kind != CODE or not cell.source.strip():
            continue
        code = _MARKER.sub(r"\g<0> ", as_python(cell.source))  # With the space, the student's comment is no marker.
        if len(code) > LONGEST_PARSED or syntax_error(code) is None:
            lines += [f"# %% cell {number}", code]
        else:
            lines.append(f"# %% cell {number}, which is not valid Python")
            lines += [_INVALID_LINE + line for line in code.replace("\0", "\N{SYMBOL FOR NULL}").split("\n")]
    return "\n".join(lines) + "\n"


def syntax_error(code: str) -> SyntaxError | None:
    """Why a cell's code cannot be parsed, if it cannot."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if sys.version_info < (3, 11):  # There ast.parse crashes on a very long `1 + 1 + ...`, and this raises.
                symtable.symtable(code, "<cell>", "exec")
            ast.parse(code)
    except SyntaxError as error:
        return error
    except UNPARSABLE as error:
        return SyntaxError(str(error) or "the code is nested too deeply")
    return None


def code_cells(script: str) -> Iterator[CodeCell]:
    markers = list(_MARKER.finditer(script))
    ends = [marker.start() for marker in markers[1:]] + [len(script)]
    offset = 0
    counted_to = 0
    for marker, end in zip(markers, ends, strict=False):
        start = marker.end() + 1
        offset += script.count("\n", counted_to, start)
        counted_to = start
        code = script[start:end].removesuffix("\n")
        if marker["invalid"]:
            code = "\n".join(line.removeprefix(_INVALID_LINE) for line in code.split("\n"))
        yield CodeCell(int(marker["number"]), offset, code)


def place_in(lines: Sequence[str], line: int) -> Place:
    """The place of a line of a Python file or a script, which has these lines."""
    if lines and lines[0].startswith(HEADER):
        for index in reversed(range(min(line, len(lines)))):
            if marker := _MARKER.match(lines[index]):
                return Place(max(line - index - 1, 1), int(marker["number"]))
    return Place(line)
