"""The first steps of every new process: take the order, be confined, greet, and start work."""

import importlib
import os
import socket
import sys
import tempfile
from typing import NoReturn

import msgspec

from harness.errors import GraderFault
from harness.sandbox.order import Greeting, Order
from harness.sandbox.wire import Wire


def run(connection: socket.socket) -> NoReturn:
    leave = os._exit  # Student code may replace the name.
    wire = Wire(connection)
    try:
        try:
            order = msgspec.msgpack.decode(wire.receive(), type=Order)
            entry = importlib.import_module(order.entry)
            _settle(order)
        except GraderFault as fault:
            wire.send(msgspec.msgpack.encode(Greeting(os.getpid(), str(fault))))
        except Exception as error:
            wire.send(msgspec.msgpack.encode(Greeting(os.getpid(), f"{type(error).__name__}: {error}")))
        else:
            wire.send(msgspec.msgpack.encode(Greeting(os.getpid())))
            if sys.platform != "win32":  # A process that student code forks must not answer too.
                os.register_at_fork(after_in_child=connection.close)
            entry.serve(wire)
    finally:
        leave(0)


def _settle(order: Order) -> None:
    os.chdir(order.folder)
    os.environ.update(order.environment)
    tempfile.tempdir = None
    if sys.platform != "win32":
        from harness.sandbox.resources import set_limits

        set_limits(order.memory_mb, is_trusted=order.is_trusted)
    if order.confinement:
        from harness.sandbox.linux import confine

        confine(order.confinement)
    elif order.file_owner is not None:
        from harness.sandbox.linux import create_files_as

        create_files_as(order.file_owner)


def main() -> None:
    """Start without a fork server: standard input gives the grader's loopback port and a password."""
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
    run(connection)
