"""A `harness serve` on two cores, which can be killed and started again, and whose memory is watched."""

import contextlib
import socket
import threading
import time
from pathlib import Path

import psutil

from benchmarks.processes import BenchmarkError, Command, memory_of, start

_SAMPLE_SECONDS = 1
_START_SECONDS = 120


class WatchedServer:
    def __init__(self, course: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.peak_bytes = 0  # Of all its processes together.
        self._command = Command(["harness", "serve", course, "--port", str(port), "--jobs", "2"], course, cores=2)
        self._log = course.with_suffix(".log")
        self._ended = threading.Event()
        self._start()
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def _start(self) -> None:
        with self._log.open("ab") as log:
            self._process = start(self._command, log)

    def wait_until_ready(self) -> None:
        give_up_at = time.monotonic() + _START_SECONDS
        while "Serving at" not in self.log:
            if self._process.poll() is not None or time.monotonic() > give_up_at:
                raise BenchmarkError(f"the server did not start:\n{self.log}")
            time.sleep(0.1)

    @property
    def log(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    def kill_and_start_again(self) -> None:
        """As a service manager would after `kill -9`."""
        self._process.kill()
        self._process.wait()
        self._start()

    def close(self) -> None:
        self._ended.set()
        self._process.terminate()
        self._process.wait()

    def _watch_memory(self) -> None:
        while not self._ended.wait(_SAMPLE_SECONDS):
            with contextlib.suppress(psutil.Error):
                family = [self._process, *self._process.children(recursive=True)]
                self.peak_bytes = max(self.peak_bytes, sum(map(memory_of, family)))
