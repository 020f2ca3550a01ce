"""Writes values as Python that builds them again. No code of their classes is run.

A value may have come from student code, and the text is also run beside the reference. So a name gets into it only if
it is an identifier, and `repr` is used only on types of the standard library.
"""

import collections
import contextlib
import dataclasses
import enum
import keyword
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any

from harness.bridge.protocol import library_values, value_types
from harness.bridge.protocol.common_classes import is_frozen_dataclass
from harness.bridge.protocol.library_handles import PYPLOT
from harness.runner.explain.constructors import split_attributes
from harness.runner.explain.file_arguments import ExampleFile, example_file
from harness.runner.explain.library_text import ALIASES, LibraryWriter, NoText, import_of, is_library_value
from harness.runner.explain.literals import abbreviated_list, atom_source
from harness.runner.explain.value_text import (
    attributes_of,
    describe_value,
    has_own_repr,
    in_reading_order,
    opaque_text,
    repr_shows_fields,
    tidy_text,
)
from harness.runner.recipe import Role, Statement, placeholder

_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")  # Inside a name such as PiggyBank.
_DEEPEST = 40  # Beyond this, a nested value gets a variable. Python's parser has a limit.
_LARGEST = 20_000  # Items or characters. A larger value is not written out.
_LONGEST_LIBRARY_VALUE = 2500  # Characters. A listing would cut a longer one in the middle.
_STEMS: dict[type, str] = {list: "items", dict: "table", set: "members", tuple: "values"}
_LIBRARIES = (*ALIASES, "matplotlib")  # A student has whichever of these the tests use.
_LIBRARY_STEMS = {"ndarray": "array", "DataFrame": "frame"}
_WRITTEN_BY_REPR = ("complex", "range", "Fraction", "Decimal", "datetime", "date", "time", "timedelta", "timezone")
_BY_REPR = {bytes, bytearray, type(...), *(value_types.IMMUTABLE[name].kind for name in _WRITTEN_BY_REPR)}
_CONTAINERS = (list, tuple, dict, set, frozenset, collections.deque)


@dataclass(frozen=True, eq=False)
class Written:
    """A value whose Python is known already, such as an object of the student's that has a variable."""

    code: str
    imports: tuple[str, ...] = ()
    shown: str = ""

    def __repr__(self) -> str:
        return self.shown or self.code


def is_name(text: object) -> bool:
    return type(text) is str and text.isidentifier() and not keyword.iskeyword(text)


def variable_name(class_name: str) -> str:
    return _WORD_BOUNDARY.sub("_", class_name).lower().strip("_")


def is_mutable(value: object) -> bool:
    """Whether a call could change the value in place, so that a variable must stand for it."""
    kind = type(value)
    if kind in value_types.ATOMS or kind is Written or is_frozen_dataclass(kind) or library_values.is_immutable(kind):
        return False
    if issubclass(kind, (type, enum.Enum, tuple, FunctionType, BuiltinFunctionType)):
        return False
    return kind in value_types.MUTABLE.values() or not _is_standard(str(kind.__module__))


