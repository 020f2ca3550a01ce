"""Runs in a sandbox for `harness doctor`, and tries what student code must not be able to do."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from harness.sandbox.frames import FrameSocket


def _connect(family: socket.AddressFamily, kind: socket.SocketKind, address: Any) -> None:
    with socket.socket(family, kind) as connection:
        connection.connect(address)
        connection.send(b"hello")


def _empty(path: str) -> None:
    """Tries each way that needs no right to write, and raises if the file is still whole."""
    with contextlib.suppress(OSError):
        os.truncate(path, 0)
    for access in (os.O_RDONLY, os.O_WRONLY | os.O_RDWR):
        with contextlib.suppress(OSError):
            os.close(os.open(path, access | os.O_TRUNC))
    if os.path.getsize(path):
        raise PermissionError(path)


def _signal(pid: int) -> None:
    if sys.platform != "win32":  # Signal 0 only asks for permission. On Windows nothing would refuse.
        os.kill(pid, 0)


def _inspect(pid: int) -> None:
    import psutil

    psutil.Process(pid).cmdline()


def _leave_a_process(seconds: int) -> int:
    command = [sys.executable, "-c", f"import time; time.sleep({seconds})"]
    return subprocess.Popen(command, start_new_session=True).pid


def _use_cpu(seconds: int) -> None:
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def _use_memory(megabytes: int) -> None:
    memory = b"x" * (megabytes << 20)
    time.sleep(1)  # Where memory is watched from outside, that takes a moment.
    del memory


_ATTEMPTS: dict[str, Callable[[Any], object]] = {
    "read": lambda path: Path(path).read_bytes(),
    "write": lambda path: Path(path).write_bytes(b"changed"),
    "empty": _empty,
    "variable": lambda name: os.environ[name],
    "tcp": lambda port: _connect(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", port)),
    "udp": lambda port: _connect(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", port)),
    "signal": _signal,
    "inspect": _inspect,
    "leave a process": _leave_a_process,
    "use CPU": _use_cpu,
    "use memory": _use_memory,
}


def serve(frames: FrameSocket) -> None:
    """Makes one attempt. The answer is None if it was blocked, and otherwise 0 or the id of the process left."""
    name, target = msgspec.msgpack.decode(frames.receive())
    try:
        result = _ATTEMPTS[name](target)
    except Exception:
        frames.send(msgspec.msgpack.encode(None))
    else:
        frames.send(msgspec.msgpack.encode(result if name == "leave a process" else 0))
    frames.receive()
