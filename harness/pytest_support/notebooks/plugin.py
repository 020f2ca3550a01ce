"""The pytest plugins with which tests import notebooks."""

import os
import sys
from collections.abc import Collection, Generator

import pytest

from .importing import NotebookFinder, failed_cells
from .missing_names import imports_deferred


class DeferredImports:
    """A plugin by which a name that is missing from a notebook fails only the tests that use it."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Generator[None, object, None]:
        with imports_deferred():
            yield


class PlainPytestNotebooks(DeferredImports):
    """The plugin for plain pytest. Making one makes notebooks importable. At the end it lists the cells that failed."""

    def __init__(self, modules: Collection[str]) -> None:
        """These modules come from their notebooks, even if an export to Python lies beside one."""
        self._modules = modules
        sys.meta_path.insert(0, NotebookFinder(modules))

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        lines = []
        for module in filter(None, map(sys.modules.get, self._modules)):
            for failure in failed_cells(module):
                lines += [failure.describe(os.path.basename(str(module.__file__))), f"    {failure.code}"]
        if lines:
            terminalreporter.section("notebook cells that failed")
            terminalreporter.line("\n".join(lines))
