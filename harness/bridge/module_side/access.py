"""What a request may do to the modules and their objects: public names and a fixed list of operators."""

import copy
import functools
import importlib
import inspect
import os
import runpy
import sys
import time
from types import FunctionType, MethodType, ModuleType
from typing import Any

from harness.bridge.interpreter.hashing import numbered_id
from harness.bridge.interpreter.student_imports import StudentFinder
from harness.bridge.module_side.always_equal import is_always_equal
from harness.bridge.module_side.compiled_reference import CompiledReference, ForkForEachBug
from harness.bridge.module_side.event_loops import EventLoops
from harness.bridge.module_side.inspection import answer_question
from harness.bridge.module_side.module_codec import ModuleCodec
from harness.bridge.module_side.patches import ABSENT, Patches
from harness.bridge.module_side.proxies import CallBack, Proxies
from harness.bridge.module_side.refusal import Refused
from harness.bridge.protocol import library_handles
from harness.bridge.protocol.handles import OPERATORS
from harness.bridge.protocol.library_patches import FORWARDED_PATCHES
from harness.bridge.protocol.messages import AnswerKind, HostSetup, Op, is_public
from harness.sandbox.frames import MalformedMessage

# Those of generators, coroutines and tasks.
_COROUTINE_METHODS = ("send", "throw", "close", "asend", "athrow", "aclose", "cancel", "cancelled", "done", "__doc__")
_FUNCTION_TYPES = (FunctionType, MethodType, type(functools.cache(abs)))
_PATCHABLE_BUILTINS = ("input", "print", "open")  # In the reference's modules.
_MOST_DRAINED_ITEMS = 10_000
_DRAINING_SECONDS = 0.05  # Each item has a call's time limit, so slow ones are not gathered.
_cpu_time = time.process_time  # Student code may replace the name.


