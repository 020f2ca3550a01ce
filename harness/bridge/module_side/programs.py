"""Runs a Python program that a test starts, as a child of the module process, which is confined alike."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
import time
from typing import IO, NamedTuple

from harness.bridge.interpreter.locations import NO_LOCATION, Location, describe_location
from harness.bridge.interpreter.loop_finder import WATCHING_SECONDS
from harness.bridge.module_side.program_start import LOOP_MARK, SEED_VARIABLE

_FRAME = re.compile(r'File "(.+)", line (\d+) in')  # As faulthandler writes one.
_LOOP = re.compile(re.escape(LOOP_MARK) + r"(.+), line (\d+)\n")
_DUMP_SECONDS = 2 * WATCHING_SECONDS  # How long a program gets to say where it is.
_CHUNK_BYTES = 1 << 16


class Command(NamedTuple):
    """What a test has asked `subprocess.run` for: the arguments of a PROGRAM request."""

    words: list[str]  # Those after `python`.
    typed: bytes  # Its standard input.
    cwd: str  # Empty for the module process's own.
    variables: dict[str, str]  # To add to the environment.
    merges_errors: bool  # Whether standard error goes to standard output.


class Program:
    """One run of Python as a process of its own."""

    def __init__(self, folder: str, output_limit: int) -> None:
        self._folder = folder
        self._output_limit = output_limit
        self.out = bytearray()
        self.err = bytearray()
        self.flooded = False  # It printed more than the limit, and was ended.
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, command: Command, seed: str) -> int:
        """Run the program to its end, and return its exit status. `seed` pins its `random`."""
        self._process = process = subprocess.Popen(
            [sys.executable, *command.words],
            cwd=command.cwd or None,
            env={**os.environ, **command.variables, SEED_VARIABLE: seed},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if command.merges_errors else subprocess.PIPE,
            bufsize=0,
        )
        # `communicate` would keep an endless loop's output until memory ran out.
        threads = [
            threading.Thread(target=_write_input, args=(process.stdin, command.typed)),
            threading.Thread(target=self._collect, args=(process.stdout, self.out)),
            threading.Thread(target=self._collect, args=(process.stderr, self.err)),
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.err[:] = self.err.replace(os.fsencode(self._folder + os.sep), b"")
        return process.wait()

    def _collect(self, stream: IO[bytes] | None, printed: bytearray) -> None:
        if stream is None or self._process is None:
            return
        with stream:
            while not self.flooded:
                chunk = stream.read(_CHUNK_BYTES)
                if not chunk:
                    break
                printed += chunk
                if len(printed) > self._output_limit:
                    self.flooded = True
        if self.flooded:
            self._signal(getattr(signal, "SIGKILL", signal.SIGTERM))

    def _signal(self, number: int) -> None:
        assert self._process is not None
        with contextlib.suppress(OSError):  # Before Linux 6.12, a confined process may signal only itself.
            self._process.send_signal(number)

    def location(self) -> Location:
        """Where in the submitted files the running program is."""
        errors = self.out
        if self._process and self._process.stderr:
            errors = self.err
        start = len(errors)
        self._signal(signal.SIGUSR1)
        time.sleep(_DUMP_SECONDS)
        dump = errors[start:].decode("utf-8", "replace")
        del errors[start:]
        if loop := _LOOP.search(dump):
            return describe_location(self._folder, os.path.join(self._folder, loop[1]), int(loop[2]))
        for path, line in _FRAME.findall(dump):
            if path.startswith(self._folder + os.sep):
                return describe_location(self._folder, path, int(line))
        return NO_LOCATION


def _write_input(stream: IO[bytes], typed: bytes) -> None:
    # The program need not read all of it.
    with contextlib.suppress(OSError), open(stream.fileno(), "wb", closefd=False) as buffered:
        buffered.write(typed)
    stream.close()
