"""The standard streams of a module process: prints go back with each answer, and reads ask the test."""

import io
import sys
from collections.abc import Callable
from typing import Any


class _Sink(io.RawIOBase):
    def __init__(self, streams: "Streams", number: int) -> None:
        self._streams, self._number = streams, number
        self.data = bytearray()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._number

    def close(self) -> None:
        pass

    def write(self, data: Any) -> int:
        self.data += data
        if len(self.data) > self._streams.limit:
            del self.data[2000:]
            self._streams.on_flood()
        return len(data)

    def take(self) -> str:
        text = self.data.decode("utf-8", "replace")
        self.data.clear()
        return text


class _Output(io.TextIOWrapper):
    def __init__(self, sink: Any) -> None:
        super().__init__(sink, "utf-8", "backslashreplace", newline="\n", write_through=True)

    def detach(self) -> Any:
        return self.buffer


class _Input(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, ask: Callable[[str, Any], Any]) -> None:
        self._ask = ask

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def read(self, size: int | None = -1, /) -> Any:
        return self._ask("read", size)

    def readline(self, size: int = -1, /) -> Any:  # type: ignore[override]
        return self._ask("readline", size)


class Streams:
    def __init__(self, limit: int, on_flood: Callable[[], Any], ask: Callable[[str, Any], Any]) -> None:
        self.limit, self.on_flood = limit, on_flood
        self.out, self.err = _Sink(self, 1), _Sink(self, 2)
        self._streams = (_Input(ask), _Output(self.out), _Output(self.err))
        real_input = input

        def typed(prompt: object = "", /) -> Any:
            return ask("input", str(prompt)) if sys.stdin is self._streams[0] else real_input(prompt)

        self.input = typed

    def install(self) -> None:
        """Called before every call, so that streams which student code replaced do not stay replaced."""
        sys.stdin, sys.stdout, sys.stderr = self._streams
