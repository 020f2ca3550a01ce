"""What a request may do to the modules and their objects: public names and a fixed list of operators."""

import copy
import importlib
import inspect
import os
import sys
from types import ModuleType
from typing import Any

from harness.bridge import messages, scripts
from harness.bridge.exports import Exports
from harness.bridge.loader import StudentFinder
from harness.bridge.messages import HostSetup, Kind, Op, Variant, is_public
from harness.bridge.secret import SecretModules
from harness.sandbox.wire import Garbled

_GENERATOR_METHODS = ("send", "throw", "close", "__doc__")


class Refused(BaseException):
    """The request asks for more than a handle offers."""


class Access:
    def __init__(self, setup: HostSetup) -> None:
        self._interface = interface = setup.interface
        self._folder = setup.folder
        self._own = {*interface.names, "__main__"}
        self._allowed: set[tuple[int, str]] = set()
        self.secret: SecretModules | None = None
        if setup.secret_modules is not None:
            self.secret = SecretModules(interface, setup.secret_modules, setup.folder)
        else:
            unforgiven = (*interface.provided, *interface.scripts)
            finder = StudentFinder(setup.folder, unforgiven, lambda module: self._own.add(module.__name__))
            finder.install((*interface.names, *interface.provided))
        self.codec = self._new_codec()

    def _new_codec(self) -> Exports:
        return Exports(self._interface, self._own.__contains__, self._module, self.attribute)

    def choose(self, variant: Variant) -> None:
        assert self.secret is not None
        self.secret.choose(variant)
        if not variant.stateless:
            self.codec = self._new_codec()
            self._allowed.clear()

    def perform(self, op: Op, subject: Any, name: str, args: list[Any], kwargs: dict[str, Any]) -> tuple[Kind, Any]:
        if op is Op.METHOD:
            return Kind.VALUE, self.attribute(subject, name)(*args, **kwargs)
        if op is Op.GET:
            value = self.attribute(subject, name)
            return (Kind.IS_METHOD, None) if self._is_method(subject, name, value) else (Kind.VALUE, value)
        if op is Op.CALL and isinstance(subject, type) and self.codec.is_own(subject):
            return Kind.VALUE, subject(*args, **kwargs)
        if op is Op.OPERATOR and name in messages.OPERATORS:
            return Kind.VALUE, getattr(type(subject), name)(subject, *args, **kwargs)
        if op is Op.OPERATOR and name in messages.COPYING:
            return Kind.VALUE, (copy.copy if name == "__copy__" else copy.deepcopy)(subject)
        if op in (Op.SET, Op.DELETE):
            self._check(subject, name)
            return Kind.VALUE, (setattr if op is Op.SET else delattr)(subject, name, *args)
        if op is Op.IMPORT:
            self._import(name, *args)
            return Kind.VALUE, None
        if op is Op.SCRIPT and not self.secret:
            return Kind.VALUE, self._run_script(name, args)
        raise Refused("a request that the bridge does not know")

    def attribute(self, subject: Any, name: str) -> Any:
        if (id(subject), name) not in self._allowed:
            self._check(subject, name)
        if self.secret:
            if name == "__doc__":  # A written bug's docstring is its hint.
                return None
            if type(subject) is ModuleType and (subject.__name__, name) in self.secret.overrides:
                return self.secret.overrides[subject.__name__, name]
        return getattr(subject, name)

    def _check(self, subject: Any, name: str) -> None:
        if not is_public(name):
            raise Refused(f"the private name {name}")
        names = self._interface.names
        if isinstance(subject, ModuleType) and (module := subject.__name__) in names:
            visible = (*names[module], *self._interface.imported.get(module, ()), "__doc__")
            if self.secret and name not in visible and f"{module}.{name}" not in names:
                raise AttributeError(f"module {module!r} has no attribute {name!r}")
            self._allowed.add((id(subject), name))
            return
        kind = subject if isinstance(subject, type) else type(subject)
        if not self.codec.is_own(kind) and name not in _GENERATOR_METHODS:
            raise Refused(f"the attribute {name} of an object of type {type(subject).__name__}")

    def _is_method(self, subject: Any, name: str, value: Any) -> bool:
        """Whether the test may call this by name from now on, without fetching it first."""
        if isinstance(value, type) or not callable(value):
            return False
        if isinstance(subject, (ModuleType, type)):
            return (inspect.isroutine(value) or hasattr(value, "__wrapped__")) and not self.codec.classes.by_name(value)
        return inspect.isroutine(value) and inspect.isroutine(getattr(type(subject), name, None))

    def _module(self, name: str) -> ModuleType:
        if name not in self._interface.names:
            raise Garbled("an unknown module")
        return sys.modules.get(name) or importlib.import_module(name)

    def _import(self, name: str, reload: bool | None = None) -> None:
        if reload and name in sys.modules:
            importlib.reload(sys.modules[name])
        elif reload is not None or name in self._interface.scripts:
            sys.modules.pop(name, None)
            self._allowed.clear()
        path = os.path.join(self._folder, *name.split("."))
        if not self.secret and not os.path.isdir(path) and not os.path.isfile(path + ".py"):
            raise ModuleNotFoundError(f"{name.replace('.', '/')}.py was not submitted")
        self._module(name)

    def _run_script(self, target: str, args: list[Any]) -> Any:
        if len(args) > 1:
            return scripts.run_as_program(self._folder, self._own - {"__main__"}, target, *args)
        found = scripts.run_here(self._folder, target, *args)
        return {name: value for name, value in found.items() if name[0] != "_" and not isinstance(value, ModuleType)}
