"""Gives a Python program that a test starts what the module process has: the modules, pinned hashes and a seed."""

import faulthandler
import os
import signal
import sys
from types import TracebackType
from typing import NoReturn

from harness.bridge.interpreter.hashing import pin_hashes
from harness.bridge.interpreter.locations import Location
from harness.bridge.interpreter.loop_finder import LoopFinder
from harness.bridge.interpreter.seeding import RandomSeeder
from harness.sandbox.inside import semaphores
from harness.sandbox.inside.file_moves import move_by_copying_where_refused
from harness.sandbox.inside.file_times import report_missing_files_in_utime
from harness.sandbox.inside.start_method import fork_by_default
from harness.sandbox.inside.truncation import truncate_through_open

SEED_VARIABLE = "HARNESS_SEED"
LOOP_MARK = "Stuck in a loop at "
_MODULES_VARIABLE = "HARNESS_MODULES"
_STARTUP_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup")


def program_variables(modules_folder: str, libraries: tuple[str, ...]) -> dict[str, str]:
    """The environment variables with which a new interpreter calls `prepare`."""
    return {
        "PYTHONPATH": os.pathsep.join((_STARTUP_FOLDER, *libraries)),
        "PYTHONDONTWRITEBYTECODE": "1",
        _MODULES_VARIABLE: modules_folder,
    }


def prepare(modules_at_start: set[str]) -> None:
    """Set up this interpreter. `modules_at_start` are those that it had before it imported any of ours."""
    folder = os.environ.get(_MODULES_VARIABLE, os.getcwd())
    pin_hashes(folder)
    if seed := os.environ.get(SEED_VARIABLE):
        RandomSeeder(seed)
    if sys.platform != "win32":
        # A program that is stopped says where it was, and then, unless it is stuck in C code, where its loop is.
        signal.signal(signal.SIGUSR1, lambda _, frame: LoopFinder(folder, (), _report_loop).watch(frame))
        faulthandler.register(signal.SIGUSR1, chain=True)
    if sys.platform == "linux":
        semaphores.use_anonymous_semaphores()
        fork_by_default()
        report_missing_files_in_utime()
        truncate_through_open()
        move_by_copying_where_refused()
        sys.excepthook = _report_refusal
    if notebooks := [name.removesuffix(".ipynb") for name in os.listdir(folder) if name.endswith(".ipynb")]:
        from harness.bridge.interpreter.student_imports import install_notebook_finder  # Slow for every program.

        install_notebook_finder(folder, [name for name in notebooks if not os.path.exists(f"{folder}/{name}.py")])
    # Only now may the student's files be found, since one may be named like a module that we have imported.
    sys.path.insert(0, folder)
    for name in sys.modules.keys() - modules_at_start:
        if os.path.isfile(os.path.join(folder, f"{name}.py")):
            del sys.modules[name]


def _report_loop(location: Location) -> NoReturn:
    try:
        os.write(2, f"\n{LOOP_MARK}{location.where}\n".encode())
    finally:
        os._exit(1)


def _report_refusal(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Print an uncaught exception, and say so if the sandbox refused a semaphore.

    The module process looks for those words, so that the student is held rather than failed.
    """
    sys.__excepthook__(kind, error, trace)
    if semaphores.is_refusal(error):
        print(semaphores.REFUSED, file=sys.stderr)
