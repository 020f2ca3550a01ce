"""Notices a test that patches something in its own process, where student code behind the bridge cannot see it."""

import builtins
import pkgutil
import sys
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from harness.bridge.test_side.client import Client
from harness.runner.events import RunConfig

# The patches that the bridge carries over to the module process.
FOLLOWED_PATCHES = {
    (builtins, "input"),
    (sys, "stdin"),
    (sys, "stdout"),
    (sys, "stderr"),
    (sys, "argv"),
}


class PatchGuard:
    """A check on each patch that a test makes with `monkeypatch.setattr` or `mock.patch`.

    An instructor's patch that would not reach the module process is refused. A student's is often harmless, so it is
    only remembered, to explain why a correct solution fails the test.
    """

    def __init__(self, config: RunConfig, client: Client) -> None:
        self._config = config
        self._client = client

    def install(self) -> None:
        self._guard_monkeypatch()
        self._guard_mock()

    def _guard_monkeypatch(self) -> None:
        real_setattr = pytest.MonkeyPatch.setattr

        def checked_setattr(patcher: pytest.MonkeyPatch, target: Any, *rest: Any, **options: Any) -> None:
            is_called_by_a_test = sys._getframe(1).f_code.co_filename.startswith(self._config.root)
            if is_called_by_a_test:
                if isinstance(target, str):
                    owner, _, name = target.rpartition(".")
                    self._check_patch(pkgutil.resolve_name(owner), name)
                else:
                    self._check_patch(target, rest[0] if rest else options.get("name"))
            real_setattr(patcher, target, *rest, **options)

        pytest.MonkeyPatch.setattr = checked_setattr  # type: ignore[method-assign, assignment]

    def _guard_mock(self) -> None:
        patch: Any = mock._patch
        real_enter = patch.__enter__

        def checked_enter(patcher: Any) -> Any:
            self._check_patch(patcher.getter(), patcher.attribute)
            return real_enter(patcher)

        patch.__enter__ = checked_enter

    def _check_patch(self, owner: Any, name: Any) -> None:
        if not self._would_be_lost(owner, name):
            return
        patch = f"a patch of {owner.__name__}.{name}"
        if not self._config.by_student:
            self._client.refuse(patch)
        self._client.call_log.lost_patch = patch

    def _would_be_lost(self, owner: Any, name: Any) -> bool:
        """Whether student code would see this patch under plain pytest, but not from the module process."""
        if not isinstance(owner, (ModuleType, type)) or self._client.codec.has_key(owner):
            return False
        if (owner, name) in FOLLOWED_PATCHES:
            return False
        module = owner if isinstance(owner, ModuleType) else sys.modules.get(owner.__module__)
        is_provided = getattr(module, "__name__", "") in self._config.interface.provided
        if is_provided and _is_variable(owner, name):
            return False  # A provided variable is kept the same on both sides.
        file = getattr(module, "__file__", None) or ""
        is_test_code = file.startswith(self._config.root) and not file.startswith(self._config.modules)
        return not is_test_code


def _is_variable(owner: Any, name: Any) -> bool:
    """Whether the attribute exists, and is neither a function nor a class."""
    try:
        return not callable(getattr(owner, name))
    except AttributeError:
        return False
