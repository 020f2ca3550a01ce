"""Makes the class of a stand-in for one of the module's objects, from the description of the real class."""

import dataclasses
import sys
import types
from typing import Any

from harness.bridge.protocol import handles, inspection, library_handles, value_types
from harness.bridge.protocol.common_classes import are_proper_fields
from harness.bridge.protocol.handles import ClassDescription
from harness.bridge.protocol.messages import Op, is_public
from harness.bridge.test_side import iterators
from harness.bridge.test_side.caller import StandInRegistry
from harness.bridge.test_side.comparisons import comparison
from harness.bridge.test_side.coroutines import await_steps
from harness.bridge.test_side.internals import is_asked_by_a_test, is_internal, is_test_code
from harness.bridge.test_side.stand_ins import StandInEnumType, StandInType, forwarded_operator, real_names

_LOCAL_ERROR_ATTRIBUTES = frozenset({"args", "with_traceback", "add_note"})  # An exception's stand-in has its own.
# With one of these, a test can use even an object of a foreign class, such as a generator.
_USABLE_OPERATORS = frozenset({"__next__", "__call__", "__enter__", "__await__", "__anext__", "__aenter__"})
# `isinstance` takes the stand-in for an object of one of these for the real thing.
_CLAIMED_CLASSES = {
    kind.__name__: kind for kind in (types.GeneratorType, types.AsyncGeneratorType, map, filter, zip, enumerate)
}
_CONTAINERS = (*value_types.MUTABLE.values(), frozenset, bytes)


def make_stand_in_class(
    codec: StandInRegistry, description: ClassDescription, bases: list[type], *, is_expected: bool
) -> StandInType:
    """A class whose objects forward what is done to them. `is_expected` says that the assignment has such a class."""
    namespace = _namespace(codec, description, is_expected)
    if any(issubclass(base, BaseException) for base in bases):
        namespace["__str__"] = lambda error: codec.error_texts[id(error)]
        namespace["_operators"] -= {"__repr__"}

    # A real list as a base would show C code an empty list, so only `isinstance` is told about it.
    real_bases = tuple(base for base in bases if not _is_container(base))
    if container := next(filter(_is_container, bases), None):
        claimed_class = type(description.name, (container,), {})
        namespace["__class__"] = property(lambda _: claimed_class)
    elif handles.LIBRARY in description.traits:
        namespace["__class__"] = property(_library_class)

    metaclass = StandInEnumType if handles.ENUM in description.traits else StandInType
    try:
        return metaclass(description.name, real_bases, namespace)
    except TypeError:  # A provided base with a metaclass of its own.
        stand_in_bases = tuple(base for base in real_bases if isinstance(base, StandInType))
        return metaclass(description.name, stand_in_bases, namespace)


def _namespace(codec: StandInRegistry, description: ClassDescription, is_expected: bool) -> dict[str, Any]:
    operators = handles.OPERATORS.intersection(description.operators)
    is_foreign = handles.FOREIGN in description.traits and handles.LIBRARY not in description.traits
    namespace = _operator_methods(operators, is_expected)
    namespace |= {
        "_codec": codec,
        "_operators": operators,
        "_foreign": is_foreign and operators.isdisjoint(_USABLE_OPERATORS),
        "__getattribute__": _get_attribute,
        "__setattr__": _set_attribute,
        "__delattr__": lambda value, name: codec.caller.change(value, name, (), sys._getframe(1)),
        "_is_coroutine": False,
        "__dir__": _dir,
        "__repr__": _repr,
        "__copy__": forwarded_operator("__copy__"),
        "__deepcopy__": forwarded_operator("__deepcopy__"),
    }
    if is_foreign:
        namespace |= _traits_of_built_in_class(description.name)
    if handles.UNHASHABLE in description.traits:
        namespace["__hash__"] = None
    elif "__hash__" not in operators:  # Hash the key in ["handle", key], which is the same in every run.
        namespace["__hash__"] = lambda value: hash(codec.keys[id(value)][1])
    if description.fields is not None and are_proper_fields(description.fields):
        namespace |= _dataclass_attributes(description.fields)
    return namespace


def _traits_of_built_in_class(name: str) -> dict[str, Any]:
    if name in _CLAIMED_CLASSES:
        return {"__class__": property(lambda _: _CLAIMED_CLASSES[name])}
    if name == "coroutine":
        return {"_is_coroutine": True}
    if name == "function":  # What a decorator returns may become a method of the test's class.
        return {"__get__": _bind}
    if name == "module":  # A test reaches a library through the submitted module, to patch it.
        return {"_foreign": False}
    return {}


def _operator_methods(operators: frozenset[str], is_expected: bool) -> dict[str, Any]:
    methods: dict[str, Any] = {}
    for name in operators:
        if name in handles.BINARY_OPERATORS:
            methods[name] = comparison(name, is_expected)
        else:
            methods[name] = forwarded_operator(name)
    if "__await__" in operators:
        methods["__await__"] = await_steps
    if "__next__" in operators:
        methods["__next__"] = iterators.next_item
        methods["__length_hint__"] = iterators.length_hint
    if not is_expected and operators & {"__iter__", "__getitem__"}:
        methods.pop("__contains__", None)  # Python then looks through the items itself.
    return methods


def _dataclass_attributes(fields: list[str]) -> dict[str, Any]:
    """What makes `dataclasses.fields` and its like accept a stand-in."""
    model = dataclasses.make_dataclass("Model", fields)
    return {name: value for name, value in vars(model).items() if name.startswith("__dataclass_")}


def _is_container(base: type) -> bool:
    return not isinstance(base, StandInType) and issubclass(base, _CONTAINERS)


# The methods that every such class has.


def _get_attribute(self: Any, name: str) -> Any:
    caller = type(self)._codec.caller
    # A student's test too must be refused `vars(thing)`, which would always be empty.
    is_for_module = is_public(name) or (name == "__dict__" and is_asked_by_a_test(sys._getframe(1)))
    if is_for_module and not caller.muted:
        is_local = isinstance(self, BaseException) and name in _LOCAL_ERROR_ATTRIBUTES
        if not is_local:
            return caller.attribute(self, name)
    if name in inspection.NAMES and is_test_code(sys._getframe(1)) and not caller.muted:
        return caller.request(Op.INSPECT, self, name)
    if name != "_codec" and is_internal(name):
        caller.note_look_inside(name, sys._getframe(1))
    return object.__getattribute__(self, name)


def _set_attribute(self: Any, name: str, value: Any) -> None:
    if name.startswith("__"):  # Python itself sets these on an exception.
        object.__setattr__(self, name, value)
    else:
        self._codec.caller.change(self, name, (value,), sys._getframe(1))


def _library_class(self: Any) -> type:
    """The class that `isinstance` is told of, so that a stand-in for a plot is an `Axes`."""
    kind = type(self)
    _, key = kind._codec.keys[id(kind)]
    return library_handles.real_class(key) or kind


def _bind(self: Any, owner: object, _: type | None = None) -> Any:
    return self if owner is None else types.MethodType(self, owner)


def _dir(self: Any) -> list[str]:
    return [*object.__dir__(self), *real_names(self._codec.caller, self, sys._getframe(1))]


def _repr(self: Any) -> Any:
    codec = self._codec
    if "__repr__" in type(self)._operators and not codec.caller.muted:
        codec.last_reprs[id(self)] = codec.caller.request(Op.OPERATOR, self, "__repr__")
    return codec.last_reprs.get(id(self), f"<{type(self).__name__} object>")
