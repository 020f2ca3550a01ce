"""Holds the reference, or one bug of it, in a module process that has none of their files."""

import functools
import gc
import importlib
import importlib.abc
import importlib.machinery
import inspect
import marshal
import sys
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

from harness.bridge.interpreter.student_imports import forget_modules
from harness.bridge.protocol.messages import CompiledBug, Interface


class CompiledReference(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(
        self, interface: Interface, compiled: dict[str, bytes], bug_code: CompiledBug | None, folder: str
    ) -> None:
        self._interface, self._compiled, self._bug_code, self._folder = interface, compiled, bug_code, folder
        self._replacement: Callable[..., Any] | None = None  # What the tests get in place of the bug's function.
        self._mutation: _Mutation | None = None
        forget_modules((*compiled, *interface.provided))
        sys.dont_write_bytecode = True
        sys.path.insert(0, folder)
        sys.meta_path.insert(0, self)

    def attribute(self, module: ModuleType, name: str) -> Any:
        """A module's attribute, as the tests see it."""
        bug = self._bug_code
        if bug and self._replacement and (module.__name__, name) == (bug.module, bug.function):
            return self._replacement
        if self._mutation:
            self._mutation.switch(on=False)
        return getattr(module, name)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._interface.names:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=name in self._interface.packages)

    def exec_module(self, module: ModuleType) -> None:
        name, bug_code = module.__name__, self._bug_code
        tail = "/__init__.py" if name in self._interface.packages else ".py"
        module.__file__ = f"{self._folder}/{name.replace('.', '/')}{tail}"
        bug = bug_code if bug_code and bug_code.module == name else None
        if bug and not bug.alone and not bug.replacement:
            exec(marshal.loads(bug.code), vars(module))
            return
        if name not in self._compiled:  # A package without an __init__.py.
            return
        correct = marshal.loads(self._compiled[name])
        exec(correct, vars(module))
        if bug and bug.replacement:
            self._plant_written_bug(module, bug)
        elif bug:
            self._plant_mutant(module, bug, _Mutation(module, correct, marshal.loads(bug.code)))

    def _plant_written_bug(self, module: ModuleType, bug: CompiledBug) -> None:
        names = {name: vars(module)[name] for name in ("__name__", "__package__", "__file__")}
        exec(marshal.loads(bug.code), names)
        if bug.alone:
            self._replacement = names[bug.replacement]
        else:
            _patch(module, bug.function, names[bug.replacement])

    def _plant_mutant(self, module: ModuleType, bug: CompiledBug, mutation: "_Mutation") -> None:
        self._mutation = mutation

        def with_mutation(*args: Any, **kwargs: Any) -> Any:
            mutation.switch(on=True)  # It stays on afterwards, since a generator does its work later.
            return getattr(module, bug.function)(*args, **kwargs)

        self._replacement = with_mutation


class _Mutation:
    """Swaps the code of one function in place, so that the bug shares every variable with the rest of its module."""

    def __init__(self, module: ModuleType, module_code: CodeType, definition: CodeType) -> None:
        defined: dict[str, FunctionType] = {}
        exec(definition, vars(module), defined)
        ((name, mutant),) = defined.items()
        *_, code = (part for part in module_code.co_consts if isinstance(part, CodeType) and part.co_name == name)
        # The module's name for the function may be bound to a decorator's wrapper.
        function = next(user for user in gc.get_referrers(code) if isinstance(user, FunctionType))
        self._module, self._function = module, function
        self._correct = (function.__code__, function.__defaults__, function.__kwdefaults__)
        same_defaults = (mutant.__defaults__, mutant.__kwdefaults__) == self._correct[1:]
        defaults = function if same_defaults else mutant  # A default value can hold state too.
        self._mutated = (mutant.__code__, defaults.__defaults__, defaults.__kwdefaults__)
        self._is_on = False

    def switch(self, *, on: bool) -> None:
        if on == self._is_on:
            return
        self._is_on, function = on, self._function
        function.__code__, function.__defaults__, function.__kwdefaults__ = self._mutated if on else self._correct
        for value in vars(self._module).values():
            if hasattr(type(value), "cache_clear"):  # What one version has cached must not answer for the other.
                value.cache_clear()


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
