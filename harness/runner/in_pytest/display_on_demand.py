"""Notices a window being opened in a test process that has no display."""

import importlib
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from harness.runner.events import WantsDisplay
from harness.runner.in_pytest.grader_connection import GraderConnection
from harness.sandbox.process_config import HAS_DISPLAY_VARIABLE


class DisplayOnDemand:
    """An import hook that asks the grader for a display when Tk opens a window and there is none."""

    def __init__(self, grader: GraderConnection) -> None:
        self._grader = grader

    def install(self) -> None:
        if sys.platform != "win32" and HAS_DISPLAY_VARIABLE not in os.environ:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> None:
        if name == "tkinter":
            toolkit: Any = importlib.import_module("_tkinter")
            toolkit.create = self._ask_for_display

    def _ask_for_display(self, *_: object) -> None:
        self._grader.send_event(WantsDisplay())
        os._exit(0)
