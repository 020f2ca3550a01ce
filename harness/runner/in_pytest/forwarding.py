"""Makes what an instructor's test does around a call mean the same behind the bridge, or refuses it plainly."""

import builtins
import os
import pkgutil
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from harness.bridge.protocol.messages import Op
from harness.bridge.test_side.client import Client
from harness.runner.events import RunConfig
from harness.runner.in_pytest.subprocess_run import Programs, module_file

FOLLOWED_PATCHES = {(builtins, "input"), (sys, "stdin"), (sys, "stdout"), (sys, "stderr"), (sys, "argv")}


def bridge(config: RunConfig, client: Client) -> None:
    surroundings = _Surroundings(config, client)
    surroundings.guard_patches()
    client.codec.export_paths(surroundings.export)
    surroundings.forward_scripts()


def note_patches(config: RunConfig, client: Client) -> None:
    """A student's patch is often harmless, so it is only remembered, to explain why a correct solution fails."""
    _Surroundings(config, client).guard_patches()


class _Surroundings:
    def __init__(self, config: RunConfig, client: Client) -> None:
        self._config, self._client, self._home = config, client, os.getcwd()
        self._exported: dict[str, str] = {}

    def _lose_patch(self, what: str) -> None:
        if not self._config.by_student:
            self._client.refuse(what)
        self._client.call_log.lost_patch = what

    def export(self, text: str) -> str:
        """Student code cannot read the suite's folder, so it gets a copy of a data file that a test names."""
        if not text.startswith(self._config.root + os.sep) or text.endswith(".py") or not os.path.isfile(text):
            return text
        if text not in self._exported:
            self._exported[text] = shutil.copy(text, tempfile.mkdtemp(prefix=".data", dir=self._home))
        return self._exported[text]

    # A patch of anything but the standard streams would not reach the student's process.

    def guard_patches(self) -> None:
        real_setattr = pytest.MonkeyPatch.setattr

        def checked_setattr(patcher: pytest.MonkeyPatch, target: Any, *rest: Any, **options: Any) -> None:
            if sys._getframe(1).f_code.co_filename.startswith(self._config.root):
                if isinstance(target, str):
                    owner, _, name = target.rpartition(".")
                    self._check_patch(pkgutil.resolve_name(owner), name)
                else:
                    self._check_patch(target, rest[0] if rest else options.get("name"))
            real_setattr(patcher, target, *rest, **options)

        pytest.MonkeyPatch.setattr = checked_setattr  # type: ignore[method-assign, assignment]
        self._guard_mocks()

    def _guard_mocks(self) -> None:
        patch: Any = mock._patch
        real_enter = patch.__enter__

        def checked_enter(patcher: Any) -> Any:
            self._check_patch(patcher.getter(), patcher.attribute)
            return real_enter(patcher)

        patch.__enter__ = checked_enter

    def _check_patch(self, owner: Any, name: Any) -> None:
        if not isinstance(owner, (ModuleType, type)) or self._client.codec.has_key(owner):
            return
        if (owner, name) in FOLLOWED_PATCHES:
            return
        module = owner if isinstance(owner, ModuleType) else sys.modules.get(owner.__module__)
        if getattr(module, "__name__", "") in self._config.interface.provided and not callable(
            getattr(owner, name, abs)
        ):
            return  # A provided variable is kept the same on both sides.
        file = getattr(module, "__file__", None) or ""
        if not file.startswith(self._config.root) or file.startswith(self._config.modules):
            self._lose_patch(f"a patch of {owner.__name__}.{name}")

    # Scripts run in the module process. The test process itself never starts a program, which could be the student's.

    def forward_scripts(self) -> None:
        runpy.run_module = self._forwarding(self._module)
        runpy.run_path = self._forwarding(self._script)
        run = subprocess.run = Programs(self._config, self._client).run  # type: ignore[assignment]
        subprocess.call = lambda args, **options: run(args, **options).returncode
        subprocess.Popen.__init__ = lambda *_, **__: self._client.refuse("another program")  # type: ignore[method-assign]
        os.system = lambda command: self._client.refuse("another program")

    def _module(self, name: str) -> str | None:
        return name if name in self._config.interface.names else None

    def _script(self, path: Any) -> str | None:
        return module_file(os.fspath(path), self._config.interface.names)

    def _forwarding(self, find: Callable[[Any], str | None]) -> Any:
        def run(target: Any, init_globals: Any = None, run_name: str | None = None, **options: Any) -> Any:
            found = find(target)
            if found is None or init_globals:
                self._client.refuse(f"running {os.path.basename(target)} in this way")
            return self._client.request(Op.SCRIPT, None, found, (run_name,))

        return run
