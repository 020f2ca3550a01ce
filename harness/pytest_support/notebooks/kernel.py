"""What a notebook's code expects of Jupyter or Colab, in a form that does nothing."""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from .magics import as_python

# These only show things. A notebook runs the same without them, so they need not be installed.
_DISPLAY_PACKAGES = ("IPython", "google.colab", "ipywidgets", "matplotlib", "matplotlib_inline", "seaborn", "plotly")
_INERT_NAME = "__inert__"


class Inert:
    """A stand-in for anything that only shows things. Whatever is done with it gives itself."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **_: object) -> object:
        if len(args) == 1 and isinstance(args[0], FunctionType):  # A decorator such as `@interact` keeps its function.
            return args[0]
        return self

    def __getitem__(self, _: object) -> "Inert":
        return self

    def __setitem__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator["Inert"]:
        return iter((self, self))  # For `figure, axes = plt.subplots()`.

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __repr__(self) -> str:
        return "<a stand-in for a display library that is not installed>"


class _Shell(Inert):
    """What `get_ipython()` gives. A notebook that was exported as Python has its magics as calls of these methods."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def run_line_magic(self, name: str, line: str) -> None:
        exec(as_python(f"%{name} {line}"), self._namespace)

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        exec(as_python(f"%%{name} {line}\n{cell}"), self._namespace)


def prepare(namespace: dict[str, Any]) -> None:
    """Give a notebook's namespace the names that IPython adds, and keep plots from opening a window."""
    namespace.setdefault("display", lambda *_, **__: None)
    namespace.setdefault("get_ipython", lambda: _Shell(namespace))
    namespace[_INERT_NAME] = Inert()
    os.environ["MPLBACKEND"] = "agg"
    if matplotlib := sys.modules.get("matplotlib"):  # It has read that variable already.
        matplotlib.use("agg")
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")


def end_cell() -> None:
    """Close the figures, as Jupyter does, so that the next cell draws on a new one."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


class OptionalDisplayImports(ast.NodeTransformer):
    """Makes an import of a display package give stand-ins if that package is not installed.

    None goes into `sys.modules`, where pandas and matplotlib would take it for the real thing.
    """

    def visit_Try(self, node: ast.Try) -> ast.Try:
        return node  # The code is asking whether the package is there.

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        statements = []
        for alias in node.names:
            single = ast.copy_location(ast.Import([alias]), node)
            statements.append(_optional(single, alias.name, [alias.asname or alias.name.partition(".")[0]]))
        return statements

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        names = [alias.asname or alias.name for alias in node.names if alias.name != "*"]
        return _optional(node, node.module or "", names)


def _optional(statement: ast.stmt, module: str, names: list[str]) -> ast.stmt:
    if not any(f"{module}.".startswith(f"{package}.") for package in _DISPLAY_PACKAGES):
        return statement
    targets = "".join(f"{name} = " for name in names)
    (guarded,) = ast.parse(f"try: pass\nexcept ModuleNotFoundError: {targets}{_INERT_NAME}").body
    assert isinstance(guarded, ast.Try)
    for node in ast.walk(guarded):
        ast.copy_location(node, statement)
    guarded.body = [statement]
    return guarded
