"""A notebook's file: its cells in order, without anything that running them has left behind."""

import functools
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

SUFFIX = ".ipynb"
CODE = "code"
_MARKDOWN = "markdown"
_RAW = "raw"
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_INLINE_IMAGE = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]+")  # Colab pastes these into a text cell.


class BrokenNotebook(ValueError):
    """A file that is not a notebook. The message says why, and reads on from a colon."""


class Cell(NamedTuple):
    """One cell. Its number is its place among all the cells, from 1, as JupyterLab and VS Code count."""

    kind: str  # CODE, or a kind of text.
    source: str
    attachments: Any = None  # The images of a text cell.


def is_notebook(name: str) -> bool:
    return name.endswith(SUFFIX)


def read_cells(data: bytes) -> list[Cell]:
    """The cells of a notebook of format 3 or 4. Raises BrokenNotebook."""
    if not data.strip():
        raise BrokenNotebook("the file is empty")
    try:
        notebook = json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        raise BrokenNotebook(f"its JSON is damaged or cut short at line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise BrokenNotebook("it is not JSON in UTF-8") from None
    match notebook:
        case {"cells": list(cells)}:
            pass
        case {"worksheets": [{"cells": list(cells)}]}:
            pass
        case _:
            raise BrokenNotebook("it has no list of cells")
    return [_read_cell(cell, number) for number, cell in enumerate(cells, start=1)]


def _read_cell(cell: Any, number: int) -> Cell:
    if not isinstance(cell, dict) or "cell_type" not in cell:
        raise BrokenNotebook(f"cell {number} has no type")
    source = cell.get("source", cell.get("input")) or ""  # Format 3 calls a code cell's source its input.
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str):
        raise BrokenNotebook(f"the source of cell {number} is not text")
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    source = source.encode("utf-8", "replace").decode()  # JSON can hold half of a surrogate pair.
    if cell["cell_type"] in (CODE, _RAW):
        return Cell(cell["cell_type"], source)
    return Cell(_MARKDOWN, source, cell.get("attachments"))


def write_cells(cells: Iterable[Cell]) -> bytes:
    """A notebook of format 4.5 that has never been run. The same cells always give the same bytes."""
    written = []
    for number, cell in enumerate(cells, start=1):
        fields: dict[str, Any] = {"cell_type": cell.kind, "id": f"cell-{number}", "metadata": {}}
        if cell.kind == CODE:
            fields |= {"execution_count": None, "outputs": []}
        if cell.attachments:
            fields["attachments"] = cell.attachments
        fields["source"] = cell.source.splitlines(keepends=True)
        written.append(fields)
    notebook = {"cells": written, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False).encode("utf-8", "replace") + b"\n"


@functools.lru_cache(maxsize=4)
def bare_notebook(data: bytes) -> bytes:
    """The notebook's code and text alone. Running it and saving it again changes nothing in these."""
    cells = []
    for cell in read_cells(data):
        if cell.kind != CODE:
            cell = Cell(cell.kind, _INLINE_IMAGE.sub("", cell.source))
        cells.append(cell)
    return write_cells(cells)
