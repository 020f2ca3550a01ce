"""Holds the reference, or one bug of it, in a module process that has none of their files."""

import functools
import importlib
import importlib.abc
import importlib.machinery
import inspect
import marshal
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from harness.bridge.loader import forget_modules
from harness.bridge.messages import Interface, Variant


class SecretModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, interface: Interface, compiled: dict[str, bytes], folder: str) -> None:
        self._interface, self._compiled, self._folder = interface, compiled, folder
        self._variant: Variant | None = None
        self._namespace: tuple[bytes, dict[str, Any]] | None = None
        self.overrides: dict[tuple[str, str], Any] = {}  # What the tests get in place of a module's own function.
        forget_modules((*compiled, *interface.provided))
        sys.path.insert(0, folder)
        sys.meta_path.insert(0, self)

    def choose(self, variant: Variant) -> None:
        """Go on with this bug, as if from a fresh start."""
        self._variant = variant
        self.overrides.clear()
        if variant.stateless and variant.module in sys.modules:
            self._plant(sys.modules[variant.module], variant)
        else:
            self._namespace = None
            for name in self._compiled:
                sys.modules.pop(name, None)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._interface.names:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=name in self._interface.packages)

    def exec_module(self, module: ModuleType) -> None:
        name, variant = module.__name__, self._variant
        tail = "/__init__.py" if name in self._interface.packages else ".py"
        module.__file__ = f"{self._folder}/{name.replace('.', '/')}{tail}"
        bug = variant if variant and variant.module == name else None
        if name in self._compiled:
            whole = bug and not bug.alone and not bug.replacement
            exec(marshal.loads(bug.code if bug and whole else self._compiled[name]), vars(module))
        if bug and (bug.alone or bug.replacement):
            self._plant(module, bug)

    def _plant(self, module: ModuleType, bug: Variant) -> None:
        if self._namespace is None or self._namespace[0] != bug.code:  # All the written bugs share one file.
            names = {name: vars(module)[name] for name in ("__name__", "__package__", "__file__")}
            exec(marshal.loads(bug.code), names)
            self._namespace = (bug.code, names)
        function = self._namespace[1][bug.replacement or bug.function]
        if bug.alone:
            self.overrides[module.__name__, bug.function] = function
        else:
            _patch(module, bug.function, function)


def _patch(module: ModuleType, path: str, bug: Callable[..., Any]) -> None:
    """Put a written bug in a function's place. Inside the bug, that name still means the correct function."""
    *classes, name = path.split(".")
    owner: Any = functools.reduce(getattr, classes, module)
    member = inspect.getattr_static(owner, name)
    correct = member.fget if isinstance(member, property) else getattr(member, "__func__", member)
    inside = False

    def either(*args: Any, **kwargs: Any) -> Any:
        nonlocal inside
        if inside:
            return correct(*args, **kwargs)  # type: ignore[misc]
        inside = True
        try:
            return bug(*args, **kwargs)
        finally:
            inside = False

    if isinstance(member, property):
        setattr(owner, name, member.getter(either))
    else:
        setattr(owner, name, type(member)(either) if isinstance(member, (staticmethod, classmethod)) else either)
