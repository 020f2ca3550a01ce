"""The module process's codec: the module's own objects stay here, and cross as handles."""

import dataclasses
import enum
import inspect
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from harness.bridge.interpreter.hashing import numbered_hash
from harness.bridge.module_side.changed_keys import require_unchanged_keys
from harness.bridge.module_side.compiled_reference import without_bug
from harness.bridge.module_side.proxies import Proxies
from harness.bridge.protocol import handles, library_handles, library_values, loans, value_types
from harness.bridge.protocol.codec import Codec, Encoder
from harness.bridge.protocol.exceptions import error_text
from harness.bridge.protocol.messages import Encoded, Interface, is_public


class ModuleCodec(Codec):
    """The codec of the module process, with its table of the objects and classes that have handles."""

    marks_copies = True

    def __init__(
        self,
        interface: Interface,
        is_own_module: Callable[[str], bool],
        find_module: Callable[[str], ModuleType],
        attribute: Callable[[Any, str], Any],
        make_proxies: Callable[["ModuleCodec"], Proxies],
    ) -> None:
        super().__init__(interface)
        self._is_own_module = is_own_module
        self._objects: dict[str, Any] = {}  # By key.
        self._keys: dict[int, str] = {}  # By id().
        self._described: set[str] = set()  # The keys of the classes that this test has been told of.
        self._test = ""
        self._keys_made = 0
        self.proxies = make_proxies(self)
        self._decoders |= {
            loans.TAG: self.proxies.decode,
            "handle": self._objects.__getitem__,
            "class": self._objects.__getitem__,
            "module": find_module,
            library_handles.PYPLOT_TAG: library_handles.Pyplot,
            "method": lambda subject, name: attribute(self._decode(subject), name),
        }

    def begin(self, test: str) -> None:
        """Start a test. Keys are numbered within it, so that its messages are the same whichever tests ran before."""
        self.begin_test()
        self._test = test
        self._keys_made = 0
        self._described.clear()

    def new_key(self) -> str:
        self._keys_made += 1
        return f"{self._test}.{self._keys_made}"

    def is_own(self, kind: type) -> bool:
        """Whether the code under test defines this class."""
        return self._is_own_module(str(getattr(kind, "__module__", "")))

    def check_container(self, value: Any) -> None:
        require_unchanged_keys(value, self.is_own)

    def encoder_for(self, kind: type) -> Encoder:
        if issubclass(kind, BaseException):  # It may be the copy of one that a callback raised.
            encode = self._encoder_for_own_use(kind)
            return lambda error: self.proxies.encode(error) or encode(error)
        return self._encoder_for_own_use(kind)

    def _nearest_common_class(self, kind: type[BaseException]) -> Encoded:
        is_lent = issubclass(kind, Exception) and not self.classes.by_name(kind) and self.proxies.is_proxy(kind)
        return self.proxies.encode(kind) if is_lent else super()._nearest_common_class(kind)

    def _encoder_for_own_use(self, kind: type) -> Encoder:
        if record := self.classes.known_record(kind):  # The test's own, on its way back.
            return self.record_encoder(kind, record)
        if library_values.is_mutable(kind):  # A handle on a subclass would not act as an array in the library's code.
            return super().encoder_for(kind)
        if self.is_own(kind) and (kind.__name__ in self.interface.classes or issubclass(kind, BaseException)):
            return self._encode_handle
        if issubclass(kind, tuple) and hasattr(kind, "_fields") and kind.__module__ not in self.interface.provided:
            return self.record_encoder(kind, self.classes.describe_record(kind))
        if self.is_own(kind):
            return self._base_encoder(kind) or self.encode_other
        encoder = super().encoder_for(kind)
        if encoder != self.encode_other:
            return encoder
        if issubclass(kind, tuple) and library_handles.is_used_by_handle(kind):  # Such as the bars of a chart.
            return self._encode_handle
        return self._base_encoder(kind) or encoder

    def _base_encoder(self, kind: type) -> Encoder | None:
        """The encoder of the class's nearest base that crosses by value, if it has one.

        A subclass that the assignment does not know crosses as that base, without the methods that it adds.
        """
        for base in kind.__mro__[1:]:
            if base in value_types.SCALARS:
                return lambda value: self.encode(_as_base_type(value, base))
            if encoder := self.standard_encoder(base):
                return encoder
        return None

    def encode_other(self, value: Any) -> Encoded:
        if isinstance(value, type):
            return self.encode_class(value)
        if loan := self.proxies.encode(value):
            return loan
        if isinstance(value, ModuleType) and value.__name__ in self.interface.names:
            return ["module", value.__name__]
        if inspect.isfunction(value):
            function = without_bug(value)
            if self._is_public_function(function):
                return ["method", ["module", function.__module__], function.__name__]
            if name := self.classes.by_name(value):
                return name
        return self._encode_handle(value)

    def _is_public_function(self, function: Any) -> bool:
        """Whether a module under test has this very function under its own, public name."""
        module = function.__module__
        name = function.__name__
        if module not in self.interface.names or not is_public(name):
            return False
        return without_bug(vars(sys.modules[module]).get(name)) is function

    def _encode_handle(self, value: Any) -> Encoded:
        key = self._keys.get(id(value))
        if key is None:
            key = self._keys[id(value)] = self.new_key()
            self._objects[key] = value
        carried = None
        if isinstance(value, BaseException):
            carried = [error_text(value), *self.encode_all(value.args)]
        elif isinstance(value, handles.CARRIED_BASES):
            base = next(base for base in handles.CARRIED_BASES if isinstance(value, base))
            carried = [self.encode(_as_base_type(value, base))]
        return ["handle", key, self._describe(type(value)), carried]

    def encode_class(self, kind: type) -> Encoded:
        known = self.classes.known_record(kind) or self.classes.by_name(kind) or self.proxies.encode(kind)
        return known or self._describe(kind)

    def _describe(self, kind: type) -> Encoded:
        """A class's key, and its description too the first time in each test."""
        key = self._keys.get(id(kind))
        if key is None:
            key = self._new_class_key(kind)
        if key in self._described:
            return ["class", key]
        self._described.add(key)
        bases = [self.classes.by_name(base) or self._describe(base) for base in self._knowable_bases(kind)]
        description = handles.ClassDescription(
            name=kind.__name__,
            bases=bases,
            operators=_operators_of(kind),
            traits=self._traits_of(kind),
            fields=_fields_of(kind),
        )
        return ["class", key, *description]

    def _new_class_key(self, kind: type) -> str:
        key = f"{kind.__module__}:{kind.__qualname__}"
        if key in self._objects:  # Another class has the same name, as after a reload.
            key += f":{self.new_key()}"
        self._keys[id(kind)] = key
        self._objects[key] = kind
        return key

    def _traits_of(self, kind: type) -> list[str]:
        traits = []
        if issubclass(kind, enum.Enum):
            traits.append(handles.ENUM)
        if kind.__hash__ is None:
            traits.append(handles.UNHASHABLE)
        if library_handles.is_used_by_handle(kind):
            traits.append(handles.LIBRARY)
        if not self.is_own(kind):
            traits.append(handles.FOREIGN)
        return traits

    def _knowable_bases(self, kind: type) -> list[type]:
        """The nearest bases that the test can know: the module's own, provided ones and standard ones."""
        found: list[type] = []
        for base in kind.__bases__:
            if base is object:
                continue
            if self.is_own(base) or self.classes.by_name(base):
                found.append(base)
            else:
                found += self._knowable_bases(base)
        return list(dict.fromkeys(found))


def _operators_of(kind: type) -> list[str]:
    """The operators that the class has from anywhere but `object`."""
    bases = kind.__mro__[:-1]
    operators = []
    for name in sorted(handles.OPERATORS):
        if any(vars(base).get(name) for base in bases):
            operators.append(name)
    if inspect.getattr_static(kind, "__hash__") is numbered_hash:  # The stand-in has as good a hash of its own.
        operators.remove("__hash__")
    return operators


def _fields_of(kind: type) -> list[str] | None:
    if not dataclasses.is_dataclass(kind):
        return None
    return [field.name for field in dataclasses.fields(kind)]


def _as_base_type(value: Any, base: Any) -> Any:
    """The value as an object of exactly this base type, got without running any method that its own class adds."""
    if base is tuple:
        return tuple(tuple.__iter__(value))
    if base is str:
        return str.__str__(value)
    if base is bytes:
        return bytes(memoryview(value))
    return base.__pos__(value)
