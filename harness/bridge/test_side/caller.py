"""What the stand-ins need of the client and of its codec, which they cannot import without a circle."""

from types import FrameType
from typing import Any, NoReturn, Protocol

from harness.bridge.protocol.messages import Encoded, Op
from harness.bridge.test_side.call_log import CallLog


class Caller(Protocol):
    """The client, as a stand-in sees it. client.py says what each member does."""

    call_log: CallLog
    collecting: bool
    muted: bool

    def request(self, op: Op, subject: Any, name: str, args: Any = (), kwargs: Any = None) -> Any: ...
    def attribute(self, subject: Any, name: str) -> Any: ...
    def method(self, subject: Any, name: str) -> Any: ...
    def module(self, name: str) -> Any: ...
    def interrupt(self, reason: str) -> NoReturn: ...
    def doubt(self, reason: str) -> None: ...
    def note_look_inside(self, name: str, frame: FrameType) -> None: ...


class StandInRegistry(Protocol):
    """The codec, as a stand-in sees it. stand_in_codec.py says what each member does."""

    caller: Caller
    keys: dict[int, Encoded]
    error_texts: dict[int, str]
    last_reprs: dict[int, Any]

    def has_key(self, value: Any) -> bool: ...
