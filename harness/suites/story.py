"""Writes a test's last calls across the bridge as lines of Python."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harness.bridge.client import Client
from harness.bridge.codec import Codec
from harness.bridge.messages import Answer, Encoded, Kind, Op, Request, read_answer, read_request
from harness.bridge.sharing import Key
from harness.bridge.standins import DECOY
from harness.sandbox.wire import Garbled
from harness.suites.show import shorten, show

_LOOKED_AT, _FIRST_LINES, _LAST_LINES = 300, 7, 3
_SIGNS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "add": "+", "sub": "-", "mul": "*"}
_SHAPES = {
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in (_SIGNS | {"truediv": "/", "mod": "%"}).items()},
    **{f"__{name}__": f"{name}({{0}})" for name in ("len", "str", "repr", "hash", "bool", "iter", "next", "abs")},
    **{"__getitem__": "{0}[{1}]", "__contains__": "{1} in {0}", "__call__": "{0}({1})", "__neg__": "-{0}"},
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
        return self._live.sharing.get(key) if self._live.sharing.knows(key) else _Name("...")

    def line(self, request: Request, answer: Answer) -> str:
        self.sharing.finish([])
        subject = repr(self.decode(request.subject))
        words = [show(value) for value in self.decode_all(request.args)]
        words += [f"{name}={show(self.decode(data))}" for name, data in request.kwargs.items()]
        text = _spell(request, subject, ", ".join(words))
        made = answer.kind is Kind.VALUE and isinstance(answer.value, list) and answer.value[:1] == ["handle"]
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


def _calls(client: Client) -> list[tuple[Request, Answer]]:
    pairs = [(read_request(sent), read_answer(got)) for sent, got in client.trail.exchanges[-_LOOKED_AT:]]
    return [
        (request, answer)
        for request, answer in pairs
        if answer.kind is not Kind.IS_METHOD and request.op is not Op.TYPED and request.args != [DECOY]
        if request.name != "__repr__" or answer.kind is not Kind.VALUE  # pytest asks for these to explain a failure.
    ]


def tell(client: Client) -> tuple[str, str]:
    """The last call, after the earlier ones on the same objects; and the value that it returned."""
    try:
        return _tell(client)
    except (Garbled, LookupError, RecursionError):
        return "", ""


def _tell(client: Client) -> tuple[str, str]:
    chosen: list[tuple[Request, Answer]] = []
    objects: set[str] = set()
    for request, answer in reversed(_calls(client)):
        touched = set(_handles([request.subject, request.args, list(request.kwargs.values()), answer.value]))
        if not chosen or touched & objects:
            chosen.insert(0, (request, answer))
            objects |= touched
    if not chosen:
        return "", ""
    reader = _Reader(client)
    lines = [shorten(reader.line(*pair), 600) for pair in chosen]
    if len(lines) > _FIRST_LINES + _LAST_LINES + 1:
        lines[_FIRST_LINES:-_LAST_LINES] = [f"# ... {len(lines) - _FIRST_LINES - _LAST_LINES} more calls ..."]
    last = chosen[-1][1]
    return "\n".join(lines), show(reader.decode(last.value)) if last.kind is Kind.VALUE else ""
