"""Starts the workers and the keeper, and replaces any that dies. They all end with the server, however it ends."""

import contextlib
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from multiprocessing.process import BaseProcess

from harness.grading.executors.machine import end_with_parent
from harness.server.background.duties import Duties
from harness.server.course_folder import CourseFolder
from harness.server.django_setup import configure

_WATCH_SECONDS = 1
_NICENESS = 5  # So that pages and receipts stay quick while every core is grading.

_log = logging.getLogger(__name__)


@contextlib.contextmanager
def background_processes(folder: CourseFolder, workers: Sequence[Duties]) -> Iterator[None]:
    jobs: list[Duties | None] = [*workers, None]  # None is the keeper.
    processes = [_start(folder, number, duties) for number, duties in enumerate(jobs)]
    ending = threading.Event()

    def watch() -> None:
        while not ending.wait(_WATCH_SECONDS):
            for number, process in enumerate(processes):
                if not process.is_alive():
                    _log.error("A background process ended with status %s, and is replaced.", process.exitcode)
                    with contextlib.suppress(OSError):  # The next round tries again.
                        processes[number] = _start(folder, number, jobs[number])

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ending.set()
        watcher.join()
        for process in processes:
            process.kill()  # All that they do can be cut short at any moment.
            process.join()


def _start(folder: CourseFolder, number: int, duties: Duties | None) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_main, args=(folder, number, duties), daemon=True)
    process.start()
    if hasattr(os, "setpriority") and process.pid:  # From here, so that it covers the process's imports.
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
    return process


def _main(folder: CourseFolder, number: int, duties: Duties | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server answers Ctrl-C, and ends this process.
    threading.Thread(target=end_with_parent, daemon=True).start()
    os.environ.pop("DISPLAY", None)  # On a laptop, a check may open its windows on the desktop. Not here.
    configure(folder)
    if duties:
        from harness.server.background.worker import Worker

        Worker(number, duties).run()
    else:
        from harness.server.background.keeper import Keeper

        Keeper().run()
