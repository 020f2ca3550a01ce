"""Writes one call across the bridge as a line of Python."""

import re
import shlex
from dataclasses import dataclass
from typing import Any

from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.messages import Answer, AnswerKind, Encoded, Op, Request
from harness.bridge.protocol.shared_objects import Key
from harness.bridge.test_side.client import Client
from harness.runner.explain.value_text import describe_value

_OPERATOR_TEMPLATES = {
    "__eq__": "{subject} == {arguments}",
    "__ne__": "{subject} != {arguments}",
    "__lt__": "{subject} < {arguments}",
    "__le__": "{subject} <= {arguments}",
    "__gt__": "{subject} > {arguments}",
    "__ge__": "{subject} >= {arguments}",
    "__add__": "{subject} + {arguments}",
    "__sub__": "{subject} - {arguments}",
    "__mul__": "{subject} * {arguments}",
    "__rmul__": "{arguments} * {subject}",
    "__truediv__": "{subject} / {arguments}",
    "__mod__": "{subject} % {arguments}",
    "__neg__": "-{subject}",
    "__getitem__": "{subject}[{arguments}]",
    "__contains__": "{arguments} in {subject}",
    "__call__": "{subject}({arguments})",
    "__len__": "len({subject})",
    "__str__": "str({subject})",
    "__repr__": "repr({subject})",
    "__hash__": "hash({subject})",
    "__bool__": "bool({subject})",
    "__iter__": "iter({subject})",
    "__next__": "next({subject})",
    "__abs__": "abs({subject})",
    "__copy__": "copy.copy({subject})",
    "__deepcopy__": "copy.deepcopy({subject})",
}
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")  # Inside a name such as PiggyBank.


@dataclass(frozen=True)
class _BareName:
    """A value whose `repr` is this text, without quotes."""

    text: str

    def __repr__(self) -> str:
        return self.text


class CallWriter(Codec):
    """A codec that reads recorded messages again, with a variable's name in place of each handle."""

    def __init__(self, client: Client) -> None:
        super().__init__(client.codec.interface)
        self._live_codec = client.codec
        self._variables: dict[str, _BareName] = {}  # By the handle's key.
        self._decoders |= {
            "handle": self._variable,
            "class": lambda key, *_: _BareName(self._live_codec.class_name(key)),
            "module": lambda _: _BareName(""),
            "method": lambda _, name: _BareName(name),
        }

    def _variable(self, key: str, *_: Any) -> _BareName:
        """The first PiggyBank is `piggy_bank`, the next one `piggy_bank2`, and so on."""
        if key not in self._variables:
            name = variable_name(self._live_codec.class_name(key))
            taken = [other for other in self._variables.values() if other.text.rstrip("0123456789") == name]
            if taken:
                name += str(len(taken) + 1)
            self._variables[key] = _BareName(name)
        return self._variables[key]

    def same(self, key: Key) -> Any:
        if isinstance(key, int):
            return super().same(key)
        shared_objects = self._live_codec.shared_objects
        if shared_objects.knows(key):
            return shared_objects.get(key)
        return _BareName("...")

    def line(self, request: Request, answer: Answer) -> str:
        """The call as Python. If it made an object, the line assigns that to a variable."""
        self.shared_objects.finish([])
        if request.op is Op.PROGRAM:
            return shlex.join(["python", *self.decode(request.args[0])])
        subject = repr(self.decode(request.subject))
        arguments = [describe_value(value) for value in self.decode_all(request.args)]
        for name, data in request.kwargs.items():
            arguments.append(f"{name}={describe_value(self.decode(data))}")
        text = as_python(request.op, request.name, subject, ", ".join(arguments))
        returns_object = answer.kind is AnswerKind.VALUE and is_handle(answer.value)
        if returns_object and answer.value[1] not in self._variables:
            return f"{self.decode(answer.value)!r} = {text}"
        return text

    def result(self, request: Request, answer: Answer) -> str:
        """The value that the call returned, or "" if it returned none."""
        self.line(request, answer)  # The result may refer to an argument.
        if answer.kind is not AnswerKind.VALUE:
            return ""
        value = self.decode(answer.value)
        if request.op in (Op.PROGRAM, Op.DRAIN) and isinstance(value, tuple):
            value = value[0]  # The exit status, or the items.
        return describe_value(value)


def is_handle(data: Encoded) -> bool:
    """Whether encoded data stands for one of the module's objects. Its key is then `data[1]`."""
    return isinstance(data, list) and data[:1] == ["handle"]


def variable_name(class_name: str) -> str:
    return _WORD_BOUNDARY.sub("_", class_name).lower().strip("_")


def as_python(op: Op, name: str, subject: str, arguments: str) -> str:
    """A request as Python, from the text of its subject and of its arguments."""
    member = f"{subject}.{name}".lstrip(".")  # A module is written as nothing.
    match op:
        case Op.OPERATOR if name in _OPERATOR_TEMPLATES:
            return _OPERATOR_TEMPLATES[name].format(subject=subject, arguments=arguments)
        case Op.GET:
            return member
        case Op.SET:
            return f"{member} = {arguments}"
        case Op.DELETE:
            return f"del {member}"
        case Op.CALL:
            return f"{subject}({arguments})"
        case Op.DRAIN:
            return f"list({subject})"
        case Op.IMPORT:
            return f"import {name}"
        case Op.SCRIPT if name.endswith(".py"):
            return f"python {name}"
        case Op.SCRIPT:
            return f"python -m {name}"
    return f"{member}({arguments})"
