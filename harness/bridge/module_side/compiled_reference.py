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
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from harness.bridge.interpreter.notebook_cells import run_bare_cells
from harness.bridge.interpreter.student_imports import forget_modules
from harness.bridge.protocol.messages import CompiledBug, HostSetup, PlantingPoint

ForkForEachBug = Callable[[], CompiledBug | None]  # As `Forker.fork_for_each_bug`.

_CORRECT_VERSION = "_correct_version"  # The attribute of a planted function that holds the one whose place it takes.


def without_bug(function: Any) -> Any:
    """The function whose place a bug has taken, or else this very thing. How a bug is planted must not give it away."""
    if type(function) is MethodType:
        return MethodType(without_bug(function.__func__), function.__self__)
    if type(function) is FunctionType:
        return vars(function).get(_CORRECT_VERSION, function)
    return function


@functools.lru_cache(maxsize=1)
def written_bugs_code(compiled: bytes) -> CodeType:
    """The written bugs share one file, so a process that is copied for each of them loads it once."""
    code: CodeType = marshal.loads(compiled)
    return code


def _mark_as_planted(planted: Any, correct: Any) -> None:
    setattr(planted, _CORRECT_VERSION, correct)
    planted.__wrapped__ = correct  # A class's signature is that of its `__init__`.


class CompiledReference(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """An import hook that loads the reference's modules from compiled code, and plants the bug if there is one."""

    def __init__(self, setup: HostSetup, compiled: dict[str, bytes], fork_for_each_bug: ForkForEachBug) -> None:
        self._interface = setup.interface
        self._compiled = compiled
        self._bug = setup.bug_code
        self._folder = setup.folder
        self._fork_at = setup.fork_at
        self._fork_for_each_bug = fork_for_each_bug
        self._replacement: Callable[..., Any] | None = None  # What the tests get in place of the bug's function.
        self._mutation: _Mutation | None = None
        forget_modules((*compiled, *setup.interface.provided))
        sys.dont_write_bytecode = True
        sys.path.insert(0, setup.folder)
        sys.meta_path.insert(0, self)

    def bug_in_place_of(self, module: ModuleType, name: str) -> Callable[..., Any] | None:
        """What the tests get for a module's attribute, if that is not the attribute itself."""
        bug = self._bug
        if bug and self._replacement and (module.__name__, name) == (bug.module, bug.function):
            return self._replacement
        if self._mutation:
            self._mutation.switch(on=False)
        return None

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._interface.names:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=name in self._interface.packages)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        path = f"{self._folder}/{name.replace('.', '/')}"
        if name in self._interface.packages:
            path += "/__init__"
        module.__file__ = f"{path}.py"
        if name in self._interface.notebooks:
            module.__file__ = f"{path}.ipynb"
        if bug := self._bug_at(PlantingPoint(name, is_after_module=False)):
            _run_module(bug.code, module)
            return
        if name not in self._compiled:  # A package without an __init__.py.
            return
        correct = _run_module(self._compiled[name], module)
        bug = self._bug_at(PlantingPoint(name, is_after_module=True))
        if bug and bug.replacement:
            self._plant_written_bug(module, bug)
        elif bug:
            mutation = _Mutation(module, correct, marshal.loads(bug.code))
            self._plant_mutant(module, bug, mutation)

    def _bug_at(self, point: PlantingPoint) -> CompiledBug | None:
        """The bug that is to be planted now, if any."""
        if point == self._fork_at:
            self._fork_at = None
            self._bug = self._fork_for_each_bug()
        if self._bug and self._bug.planting_point == point:
            return self._bug
        return None

    def _plant_written_bug(self, module: ModuleType, bug: CompiledBug) -> None:
        names = {name: vars(module)[name] for name in ("__name__", "__package__", "__file__")}
        exec(written_bugs_code(bug.code), names)
        if bug.alone:
            self._replacement = names[bug.replacement]
            _mark_as_planted(self._replacement, getattr(module, bug.function))
        else:
            _patch(module, bug.function, names[bug.replacement])

    def _plant_mutant(self, module: ModuleType, bug: CompiledBug, mutation: "_Mutation") -> None:
        self._mutation = mutation
        function = getattr(module, bug.function)

        def with_mutation(*args: Any, **kwargs: Any) -> Any:
            mutation.switch(on=True)  # It stays on afterwards, since a generator does its work later.
            return function(*args, **kwargs)

        _mark_as_planted(with_mutation, function)
        self._replacement = with_mutation


