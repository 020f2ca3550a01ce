"""Writes a test's last calls across the bridge as lines of Python."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.messages import Answer, AnswerKind, Encoded, Op, Request, read_answer, read_request
from harness.bridge.protocol.shared_objects import Key
from harness.bridge.test_side.client import Client
from harness.runner.explain.value_text import describe_value, tidy_text
from harness.sandbox.frames import MalformedMessage

_LOOKED_AT, _FIRST_LINES, _LAST_LINES = 300, 7, 3
_SIGNS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "add": "+", "sub": "-", "mul": "*"}
_SHAPES = {
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in (_SIGNS | {"truediv": "/", "mod": "%"}).items()},
    **{f"__{name}__": f"{name}({{0}})" for name in ("len", "str", "repr", "hash", "bool", "iter", "next", "abs")},
    **{"__getitem__": "{0}[{1}]", "__contains__": "{1} in {0}", "__call__": "{0}({1})", "__neg__": "-{0}"},
    **{"__copy__": "copy.copy({0})", "__deepcopy__": "copy.deepcopy({0})", "__rmul__": "{1} * {0}"},
}


@dataclass(frozen=True)
class _Name:
    text: str

    def __repr__(self) -> str:
        return self.text


class _Reader(Codec):
    """Reads messages again, with a variable's name in place of each handle."""

    def __init__(self, client: Client) -> None:
        super().__init__(client.codec.interface)
        self._live = client.codec
        self._names: dict[str, _Name] = {}
        self._decoders |= {
            "handle": self._variable,
            "class": lambda key, *_: _Name(self._live.class_name(key)),
            "module": lambda _: _Name(""),
            "method": lambda _, name: _Name(name),
        }

    def _variable(self, key: str, *_: Any) -> _Name:
        if key not in self._names:
            stem = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self._live.class_name(key)).lower().strip("_")
            taken = sum(name.text.rstrip("0123456789") == stem for name in self._names.values())
            self._names[key] = _Name(f"{stem}{taken + 1 if taken else ''}")
        return self._names[key]

    def same(self, key: Key) -> Any:
        if isinstance(key, int):
            return super().same(key)
        return self._live.shared_objects.get(key) if self._live.shared_objects.knows(key) else _Name("...")

    def line(self, request: Request, answer: Answer) -> str:
        self.shared_objects.finish([])
        if request.op is Op.PROGRAM:
            return shlex.join(["python", *self.decode(request.args[0])])
        subject = repr(self.decode(request.subject))
        words = [describe_value(value) for value in self.decode_all(request.args)]
        words += [f"{name}={describe_value(self.decode(data))}" for name, data in request.kwargs.items()]
        text = _spell(request, subject, ", ".join(words))
        made = answer.kind is AnswerKind.VALUE and isinstance(answer.value, list) and answer.value[:1] == ["handle"]
        return f"{self.decode(answer.value)!r} = {text}" if made and answer.value[1] not in self._names else text


def _spell(request: Request, subject: str, arguments: str) -> str:
    member = f"{subject}.{request.name}".lstrip(".")
    if request.op is Op.OPERATOR and request.name in _SHAPES:
        return _SHAPES[request.name].format(subject, arguments)
    return {
        Op.GET: member,
        Op.SET: f"{member} = {arguments}",
        Op.DELETE: f"del {member}",
        Op.CALL: f"{subject}({arguments})",
        Op.DRAIN: f"list({subject})",
        Op.IMPORT: f"import {request.name}",
        Op.SCRIPT: " ".join(("python", request.name if request.name.endswith(".py") else f"-m {request.name}")),
    }.get(request.op, f"{member}({arguments})")


def _handles(data: Encoded) -> Iterator[str]:
    if isinstance(data, list):
        if data[:1] == ["handle"]:
            yield str(data[1])
        else:
            for item in data:
                yield from _handles(item)


