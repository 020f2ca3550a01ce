"""The notebook that students start from: the reference's text cells, and each code cell cut down to its interface."""

import re
import warnings

from harness.assignment.outline import NeededNames, outline
from harness.pytest_support.notebooks.cells import CODE, Cell, read_cells, write_cells
from harness.pytest_support.notebooks.script import code_cells, script_of, syntax_error

# The whole notebook is outlined as one module, since one cell's signature may need another's import. A public class
# always stays in an outline, so one of these before each cell shows afterwards where the cell began.
_BOUNDARY = "class StartOfNotebookCell{number}:\n    pass\n"
_BOUNDARY_IN_OUTLINE = re.compile(r"^class StartOfNotebookCell(\d+):\n    pass$", re.MULTILINE)
# Magics that set a notebook up. Any other may be part of the solution.
_SET_UP = re.compile(r"^(?:%(?:matplotlib|load_ext|autoreload|config)\b|[%!](?:pip|conda) +install\b).*", re.MULTILINE)


def _outline_by_cell(notebook: bytes, needed: NeededNames) -> dict[int, str]:
    """What stays of each code cell, by its number."""
    module = ""
    for cell in code_cells(script_of(notebook)):
        if not syntax_error(cell.code):
            module += f"{_BOUNDARY.format(number=cell.number)}{cell.code}\n"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        before_cells, *numbers_and_texts = _BOUNDARY_IN_OUTLINE.split(outline(module, needed))
    texts = dict(zip(map(int, numbers_and_texts[::2]), numbers_and_texts[1::2], strict=True))
    if texts:
        texts[min(texts)] = before_cells + texts[min(texts)]
    return {number: text.strip("\n") for number, text in texts.items()}


def starter_notebook(notebook: bytes, needed: NeededNames) -> bytes:
    """Every cell keeps its place, so that a cell's number means the same to the instructor and to students."""
    outlines = _outline_by_cell(notebook, needed)
    cells = []
    for number, cell in enumerate(read_cells(notebook), start=1):
        if cell.kind == CODE:
            lines = [*_SET_UP.findall(cell.source), outlines.get(number, "")]
            cell = Cell(CODE, "\n".join(filter(None, lines)))
        cells.append(cell)
    return write_cells(cells)
