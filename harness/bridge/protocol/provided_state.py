"""Keeps the variables of provided modules the same on both sides, so that a test can read a counter in one.

Each side imports its own copy of a provided module and, straight after, gives a key to all in it that can change:
the variables of the module, of its classes, functions and closures, and the mutable objects that those reach.
A key is the path to the thing, so both sides arrive at the same keys without telling each other. For example,
"=probe/history" is the key of the list in `probe.history`.
"""

import builtins
import enum
import functools
import importlib.abc
import importlib.machinery
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import is_
from types import CellType, FunctionType, ModuleType
from typing import Any

from harness.bridge.protocol import library_values, value_types
from harness.bridge.protocol.common_classes import is_frozen_dataclass
from harness.bridge.protocol.shared_objects import Key, SharedObject, SharedObjects

_PREFIX = "="  # No other key starts so.
_ABSENT = object()
_CACHED_FUNCTION = type(functools.cache(abs))


def variable_of(key: Key, name: str = "") -> str:
    """The module's variable, as "module.name", under which this object or name lies. Empty for any other object."""
    if not isinstance(key, str) or not key.startswith(_PREFIX):
        return ""
    path = f"{key.removeprefix(_PREFIX)}/{name}"
    module, variable, *_ = path.split("/")
    return f"{module}.{variable}"


