"""Whether code imports a window toolkit, so that a display should be made ready for it.

This goes by the files' text, and decides no verdict: a test that opens a window after all gets a display when it does.
"""

from collections.abc import Iterable

from harness.assignment.imports import imported_modules, reachable
from harness.assignment.syntax import parse_valid_sources
from harness.files import Files

_TOOLKITS = frozenset({"tkinter", "turtle"})


def opens_window(paths: Iterable[str], files: Files) -> bool:
    """Whether any of these paths imports a toolkit, directly or through others of the files."""
    trees = parse_valid_sources(files)
    return any(imported_modules(trees[path]) & _TOOLKITS for path in reachable(paths, trees))
