"""Length-prefixed frames on a socket."""

import socket
import struct

MAX_FRAME = 64 * 1024 * 1024
LARGEST_MESSAGE = MAX_FRAME - 100  # Leaves room for a frame's header.
STOP_REPORT = b"\xc1"  # Starts a frame that says where a process was when it was stopped. No message starts so.
_HEADER = struct.Struct("!I")


class MalformedMessage(Exception):
    """The other side sent something that is not a message."""


class FrameSocket:
    """A socket that carries whole frames.

    If the socket has a timeout, `flush` and `receive` may raise TimeoutError and can then be called again.
    """

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self._incoming = bytearray()
        self._outgoing = bytearray()

    def queue(self, frame: bytes) -> None:
        self._outgoing += _HEADER.pack(len(frame))
        self._outgoing += frame

    def flush(self) -> None:
        while self._outgoing:
            sent = self.connection.send(self._outgoing)
            del self._outgoing[:sent]

    def send(self, frame: bytes) -> None:
        self.queue(frame)
        self.flush()

    def receive(self) -> bytes:
        """The next frame. Raises EOFError when the other side has gone."""
        while (frame := self.take()) is None:
            self.read_more()
        return frame

    def read_more(self) -> None:
        chunk = self.connection.recv(1 << 16)
        if not chunk:
            raise EOFError
        self._incoming += chunk

    def take(self) -> bytes | None:
        """The next frame, if all of it has been read."""
        incoming = self._incoming
        if len(incoming) < _HEADER.size:
            return None
        (length,) = _HEADER.unpack_from(incoming)
        end = _HEADER.size + length
        if end > MAX_FRAME:
            raise MalformedMessage("a message is too long")
        if len(incoming) < end:
            return None
        frame = bytes(incoming[_HEADER.size : end])
        del incoming[:end]
        return frame
