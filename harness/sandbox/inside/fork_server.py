"""The fork server: a fresh interpreter that loads nothing of an assignment, and forks every other process.

A fork inherits its parent's memory, so nothing but file descriptors and process ids passes through here.
When the grader goes, however it goes, the server ends every process that it started and removes their folders.
"""

import contextlib
import gc
import importlib
import os
import signal
import socket
import sys
from typing import NoReturn

from harness.sandbox.folders import remove_tree
from harness.sandbox.inside import child
from harness.sandbox.inside.libraries import import_libraries
from harness.sandbox.process_config import COMMAND, REPLY, START


def main() -> None:
    descriptor, root, confinement, preload, *libraries = sys.argv[1:]
    control = socket.socket(fileno=int(descriptor))
    children: set[int] = set()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def serve() -> NoReturn:
        try:
            _serve(control, children, library_bytes)
        finally:
            for pid in children:
                _stop(pid)
            remove_tree(root)
            os._exit(0)

    try:
        library_bytes = import_libraries(libraries)
        gc.disable()
        if confinement == "confined":
            from harness.sandbox.inside import linux

            linux.prepare()
        if preload:
            importlib.import_module(preload).load_and_serve(root, serve)
        else:
            serve()
    finally:
        remove_tree(root)


def _serve(control: socket.socket, children: set[int], library_bytes: int) -> None:
    gc.freeze()
    gc.enable()
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, COMMAND.size, 1)
        if not message:
            return
        command, pid = COMMAND.unpack(message)
        if command == START:
            pid = _start(control, descriptors[0], library_bytes)
            children.add(pid)
            control.sendall(REPLY.pack(pid, 0))
        else:
            children.remove(pid)
            control.sendall(REPLY.pack(*_stop(pid)))


def _start(control: socket.socket, descriptor: int, library_bytes: int) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            control.close()
            os.setsid()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.set_inheritable(descriptor, False)
            child.run(socket.socket(fileno=descriptor), library_bytes)
        finally:
            os._exit(1)
    os.close(descriptor)
    return pid


def _stop(pid: int) -> tuple[int, float]:
    """End a process and all that it started. Until now it was not reaped, so its id is still its own."""
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(OSError):
            kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    with contextlib.suppress(ChildProcessError):  # On Linux its orphans are ours; none may linger, even as a zombie.
        while True:
            os.waitpid(-pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
