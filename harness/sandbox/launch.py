"""The two ways to start a process: as a fork of the fork server, or as a new interpreter."""

import contextlib
import ctypes
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from harness.errors import GraderFault
from harness.files import PACKAGE
from harness.sandbox import isolation
from harness.sandbox.folders import library_path
from harness.sandbox.process_config import COMMAND, REPLY, START, STOP

_START_SECONDS = 300
_POLL_SECONDS = 0.1
_HOW_TO_SEE_WHY = "Set HARNESS_DEBUG=1 to see why."
_ASK_PERSONALITY = -1
_ADDR_NO_RANDOMIZE = 0x0040000
_KEPT_VARIABLES = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "TCL_LIBRARY", "TK_LIBRARY", isolation.SETTING)


class Launcher(Protocol):
    """A way to start and stop processes."""

    def start(self) -> tuple[socket.socket, int]:
        """A connection to a new process, and its id."""

    def stop(self, pid: int) -> tuple[int, float]:
        """End a process and its children. Returns its exit status and the CPU time that it used."""

    def close(self) -> None: ...


def _command(module: str) -> list[str]:
    """Runs `main` of a module of sandbox/inside, with only the libraries on its import path."""
    script = (
        f"import sys; sys.path[:] = {[*library_path(), str(PACKAGE.parent)]!r}; import harness; sys.path.pop(); "
        f"from harness.sandbox.inside.{module} import main; main()"
    )
    return [sys.executable, "-c", script]


def _environment(root: Path) -> dict[str, str]:
    """Nothing of the instructor's environment, and nothing that could differ between two machines."""
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    return kept | {
        "PATH": os.defpath,
        "HOME": str(root),
        "LC_ALL": "C.UTF-8" if sys.platform == "linux" else "C",
        "TZ": "UTC",
        "USER": "student",
        "LOGNAME": "student",
        "USERNAME": "student",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONBREAKPOINT": "0",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "MALLOC_ARENA_MAX": "1",  # Each arena, and each numerical thread, counts against the memory limit.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "MPLBACKEND": "agg",  # A plot opens no window.
        "MPL_IGNORE_SYSTEM_FONTS": "1",
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
    }


def _error_stream() -> int | None:
    """Where a new interpreter's standard error goes."""
    return None if os.environ.get("HARNESS_DEBUG") else subprocess.DEVNULL


@contextlib.contextmanager
def _fixed_addresses() -> Iterator[None]:
    """A program started here has the same addresses every time. Until Python 3.12, hash(None) is one of them."""
    if sys.platform != "linux":
        yield
        return
    personality = ctypes.CDLL(None).personality
    before = personality(_ASK_PERSONALITY)
    personality(before | _ADDR_NO_RANDOMIZE)  # For this thread only. A container may refuse, which does no harm.
    try:
        yield
    finally:
        personality(before)


class ForkLauncher:
    """A launcher that has the fork server fork each process, which saves starting Python."""

    def __init__(self, root: Path, preload: str, libraries: Sequence[str]) -> None:
        self._control, theirs = socket.socketpair()
        self._control.settimeout(_START_SECONDS)
        self._broken = False
        with theirs, _fixed_addresses():
            confinement = "confined" if isolation.mode().confines else "open"
            arguments = [str(theirs.fileno()), str(root), confinement, preload, *libraries]
            self._server = subprocess.Popen(
                _command("fork_server") + arguments,
                cwd=root,
                env=_environment(root),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=_error_stream(),
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # So it outlives a kill of the grader's group, and can clean up.
            )

    def start(self) -> tuple[socket.socket, int]:
        ours, theirs = socket.socketpair()
        with theirs:
            pid, _ = self._ask(START, 0, [theirs.fileno()])
        return ours, pid

    def stop(self, pid: int) -> tuple[int, float]:
        if self._broken:
            return 0, 0.0
        return self._ask(STOP, pid, [])

    def _ask(self, command: bytes, pid: int, descriptors: list[int]) -> tuple[int, float]:
        reply = b""
        was_broken = self._broken
        self._broken = True  # An interrupt between the command and its reply leaves the two out of step.
        if not was_broken:
            with contextlib.suppress(OSError):
                self._send(COMMAND.pack(command, pid), descriptors)
                reply = self._control.recv(REPLY.size)
        if len(reply) != REPLY.size:
            raise GraderFault(f"the process that starts sandboxes has ended. {_HOW_TO_SEE_WHY}")
        self._broken = False
        number, seconds = REPLY.unpack(reply)
        return number, seconds

    def _send(self, message: bytes, descriptors: list[int]) -> None:
        if descriptors:
            socket.send_fds(self._control, [message], descriptors)
        else:  # `send_fds` would attach an empty list of rights, which only Linux is known to accept.
            self._control.sendall(message)

    def close(self) -> None:
        self._control.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._server.wait(_START_SECONDS)


class SpawnLauncher:
    """A launcher that starts a new interpreter for each process, which connects back over loopback."""

    def __init__(self, root: Path, libraries: Sequence[str] = ()) -> None:
        self._root = root
        self._libraries = libraries
        self._running: dict[int, subprocess.Popen[bytes]] = {}

    def start(self) -> tuple[socket.socket, int]:
        password = secrets.token_hex(16).encode()
        with socket.create_server(("127.0.0.1", 0)) as listener:
            process = subprocess.Popen(
                [*_command("child"), *self._libraries],
                cwd=self._root,
                env=_environment(self._root),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=_error_stream(),
                bufsize=0,
            )
            self._running[process.pid] = process
            assert process.stdin is not None
            with contextlib.suppress(OSError):  # It has ended already, which the wait reports.
                process.stdin.write(b"%d %s\n" % (listener.getsockname()[1], password))
            connection = _await_connection(listener, process)
        connection.settimeout(_START_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if connection.recv(len(password)) != password:
            raise GraderFault("another program connected to the grader's loopback port.")
        return connection, process.pid

    def stop(self, pid: int) -> tuple[int, float]:
        process = self._running.pop(pid)
        seconds = 0.0
        if process.returncode is None:  # Or else its id may be another's by now.
            seconds = _kill_with_children(pid)
        process.communicate()
        return process.returncode, seconds

    def close(self) -> None:
        for pid in list(self._running):
            self.stop(pid)


def _kill_with_children(pid: int) -> float:
    """Returns the CPU time that they used."""
    import psutil

    seconds = 0.0
    with contextlib.suppress(psutil.Error):
        top = psutil.Process(pid)
        for member in [*top.children(recursive=True), top]:
            with contextlib.suppress(psutil.Error):
                times = member.cpu_times()
                seconds += times.user + times.system
                member.kill()
    return seconds


def _await_connection(listener: socket.socket, process: subprocess.Popen[bytes]) -> socket.socket:
    """Raises GraderFault as soon as the process has ended without connecting."""
    listener.settimeout(_POLL_SECONDS)
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(TimeoutError):
            connection, _ = listener.accept()
            return connection
        if process.poll() is not None:
            raise GraderFault(
                f"a sandbox could not start: Python ended with exit status {process.returncode}. {_HOW_TO_SEE_WHY}"
            )
    raise GraderFault(f"a sandbox could not start: Python did not answer within {_START_SECONDS} seconds.")