class _Call(NamedTuple):
    request: Request
    answer: Answer  # The final one, after any input.
    typed: list[str]

    @property
    def objects(self) -> set[str]:
        request = self.request
        return set(_handles([request.subject, request.args, list(request.kwargs.values()), self.answer.value]))

    def prepares(self, last: "_Call") -> bool:
        """Whether this looks like a change to the module that the last call then asks."""
        mine, theirs = self.request, last.request
        same_module = mine.subject == theirs.subject and isinstance(mine.subject, list) and mine.subject[0] == "module"
        command = mine.op is Op.METHOD and mine.name != theirs.name and self.answer.value is None
        return same_module and (command or mine.op is Op.SET)


def _calls(client: Client) -> list[_Call]:
    calls: list[_Call] = []
    for sent, got in client.call_log.exchanges[-_LOOKED_AT:]:
        request, answer = read_request(sent), read_answer(got)
        if request.op is not Op.TYPED:
            program = request.op is Op.PROGRAM
            calls.append(_Call(request, answer, [request.args[1][1].decode("utf-8", "replace")] if program else []))
        elif calls:
            calls[-1] = _Call(calls[-1].request, answer, calls[-1].typed + _typed_by(request))
    return [
        call
        for call in calls
        if call.answer.kind is not AnswerKind.IS_METHOD and call.request.op not in (Op.SHARE, Op.ALWAYS_EQUAL)
        if call.request.name != "__repr__"
        or call.answer.kind is not AnswerKind.VALUE  # pytest asks, to explain a failure.
    ]


def _typed_by(request: Request) -> list[str]:
    """What one read of the test's standard input gave."""
    match request:
        case Request(name="", args=[str(text)]):
            return [text]
        case Request(name="", args=[["bytes", bytes(data)]]):
            return [data.decode("utf-8", "replace")]
    return []


def describe_last_calls(client: Client, giving: str | None = None) -> tuple[str, str]:
    """The last call, after the earlier ones on the same objects; and the value that it returned.

    With `giving`, the story ends at the last call whose result reads so, and is empty if there is none.
    """
    try:
        calls = _calls(client)
        calls = calls if giving is None else _up_to(giving, calls, client)
        return _tell(_Reader(client), calls) if calls else ("", "")
    except (MalformedMessage, LookupError, RecursionError):
        return "", ""


def _up_to(result: str, calls: list[_Call], client: Client) -> list[_Call]:
    for position, call in reversed(list(enumerate(calls))):
        if _result(_Reader(client), call) == result:
            return calls[: position + 1]
        if result.startswith(("[", "{")) and result in _Reader(client).line(call.request, call.answer):
            break  # The value was passed on, and this call may have been meant to change it.
    return []


def _result(reader: _Reader, call: _Call) -> str:
    reader.line(call.request, call.answer)  # The result may refer to an argument.
    if call.answer.kind is not AnswerKind.VALUE:
        return ""
    value = reader.decode(call.answer.value)
    is_wrapped = call.request.op in (Op.PROGRAM, Op.DRAIN) and isinstance(value, tuple)
    return describe_value(value[0] if is_wrapped else value)


def _tell(reader: _Reader, calls: list[_Call]) -> tuple[str, str]:
    last = calls[-1]
    chosen, objects = [last], last.objects
    stateful = any(call.prepares(last) for call in calls)  # Then any call may have had a part in it.
    for call in reversed(calls[:-1]):
        if stateful or call.objects & objects:
            chosen.insert(0, call)
            objects |= call.objects
    lines = [tidy_text(reader.line(call.request, call.answer) + _typing(call), 600) for call in chosen]
    if len(lines) > _FIRST_LINES + _LAST_LINES + 1:
        lines[_FIRST_LINES:-_LAST_LINES] = [f"# ... {len(lines) - _FIRST_LINES - _LAST_LINES} more calls ..."]
    return "\n".join(lines), _result(reader, last)


def _typing(call: _Call) -> str:
    lines = [line for text in call.typed for line in (text.splitlines() or [""])] if any(call.typed) else []
    return f"  # typed: {', '.join(map(repr, lines))}" if lines else ""
