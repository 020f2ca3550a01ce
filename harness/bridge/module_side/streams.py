"""The standard streams of a module process: prints go back with each answer, and reads ask the test."""

import io
import sys
from collections.abc import Callable
from typing import Any

Ask = Callable[[str, Any], Any]  # Takes the name of what to do with the test's standard input, and an argument.


class _Sink(io.RawIOBase):
    """The bytes that have been printed to one stream and not yet sent."""

    def __init__(self, descriptor: int, limit: int, on_flood: Callable[[], Any]) -> None:
        self._descriptor = descriptor
        self._limit = limit
        self._on_flood = on_flood
        self.data = bytearray()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        pass

    def write(self, data: Any) -> int:
        self.data += data
        if len(self.data) > self._limit:
            del self.data[self._limit :]
            self._on_flood()
        return len(data)

    def take(self) -> str:
        text = self.data.decode("utf-8", "replace")
        self.data.clear()
        return text


class _Output(io.TextIOWrapper):
    """Standard output or standard error. It still works after it has been detached."""

    def __init__(self, sink: Any) -> None:
        super().__init__(sink, "utf-8", "backslashreplace", newline="\n", write_through=True)

    def detach(self) -> Any:
        return self.buffer


class _InputBase(io.IOBase):
    """A stream whose reads are done by the test's side, on its own standard input."""

    _prefix = ""  # Before a method's name, it says which of the test's streams is meant.

    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def read(self, size: int | None = -1, /) -> Any:
        return self._ask(f"{self._prefix}read", size)

    def readline(self, size: int | None = -1, /) -> Any:
        return self._ask(f"{self._prefix}readline", size)


class _BinaryInput(_InputBase, io.BufferedIOBase):
    """`sys.stdin.buffer`."""

    _prefix = "buffer."
    read1 = _InputBase.read


class _Input(_InputBase, io.TextIOBase):
    """`sys.stdin`. It has a buffer, or can be reconfigured, just if the test's own standard input has or can."""

    encoding = "utf-8"

    def __init__(self, ask: Ask) -> None:
        super().__init__(ask)
        self._buffer = _BinaryInput(ask)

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
    """The three standard streams that student code gets, and the `input` that goes with them."""

    def __init__(self, limit: int, on_flood: Callable[[], Any], ask: Ask) -> None:
        """`on_flood` is called when one call has printed more than `limit` bytes to one stream."""
        self.out = _Sink(1, limit, on_flood)
        self.err = _Sink(2, limit, on_flood)
        self._stdin = _Input(ask)
        self._stdout = _Output(self.out)
        self._stderr = _Output(self.err)
        real_input = input

        def typed(prompt: object = "", /, *extra: Any, **keywords: Any) -> Any:
            if extra or keywords:
                return real_input(prompt, *extra, **keywords)  # It raises TypeError, in Python's own words.
            if sys.stdin is self._stdin:
                return ask("input", str(prompt))
            return real_input(prompt)

        self.input = typed

    def install(self) -> None:
        """Make these the standard streams. Done before every call, since student code may have replaced them."""
        sys.stdin = self._stdin
        sys.stdout = self._stdout
        sys.stderr = self._stderr
