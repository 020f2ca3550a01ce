"""Makes `import deck` in a test give a stand-in for the submitted module."""

import importlib
import importlib.abc
import importlib.machinery
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from harness.bridge.interpreter.student_imports import forget_modules
from harness.bridge.protocol.codec import CannotCross
from harness.bridge.protocol.messages import Interface, Op, is_public
from harness.bridge.test_side.internals import is_internal
from harness.bridge.test_side.stand_ins import MissingName
from harness.sandbox.frames import MalformedMessage

if TYPE_CHECKING:
    from harness.bridge.test_side.client import Client


class StandInModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, client: "Client", interface: Interface, folder: str) -> None:
        self._client, self._interface, self.folder = client, interface, folder
        self.note_look_inside = client.note_look_inside
        self._names: set[str] = set()
        self._modules: dict[str, ModuleType] = {}
        self._imported: set[str] = set()
        self._reloading: set[str] = set()  # Those that no new import has asked for since they last ran.
        self._problems: dict[str, tuple[str, tuple[str, str]]] = {}
        # For a student's tests: their own version of a module, which supplies the names that the reference lacks.
        self.own_version: Callable[[str], ModuleType] | None = None

    def install(self, names: Iterable[str]) -> None:
        self._names = set(names)
        for name in self._names:
            forget_modules([name] if "." not in name else [])
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._names:
            return None
        place, is_package = os.path.join(self.folder, *name.split(".")), name in self._interface.packages
        origin = os.path.join(place, "__init__.py") if is_package else place + ".py"
        spec = importlib.machinery.ModuleSpec(name, self, origin=origin)
        spec.has_location, spec.submodule_search_locations = True, [place] if is_package else None
        return spec

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        self._reloading.discard(spec.name)
        return self.get(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        name, client = module.__name__, self._client
        # Tests reset a module with `importlib.reload`, or by importing it after taking it out of sys.modules.
        again = (name in self._reloading,) if name in self._imported else ()
        self._imported.add(name)
        self._reloading.add(name)
        try:
            client.request(Op.IMPORT, None, name, again)
        except (Exception, SystemExit) as error:
            if not client.collecting:
                client.call_log.import_error = (error, _import_problem(name, error))
                raise
            self._problems[name] = (_import_problem(name, error), client.call_log.place)

    def get(self, name: str) -> ModuleType:
        if name not in self._interface.names:
            raise MalformedMessage("an unknown module")
        if name not in self._modules:
            self._modules[name] = module = _StandInModule(name)
            module.__modules__ = self
            self._client.codec.keys[id(module)] = ["module", name]
        return self._modules[name]

    def attribute(self, module: ModuleType, name: str) -> Any:
        client, own = self._client, self.own_version
        expected = self._interface.names[module.__name__] + self._interface.imported.get(module.__name__, ())
        submodule = f"{module.__name__}.{name}"
        if name == "__all__":
            return self._everything(module)
        if name.startswith("__") or client.muted:
            raise AttributeError(name)
        if own and name not in expected and submodule not in self._names:
            return getattr(own(module.__name__), name)
        if not is_public(name):
            raise AttributeError(f"the private name {name} cannot be reached from a test")
        problem = self._problems.get(module.__name__)
        if problem is None:
            try:
                return client.attribute(module, name)
            except AttributeError:
                if submodule in self._names:
                    return importlib.import_module(submodule)
                if not client.collecting or name not in expected:
                    raise
            problem = (f"{_file(module.__name__)} does not define {name}. Check its spelling.", ("", ""))

        def complain() -> NoReturn:
            client.call_log.import_problem, client.call_log.place = problem
            raise ImportError(problem[0])

        return MissingName(name, complain) if client.collecting else complain()

    def _everything(self, module: ModuleType) -> list[str]:
        """What `from module import *` gives."""
        names = list(self._interface.names[module.__name__])
        if self.own_version:
            extra = vars(self.own_version(module.__name__))
            return list(dict.fromkeys([*names, *(name for name in extra if not name.startswith("_"))]))
        imported = self._interface.imported.get(module.__name__, ())
        return names + [name for name in imported if not isinstance(getattr(module, name), MissingName)]

    def change(self, op: Op, module: ModuleType, name: str, *value: Any) -> None:
        if value and f"{module.__name__}.{name}" in self._names and isinstance(value[0], ModuleType):
            return  # The import system attaches a submodule; the module process has done the same.
        if not is_public(name):
            raise CannotCross(f"a change to the private name {name}")
        self._client.request(op, module, name, value)


class _StandInModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        if is_internal(name):
            _modules_of(self).note_look_inside(name, sys._getframe(1))
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        return _modules_of(self).attribute(self, name)

    def __dir__(self) -> Iterable[str]:
        _modules_of(self).note_look_inside("__dir__", sys._getframe(1))
        return super().__dir__()

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:
            _modules_of(self).change(Op.SET, self, name, value)

    def __delattr__(self, name: str) -> None:
        _modules_of(self).change(Op.DELETE, self, name)


def _modules_of(module: ModuleType) -> StandInModules:
    modules: StandInModules = object.__getattribute__(module, "__modules__")
    return modules


def _file(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _import_problem(module: str, error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and str(error).endswith("was not submitted"):
        return f"{error}."
    if isinstance(error, SyntaxError):
        cause = f"{type(error).__name__}: {error.args[0] if error.args else ''}"
    elif isinstance(error, SystemExit):
        cause = "it calls exit() outside any function"
    else:
        cause = str(error) if isinstance(error, ChildProcessError) else f"{type(error).__name__}: {error}"
    return f"{_file(module)} could not be imported: {cause}"