class ModuleAccess:
    """The only way in to the modules under test: it loads them, and performs each operation that is allowed."""

    def __init__(self, setup: HostSetup, call_back: CallBack, loops: EventLoops, fork: ForkForEachBug) -> None:
        interface = setup.interface
        self._interface = interface
        self._folder = setup.folder
        self._own_modules = {*interface.names, "__main__"}  # Those under test, and the student's other files.
        self._allowed: set[tuple[int, str]] = set()  # The checked names of modules, each with its module's id().
        self._reference: CompiledReference | None = None  # None if this process holds a student's files.
        if setup.compiled_reference is not None:
            self._reference = CompiledReference(setup, setup.compiled_reference, fork)
        else:
            finder = StudentFinder(setup.folder, interface.provided, self._before_load)
            finder.install((*interface.names, *interface.provided))
        self._loops = loops
        self._patches = Patches()

        def make_proxies(codec: ModuleCodec) -> Proxies:
            return Proxies(codec, call_back, loops, holds_reference=self._reference is not None)

        self.codec = ModuleCodec(interface, self._own_modules.__contains__, self._module, self.attribute, make_proxies)
        self.codec.provided_state.install()

    def _before_load(self, namespace: dict[str, Any]) -> None:
        self._own_modules.add(namespace["__name__"])
        namespace.setdefault("id", numbered_id)

    def perform(
        self, op: Op, subject: Any, name: str, args: list[Any], kwargs: dict[str, Any]
    ) -> tuple[AnswerKind, Any]:
        """Do what a request asks. Raises Refused, or whatever the code under test raises.

        That code is called from here, not from helpers, since each frame of ours counts against its recursion limit.
        """
        if op is Op.METHOD:
            return AnswerKind.VALUE, self.attribute(subject, name)(*args, **kwargs)
        result = None
        if op is Op.GET and self._patches.is_patched(subject, name):
            result = getattr(subject, name)
        elif op is Op.GET:
            result = self.attribute(subject, name)
            if self._is_method(subject, name, result):
                return AnswerKind.IS_METHOD, None
        elif op is Op.CALL and isinstance(subject, type) and self.codec.is_own(subject):
            result = subject(*args, **kwargs)
        elif op is Op.OPERATOR and name in OPERATORS:
            result = getattr(type(subject), name)(subject, *args, **kwargs)
        elif op is Op.OPERATOR and name == "__copy__":
            result = copy.copy(subject)
        elif op is Op.OPERATOR and name == "__deepcopy__":
            result = copy.deepcopy(subject)
        elif op is Op.SET:
            self._check(subject, name)
            setattr(subject, name, *args)
        elif op is Op.DELETE:
            self._check(subject, name)
            delattr(subject, name, *args)
        elif op is Op.PATCH:
            self._patch(subject, name, *args)
        elif op is Op.UNPATCH:
            self.unpatch(subject, name)
        elif op is Op.INSPECT:
            result = answer_question(name, subject)
        elif op is Op.AWAIT:
            self._loops.start(subject, *args)
        elif op is Op.CANCEL:
            self._loops.cancel(*args)
        elif op is Op.RUN_LOOP:
            result = self._loops.run(*args)
        elif op is Op.IMPORT:
            self._import(name, *args)
        elif op is Op.DRAIN:
            result = _drain(subject)
        elif op is Op.ALWAYS_EQUAL:
            # A bug's `__eq__` is taken at its word.
            result = not self._reference and is_always_equal(type(subject))
        elif op is Op.SHARE and name in self._interface.provided:
            self._share(name, *args)
        elif op is Op.SCRIPT and not self._reference:
            result = self._run_script(name, *args)
        else:
            raise Refused("a request that the bridge does not know")
        return AnswerKind.VALUE, result

    def attribute(self, subject: Any, name: str) -> Any:
        """An attribute, as a test may see it. If it is patched, this is what the test had fetched before that."""
        if (id(subject), name) not in self._allowed:
            if self._reference and _is_patchable(subject, name):
                return _library_function_of_the_reference
            if not _leads_to_a_patch(subject, name):
                self._check(subject, name)
        if self._reference:
            if name == "__doc__":  # A written bug's docstring is its hint.
                return None
            if type(subject) is ModuleType and (bug := self._reference.bug_in_place_of(subject, name)):
                return bug
        original = self._patches.original(subject, name)
        return getattr(subject, name) if original is ABSENT else original

    def _patch(self, subject: Any, name: str, value: Any = ABSENT) -> None:
        if subject is None:
            subject, name = _library_function(name)
        elif self._reference and isinstance(subject, ModuleType) and subject.__name__ in self._interface.names:
            if not is_public(name) or not (name in vars(subject) or name in _PATCHABLE_BUILTINS):
                raise Refused(f"a patch of {subject.__name__}.{name}")
        elif not _is_patchable(subject, name):
            self._check(subject, name)
        if isinstance(subject, type):
            value = self.codec.proxies.as_class_attribute(value)
        self._patches.apply(subject, name, value)

    def unpatch(self, subject: Any, name: str) -> None:
        if subject is None:
            subject, name = _library_function(name)
        self._patches.undo(subject, name)

    def _check(self, subject: Any, name: str) -> None:
        """Raise Refused or AttributeError unless a test may reach this attribute."""
        if not is_public(name):
            raise Refused(f"the private name {name}")
        if isinstance(subject, ModuleType) and subject.__name__ in self._interface.names:
            module = subject.__name__
            if self._reference and not self._is_in_interface(module, name):
                raise AttributeError(f"module {module!r} has no attribute {name!r}")
            self._allowed.add((id(subject), name))
            return
        if isinstance(subject, ModuleType) and not self._reference:  # As in `patch("weather.requests.get")`.
            return
        if type(subject) is FunctionType and name in vars(subject):  # Such as the count that a decorator keeps.
            return
        if type(subject) in _FUNCTION_TYPES and not self._reference:
            return
        kind = subject if isinstance(subject, type) else type(subject)
        if library_handles.is_used_by_handle(kind) and (library_handles.only_asks(name) or not self._reference):
            return
        if not self.codec.is_own(kind) and name not in _COROUTINE_METHODS:
            if not hasattr(kind, "__getattr__"):
                _require_attribute(subject, name)
            raise Refused(f"the attribute {name} of an object of type {type(subject).__name__}")

    def _is_in_interface(self, module: str, name: str) -> bool:
        defined = self._interface.names[module]
        imported = self._interface.imported.get(module, ())
        is_submodule = f"{module}.{name}" in self._interface.names
        return name in (*defined, *imported, "__doc__") or is_submodule

    def _is_method(self, subject: Any, name: str, value: Any) -> bool:
        """Whether the test may call this by name from now on, without fetching it first."""
        if isinstance(value, type) or not callable(value) or self.codec.proxies.is_proxy(value):
            return False
        if isinstance(subject, (ModuleType, type)):
            is_function = inspect.isroutine(value) or hasattr(value, "__wrapped__")
            return is_function and not self.codec.classes.by_name(value)
        return inspect.isroutine(value) and inspect.isroutine(getattr(type(subject), name, None))

    def _module(self, name: str) -> ModuleType:
        if name not in self._interface.names:
            raise MalformedMessage("an unknown module")
        return sys.modules.get(name) or importlib.import_module(name)

    def _import(self, name: str, reload: bool | None = None) -> None:
        self._reload_or_forget(name, reload)
        path = os.path.join(self._folder, *name.split("."))
        file = self._interface.file_of(name)
        if not self._reference and not os.path.isdir(path) and not os.path.isfile(os.path.join(self._folder, file)):
            raise ModuleNotFoundError(f"{file} was not submitted")
        self._module(name)

    def _share(self, name: str, reload: bool | None = None) -> None:
        self._reload_or_forget(name, reload)
        importlib.import_module(name)
        self.codec.provided_state.share(name)

    def _reload_or_forget(self, name: str, reload: bool | None) -> None:
        """Reload a module, or forget it so that the next import runs it; with None, do neither."""
        if reload and name in sys.modules:
            importlib.reload(sys.modules[name])
        elif reload is not None:
            sys.modules.pop(name, None)
            self._allowed.clear()

    def _run_script(self, target: str, run_name: str | None) -> dict[str, Any]:
        """Run a module, or a file by its path, as `runpy` does. Returns its public variables, apart from modules."""
        if target.endswith(".py"):
            variables = runpy.run_path(os.path.join(self._folder, target), run_name=run_name)
        else:
            variables = runpy.run_module(target, run_name=run_name)
        public = {}
        for name, value in variables.items():
            if name[0] != "_" and not isinstance(value, ModuleType):
                public[name] = value
        return public


