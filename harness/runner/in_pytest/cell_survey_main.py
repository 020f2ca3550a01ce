"""The survey process: imports a submission's notebooks, and says before each statement that it is about to run it."""

import builtins
import contextlib
import importlib
import os
import sys
from typing import NoReturn

import msgspec

from harness.bridge.interpreter.forgiven_input import forgive_input_during_import
from harness.bridge.interpreter.hashing import pin_hashes
from harness.bridge.interpreter.notebook_cells import SandboxedCellRunner
from harness.bridge.interpreter.seeding import RandomSeeder
from harness.bridge.interpreter.student_imports import StudentFinder
from harness.bridge.protocol.messages import pack
from harness.bridge.protocol.survey_messages import OutOfMemory, StatementBegins, SurveyEnds, SurveySetup
from harness.files import module_name
from harness.pytest_support.notebooks.importing import failed_cells
from harness.pytest_support.notebooks.running import CompiledCell
from harness.sandbox.frames import FrameSocket

_SPARE_BYTES = 4 * 1024 * 1024


def serve(frames: FrameSocket) -> None:
    """The entry point of a survey process, which is confined. It is set up as a module process is."""
    setup = msgspec.msgpack.decode(frames.receive(), type=SurveySetup)
    interface = setup.interface
    StudentFinder(setup.folder, interface.provided).install((*interface.names, *interface.provided))
    pin_hashes(setup.folder)
    RandomSeeder("module")
    builtins.input = _refuse_input
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115

    def announce(path: str, compiled: CompiledCell, position: int) -> None:
        file = os.path.relpath(path, setup.folder).replace(os.sep, "/")
        frames.send(pack(StatementBegins(file, compiled.cell.number, position)))

    SandboxedCellRunner.announce = announce
    spare_memory = [bytes(_SPARE_BYTES)]  # Released to make room for the report.
    failures = {}
    for file in setup.files:
        try:
            failures[file] = failed_cells(importlib.import_module(module_name(file)))
        except MemoryError:
            spare_memory.clear()
            frames.send(pack(OutOfMemory()))
            return
        except Exception:  # Its package cannot be imported, which each test will find for itself.
            continue
    frames.send(pack(SurveyEnds(failures)))
    with contextlib.suppress(EOFError):
        frames.receive()


def _refuse_input(prompt: object = "", /) -> NoReturn:
    forgive_input_during_import()
    raise EOFError
