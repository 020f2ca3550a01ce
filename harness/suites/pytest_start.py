"""Starts pytest in a test process, with its own default plugins and none of anyone else's."""

import importlib
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
import pytest_jsonreport.plugin

from harness.bridge.loader import forget_modules
from harness.suites.events import Event, WantsDisplay

_JSON_REPORT = (
    *("--json-report-omit", "collectors", "keywords", "log", "traceback", "warnings"),
    *("--json-report", "--json-report-file=none"),
)
_OFTEN_IMPORTED = ("dataclasses", "itertools", "math", "pkgutil", "string", "typing", "unittest.mock")
_WARM_UP = """
import pytest, unittest
@pytest.mark.parametrize("n", [1, 2])
def test_numbers(n): assert [n] == [1]
class Case(unittest.TestCase):
    def test_case(self): self.assertTrue(True)
"""


def run_pytest(root: str, words: Sequence[str], plugins: Sequence[object], *, json_report: bool = True) -> int:
    """`words` are more options, and the paths of the tests. What pytest writes goes into the working folder."""
    options = [
        *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}"),
        *("--tb=no", "--continue-on-collection-errors", "--no-header", "--no-summary", "-qq"),
        f"--basetemp={os.path.join(os.getcwd(), '.tmp')}",
        *("-o", f"cache_dir={os.path.join(os.getcwd(), '.pytest_cache')}"),
        *("-p", "no:faulthandler"),  # It would take a copy of standard error, and a signal that we use.
        *(_JSON_REPORT if json_report else ()),
    ]
    return pytest.main([*options, *words], plugins=[*plugins, *([pytest_jsonreport.plugin] if json_report else [])])


def warm_up(folder: str) -> None:
    """Run a few tests of our own, so that every fork of this process finds pytest's lazy imports done."""
    for name in _OFTEN_IMPORTED:
        importlib.import_module(name)
    os.mkdir(folder)
    Path(folder, "test_warm_up.py").write_text(_WARM_UP, encoding="utf-8")
    search_path = list(sys.path)
    run_pytest(folder, ["--capture=sys", "-p", "no:cacheprovider", folder], [])
    sys.path[:] = search_path
    forget_modules(["test_warm_up"])


class DisplayOnDemand:
    """An import hook that asks the grader for a display when Tk opens a window and there is none."""

    def __init__(self, tell: Callable[[Event], None]) -> None:
        self._tell = tell

    def install(self) -> None:
        if sys.platform == "linux" and "DISPLAY" not in os.environ:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> None:
        if name == "tkinter":
            toolkit: Any = importlib.import_module("_tkinter")
            toolkit.create = self._ask_for_display

    def _ask_for_display(self, *_: object) -> None:
        self._tell(WantsDisplay())
        os._exit(0)
