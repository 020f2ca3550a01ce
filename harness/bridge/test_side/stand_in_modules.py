"""Makes `import deck` in a test give a stand-in for the submitted module."""

import importlib
import importlib.abc
import importlib.machinery
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from types import FrameType, ModuleType
from typing import Any, NamedTuple, NoReturn

from harness.bridge.interpreter.locations import NO_LOCATION, Location
from harness.bridge.interpreter.student_imports import forget_modules
from harness.bridge.protocol.messages import Interface, Op, is_public
from harness.bridge.test_side.caller import StandInRegistry
from harness.bridge.test_side.internals import is_internal
from harness.bridge.test_side.stand_ins import MissingName
from harness.sandbox.frames import MalformedMessage


class _ImportProblem(NamedTuple):
    """Why a name cannot be imported. It is reported only to the tests that use the name."""

    message: str
    location: Location


class StandInModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """An import hook that gives stand-ins for the submitted modules, and does the work behind their attributes."""

    def __init__(self, codec: StandInRegistry, interface: Interface, folder: str) -> None:
        self._codec = codec
        self._caller = codec.caller
        self._interface = interface
        self.folder = folder
        self.note_look_inside = codec.caller.note_look_inside
        self._names: set[str] = set()  # The modules that get stand-ins.
        self._modules: dict[str, ModuleType] = {}
        self._imported: set[str] = set()
        self._reloading: set[str] = set()  # Those that no new import has asked for since they last ran.
        self._problems: dict[str, _ImportProblem] = {}  # By module: why its import failed during collection.
        # For a student's tests: their own version of a module, which supplies the names that the reference lacks.
        self.own_version: Callable[[str], ModuleType] | None = None

    def install(self, names: Iterable[str]) -> None:
        self._names = set(names)
        for name in self._names:
            if "." not in name:  # A package's submodules are forgotten with it.
                forget_modules([name])
        sys.meta_path.insert(0, self)

    @property
    def has_stand_ins(self) -> bool:
        return bool(self._names)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._names:
            return None
        stem = os.path.join(self.folder, *name.split("."))
        if name in self._interface.packages:
            spec = importlib.machinery.ModuleSpec(name, self, origin=os.path.join(stem, "__init__.py"))
            spec.submodule_search_locations = [stem]
        else:
            origin = os.path.join(self.folder, *self._interface.file_of(name).split("/"))
            spec = importlib.machinery.ModuleSpec(name, self, origin=origin)
        spec.has_location = True
        return spec

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        self._reloading.discard(spec.name)
        return self.get(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        caller = self._caller
        args = []
        if name in self._imported:
            # Tests reset a module with `importlib.reload`, or by importing it after taking it out of sys.modules.
            is_reload = name in self._reloading
            args.append(is_reload)
        self._imported.add(name)
        self._reloading.add(name)
        try:
            caller.request(Op.IMPORT, None, name, args)
        except (Exception, SystemExit) as error:
            message = _explain_import_error(self._interface.file_of(name), error)
            if not caller.collecting:
                caller.call_log.import_error = (error, message)
                raise
            self._problems[name] = _ImportProblem(message, caller.call_log.location)

    def get(self, name: str) -> ModuleType:
        """The one stand-in for a module, whether or not it has been imported."""
        if name not in self._interface.names:
            raise MalformedMessage("an unknown module")
        if name not in self._modules:
            self._modules[name] = module = _StandInModule(name)
            module.__modules__ = self
            self._codec.keys[id(module)] = ["module", name]
        return self._modules[name]

    def attribute(self, module: ModuleType, name: str) -> Any:
        """A module's attribute. During collection, one that the student's module lacks is a MissingName."""
        caller = self._caller
        defined = self._interface.names[module.__name__]
        imported = self._interface.imported.get(module.__name__, ())
        is_expected = name in defined or name in imported
        submodule = f"{module.__name__}.{name}"
        if name == "__all__":
            return self._star_names(module)
        if name.startswith("__") or caller.muted:
            raise AttributeError(name)
        is_students_own = not is_expected and submodule not in self._names and not caller.is_patched(module, name)
        if self.own_version and is_students_own:
            return getattr(self.own_version(module.__name__), name)
        if not is_public(name):
            raise AttributeError(f"the private name {name} cannot be reached from a test")
        problem = self._problems.get(module.__name__)
        if problem is None:
            try:
                return caller.attribute(module, name)
            except AttributeError:
                if submodule in self._names:
                    return importlib.import_module(submodule)
                if not caller.collecting or not is_expected:
                    raise
            message = f"{self._interface.file_of(module.__name__)} does not define {name}. Check its spelling."
            problem = _ImportProblem(message, NO_LOCATION)

        def complain() -> NoReturn:
            caller.call_log.import_problem = problem.message
            caller.call_log.location = problem.location
            raise ImportError(problem.message)

        if not caller.collecting:
            complain()
        return MissingName(name, complain)

    def _star_names(self, module: ModuleType) -> list[str]:
        """The names that `from module import *` gives."""
        names = list(self._interface.names[module.__name__])
        if self.own_version:
            own_names = vars(self.own_version(module.__name__))
            names += [name for name in own_names if not name.startswith("_")]
            return list(dict.fromkeys(names))
        for name in self._interface.imported.get(module.__name__, ()):
            if not isinstance(getattr(module, name), MissingName):
                names.append(name)
        return names

    def change(self, module: ModuleType, name: str, value: tuple[Any, ...], frame: FrameType) -> None:
        """Set a module's attribute to the value, or delete it."""
        if value and f"{module.__name__}.{name}" in self._names and isinstance(value[0], ModuleType):
            return  # The import system attaches a submodule; the module process has done the same.
        if not is_public(name):
            self._caller.refuse(f"a change to the private name {name}")
        self._caller.change(module, name, value, frame)


class _StandInModule(ModuleType):
    """What a test holds in place of a submitted module."""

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
            _modules_of(self).change(self, name, (value,), sys._getframe(1))

    def __delattr__(self, name: str) -> None:
        _modules_of(self).change(self, name, (), sys._getframe(1))


def _modules_of(module: ModuleType) -> StandInModules:
    modules: StandInModules = object.__getattribute__(module, "__modules__")
    return modules


def _explain_import_error(file: str, error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and str(error).endswith("was not submitted"):
        return f"{error}."
    if isinstance(error, SyntaxError):
        detail = error.args[0] if error.args else ""
        cause = f"{type(error).__name__}: {detail}"
    elif isinstance(error, SystemExit):
        cause = "it calls exit() outside any function"
    elif isinstance(error, ChildProcessError):  # The grader's account of why the module process was stopped.
        cause = str(error)
    else:
        cause = f"{type(error).__name__}: {error}"
    return f"{file} could not be imported: {cause}"
