"""Sees each patch that a test makes, and carries it over to the module process or notices that it cannot."""

import builtins
import contextlib
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any
from unittest import mock

import pytest

from harness.bridge.protocol.library_patches import FORWARDED_PATCHES
from harness.bridge.protocol.messages import Op
from harness.bridge.test_side.client import Client
from harness.bridge.test_side.inspection import signature_of
from harness.bridge.test_side.stand_ins import StandInMethod
from harness.runner.events import RunConfig

# The patches that the module process follows without being told of them.
FOLLOWED_PATCHES = {
    (builtins, "input"),
    (sys, "stdin"),
    (sys, "stdout"),
    (sys, "stderr"),
    (sys, "argv"),
}


class PatchGuard:
    """A check on each patch that a test makes with `monkeypatch.setattr` or `mock.patch`.

    A patch of a stand-in reaches the module process by itself, and one of a few library functions is sent there. Any
    other of an instructor's is refused. A student's is often harmless, so it is only remembered, to explain why a
    correct solution fails the test.
    """

    def __init__(self, config: RunConfig, client: Client) -> None:
        self._config = config
        self._client = client

    def install(self) -> None:
        self._guard_monkeypatch()
        self._guard_mock()
        for question in ("_is_async_func", "_is_async_obj"):  # Which one `patch` asks depends on Python's version.
            self._let_mock_see_async_functions(question)

    def _guard_monkeypatch(self) -> None:
        real_setattr = pytest.MonkeyPatch.setattr

        def checked_setattr(patcher: pytest.MonkeyPatch, target: Any, *rest: Any, **options: Any) -> None:
            is_called_by_a_test = sys._getframe(1).f_code.co_filename.startswith(self._config.root)
            if not is_called_by_a_test:
                return real_setattr(patcher, target, *rest, **options)
            if isinstance(target, str):
                path, _, name = target.rpartition(".")
                owner = pkgutil.resolve_name(path)
            else:
                owner = target
                name = rest[0] if rest else options.get("name", "")
            self._check_patch(owner, name)
            with self._ignoring_what_is_replaced():
                real_setattr(patcher, target, *rest, **options)
            if undo := self._forward(owner, name):
                real_setattr(patcher, _Undoer(undo), "is_patched", True, raising=False)

        pytest.MonkeyPatch.setattr = checked_setattr  # type: ignore[method-assign, assignment]

    def _guard_mock(self) -> None:
        patch: Any = mock._patch
        real_enter = patch.__enter__

        def checked_enter(patcher: Any) -> Any:
            owner = patcher.getter()
            self._check_patch(owner, patcher.attribute)
            self._give_autospec_a_model(patcher, owner)
            with self._ignoring_what_is_replaced():
                entered = real_enter(patcher)
            if undo := self._forward(owner, patcher.attribute):
                patcher._exit_stack.callback(undo)
            return entered

        patch.__enter__ = checked_enter
        # One looks whether the old value is back, and the other at each attribute of a `spec`, such as a property.
        for owner, name in ((patch, "__exit__"), (mock.NonCallableMock, "_mock_add_spec")):
            setattr(owner, name, self._ignoring_what_is_replaced()(getattr(owner, name)))

    @contextlib.contextmanager
    def _ignoring_what_is_replaced(self) -> Iterator[None]:
        """A patcher fetches the old value. That may be a library's object, which the test itself never uses."""
        foreign = self._client.codec.foreign
        count = len(foreign)
        yield
        del foreign[count:]

    def _give_autospec_a_model(self, patcher: Any, owner: Any) -> None:
        """`autospec=True` copies a function's signature, which a stand-in does not have."""
        if patcher.autospec is not True or not self._client.codec.has_key(owner):
            return
        function = getattr(owner, patcher.attribute)
        if type(function) is not StandInMethod:
            self._client.refuse(f"the autospec of {patcher.attribute}, which is not a function")

        def model() -> None: ...

        async def async_model() -> None: ...

        chosen: Any = async_model if self._is_async(function) else model
        chosen.__name__ = patcher.attribute
        chosen.__signature__ = signature_of(self._client, function)
        patcher.autospec = chosen

    def _let_mock_see_async_functions(self, question: str) -> None:
        """`patch` puts an AsyncMock in the place of one."""
        is_async_function = vars(mock)[question]

        def also_of_a_stand_in(value: object) -> bool:
            return self._is_async(value) if type(value) is StandInMethod else is_async_function(value)

        vars(mock)[question] = also_of_a_stand_in

    def _is_async(self, function: object) -> bool:
        return bool(self._client.request(Op.INSPECT, function, inspect.iscoroutinefunction.__name__))

    def _forward(self, owner: Any, name: Any) -> Callable[[], None] | None:
        """If a library function has just been patched here, patch it over there too. Returns what undoes that."""
        if not is_forwarded(owner, name):
            return None
        patches = self._client.patches
        full_name = f"{owner.__name__}.{name}"
        patches.apply(None, full_name, (getattr(owner, name),))
        return lambda: patches.undo(None, full_name)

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
        if (owner, name) in FOLLOWED_PATCHES or is_forwarded(owner, name):
            return False
        module = owner if isinstance(owner, ModuleType) else sys.modules.get(owner.__module__)
        is_provided = getattr(module, "__name__", "") in self._config.interface.provided
        if is_provided and _is_kept_the_same(owner, name):
            return False
        file = getattr(module, "__file__", None) or ""
        is_test_code = file.startswith(self._config.root) and not file.startswith(self._config.modules)
        return not is_test_code


class _Undoer:
    """Something for `monkeypatch` to patch, so that it says when it undoes its patches."""

    def __init__(self, undo: Callable[[], None]) -> None:
        self._undo = undo

    def __delattr__(self, name: str) -> None:
        self._undo()


def is_forwarded(owner: Any, name: Any) -> bool:
    return type(owner) is ModuleType and f"{owner.__name__}.{name}" in FORWARDED_PATCHES


def _is_kept_the_same(owner: Any, name: Any) -> bool:
    """Whether this attribute of a provided module or class is a variable, or a function of the module."""
    try:
        value = getattr(owner, name)
    except AttributeError:
        return False
    return not callable(value) or (isinstance(owner, ModuleType) and type(value) is FunctionType)
