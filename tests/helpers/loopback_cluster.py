"""A real Dask scheduler and real worker processes, on 127.0.0.1 only."""

import contextlib
import json
import os
import subprocess
import sys

import psutil

from helpers.waiting import wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def descendants(process):
    with contextlib.suppress(psutil.Error):
        return psutil.Process(process.pid).children(recursive=True)
    return []


class LoopbackCluster:
    def __init__(self, folder, **environment):
        self.folder, self.workers = folder, {}
        self.scratch = folder / "tmp"  # The workers' temporary folder.
        self.scratch.mkdir(parents=True)
        found = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "scheduler", ["--port", "0", "--scheduler-file", found], environment)
        wait_until(lambda: found.exists() and found.read_bytes().rstrip().endswith(b"}"))
        self.address = json.loads(found.read_bytes())["address"]

    def _start(self, name, program, options, environment):
        with (self.folder / f"{name}.log").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", program, *LOOPBACK, *map(str, options)],
                cwd=self.folder,
                env={**os.environ, "TMPDIR": str(self.scratch), **environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def add_worker(self, name, *options, threads=1, **environment):
        options = [self.address, "--name", name, "--nthreads", threads, *(options or ["--no-nanny"])]
        self.workers[name] = self._start(name, "worker", options, environment)

    def wait_for_workers(self):
        wait_until(lambda: all("Registered to" in self.log(name) for name in self.workers))

    def log(self, name):
        return (self.folder / f"{name}.log").read_text("utf-8", "replace")

    def leftovers(self):
        processes = [child for worker in self.workers.values() for child in descendants(worker)]
        return [*processes, *self.scratch.glob("harness-*")]

    def close(self):
        for process in (*self.workers.values(), self.scheduler):
            family = descendants(process) if process.poll() is None else []
            process.kill()
            process.wait()
            for member in family:
                with contextlib.suppress(psutil.Error):
                    member.kill()
