"""Notebooks as Jupyter saves them, for tests."""

import json
import textwrap

_PLOT = "iVBORw0KGgo"


class Text(str):
    """The source of a text cell."""


def notebook(*sources, output_bytes=0):
    """A notebook with these cells. Each code cell has been run, and shows an image of about `output_bytes`."""
    cells = []
    for number, source in enumerate(sources, start=1):
        lines = textwrap.dedent(source).strip("\n").splitlines(keepends=True)
        cell = {"cell_type": "markdown", "id": f"id{number}", "metadata": {"tags": ["skip"]}, "source": lines}
        if not isinstance(source, Text):
            image = {"image/png": _PLOT + "A" * output_bytes}
            outputs = [{"output_type": "display_data", "metadata": {}, "data": image}]
            cell |= {"cell_type": "code", "execution_count": len(sources) - number, "outputs": outputs}
        cells.append(cell)
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1).encode()


def sources_of(data):
    return ["".join(cell["source"]) for cell in json.loads(data)["cells"]]