class _Holder:
    """A module, class, function or closure cell: something with variables."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner
        self.agreed = dict(self.variables())  # The values that both sides last had.

    def variables(self) -> Mapping[str, Any]:
        if type(self.owner) is not CellType:
            return vars(self.owner)  # type: ignore[no-any-return]
        try:
            return {"cell_contents": self.owner.cell_contents}
        except ValueError:  # The cell is empty.
            return {}


@dataclass
class _ModuleState:
    """All that can change in one module, as it was when the module had just been imported."""

    holders: dict[str, _Holder] = field(default_factory=dict)
    objects: dict[str, SharedObject] = field(default_factory=dict)


class ProvidedState(importlib.abc.MetaPathFinder):
    """One side's record of the provided modules' variables. As an import hook, it records each module as it loads."""

    def __init__(self, modules: Sequence[str], shared_objects: SharedObjects) -> None:
        self._modules = modules
        self._shared_objects = shared_objects
        self.on_import: Callable[[str], None] = lambda name: None
        self.uncopyable: dict[str, Any] = {}  # By variable: iterators and caches, whose state cannot be copied.
        self.first_functions: dict[tuple[str, str], FunctionType] = {}  # By module and name, as it was imported.
        self._seen: dict[int, Any] = {}  # By id(): what has a key already.
        self._unshared: dict[str, _ModuleState] = {}  # By name: imported, but not yet shared.
        self._holders: dict[str, _Holder] = {}
        self._last_values: list[Any] = []  # Of all holders, to tell quickly that nothing changed.

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._modules:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_record(module: ModuleType) -> None:
            execute(module)
            self._record(module)
            self.on_import(name)

        spec.loader.exec_module = execute_and_record  # type: ignore[method-assign]
        return spec

    def share(self, name: str) -> None:
        """From now on, report the changes to a module, beginning with those made since it was imported."""
        state = self._unshared.pop(name, _ModuleState())
        self._holders |= state.holders
        for key, shared in state.objects.items():
            self._shared_objects.keep(key, shared)

    def changes(self, *, with_code: bool) -> Iterator[tuple[str, str, Any]]:
        """Each variable that has a new value: its holder's key, its name and the value.

        Functions and classes that were replaced are left out, unless `with_code`.
        """
        by_holder = (holder.variables().values() for holder in self._holders.values())
        values = list(itertools.chain.from_iterable(by_holder))
        unchanged = len(values) == len(self._last_values) and all(map(is_, values, self._last_values))
        self._last_values = values
        if unchanged:
            return
        for key, holder in self._holders.items():
            before = holder.agreed
            holder.agreed = dict(holder.variables())
            for name, value in holder.agreed.items():
                old = before.get(name, _ABSENT)
                if value is old or name.startswith("__") or isinstance(value, ModuleType):
                    continue
                if with_code or not (_is_code(old) or _is_code(value)):
                    yield key, name, value

    def assign(self, key: str, name: str, value: Any, *, with_code: bool) -> None:
        """Make a change that the other side has made to a variable.

        Functions and classes are replaced only `with_code`: student code must not change what the test's side runs.
        """
        holder = self._holders.get(key)
        if holder is None or name.startswith("__"):
            return
        old = _ABSENT
        if holder.variables():  # An empty cell raises ValueError when it is read.
            old = getattr(holder.owner, name, _ABSENT)
        if old is _ABSENT and isinstance(holder.owner, ModuleType):
            old = getattr(builtins, name, _ABSENT)
        if with_code or not _is_code(old):
            setattr(holder.owner, name, value)
            holder.agreed[name] = value
            self._last_values = []

    def _record(self, module: ModuleType) -> None:
        """Give keys to all that can change in a module, and note how it is now."""
        state = self._unshared[module.__name__] = _ModuleState()
        for name, value in vars(module).items():
            if type(value) is FunctionType and value.__module__ == module.__name__:
                self.first_functions[module.__name__, name] = value
        self._seen.pop(id(module), None)  # It may have been reloaded.
        waiting: list[tuple[str, Any]] = [(_PREFIX + module.__name__, module)]
        for key, value in waiting:  # The list grows meanwhile.
            if id(value) in self._seen:
                continue
            self._seen[id(value)] = value
            for label, part in self._record_one(state, key, value, module):
                if type(part) not in value_types.ATOMS:
                    waiting.append((f"{key}/{label}", part))

    def _record_one(self, state: _ModuleState, key: str, value: Any, module: ModuleType) -> Iterable[tuple[Any, Any]]:
        """Record the value if it can change. Returns what it holds, each thing with a label."""
        kind = type(value)
        if value is module or kind is CellType or self._is_provided_code(value):
            holder = state.holders[key] = _Holder(value)
            parts = [(name, part) for name, part in holder.agreed.items() if not name.startswith("__")]
            return parts + list(enumerate(_captured_by(value)))
        if library_values.is_mutable(kind):
            state.objects[key] = SharedObject(value, library_values.contents(value))
            return ()
        if kind in value_types.MUTABLE.values() or self._is_mutable_instance(value):
            contents = value_types.contents(value)
            state.objects[key] = SharedObject(value, contents)
            if isinstance(value, set):  # Its order may differ on the other side.
                return ()
            return enumerate(contents)
        if issubclass(kind, tuple):
            return enumerate(tuple.__iter__(value))
        if kind.__module__ in self._modules and is_frozen_dataclass(kind):
            return enumerate(value_types.contents(value))
        if kind in (classmethod, staticmethod):
            return [(0, value.__func__)]
        if kind is _CACHED_FUNCTION or hasattr(kind, "__next__"):
            self.uncopyable[variable_of(key)] = value
        del self._seen[id(value)]  # It may be another provided module's, which is still being imported.
        return ()

    def _is_provided_code(self, value: Any) -> bool:
        is_class = issubclass(type(value), type) and not issubclass(value, enum.Enum)
        return (is_class or type(value) is FunctionType) and value.__module__ in self._modules

    def _is_mutable_instance(self, value: Any) -> bool:
        kind = type(value)
        is_immutable = is_frozen_dataclass(kind) or issubclass(kind, (tuple, enum.Enum, type))
        return kind.__module__ in self._modules and not is_immutable


def _captured_by(value: Any) -> list[Any]:
    """A function's closure and default values, in which it can keep state too."""
    if type(value) is not FunctionType:
        return []
    cells = value.__closure__ or ()
    defaults = value.__defaults__ or ()
    keyword_defaults = value.__kwdefaults__ or {}
    return [*cells, *defaults, *keyword_defaults.values()]


def _is_code(value: Any) -> bool:
    kind = type(value)
    return issubclass(kind, (type, ModuleType)) or callable(value) or hasattr(kind, "__get__")
