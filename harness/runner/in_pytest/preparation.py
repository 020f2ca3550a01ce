"""Sets up a test process's imports and standard library for the kind of tests that it will run."""

import contextlib
import importlib.util
import os
import sys
from importlib.machinery import FileFinder
from pathlib import Path
from types import ModuleType

from _pytest.capture import DontReadFromInput

from harness.bridge.interpreter.forgiven_input import forgive_input_during_import
from harness.bridge.interpreter.student_imports import StudentFinder, forget_modules
from harness.bridge.test_side.client import Client
from harness.runner.events import RunConfig
from harness.runner.in_pytest.callback_files import CallbackFileGuard
from harness.runner.in_pytest.data_files import DataFileCopies
from harness.runner.in_pytest.patch_guard import PatchGuard
from harness.runner.in_pytest.script_forwarding import forward_scripts


def prepare_for_bridged_suite(config: RunConfig, client: Client) -> None:
    """Prepare for an instructor's tests, with the modules behind the bridge.

    This process is trusted, so it must never import student code. What a test does around a call is made to mean the
    same as under plain pytest, or else is refused.
    """
    forget_modules(config.interface.provided)
    sys.path.insert(0, config.modules)
    _forbid_imports_from(os.getcwd())
    client.refuses_looks_inside = True
    client.followed_variables = config.followed_variables
    PatchGuard(config, client).install()
    client.codec.export_paths(DataFileCopies(config.root).export)
    client.codec.lender.names_libraries = not config.faces_compiled_reference
    client.callbacks.surroundings.append(CallbackFileGuard(config, client).guarding)
    forward_scripts(config, client)


def _forbid_imports_from(folder: str) -> None:
    """The student's files lie in the working folder, which a test may well add to sys.path."""

    def find_nothing_there(entry: str) -> FileFinder:
        if not Path(entry).resolve().is_relative_to(folder):
            raise ImportError("another hook will search it")
        return FileFinder(os.devnull)

    sys.path_hooks.insert(0, find_nothing_there)


def prepare_for_student_code(config: RunConfig, client: Client) -> None:
    """Prepare a confined process to import student code: a student's own tests, or the modules of a `together` file."""
    interface = config.interface
    test_modules = [Path(path).stem for path in config.paths]
    finder = StudentFinder(config.modules, (*interface.provided, *test_modules))
    finder.install((*interface.names, *interface.provided))
    client.modules.own_version = _OwnVersions(finder).get
    if config.stand_in_modules:
        PatchGuard(config, client).install()
    _forgive_input_during_imports()


def _forgive_input_during_imports() -> None:
    """pytest's standard input refuses every read, which would fail a module with an `input()` at its top level."""
    refuse_to_read = DontReadFromInput.read

    def read(stream: DontReadFromInput, size: int = -1) -> str:
        forgive_input_during_import()
        return refuse_to_read(stream, size)

    for method in ("read", "readline", "readlines"):
        setattr(DontReadFromInput, method, read)


class _OwnVersions:
    """The student's own target modules, for the private helpers that their tests import."""

    def __init__(self, finder: StudentFinder) -> None:
        self._finder = finder
        self._modules: dict[str, ModuleType] = {}

    def get(self, name: str) -> ModuleType:
        """The module, which is run at its first use. It is empty if the student has no such file.

        One that fails to import has what it had defined by then. `from work import *` asks for it too, and a fault in
        the student's code must not stop their tests from running on a correct solution.
        """
        if name not in self._modules:
            self._modules[name] = ModuleType(name)
            packages = name.split(".")[:-1]
            folder = os.path.join(self._finder.folder, *packages)
            spec = self._finder.find_spec(name, [folder])
            if spec and spec.loader:
                self._modules[name] = importlib.util.module_from_spec(spec)
                with contextlib.suppress(Exception, SystemExit):
                    spec.loader.exec_module(self._modules[name])
        return self._modules[name]
