"""The test process: runs pytest once, and tells the grader about each test as it happens."""

import contextlib
import importlib
import importlib.util
import os
import signal
import sys
import traceback
from importlib.machinery import FileFinder
from pathlib import Path
from types import FrameType, ModuleType
from typing import NoReturn

import msgspec
from _pytest.capture import DontReadFromInput

from harness.bridge.interpreter.hashing import pin_hashes
from harness.bridge.interpreter.locations import location_in
from harness.bridge.interpreter.student_imports import StudentFinder, forget_modules, forgive_input_during_import
from harness.bridge.protocol.messages import Extras, pack
from harness.bridge.test_side.client import Client
from harness.runner.events import EVENT, REQUEST, Done, Event, RunConfig
from harness.runner.in_pytest import forwarding
from harness.runner.in_pytest.call_tracer import CallTracer
from harness.runner.in_pytest.case_limit import CaseLimit
from harness.runner.in_pytest.display_on_demand import DisplayOnDemand
from harness.runner.in_pytest.monitor import Monitor
from harness.runner.in_pytest.prewarmed_pytest import PrewarmedPytest
from harness.runner.in_pytest.pytest_start import BUG_RUN_OPTIONS, run_pytest
from harness.runner.in_pytest.reporter import Reporter, outcome_carrier
from harness.sandbox.frames import STOP_REPORT, FrameSocket


def serve(frames: FrameSocket) -> None:
    config = msgspec.msgpack.decode(frames.receive(), type=RunConfig)

    def ask(request: bytes) -> bytes:
        frames.send(REQUEST + request)
        return frames.receive()

    def tell(event: Event) -> None:
        frames.send(EVENT + pack(event))

    client, tracer = Client(config.interface, ask, config.modules), CallTracer(config)
    sys.path[:0] = config.import_path
    pin_hashes(config.modules)
    if config.stand_in_modules and not config.by_student:
        _prepare_for_a_suite(config, client)
    else:
        _prepare_for_student_code(config, client)
        DisplayOnDemand(tell).install()
    if config.stand_in_modules:
        client.connect(config.stand_in_modules)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda _, frame: _send_stop_report(frames, config, tracer, frame))
    monitor = Monitor(config, client) if config.monitored else None
    reporter = Reporter(config, client, tracer, monitor, tell)
    plugins = [reporter, outcome_carrier(config, reporter)]
    if config.max_cases is not None:
        plugins.append(CaseLimit(config.max_cases, tell))
    if monitor:
        monitor.start()
    session = PrewarmedPytest.current
    if session and session.folder == config.root:
        with contextlib.suppress(BaseException):  # pytest.main too would only end.
            session.run(config.paths, plugins)
    elif config.explain:
        options = ["--capture=sys", "--noconftest"] if config.by_student else ["--capture=sys"]
        run_pytest(config.root, [*options, *config.paths], plugins)
    else:
        run_pytest(config.root, [*BUG_RUN_OPTIONS, *config.paths], plugins, json_report=False)
    tell(Done(error=reporter.internal_error or "it ended before the last test"))


def _prepare_for_a_suite(config: RunConfig, client: Client) -> None:
    """This process is trusted, so it must never import student code."""
    forget_modules(config.interface.provided)
    sys.path.insert(0, config.modules)
    _forbid_imports_from(os.getcwd())
    client.refuses_looks_inside = True
    client.followed_variables = config.followed_variables
    forwarding.bridge(config, client)


def _forbid_imports_from(folder: str) -> None:
    """The student's files lie in the working folder, which a test may well add to sys.path."""

    def find_nothing_there(entry: str) -> FileFinder:
        if not Path(entry).resolve().is_relative_to(folder):
            raise ImportError("another hook will search it")
        return FileFinder(os.devnull)

    sys.path_hooks.insert(0, find_nothing_there)


def _prepare_for_student_code(config: RunConfig, client: Client) -> None:
    interface = config.interface
    finder = StudentFinder(config.modules, (*interface.provided, *map(_stem, config.paths)))
    finder.install((*interface.names, *interface.provided))
    client.modules.own_version = _OwnVersions(finder).get
    if config.stand_in_modules:
        forwarding.note_patches(config, client)
    refuse_to_read = DontReadFromInput.read

    def read(stream: DontReadFromInput, size: int = -1) -> str:
        forgive_input_during_import()
        return refuse_to_read(stream, size)

    DontReadFromInput.read = DontReadFromInput.readline = DontReadFromInput.readlines = read  # type: ignore[method-assign, assignment]


def _stem(path: str) -> str:
    return Path(path).stem


class _OwnVersions:
    """The student's own target modules, for the private helpers that their tests import."""

    def __init__(self, finder: StudentFinder) -> None:
        self._finder = finder
        self._modules: dict[str, ModuleType] = {}

    def get(self, name: str) -> ModuleType:
        if name not in self._modules:
            self._modules[name] = ModuleType(name)
            parent = os.path.join(self._finder.folder, *name.split(".")[:-1])
            spec = self._finder.find_spec(name, [parent])
            if spec and spec.loader:
                self._modules[name] = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(self._modules[name])
        return self._modules[name]


def _send_stop_report(frames: FrameSocket, config: RunConfig, tracer: CallTracer, frame: FrameType | None) -> NoReturn:
    try:
        sys.settrace(None)
        where, code = location_in(
            config.modules, reversed(list(traceback.walk_stack(frame))), config.interface.provided
        )
        frames.send(STOP_REPORT + pack(Extras(where=where, code=code, err=tracer.last_call())))
    finally:
        os._exit(1)