def _run_module(compiled: bytes, module: ModuleType) -> list[CodeType]:
    """Run a module's code or a notebook's cells. Returns all the code of the top level."""
    code = marshal.loads(compiled)
    if isinstance(code, CodeType):
        exec(code, vars(module))
        return [code]
    run_bare_cells(code, vars(module))
    return [statement for cell in code for _, statement, _ in cell]


class _Version(NamedTuple):
    """The parts of a function that a mutation replaces."""

    code: CodeType
    defaults: tuple[Any, ...] | None
    keyword_defaults: dict[str, Any] | None

    @classmethod
    def of(cls, function: FunctionType) -> "_Version":
        return cls(function.__code__, function.__defaults__, function.__kwdefaults__)


class _Mutation:
    """A switch between the correct and the mutated code of one function.

    The code is swapped in place, so that the bug shares every variable with the rest of its module.
    """

    def __init__(self, module: ModuleType, module_code: list[CodeType], definition: CodeType) -> None:
        defined: dict[str, FunctionType] = {}
        exec(definition, vars(module), defined)
        ((name, mutant),) = defined.items()
        self._module = module
        self._function = _function_defined_as(name, module_code)
        correct = _Version.of(self._function)
        mutated = _Version.of(mutant)
        if (mutated.defaults, mutated.keyword_defaults) == (correct.defaults, correct.keyword_defaults):
            # A default value can hold state too, so both versions get the very same ones.
            mutated = correct._replace(code=mutated.code)
        self._correct = correct
        self._mutated = mutated
        self._is_on = False

    def switch(self, *, on: bool) -> None:
        if on == self._is_on:
            return
        self._is_on = on
        version = self._mutated if on else self._correct
        self._function.__code__ = version.code
        self._function.__defaults__ = version.defaults
        self._function.__kwdefaults__ = version.keyword_defaults
        for value in vars(self._module).values():
            if hasattr(type(value), "cache_clear"):  # What one version has cached must not answer for the other.
                value.cache_clear()


def _function_defined_as(name: str, module_code: list[CodeType]) -> FunctionType:
    """The function that a module's last `def` of this name made. The name itself may mean a decorator's wrapper."""
    parts = [part for top_level in module_code for part in top_level.co_consts]
    *_, code = (part for part in parts if isinstance(part, CodeType) and part.co_name == name)
    return next(user for user in gc.get_referrers(code) if isinstance(user, FunctionType))


def _patch(module: ModuleType, path: str, bug: Callable[..., Any]) -> None:
    """Put a written bug in a function's place. Inside the bug, that name still means the correct function."""
    *classes, name = path.split(".")
    owner: Any = functools.reduce(getattr, classes, module)
    member = inspect.getattr_static(owner, name)
    correct: Any = getattr(member, "__func__", member)
    if isinstance(member, property):
        correct = member.fget
    in_bug = False

    def bug_or_correct(*args: Any, **kwargs: Any) -> Any:
        nonlocal in_bug
        if in_bug:
            return correct(*args, **kwargs)
        in_bug = True
        try:
            return bug(*args, **kwargs)
        finally:
            in_bug = False

    _mark_as_planted(bug_or_correct, correct)
    if isinstance(member, property):
        setattr(owner, name, member.getter(bug_or_correct))
    elif isinstance(member, (staticmethod, classmethod)):
        setattr(owner, name, type(member)(bug_or_correct))
    else:
        setattr(owner, name, bug_or_correct)
