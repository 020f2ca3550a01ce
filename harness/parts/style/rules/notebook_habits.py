"""What lint faults in a Python file, but is the usual way to write a notebook."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable

from harness.parts.style.diagnostics import Diagnostic
from harness.parts.style.source import Source
from harness.pytest_support.notebooks.magics import FROM_RUN_MAGIC
from harness.pytest_support.notebooks.script import code_cells

# A late import, `await` outside a function, and all about the file as a whole: its docstring, licence and package.
_NEVER_FAULTS = ("E402", "F404", "F704", "PLE1142", "D100", "CPY001", "INP001", "I001", "ERA001", "W391")
_THROWN_AWAY = ("B015", "B018")
_UNDEFINED = "F821"
_FROM_IPYTHON = ("display", "get_ipython")
_STAR_IMPORT = "F403"
_UNUSED_IMPORT = "F401"
_NOT_PARSED = re.compile(r"#> .*|# %%timeit.*(?:\n#(?! %% cell).*)*|# %timeit.*")


def without_notebook_habits(items: Iterable[Diagnostic], source: Source) -> list[Diagnostic]:
    offsets = [cell.offset for cell in code_cells(source.text)]
    last_statements = {bisect_left(offsets, node.lineno): node for node in source.tree.body}.values()
    # Jupyter shows the value with which a cell ends.
    shown_lines = {node.lineno for node in last_statements if isinstance(node, ast.Expr)}
    words_not_parsed = set(re.findall(r"\w+", " ".join(_NOT_PARSED.findall(source.text))))

    def is_habit(item: Diagnostic) -> bool:
        if item.code in _THROWN_AWAY:
            return item.line in shown_lines
        if item.code == _UNDEFINED:
            return item.text in _FROM_IPYTHON
        if item.code == _UNUSED_IMPORT:  # It may be used in a magic, or in a cell that is not valid Python.
            return item.text.rpartition(" ")[2] in words_not_parsed
        if item.code == _STAR_IMPORT:
            return source.lines[item.line - 1].endswith(FROM_RUN_MAGIC)
        return item.code in _NEVER_FAULTS

    return [item for item in items if not is_habit(item)]
