"""What a request may do to the modules and their objects: public names and a fixed list of operators."""

import copy
import importlib
import inspect
import os
import sys
import time
from types import ModuleType
from typing import Any

from harness.bridge.interpreter.hashing import numbered_id
from harness.bridge.interpreter.student_imports import StudentFinder
from harness.bridge.module_side import scripts
from harness.bridge.module_side.compiled_reference import CompiledReference
from harness.bridge.module_side.module_codec import ModuleCodec
from harness.bridge.protocol import messages
from harness.bridge.protocol.messages import AnswerKind, HostSetup, Op, is_public
from harness.sandbox.frames import MalformedMessage

_GENERATOR_METHODS = ("send", "throw", "close", "__doc__")
_DRAINED_ITEMS = 10_000
_DRAINING_SECONDS = 0.05  # Each item has a call's time limit, so slow ones are not gathered.
_cpu_time = time.process_time  # Student code may replace the name.


class Refused(BaseException):
    """The request asks for more than a handle offers."""


class ModuleAccess:
    def __init__(self, setup: HostSetup) -> None:
        self._interface = interface = setup.interface
        self._folder = setup.folder
        self._own = {*interface.names, "__main__"}
        self._allowed: set[tuple[int, str]] = set()
        self.secret: CompiledReference | None = None
        if setup.compiled_reference is not None:
            self.secret = CompiledReference(interface, setup.compiled_reference, setup.bug_code, setup.folder)
        else:
            finder = StudentFinder(setup.folder, interface.provided, self._before_load)
            finder.install((*interface.names, *interface.provided))
        self.codec = ModuleCodec(interface, self._own.__contains__, self._module, self.attribute)
        self.codec.provided_state.install()

    def _before_load(self, module: ModuleType) -> None:
        self._own.add(module.__name__)
        vars(module).setdefault("id", numbered_id)

    def perform(
        self, op: Op, subject: Any, name: str, args: list[Any], kwargs: dict[str, Any]
    ) -> tuple[AnswerKind, Any]:
        if op is Op.METHOD:
            return AnswerKind.VALUE, self.attribute(subject, name)(*args, **kwargs)
        if op is Op.GET:
            value = self.attribute(subject, name)
            return (AnswerKind.IS_METHOD, None) if self._is_method(subject, name, value) else (AnswerKind.VALUE, value)
        if op is Op.CALL and isinstance(subject, type) and self.codec.is_own(subject):
            return AnswerKind.VALUE, subject(*args, **kwargs)
        if op is Op.OPERATOR and name in messages.OPERATORS:
            return AnswerKind.VALUE, getattr(type(subject), name)(subject, *args, **kwargs)
        if op is Op.OPERATOR and name in messages.COPYING:
            return AnswerKind.VALUE, (copy.copy if name == "__copy__" else copy.deepcopy)(subject)
        if op in (Op.SET, Op.DELETE):
            self._check(subject, name)
            return AnswerKind.VALUE, (setattr if op is Op.SET else delattr)(subject, name, *args)
        if op is Op.IMPORT:
            self._import(name, *args)
            return AnswerKind.VALUE, None
        if op is Op.DRAIN:
            return AnswerKind.VALUE, _drain(subject)
        if op is Op.ALWAYS_EQUAL:
            # A bug's `__eq__` is taken at its word.
            return AnswerKind.VALUE, not self.secret and _is_always_equal(type(subject))
        if op is Op.SHARE and name in self._interface.provided:
            self._share(name, *args)
            return AnswerKind.VALUE, None
        if op is Op.SCRIPT and not self.secret:
            found = scripts.run_here(self._folder, name, *args)
            return AnswerKind.VALUE, {k: v for k, v in found.items() if k[0] != "_" and not isinstance(v, ModuleType)}
        raise Refused("a request that the bridge does not know")

    def attribute(self, subject: Any, name: str) -> Any:
        if (id(subject), name) not in self._allowed:
            self._check(subject, name)
        if self.secret:
            if name == "__doc__":  # A written bug's docstring is its hint.
                return None
            if type(subject) is ModuleType:
                return self.secret.attribute(subject, name)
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
            if not hasattr(kind, "__getattr__"):
                _require_attribute(subject, name)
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
            raise MalformedMessage("an unknown module")
        return sys.modules.get(name) or importlib.import_module(name)

    def _import(self, name: str, reload: bool | None = None) -> None:
        self._run_again(name, reload)
        path = os.path.join(self._folder, *name.split("."))
        if not self.secret and not os.path.isdir(path) and not os.path.isfile(path + ".py"):
            raise ModuleNotFoundError(f"{name.replace('.', '/')}.py was not submitted")
        self._module(name)

    def _share(self, name: str, reload: bool | None = None) -> None:
        self._run_again(name, reload)
        importlib.import_module(name)
        self.codec.provided_state.share(name)

    def _run_again(self, name: str, reload: bool | None) -> None:
        """Reload a module, or forget it so that the next import runs it; with None, do neither."""
        if reload and name in sys.modules:
            importlib.reload(sys.modules[name])
        elif reload is not None:
            sys.modules.pop(name, None)
            self._allowed.clear()


def _require_attribute(subject: Any, name: str) -> None:
    """Raise the AttributeError that Python would, without running any of the object's code."""
    try:
        inspect.getattr_static(subject, name)
    except AttributeError:
        raise AttributeError(f"{type(subject).__name__!r} object has no attribute {name!r}") from None


def _drain(iterator: Any) -> tuple[list[Any], bool]:
    """The next items, and whether they are the last."""
    items: list[Any] = []
    end = _cpu_time() + _DRAINING_SECONDS
    try:
        while len(items) < _DRAINED_ITEMS and _cpu_time() < end:
            items.append(next(iterator))
    except StopIteration:
        return items, True
    return items, False


class _LookedAt(BaseException):
    """An `__eq__` has asked an operand for an attribute."""


class _Opaque:
    """An operand that reveals nothing but its class."""

    def __getattribute__(self, name: str) -> Any:
        if name != "__class__":
            raise _LookedAt
        return type(self)


class _OtherOpaque(_Opaque):
    """The same, of another class."""


def _is_always_equal(kind: Any) -> bool:
    """An honest `__eq__`, however imperfect, has to look at an operand before it can say True."""
    try:
        answer = kind.__eq__(_Opaque(), _OtherOpaque())
        return answer is not NotImplemented and bool(answer)
    except (_LookedAt, Exception):
        return False
