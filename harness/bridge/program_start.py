"""Gives a Python program that a test starts what the module process has: the modules, and no dependence on chance."""

import faulthandler
import os
import signal
import sys

from harness.bridge.chance import Chance
from harness.bridge.hashing import pin_hashes

SEED_VARIABLE = "HARNESS_SEED"
_MODULES_VARIABLE = "HARNESS_MODULES"
_STARTUP_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup")


def program_variables(modules_folder: str, libraries: tuple[str, ...]) -> dict[str, str]:
    """The environment variables with which a new interpreter calls `prepare`."""
    return {
        "PYTHONPATH": os.pathsep.join((_STARTUP_FOLDER, *libraries)),
        "PYTHONDONTWRITEBYTECODE": "1",
        _MODULES_VARIABLE: modules_folder,
    }


def prepare() -> None:
    folder = os.environ[_MODULES_VARIABLE]
    pin_hashes(folder)
    if seed := os.environ.get(SEED_VARIABLE):
        Chance(seed)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1)  # So that a program which is stopped can say where it was.
    if sys.platform == "linux":
        from harness.sandbox.semaphores import use_anonymous_semaphores

        use_anonymous_semaphores()
    sys.path.insert(0, folder)  # Only now, since it may hold a file named like a module that we import.
