"""The standard streams of a module process: prints go back with each answer, and reads ask the test."""

import io
import sys
from collections.abc import Callable
from typing import Any

Ask = Callable[[str, Any], Any]  # Takes the name of what to do with the test's standard input, and an argument.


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
            del self.data[self._streams.limit :]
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


class _BinaryInput(io.BufferedIOBase):
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def read(self, size: int | None = -1, /) -> Any:
        return self._ask("buffer.read", size)

    read1 = read

    def readline(self, size: int | None = -1, /) -> Any:
        return self._ask("buffer.readline", size)


class _Input(io.TextIOBase):
    """Has a buffer, or can be reconfigured, just if the test's own standard input has or can."""

    encoding = "utf-8"

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._buffer = _BinaryInput(ask)

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def read(self, size: int | None = -1, /) -> Any:
        return self._ask("read", size)

    def readline(self, size: int = -1, /) -> Any:  # type: ignore[override]
        return self._ask("readline", size)

    @property
    def buffer(self) -> _BinaryInput:
        self._ask("require", "buffer")
        return self._buffer

    def detach(self) -> Any:
        return self.buffer

    @property
    def reconfigure(self) -> Callable[..., None]:
        self._ask("require", "reconfigure")
        return lambda **options: self._ask("reconfigure", options)


class Streams:
    def __init__(self, limit: int, on_flood: Callable[[], Any], ask: Ask) -> None:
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
