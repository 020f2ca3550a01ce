"""Runs a command on chosen cores, and measures either its time or its memory: watching the one would slow the other."""

import contextlib
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from benchmarks import ROOT

CAN_PIN = hasattr(psutil.Process, "cpu_affinity")
MEMORY_KIND = "PSS" if sys.platform == "linux" else "RSS"
_SAMPLE_SECONDS = 0.05


class BenchmarkError(Exception):
    """A command did not do its work, so its time would mean nothing."""


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]  # What follows `python -m`.
    folder: Path
    cores: int
    statuses: tuple[int, ...] = (0,)
    memory_cap: int | None = None  # In bytes, on Linux.
    project: Path = ROOT  # Whose `harness` is imported.


@dataclass(frozen=True)
class Finished:
    seconds: float
    output: str
    status: int


@dataclass
class Footprint:
    peak: int = 0  # Bytes, of all processes together.
    own_peak: int = 0  # Of the first process alone, which holds the class.
    own_seconds: float = 0.0  # Its CPU time.


def usable_cores() -> list[int]:
    """One of each physical core first, since two threads of one core are not two cores."""
    this: Any = psutil.Process()
    cores: list[int] = this.cpu_affinity() if CAN_PIN else list(range(os.cpu_count() or 1))
    firsts = {_siblings(core): core for core in reversed(cores)}.values()
    return sorted(cores, key=lambda core: (core not in firsts, core))


def _siblings(core: int) -> str:
    path = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
    return path.read_text(encoding="ascii") if path.exists() else str(core)


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return (
        f"{models[0] if models else platform.processor() or platform.machine()}, "
        f"{len(usable_cores())} logical cores ({len(set(map(_siblings, usable_cores())))} physical), "
        f"{psutil.virtual_memory().total / 1e9:.1f} GB; {platform.system()} {platform.release()}; "
        f"Python {platform.python_version()}"
    )


@contextlib.contextmanager
def _pinned(count: int) -> Iterator[None]:
    """Processes that start in this block inherit the cores."""
    this: Any = psutil.Process()
    cores = usable_cores()
    if CAN_PIN:
        this.cpu_affinity(cores[:count])
    try:
        yield
    finally:
        if CAN_PIN:
            this.cpu_affinity(cores)


def _environment() -> dict[str, str]:
    """The harness runs with its defaults, and pytest with no third-party plugin."""
    dropped = ("HARNESS_", "PYTEST_", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return kept | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1", "COLUMNS": "200"}


def say(text: str) -> None:
    """Tell of progress, apart from the report."""
    print(text, file=sys.stderr, flush=True)


def start(command: Command, log: IO[bytes]) -> psutil.Popen:
    words = [sys.executable, "-m", *map(str, command.words)]
    environment = _environment() | {"PYTHONPATH": str(command.project)}
    with _pinned(command.cores):
        return psutil.Popen(
            words, cwd=command.folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )


def run(command: Command, meanwhile: Callable[[psutil.Popen], None] = lambda process: None) -> Finished:
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = start(command, log)
        with process:
            if sys.platform == "linux" and command.memory_cap:
                process.rlimit(psutil.RLIMIT_AS, (command.memory_cap, command.memory_cap))
            meanwhile(process)
        seconds = time.perf_counter() - began
        log.seek(0)
        output = log.read().decode("utf-8", "replace")
    if process.returncode not in command.statuses:
        words = " ".join(map(str, command.words))
        raise BenchmarkError(f"`{words}` ended with status {process.returncode}:\n{output[-2000:]}")
    return Finished(seconds, output, process.returncode)


def watch(command: Command) -> Footprint:
    footprint = Footprint()

    def sample(process: psutil.Popen) -> None:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                footprint.own_seconds = sum(process.cpu_times()[:2])
                own, *others = map(memory_of, [process, *process.children(recursive=True)])
                footprint.peak = max(footprint.peak, own + sum(others))
                footprint.own_peak = max(footprint.own_peak, own)
            time.sleep(_SAMPLE_SECONDS)

    run(command, sample)
    return footprint


def memory_of(process: psutil.Process) -> int:
    """PSS counts a page that forks share once. RSS, which counts it for each, is the cautious stand-in."""
    with contextlib.suppress(psutil.NoSuchProcess):
        if sys.platform == "linux":
            with contextlib.suppress(psutil.AccessDenied):
                return process.memory_full_info().pss
        return process.memory_info().rss
    return 0