def _is_patchable(subject: Any, name: str) -> bool:
    """Whether this is a library's function that any test may patch."""
    return isinstance(subject, ModuleType) and f"{subject.__name__}.{name}" in FORWARDED_PATCHES


def _leads_to_a_patch(subject: Any, name: str) -> bool:
    """Whether this is a library on the way to such a function, as in `patch("weather.urllib.request.urlopen")`."""
    value = vars(subject).get(name) if isinstance(subject, ModuleType) and is_public(name) else None
    if not isinstance(value, ModuleType):
        return False
    return any(patch.startswith(f"{value.__name__}.") for patch in FORWARDED_PATCHES)


def _library_function_of_the_reference(*args: Any, **kwargs: Any) -> None:
    """What a patcher finds when it asks what it is about to replace. The real one must not run beside the reference."""
    raise Refused("a call of a library's function through a correct solution")


def _library_function(full_name: str) -> tuple[ModuleType, str]:
    """The module and the name of a function that tests may patch."""
    if full_name not in FORWARDED_PATCHES:
        raise Refused(f"a patch of {full_name}")
    module, _, name = full_name.rpartition(".")
    return importlib.import_module(module), name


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
        while len(items) < _MOST_DRAINED_ITEMS and _cpu_time() < end:
            items.append(next(iterator))
    except StopIteration:
        return items, True
    return items, False
