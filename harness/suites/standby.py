"""Starts pytest: from scratch, or from a session that the clean server holds ready.

Most of a short run goes into configuring pytest. The server therefore does that once, stops just before collection,
and forks from there. Tests that need more of pytest's set-up (a conftest.py, tmp_path, caplog) start from scratch.
"""

import importlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
import pytest_jsonreport.plugin

from harness.bridge.client import Client
from harness.bridge.loader import forget_modules
from harness.bridge.messages import Interface
from harness.suites.events import Done, RunOrder
from harness.suites.plugin import Reporter, outcome_carrier
from harness.suites.watch import Watch

_UNUSED_PLUGINS = (
    *("cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "setuponly", "setupplan"),
    *("stepwise", "threadexception", "unraisableexception"),
)
_JSON_REPORT = (
    *("--json-report-omit", "collectors", "keywords", "log", "traceback", "warnings"),
    *("--json-report", "--json-report-file=none"),
)
_OFTEN_IMPORTED = ("dataclasses", "itertools", "math", "pkgutil", "string", "typing", "unittest")
_WARM_UP = """
import pytest, unittest
@pytest.mark.parametrize("n", [1, 2])
def test_numbers(n): assert [n] == [1]
class Case(unittest.TestCase):
    def test_case(self): self.assertTrue(True)
"""


def _options(root: str, *, logging: bool = False, warnings: bool = False) -> list[str]:
    unused = [*_UNUSED_PLUGINS, *([] if logging else ["logging"]), *([] if warnings else ["warnings"])]
    return [
        *("-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}"),
        *("--capture=sys", "--tb=no", "--continue-on-collection-errors", "--no-header", "--no-summary", "-qq"),
        *(f"-pno:{name}" for name in unused),
    ]


def run_pytest(order: RunOrder, reporter: Reporter) -> None:
    if order.ready_made and _Standby.ready:
        _Standby.ready.resume(order, reporter)
        return
    options = [
        *_options(order.root, logging=order.logging, warnings=order.warnings),
        *(_JSON_REPORT if order.explain else ["--assert=plain"]),
        *(["--noconftest"] if order.by_student else []),
        f"--basetemp={os.path.join(os.getcwd(), '.tmp')}",
    ]
    plugins = [reporter, outcome_carrier(order, reporter), *([pytest_jsonreport.plugin] if order.explain else [])]
    status = pytest.main([*options, *order.paths], plugins=plugins)
    reporter.tell(Done(error=reporter.internal_error or f"pytest ended with status {status}"))


def stand_by(folder: str, serve: Callable[[], None]) -> None:
    """Call `serve` from inside a pytest session that has collected nothing of anyone's."""
    for name in _OFTEN_IMPORTED:
        importlib.import_module(name)
    os.mkdir(folder)
    Path(folder, "test_warm_up.py").write_text(_WARM_UP, encoding="utf-8")
    options = [*_options(folder), *_JSON_REPORT, folder]
    pytest.main(options, plugins=[_Standby(folder, serve), pytest_jsonreport.plugin])


class _Standby:
    ready: "_Standby | None" = None

    def __init__(self, folder: str, serve: Callable[[], None]) -> None:
        self._folder, self._serve = folder, serve

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        self._session = session
        self._rewriter = next(finder for finder in sys.meta_path if hasattr(finder, "mark_rewrite"))
        sys.meta_path.remove(self._rewriter)
        if hasattr(session.config, "_rootpath"):  # Should pytest rename this, every run starts from scratch.
            self._warm_up()
            _Standby.ready = self
        self._serve()
        return True

    def _warm_up(self) -> None:
        """Run a few tests, so that every fork finds pytest's lazy imports and caches done."""
        folder, search_path = self._folder, list(sys.path)
        paths = (os.path.join(folder, "test_warm_up.py"),)
        order = RunOrder(interface=Interface((), {}, {}, (), (), ()), root=folder, paths=paths, modules=folder)
        reporter = Reporter(order, Client(order.interface, lambda _: b"", folder), Watch(order), lambda _: None)
        for plugin in self.resume(order, reporter):
            self._session.config.pluginmanager.unregister(plugin)
        sys.meta_path.remove(self._rewriter)
        sys.path[:] = search_path
        forget_modules(["test_warm_up"])

    def resume(self, order: RunOrder, reporter: Reporter) -> list[object]:
        session = self._session
        config: Any = session.config
        config._rootpath = session.path = Path(order.root)
        if order.explain:
            sys.meta_path.insert(0, self._rewriter)
            pytest.register_assert_rewrite(*(Path(path).stem for path in order.paths))
        else:
            for plugin in (config._json_report, config.pluginmanager.get_plugin("terminalreporter")):
                config.pluginmanager.unregister(plugin)
            if not order.captures:
                config.pluginmanager.unregister(name="capturemanager")
        plugins = [reporter, outcome_carrier(order, reporter)]
        for plugin in plugins:
            config.pluginmanager.register(plugin)
        try:
            modules = [pytest.Module.from_parent(session, path=Path(path)) for path in order.paths]
            session.items = [item for module in modules for item in session.genitems(module)]
            config.hook.pytest_collection_modifyitems(session=session, config=config, items=session.items)
            config.hook.pytest_runtestloop(session=session)
        except BaseException as error:
            reporter.tell(Done(error=type(error).__name__))
        return plugins
