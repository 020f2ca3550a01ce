"""Adjusts a library's module as soon as it is there, without importing it."""

import importlib.abc
import importlib.machinery
import sys
from collections.abc import Callable, Sequence
from types import ModuleType


def after_import(name: str, adjust: Callable[[ModuleType], None]) -> None:
    """Call `adjust` with the module: now if it has been imported, or else once it is. An earlier wait ends."""
    sys.meta_path[:] = [finder for finder in sys.meta_path if not (type(finder) is _Watcher and finder.name == name)]
    if name in sys.modules:
        adjust(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Watcher(name, adjust))


class _Watcher(importlib.abc.MetaPathFinder):
    """An import hook for one module."""

    def __init__(self, name: str, adjust: Callable[[ModuleType], None]) -> None:
        self.name = name
        self._adjust = adjust

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name != self.name:
            return None
        return _spec_followed_by(self._adjust, name, path)


def _spec_followed_by(
    follow: Callable[[ModuleType], None], name: str, path: Sequence[str] | None
) -> importlib.machinery.ModuleSpec | None:
    """The module's usual spec, changed so that `follow` is called once the module has run."""
    spec = importlib.machinery.PathFinder.find_spec(name, path)
    if spec is None or spec.loader is None:
        return None
    execute = spec.loader.exec_module

    def execute_and_follow(module: ModuleType) -> None:
        execute(module)
        follow(module)

    spec.loader.exec_module = execute_and_follow  # type: ignore[method-assign]
    return spec