class SourceWriter:
    """A writer of one recipe's statements. It gives a variable to each object that more than one place refers to."""

    def __init__(self, is_importable: Callable[[str], bool]) -> None:
        """`is_importable` says whether a student can import a module, apart from the standard ones."""
        self.statements: list[Statement] = []
        self.is_in_earlier_test = False
        self._is_importable = is_importable
        self._named: dict[int, tuple[Any, Written]] = {}  # By id(): an object, which is kept alive, and its variable.
        self._variables_made = 0
        self._files: set[ExampleFile] = set()
        self.file_positions: set[int] = set()  # Of the statements that write the current test's files.
        self._shared: set[int] = set()  # By id(): the objects that need a variable.
        self._open: set[int] = set()  # By id(): the containers around the value that is being written.
        self._put_off: list[tuple[Any, Written]] = []  # Objects that were defined empty, and are yet to be filled.
        self._size = 0  # How many values have gone into the one that is being written.
        # Of the statement that is being written:
        self._imports: set[str] = set()
        self.is_complete = True
        self._hides_reprs = False  # It has an object that people know by another text.

    def can_import(self, module: str) -> bool:
        return _is_standard(module) or module.partition(".")[0] in _LIBRARIES or self._is_importable(module)

    def module(self, name: str) -> Written | None:
        """How a student would refer to a module, or None if they cannot import it."""
        library, dot, rest = name.partition(".")
        if name == PYPLOT:
            return Written("plt", (f"import {PYPLOT} as plt",))
        if library in ALIASES:
            return Written(ALIASES[library] + dot + rest, (import_of(library),))
        if self.can_import(name):
            return Written(name, (f"import {name}",))
        return None

    def new_variable(self, stem: str) -> str:
        self._variables_made += 1
        return placeholder(stem if is_name(stem) else "value", self._variables_made)

    def name(self, value: object, written: Written) -> None:
        """From now on, write this very object so."""
        self._named[id(value)] = (value, written)

    def name_of(self, value: object) -> Written | None:
        return self._named.get(id(value), (None, None))[1]

    def share(self, values: Iterable[object]) -> None:
        """Give these objects variables when they are written."""
        self._shared.update(id(value) for value in values if is_mutable(value))

    def statement(self, code: str, **fields: Any) -> Statement:
        """The statement of this code, with the imports of the values that were written since the last one."""
        imports = tuple(sorted(self._imports))
        is_complete = self.is_complete
        self._imports = set()
        self.is_complete = True
        return Statement(
            code=code, imports=imports, is_complete=is_complete, is_from_earlier_test=self.is_in_earlier_test, **fields
        )

    def add(self, code: str, **fields: Any) -> None:
        self.statements.append(self.statement(code, **fields))

    def add_numpy_seed(self, seed: int) -> None:
        self.need(import_of("numpy"))
        self.add(f"np.random.seed({seed})", role=Role.SEED)

    def need(self, *imports: str) -> None:
        self._imports.update(imports)

    def write(self, value: object) -> str:
        """An expression for the value. Any definitions that it needs are added to the statements."""
        self._size = 0
        self.share(_repeated_in(value, self._is_importable))
        code = self._value(value)
        while self._put_off:
            self.fill(*self._put_off.pop())
        self._shared.clear()
        return code

    def fill(self, value: Any, variable: Written) -> None:
        """Add the statements that give the variable's object the contents of this one."""
        with self.set_aside():
            if isinstance(value, list):
                self.need(*variable.imports)
                self.add(f"{variable.code}[:] = [{self._listed(value)}]")
            elif isinstance(value, (dict, set)):
                self.need(*variable.imports)
                self.add(f"{variable.code}.clear(); {variable.code}.update({self._container(value)})")
            elif library_values.is_plain_array(value):
                self.need(*variable.imports)
                self.add(f"{variable.code}[...] = {self._expression(value)}")
            elif is_library_value(value):
                self.need(*variable.imports)
                self.add(f"{variable.code}.__init__({self._expression(value)})")
            elif not isinstance(value, _CONTAINERS):
                self._set_attributes(variable, attributes_of(value))

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        """Interrupt the statement that is being written, so that this block can add others before it."""
        outer = self.statement("")
        yield
        self._imports = set(outer.imports)
        self.is_complete = outer.is_complete

    def _value(self, value: Any) -> str:
        kind = type(value)
        self._size += 1
        if (kind is str or isinstance(value, PurePath)) and (example := example_file(str(value))):
            return self._file(example, as_path=kind is not str)
        if kind in value_types.ATOMS:
            code = atom_source(value)
            return code if len(code) < _LARGEST else self._unwritable(value)
        written = value if kind is Written else self.name_of(value)
        if written:
            self.need(*written.imports)
            return written.code
        if id(value) in self._open or (len(self._open) > _DEEPEST and is_mutable(value)):
            return self._define_empty(value)
        if id(value) in self._shared or self._needs_assignments(value):
            return self._define(value)
        return self._expression(value)

    def _file(self, example: ExampleFile, *, as_path: bool) -> str:
        if example.text is not None and example not in self._files:
            self._files.add(example)
            with self.set_aside():
                self.need("from pathlib import Path")
                self.add(f"Path({example.name!r}).write_text({example.text!r}, encoding='utf-8')")
            if not self.is_in_earlier_test:
                self.file_positions.add(len(self.statements) - 1)
        return self._other(PurePath(example.name)) if as_path else repr(example.name)

    def _define(self, value: Any) -> str:
        with self.set_aside():
            self._hides_reprs = False
            code = self._expression(value)
            if variable := self.name_of(value):  # It contains itself, and was defined on the way.
                return variable.code
            variable = self._new_variable_for(value)
            comment = describe_value(value) if self._hides_reprs else ""
            self.add(code, role=Role.DEFINITION, target=variable.code, comment=comment)
            if self._needs_assignments(value):
                self._set_attributes(variable, split_attributes(value)[1])
        return variable.code

    def _define_empty(self, value: Any) -> str:
        if not is_mutable(value):
            return self._unwritable(value)
        variable = self._new_variable_for(value)
        with self.set_aside():
            name = self._class_or_function(type(value))
            code = f"{name}()" if isinstance(value, _CONTAINERS) else f"{name}.__new__({name})"
            self.add(code, role=Role.DEFINITION, target=variable.code)
        self._put_off.append((value, variable))
        return variable.code

    def _new_variable_for(self, value: Any) -> Written:
        kind = type(value)
        stem = _STEMS.get(kind) or _LIBRARY_STEMS.get(kind.__name__) or variable_name(kind.__name__)
        variable = Written(self.new_variable(stem))
        self.name(value, variable)
        return variable

    def _set_attributes(self, variable: Written, attributes: dict[str, Any]) -> None:
        for name, item in attributes.items():
            code = self._value(item)
            self.need(*variable.imports)
            if is_name(name):
                self.add(f"{variable.code}.{name} = {code}")

    def _needs_assignments(self, value: Any) -> bool:
        return self._is_importable_object(value) and is_mutable(value) and bool(split_attributes(value)[1])

    def _is_importable_object(self, value: Any) -> bool:
        kind = type(value)
        is_plain = not issubclass(kind, (*_CONTAINERS, enum.Enum, type, BaseException))
        return is_plain and self._is_importable(kind.__module__)

    def _expression(self, value: Any) -> str:
        if self._size > _LARGEST:
            self.is_complete = False
            return "..."
        if isinstance(value, _CONTAINERS) and len(value) > _LARGEST:
            return (type(value) is list and abbreviated_list(value)) or self._unwritable(value)
        self._open.add(id(value))
        try:
            return self._container(value) if isinstance(value, _CONTAINERS) else self._other(value)
        finally:
            self._open.discard(id(value))

    def _container(self, value: Any) -> str:
        kind = type(value)
        if isinstance(value, dict):
            text = "{" + ", ".join(f"{self._value(key)}: {self._value(item)}" for key, item in value.items()) + "}"
        elif isinstance(value, (set, frozenset)):
            text = "{" + ", ".join(in_reading_order(map(self._value, value))) + "}" if value else "set()"
        elif hasattr(kind, "_fields"):
            return self._record(value, dict(zip(kind._fields, value, strict=True)))
        elif isinstance(value, tuple):
            text = f"({self._listed(value)}{',' if len(value) == 1 else ''})"
        else:
            text = abbreviated_list(list(value)) or f"[{self._listed(value)}]"
        if kind in _STEMS:
            return text
        if isinstance(value, collections.defaultdict):
            text = f"{self._value(value.default_factory)}, {text}"
        if isinstance(value, collections.deque) and value.maxlen is not None:
            text += f", maxlen={value.maxlen}"
        return f"{self._class_or_function(kind)}({text})"

    def _other(self, value: Any) -> str:
        kind = type(value)
        if kind in _BY_REPR:
            if kind.__module__ == "datetime":
                self.need("import datetime")
            elif kind.__module__ != "builtins":
                self._class_or_function(kind)
            return repr(value)
        if is_library_value(value):
            return self._library_value(value)
        if isinstance(value, PurePath):
            self.need("from pathlib import Path")
            return f"Path({atom_source(str(value))})"
        if isinstance(value, (type, FunctionType, BuiltinFunctionType)):
            return self._class_or_function(value)
        if isinstance(value, enum.Enum) and is_name(value.name):
            return f"{self._class_or_function(kind)}.{value.name}"
        if isinstance(value, BaseException):
            return f"{self._class_or_function(kind)}({self._listed(value.args)})"
        if self._is_importable_object(value):
            return self._object(value)
        if kind is SimpleNamespace or dataclasses.is_dataclass(value):
            return self._record(value, attributes_of(value))
        return self._unwritable(value)

    def _library_value(self, value: Any) -> str:
        writer = LibraryWriter(self._value)
        try:
            code = writer.text(value)
        except NoText:
            return self._unwritable(value)
        if len(code) > _LONGEST_LIBRARY_VALUE:
            self.is_complete = False
            return tidy_text(LibraryWriter(describe_value).summary(value))
        self.need(*writer.imports)
        return code

    def _object(self, value: Any) -> str:
        name = self._class_or_function(type(value))
        arguments, _ = split_attributes(value)
        self._hides_reprs |= has_own_repr(value) and not repr_shows_fields(value)
        if arguments is None:
            return f"{name}.__new__({name})"
        return f"{name}({', '.join(prefix + self._value(item) for prefix, item in arguments)})"

    def _record(self, value: Any, fields: dict[str, Any]) -> str:
        """A named tuple or a dataclass. One of the test's own classes is made on the spot."""
        if not all(map(is_name, [type(value).__name__, *fields])):
            return self._unwritable(value)
        keywords = ", ".join(f"{name}={self._value(item)}" for name, item in fields.items())
        kind = type(value)
        if self._is_importable(kind.__module__) and hasattr(sys.modules.get(kind.__module__), kind.__name__):
            return f"{self._class_or_function(kind)}({keywords})"
        if isinstance(value, tuple):
            self.need("from collections import namedtuple")
            return f"namedtuple({type(value).__name__!r}, {' '.join(fields)!r})({keywords})"
        return f"{self._class_or_function(SimpleNamespace)}({keywords})"

    def _class_or_function(self, value: Any) -> str:
        module = str(value.__module__)
        name = str(value.__qualname__)
        if not all(map(is_name, [*module.split("."), *name.split(".")])):
            return self._unwritable(value)
        if module == "builtins":
            return name
        library = module.partition(".")[0]
        if library in ALIASES and vars(sys.modules[library]).get(name) is value:
            self.need(import_of(library))
            return f"{ALIASES[library]}.{name}"
        if self.can_import(module):
            self.need(f"from {module} import {name.partition('.')[0]}")
        else:
            self.is_complete = False
        return name

    def _unwritable(self, value: Any) -> str:
        self.is_complete = False
        return describe_value(value).replace("\0", "").partition("\n")[0] or opaque_text(type(value).__name__)

    def _listed(self, values: Iterable[Any]) -> str:
        return ", ".join(map(self._value, values))


def _is_standard(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names


def _repeated_in(value: object, is_importable: Callable[[str], bool]) -> Iterator[object]:
    """The mutable objects that the value reaches in more than one way."""
    seen = set()
    waiting = [value]
    for item in waiting:  # The list grows meanwhile.
        if len(waiting) > _LARGEST:
            return
        if id(item) in seen:
            yield item
        elif is_mutable(item) or isinstance(item, tuple):
            seen.add(id(item))
            if isinstance(item, _CONTAINERS) or is_importable(type(item).__module__):
                waiting += item if isinstance(item, tuple) else value_types.contents(item)
