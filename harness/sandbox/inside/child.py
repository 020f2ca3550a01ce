"""The first steps of every new process: read its configuration, confine itself, report, and start work."""

import importlib
import os
import socket
import sys
import tempfile
from typing import NoReturn

import msgspec

from harness.errors import GraderFault
from harness.sandbox.frames import FrameSocket
from harness.sandbox.inside.libraries import import_libraries
from harness.sandbox.process_config import ProcessConfig, StartReport


def run(connection: socket.socket, library_bytes: int = 0) -> NoReturn:
    exit_at_once = os._exit  # Student code may replace the name.
    frames = FrameSocket(connection)
    try:
        try:
            config = msgspec.msgpack.decode(frames.receive(), type=ProcessConfig)
            main_module = importlib.import_module(config.main_module)
            _apply(config, library_bytes)
        except GraderFault as fault:
            _report_start(frames, error=str(fault))
        except Exception as error:
            _report_start(frames, error=f"{type(error).__name__}: {error}")
        else:
            _report_start(frames, library_bytes=library_bytes)
            if sys.platform != "win32":  # A process that student code forks must not answer too.
                os.register_at_fork(after_in_child=connection.close)
            main_module.serve(frames)
    finally:
        exit_at_once(0)


def _report_start(frames: FrameSocket, error: str = "", library_bytes: int = 0) -> None:
    frames.send(msgspec.msgpack.encode(StartReport(os.getpid(), error, library_bytes)))


def _apply(config: ProcessConfig, library_bytes: int) -> None:
    os.chdir(config.folder)
    os.environ.update(config.environment)
    tempfile.tempdir = None
    if sys.platform != "win32":
        from harness.sandbox.inside.resources import set_limits

        set_limits(config.memory_mb + library_bytes // 2**20, is_trusted=config.is_trusted)
    if config.confinement:
        from harness.sandbox.inside.linux import confine

        confine(config.confinement)
    elif config.file_owner is not None:
        from harness.sandbox.inside.linux import create_files_as

        create_files_as(config.file_owner)


def main() -> None:
    """Start without a fork server: standard input gives the grader's loopback port and a password.

    The arguments name the libraries to import first.
    """
    import threading

    port, password = sys.stdin.readline().split()
    grader = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(password.encode())

    def end_with_grader() -> None:
        os.read(grader, 1)
        os._exit(0)

    threading.Thread(target=end_with_grader, daemon=True).start()
    run(connection, import_libraries(sys.argv[1:]))
