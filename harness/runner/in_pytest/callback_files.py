"""Keeps student code from reading the hidden tests through a callback that opens whatever path it is given."""

import contextlib
import os
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from harness.bridge.test_side import callbacks
from harness.bridge.test_side.client import Client
from harness.files import PACKAGE
from harness.runner.events import RunConfig
from harness.runner.in_pytest.monitored_calls import EVENTS_WITH_A_PATH
from harness.sandbox.folders import library_path

# These read a test's source for ends of their own, and give none of it to their caller.
_OWN_READERS = ("harness.runner.", "importlib.", "_frozen_importlib", "_pytest.", "warnings", "traceback")


class CallbackFileGuard:
    """While a callback runs, the test's process may use only files that student code could use itself."""

    def __init__(self, config: RunConfig, client: Client) -> None:
        self._client = client
        self._modules = config.modules
        self._working_folder = os.getcwd()
        self._allowed_folders: tuple[str, ...] = ()

    @contextlib.contextmanager
    def guarding(self) -> Iterator[None]:
        if not self._allowed_folders:  # A hook slows everything down, so it waits for the first callback.
            folders = (self._working_folder, self._modules, os.devnull, *library_path())
            self._allowed_folders = tuple(map(_as_folder, folders))
            sys.addaudithook(self._on_audit_event)
        yield

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in EVENTS_WITH_A_PATH or not self._client.callbacks.is_running:
            return
        target = os.curdir if arguments[0] is None else arguments[0]
        if not self._may_use(target) and not _is_read_by_the_machinery(sys._getframe(1)):
            self._client.refuse("a callback that opens a file outside the student's folder")

    def _may_use(self, target: Any) -> bool:
        if isinstance(target, int):  # A descriptor could be the connection to the grader.
            return False
        path = _as_folder(os.fsdecode(target))
        return path.startswith(self._allowed_folders) and not path.startswith(_as_folder(str(PACKAGE)))


def _as_folder(path: str) -> str:
    return os.path.realpath(path) + os.sep


def _is_read_by_the_machinery(frame: FrameType | None) -> bool:
    """The search ends where the callback began: in the bridge, or for a coroutine in the event loop."""
    while frame is not None and frame.f_globals.get("__name__") not in (callbacks.__name__, "asyncio.events"):
        if str(frame.f_globals.get("__name__")).startswith(_OWN_READERS):
            return True
        frame = frame.f_back
    return False
