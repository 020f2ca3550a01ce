"""The module process's codec: the module's own objects stay here, and cross as handles."""

import dataclasses
import enum
import inspect
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from harness.bridge.interpreter.hashing import numbered_hash
from harness.bridge.protocol import value_types
from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.exceptions import error_text
from harness.bridge.protocol.messages import OPERATORS, Encoded, Interface, is_public

_CARRIED = (tuple, int, float, str)  # A handle on a subclass of one of these carries its plain value too.


class ModuleCodec(Codec):
    marks_copies = True

    def __init__(
        self,
        interface: Interface,
        is_own: Callable[[str], bool],
        find_module: Callable[[str], ModuleType],
        attribute: Callable[[Any, str], Any],
    ) -> None:
        super().__init__(interface)
        self._is_own = is_own
        self._objects: dict[str, Any] = {}
        self._keys: dict[int, str] = {}
        self._described: set[str] = set()
        self._test, self._count = "", 0
        self._decoders |= {
            "handle": self._objects.__getitem__,
            "class": self._objects.__getitem__,
            "module": find_module,
            "method": lambda subject, name: attribute(self._decode(subject), name),
        }

    def begin(self, test: str) -> None:
        """Keys are numbered within a test, so that its messages are the same whichever tests ran before."""
        self.begin_test()
        self._test, self._count = test, 0
        self._described.clear()

    def new_key(self) -> str:
        self._count += 1
        return f"{self._test}.{self._count}"

    def is_own(self, kind: type) -> bool:
        return self._is_own(str(getattr(kind, "__module__", "")))

    def encoder_for(self, kind: type) -> Callable[[Any], Encoded]:
        if record := self.classes.known_record(kind):  # The test's own, on its way back.
            return self.record_encoder(kind, record)
        if self.is_own(kind) and (kind.__name__ in self.interface.classes or issubclass(kind, BaseException)):
            return self._encode_handle
        if issubclass(kind, tuple) and hasattr(kind, "_fields") and kind.__module__ not in self.interface.provided:
            return self.record_encoder(kind, self.classes.describe_record(kind))
        if self.is_own(kind):
            return self._base_encoder(kind) or self.encode_other
        encoder = super().encoder_for(kind)
        if encoder != self.encode_other:
            return encoder
        if kind.__module__ == "numpy" and issubclass(kind, sys.modules["numpy"].generic) and hasattr(kind, "item"):
            return lambda value: (
                self.encode(value.item()) if type(value.item()) is not kind else self.encode(float(value))
            )
        return self._base_encoder(kind) or encoder

    def _base_encoder(self, kind: type) -> Callable[[Any], Encoded] | None:
        """A subclass that the assignment does not know crosses as its base, without the methods that it adds."""
        for base in kind.__mro__[1:]:
            if base in value_types.SCALARS:
                return lambda value: self.encode(_plain_value(value, base))
            if base is not object and (encoder := self.plain_encoder(base)):
                return encoder
        return None

    def encode_other(self, value: Any) -> Encoded:
        if isinstance(value, type):
            return self.encode_class(value)
        if isinstance(value, ModuleType) and value.__name__ in self.interface.names:
            return ["module", value.__name__]
        if inspect.isfunction(value):
            module, name = value.__module__, value.__name__
            if module in self.interface.names and is_public(name) and vars(sys.modules[module]).get(name) is value:
                return ["method", ["module", module], name]
            if name := self.classes.by_name(value):  # type: ignore[assignment]
                return name
        return self._encode_handle(value)

    def _encode_handle(self, value: Any) -> Encoded:
        key = self._keys.get(id(value))
        if key is None:
            key = self._keys[id(value)] = self.new_key()
            self._objects[key] = value
        carried = None
        if isinstance(value, BaseException):
            carried = [error_text(value), *self.encode_all(value.args)]
        elif isinstance(value, _CARRIED):
            carried = [self.encode(_plain_value(value, next(base for base in _CARRIED if isinstance(value, base))))]
        return ["handle", key, self._describe(type(value)), carried]

    def encode_class(self, kind: type) -> Encoded:
        return self.classes.known_record(kind) or self.classes.by_name(kind) or self._describe(kind)

    def _describe(self, kind: type) -> Encoded:
        key = self._keys.get(id(kind))
        if key is None:
            key = f"{kind.__module__}:{kind.__qualname__}"
            key += f":{self.new_key()}" if key in self._objects else ""
            self._keys[id(kind)], self._objects[key] = key, kind
        if key in self._described:
            return ["class", key]
        self._described.add(key)
        traits = {
            "enum": issubclass(kind, enum.Enum),
            "unhashable": kind.__hash__ is None,
            "foreign": not self.is_own(kind),
        }
        operators = [name for name in sorted(OPERATORS) if any(vars(base).get(name) for base in kind.__mro__[:-1])]
        if inspect.getattr_static(kind, "__hash__") is numbered_hash:  # The stand-in has as good a hash of its own.
            operators.remove("__hash__")
        bases = [
            self.classes.by_name(base) or self._describe(base)
            for base in _bases(kind, self.is_own, self.classes.by_name)
        ]
        fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else None
        return ["class", key, kind.__name__, bases, operators, [name for name in traits if traits[name]], fields]


def _bases(kind: type, is_own: Callable[[type], bool], by_name: Callable[[type], Any]) -> list[type]:
    """The nearest bases that the test can know: the module's own, provided ones and standard ones."""
    found: list[type] = []
    for base in kind.__bases__:
        if base is not object:
            found += [base] if is_own(base) or by_name(base) else _bases(base, is_own, by_name)
    return list(dict.fromkeys(found))


def _plain_value(value: Any, base: Any) -> Any:
    if base is tuple:
        return tuple(tuple.__iter__(value))
    if base is str:
        return str.__str__(value)
    return bytes(memoryview(value)) if base is bytes else base.__pos__(value)
