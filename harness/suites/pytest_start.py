"""Starts pytest in a test process, with its own default plugins and none of anyone else's."""

import importlib
import os
import shutil
import sys
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
import pytest_jsonreport.plugin

from harness.bridge.loader import forget_modules
from harness.suites.events import Event, WantsDisplay

BUG_RUN_OPTIONS = ("--capture=sys", "--assert=plain", "--noconftest")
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
    """`words` are more options, and the paths of the tests."""
    options = _options(root, os.getcwd())
    if json_report:
        return pytest.main([*options, *_JSON_REPORT, *words], plugins=[*plugins, pytest_jsonreport.plugin])
    return pytest.main([*options, *words], plugins=list(plugins))


def _options(root: str, working_folder: str) -> list[str]:
    return [
        *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}"),
        *("--tb=no", "--continue-on-collection-errors", "--no-header", "--no-summary", "-qq"),
        f"--basetemp={os.path.join(working_folder, '.tmp')}",
        *("-o", f"cache_dir={os.path.join(working_folder, '.pytest_cache')}"),
        *("-p", "no:faulthandler"),  # It would take a copy of standard error, and a signal that we use.
    ]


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


class StartedSession:
    """A session of pytest that has been configured and has collected nothing, from which the clean server forks.

    A student's tests are run once for each bug, always with the same options and in a folder of the same name. Half of
    such a run would go into configuring pytest.
    """

    current: "StartedSession | None" = None

    def __init__(self, folder: str, serve: Callable[[], None]) -> None:
        self.folder, self._serve = folder, serve

    def start(self) -> None:
        os.makedirs(self.folder)  # pytest wants its root folder to exist.
        pytest.main([*_options(self.folder, self.folder), *BUG_RUN_OPTIONS], plugins=[self])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> Generator[None, None, None]:
        yield
        shutil.rmtree(os.path.dirname(self.folder))
        StartedSession.current, self._session = self, session
        self._serve()

    def run(self, paths: Sequence[str], plugins: Sequence[object]) -> None:
        """The two steps that pytest takes next."""
        config = self._session.config
        config.args = list(paths)
        for plugin in plugins:
            config.pluginmanager.register(plugin)
        config.hook.pytest_collection(session=self._session)
        config.hook.pytest_runtestloop(session=self._session)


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
