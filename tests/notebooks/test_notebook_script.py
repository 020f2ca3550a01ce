"""How a notebook's file becomes Python."""

import json

import pytest
from helpers.notebooks import Text, notebook, sources_of

from harness.pytest_support.notebooks.cells import BrokenNotebook, bare_notebook
from harness.pytest_support.notebooks.magics import as_python
from harness.pytest_support.notebooks.running import CellRunner, compile_cells
from harness.pytest_support.notebooks.script import Place, file_with, place_in, script_of

SETS_X_TO_TWO = [
    "%matplotlib inline\nx = 2",
    "!pip install numpy \\\n    pandas\nx = 2",
    "!echo don't (\nx = 2",
    "pip install numpy\nx = 2",
    "%%time\nx = 2",
    "# How long?\n\n%%time\n%pwd\nx = 2",
    "%%capture output\nx = 2",
    "%time x = 1 + 1",
    "x = %time 1 + 1",
    "files = !ls -l\nx = len(files) + 2",
    "folder = %pwd\nx = 2",
    "len?\n??len\nstr.*find*?\nx = 2",
    "if True:\n    !ls\nx = 2",
    "for x in [2]:\n    %timeit 1 / 0",
    "x = (5\n     % 3)",
    "x = 5 \\\n    % 3",
    "x = (1\n     != 2) + 1",
    "n = 3\nx = 5 %n",
    'x = """\n%%bash\n!ls""".count("\\n")',
    'x = len("""\\\n%a""")',
    "x = len('#(')  # it's (\n%time",
    "x = 2  # why?",
    "   x = 1\n   x += 1",
    "x = 1\n# %% cell 7\nx += 1",
    "get_ipython().run_line_magic('matplotlib', 'inline')\nget_ipython().system('ls')\nx = 2",
    "get_ipython().run_cell_magic('time', '', 'x = 2')",
    "from google.colab import drive\ndrive.mount('/content/drive')\nx = 2",
    "import os, ipywidgets as widgets\nfrom IPython.display import *\ndisplay(widgets.IntSlider())\nx = 2",
    "from ipywidgets import interact\n@interact(n=(1, 5))\ndef double(n):\n    return 2 * n\nx = double(1)",
    "try:\n    import google.colab\n    x = 1\nexcept ImportError:\n    x = 2",
    "import asyncio\nx = await asyncio.sleep(0, 2)",
]


def run(*sources):
    runner = CellRunner({"__name__": "lab"})
    runner.run(list(compile_cells(script_of(notebook(*sources)), "lab.ipynb")))
    return runner


@pytest.fixture(autouse=True)
def _keep_the_backend(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")


@pytest.mark.parametrize("source", SETS_X_TO_TWO)
def test_what_only_jupyter_understands_does_no_harm(source):
    runner = run(source)
    assert (runner.failures, runner.namespace["x"]) == ([], 2)
    assert as_python(source).count("\n") == source.count("\n")


@pytest.mark.parametrize("magic", ["bash", "timeit", "writefile x.py", "html", "!"])
def test_a_cell_in_another_language_is_not_run(magic):
    runner = run("x = 2", f"%%{magic}\nx = 3\necho 'it")
    assert (runner.failures, runner.namespace["x"]) == ([], 2)


@pytest.mark.parametrize(
    ("source", "line", "reason", "x"),
    [
        ("x = 2\n1 / 0\ny = 3", 2, "raised ZeroDivisionError: division by zero", 2),
        ("x = 2\nraise SystemExit\ny = 3", 2, "raised SystemExit", 2),
        ("x = 2\ny = (3", 2, "is not valid Python (SyntaxError: '(' was never closed)", 1),
        ("x = 2\ny = 3\nreturn y", 3, "is not valid Python (SyntaxError: 'return' outside function)", 1),
    ],
)
def test_an_error_ends_its_cell_alone(source, line, reason, x):
    runner = run("x = 1", Text("Some text"), source, "z = 4")
    (failure,) = runner.failures
    assert (failure.cell, failure.line, failure.reason) == (3, line, reason)
    assert "y" in failure.names
    assert [runner.namespace.get(name) for name in "xyz"] == [x, None, 4]


def test_a_future_import_holds_for_later_cells():
    assert not run("x = 1", "from __future__ import annotations", "def f(a: Unknown): pass").failures


def test_a_line_of_the_script_tells_its_cell():
    script = script_of(notebook(Text("Title"), "%time a = 1\nb = 2", "", "oops(", "c = 3"))
    lines = script.split("\n")
    assert [place_in(lines, lines.index(code) + 1) for code in ("b = 2", "c = 3")] == [Place(2, 2), Place(1, 5)]
    assert script_of(file_with("lab.ipynb", script)) == script


def test_running_a_notebook_again_changes_nothing_that_is_kept():
    cells = (Text("![plot](data:image/png;base64,AAAA)"), "x = 'é'")
    assert bare_notebook(notebook(*cells)) == bare_notebook(notebook(*cells, output_bytes=500))
    assert sources_of(bare_notebook(notebook(*cells))) == ["![plot]()", "x = 'é'"]


def test_format_3_is_read():
    cells = [{"cell_type": "heading", "source": ["Lab"]}, {"cell_type": "code", "input": ["a = 1\r\n", "b = 2"]}]
    data = json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()
    assert sources_of(bare_notebook(data)) == ["Lab", "a = 1\nb = 2"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" ", "empty"),
        (notebook("x = 1")[:60], "cut short at line 6"),
        (b"[1]", "no list of cells"),
        (b'{"cells": [3]}', "cell 1 has no type"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "cell 1 is not text"),
        (b"\xff\xfe\xfd", "not JSON"),
    ],
)
def test_a_broken_notebook_says_why(data, cause):
    with pytest.raises(BrokenNotebook, match=cause):
        bare_notebook(data)
