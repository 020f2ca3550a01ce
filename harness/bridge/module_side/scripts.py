"""Runs a submitted file from top to bottom: inside the module process, or as a child of it, which is confined alike."""

import contextlib
import os
import re
import runpy
import signal
import subprocess
import sys
import threading
import time
from typing import IO, Any

from harness.bridge.interpreter.locations import describe_location
from harness.bridge.module_side.program_start import SEED_VARIABLE

_FRAME = re.compile(r'File "(.+)", line (\d+) in')  # As faulthandler writes one.
_DUMP_SECONDS = 0.1


def run_here(folder: str, target: str, run_name: str | None) -> dict[str, Any]:
    """As `runpy` does, with the test's own streams. The target is a module's name or a file's path."""
    if target.endswith(".py"):
        return runpy.run_path(os.path.join(folder, target), run_name=run_name)
    return runpy.run_module(target, run_name=run_name)


class Program:
    """One run of Python as a process of its own."""

    def __init__(self, folder: str, output_limit: int) -> None:
        self._folder, self._output_limit = folder, output_limit
        self.out, self.err = bytearray(), bytearray()
        self.flooded = False  # It printed more than the limit, and was ended.
        self._process: subprocess.Popen[bytes] | None = None

    def run(
        self, words: list[str], typed: bytes, cwd: str, variables: dict[str, str], merges_errors: bool, seed: str
    ) -> int:
        """Returns the exit status."""
        self._process = process = subprocess.Popen(
            [sys.executable, *words],
            cwd=cwd or None,
            env={**os.environ, **variables, SEED_VARIABLE: seed},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merges_errors else subprocess.PIPE,
            bufsize=0,
        )
        # `communicate` would keep an endless loop's output until memory ran out.
        helpers = [
            threading.Thread(target=_type, args=(process.stdin, typed)),
            threading.Thread(target=self._collect, args=(process.stdout, self.out)),
            threading.Thread(target=self._collect, args=(process.stderr, self.err)),
        ]
        for helper in helpers:
            helper.start()
        for helper in helpers:
            helper.join()
        self.err[:] = self.err.replace(os.fsencode(self._folder + os.sep), b"")
        return process.wait()

    def _collect(self, stream: IO[bytes] | None, printed: bytearray) -> None:
        if stream is None or self._process is None:
            return
        with stream:
            while not self.flooded and (chunk := stream.read(1 << 16)):
                printed += chunk
                self.flooded |= len(printed) > self._output_limit
        if self.flooded:
            self._signal(getattr(signal, "SIGKILL", signal.SIGTERM))

    def _signal(self, number: int) -> None:
        assert self._process is not None
        with contextlib.suppress(OSError):  # Before Linux 6.12, a confined process may signal only itself.
            self._process.send_signal(number)

    def place(self) -> tuple[str, str]:
        """Where in the submitted files the running program is, and the text of that line."""
        errors = self.err if self._process and self._process.stderr else self.out
        start = len(errors)
        self._signal(signal.SIGUSR1)
        time.sleep(_DUMP_SECONDS)
        dump = errors[start:].decode("utf-8", "replace")
        del errors[start:]
        for path, line in _FRAME.findall(dump):
            if path.startswith(self._folder + os.sep):
                return describe_location(self._folder, path, int(line))
        return "", ""


def _type(stream: IO[bytes], typed: bytes) -> None:
    with contextlib.suppress(OSError), open(stream.fileno(), "wb", closefd=False) as buffered:  # It need not read all.
        buffered.write(typed)
    stream.close()
