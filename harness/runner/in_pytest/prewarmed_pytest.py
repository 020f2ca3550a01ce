"""Does the slow first steps of pytest once, in the fork server, so that each test process starts with them done."""

import importlib
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pytest

from harness.bridge.interpreter.student_imports import forget_modules
from harness.pytest_support import vocabulary
from harness.runner.in_pytest.plugin_common import HookWrapper
from harness.runner.in_pytest.pytest_start import BUG_RUN_OPTIONS, common_options, run_pytest

_OFTEN_IMPORTED = ("dataclasses", "itertools", "math", "pkgutil", "string", "typing", "unittest.mock")

_WARM_UP_TESTS = """
import pytest, unittest
@pytest.mark.parametrize("n", [1, 2])
def test_numbers(n): assert [n] == [1]
class Case(unittest.TestCase):
    def test_case(self): self.assertTrue(True)
"""


def warm_up(folder: str) -> None:
    """Run a few tests of our own, so that every fork of this process finds pytest's lazy imports done."""
    for name in _OFTEN_IMPORTED:
        importlib.import_module(name)
    os.mkdir(folder)
    Path(folder, "test_warm_up.py").write_text(_WARM_UP_TESTS, encoding="utf-8")
    search_path = list(sys.path)
    run_pytest(folder, ["--capture=sys", "-p", "no:cacheprovider", folder], [])
    sys.path[:] = search_path
    forget_modules(["test_warm_up"])


class PrewarmedPytest:
    """A session of pytest that has been configured and has collected nothing, from which the fork server forks.

    A student's tests are run once for each bug, always with the same options and in a folder of the same name. Half of
    such a run would go into configuring pytest.
    """

    current: "PrewarmedPytest | None" = None

    def __init__(self, folder: str, serve: Callable[[], None]) -> None:
        self.folder = folder
        self._serve = serve

    def start(self) -> None:
        """Start pytest, and call `serve` from inside it once its session has begun."""
        os.makedirs(self.folder)  # pytest wants its root folder to exist.
        pytest.main([*common_options(self.folder, self.folder), *BUG_RUN_OPTIONS], plugins=[vocabulary, self])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> HookWrapper:
        yield
        shutil.rmtree(os.path.dirname(self.folder))
        self._session = session
        PrewarmedPytest.current = self
        self._serve()

    def run(self, paths: Sequence[str], plugins: Sequence[object]) -> None:
        """Collect and run these tests, which are the two steps that pytest would take next. Call it in a fork."""
        config = self._session.config
        config.args = list(paths)
        for plugin in plugins:
            config.pluginmanager.register(plugin)
        config.hook.pytest_collection(session=self._session)
        config.hook.pytest_runtestloop(session=self._session)
