"""The plugin that plain pytest loads, in an instructor's folder or in a handout. Grading does not load it.

An installed harness offers it to every run of pytest, so a run of other tests gets only its marks and its fixture.

PYTEST_DONT_REWRITE
"""

import contextlib
import os
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from .layout import Layout, find_layout, tests_other_modules
from .notebooks.plugin import PlainPytestNotebooks
from .vocabulary import pytest_configure, run_script  # noqa: F401

_LAYOUT = pytest.StashKey[Layout]()
_NOTEBOOK_PLUGIN = "harness_notebooks"


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, None]:
    """A conftest.py may import the modules and read the data files too."""
    _prepare(early_config)
    with _in_modules_folder(early_config):
        yield


def pytest_plugin_registered(plugin: object, manager: Any) -> None:
    """Where a conftest.py loads this plugin, that is too late for the hook above, but before any other conftest.py."""
    if getattr(plugin, "__name__", "") == "conftest":
        _prepare(manager.get_plugin("pytestconfig"))


@pytest.hookimpl(hookwrapper=True)
def pytest_collection(session: pytest.Session) -> Generator[None, object, None]:
    with _in_modules_folder(session.config):
        yield


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Let two suites have test files of one name, as in grading. pytest would refuse to import the second."""
    if _LAYOUT not in collector.config.stash or not isinstance(collector, pytest.Module):
        return
    namesake = getattr(sys.modules.get(collector.path.stem), "__file__", None)
    if namesake and collector.config.stash[_LAYOUT].are_in_different_suites(Path(namesake), collector.path):
        del sys.modules[collector.path.stem]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, object, None]:
    with _in_modules_folder(session.config):
        yield


def _prepare(config: pytest.Config) -> None:
    """Find the assignment whose tests are to be run, if there is one, and make its modules importable."""
    if _LAYOUT in config.stash:
        return
    layout = find_layout(config)
    if layout is None:
        return
    if layout.notebooks and not config.pluginmanager.has_plugin(_NOTEBOOK_PLUGIN):
        config.pluginmanager.register(PlainPytestNotebooks(layout.notebooks), _NOTEBOOK_PLUGIN)
    if tests_other_modules(config, layout):
        return
    config.stash[_LAYOUT] = layout
    sys.path[:0] = [folder for folder in map(str, layout.import_path) if folder not in sys.path]
    sys.path.append(str(layout.root))  # For `from public_tests.test_basics import ...`.


@contextlib.contextmanager
def _in_modules_folder(config: pytest.Config) -> Iterator[None]:
    """Work where the provided files lie, so that `open("words.txt")` finds one."""
    if _LAYOUT not in config.stash:
        yield
        return
    before = os.getcwd()
    os.chdir(config.stash[_LAYOUT].modules)
    try:
        yield
    finally:
        os.chdir(before)
