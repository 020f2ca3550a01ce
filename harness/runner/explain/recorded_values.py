"""Reads the values in recorded messages again, as copies that the running test knows nothing of."""

from typing import Any

from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.library_handles import PYPLOT, PYPLOT_TAG
from harness.bridge.protocol.messages import Encoded
from harness.bridge.protocol.provided_state import variable_of
from harness.bridge.protocol.shared_objects import Key
from harness.bridge.test_side.stand_in_codec import StandInCodec
from harness.runner.explain.value_source import SourceWriter, Written, is_name, variable_name
from harness.runner.explain.value_text import opaque_text

_UNKNOWN = Written("...")


class RecordedValues(Codec):
    """A codec that gives the Python for each of the module's objects, classes and functions in place of a stand-in."""

    def __init__(self, live_codec: StandInCodec, writer: SourceWriter) -> None:
        super().__init__(live_codec.interface)
        self._live_codec = live_codec
        self._writer = writer
        self.variables: dict[str, Written] = {}  # By the handle's key.
        self._decoders |= {
            "handle": self._variable,
            "class": lambda key, *_: self.module_member(live_codec.class_name(key)),
            "module": self._module,
            PYPLOT_TAG: lambda: writer.module(PYPLOT),
            "method": self._method,
        }

    def module_member(self, name: str, module: str = "") -> Written:
        """A function or class of the submitted module, or of the first one that has this name."""
        module = module or next((owner for owner, names in self.interface.names.items() if name in names), "")
        if not module or not is_name(name):
            return _UNKNOWN
        return Written(name, (f"from {module} import {name}",))

    def same(self, key: Key) -> Any:
        if provided := provided_variable(key):
            return provided
        if self.shared_objects.knows(key):
            return super().same(key)
        if self._live_codec.shared_objects.knows(key):  # It crossed before the first of the recorded messages.
            return self._live_codec.shared_objects.get(key)
        return _UNKNOWN

    def _variable(self, key: str, _: Encoded = None, carried: list[Encoded] | None = None) -> Written:
        self._decode_all(carried or [])  # Any lists among them are numbered.
        if key not in self.variables:
            class_name = self._live_codec.class_name(key)
            variable = self._writer.new_variable(variable_name(class_name))
            self.variables[key] = Written(variable, shown=opaque_text(class_name))
        return self.variables[key]

    def _module(self, name: str) -> Written:
        if name not in self.interface.names:
            return _UNKNOWN
        return Written(name, (f"import {name}",))

    def _method(self, subject: Encoded, name: str) -> Written:
        owner = self._decode(subject)
        if type(owner) is not Written or not is_name(name):
            return _UNKNOWN
        if subject[0] == "module":
            return self.module_member(name, owner.code)
        return Written(f"{owner.code}.{name}", owner.imports, f"<function {name}>")


def provided_variable(key: Key, name: str = "") -> Written | None:
    """The Python for the provided module's variable with this key and name, such as `probe.looks`, if it is one."""
    if not variable_of(key, name):
        return None
    module, *path = filter(None, [*str(key)[1:].split("/"), name])
    if not all(map(is_name, path)):
        return None
    return Written(".".join([module, *path]), (f"import {module}",))
