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

from harness.bridge.client import Client
from harness.bridge.hashing import pin_hashes
from harness.bridge.loader import StudentFinder, forget_modules, forgive_input_during_import, place_in
from harness.bridge.messages import Extras, pack
from harness.sandbox.wire import LAST_WORDS, Wire
from harness.suites import surroundings
from harness.suites.case_limit import CaseLimit
from harness.suites.events import EVENT, REQUEST, Done, Event, RunOrder
from harness.suites.monitor import Monitor
from harness.suites.plugin import Reporter, outcome_carrier
from harness.suites.pytest_start import BUG_RUN_OPTIONS, DisplayOnDemand, StartedSession, run_pytest
from harness.suites.watch import Watch


def serve(wire: Wire) -> None:
    order = msgspec.msgpack.decode(wire.receive(), type=RunOrder)

    def ask(request: bytes) -> bytes:
        wire.send(REQUEST + request)
        return wire.receive()

    def tell(event: Event) -> None:
        wire.send(EVENT + pack(event))

    client, watch = Client(order.interface, ask, order.modules), Watch(order)
    sys.path[:0] = order.import_path
    pin_hashes(order.modules)
    if order.stand_ins and not order.by_student:
        _prepare_for_a_suite(order, client)
    else:
        _prepare_for_student_code(order, client)
        DisplayOnDemand(tell).install()
    if order.stand_ins:
        client.connect(order.stand_ins)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda _, frame: _last_words(wire, order, watch, frame))
    monitor = Monitor(order, client) if order.monitored else None
    reporter = Reporter(order, client, watch, monitor, tell)
    plugins = [reporter, outcome_carrier(order, reporter)]
    if order.max_cases is not None:
        plugins.append(CaseLimit(order.max_cases, tell))
    if monitor:
        monitor.start()
    session = StartedSession.current
    if session and session.folder == order.root:
        with contextlib.suppress(BaseException):  # pytest.main too would only end.
            session.run(order.paths, plugins)
    elif order.explain:
        options = ["--capture=sys", "--noconftest"] if order.by_student else ["--capture=sys"]
        run_pytest(order.root, [*options, *order.paths], plugins)
    else:
        run_pytest(order.root, [*BUG_RUN_OPTIONS, *order.paths], plugins, json_report=False)
    tell(Done(error=reporter.internal_error or "it ended before the last test"))


def _prepare_for_a_suite(order: RunOrder, client: Client) -> None:
    """This process is trusted, so it must never import student code."""
    forget_modules(order.interface.provided)
    sys.path.insert(0, order.modules)
    _forbid_imports_from(os.getcwd())
    client.refuses_looks_inside = True
    client.followed_variables = order.followed_variables
    surroundings.bridge(order, client)


def _forbid_imports_from(folder: str) -> None:
    """The student's files lie in the working folder, which a test may well add to sys.path."""

    def find_nothing_there(entry: str) -> FileFinder:
        if not Path(entry).resolve().is_relative_to(folder):
            raise ImportError("another hook will search it")
        return FileFinder(os.devnull)

    sys.path_hooks.insert(0, find_nothing_there)


def _prepare_for_student_code(order: RunOrder, client: Client) -> None:
    interface = order.interface
    finder = StudentFinder(order.modules, (*interface.provided, *map(_stem, order.paths)))
    finder.install((*interface.names, *interface.provided))
    client.modules.own_version = _OwnVersions(finder).get
    if order.stand_ins:
        surroundings.note_patches(order, client)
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


def _last_words(wire: Wire, order: RunOrder, watch: Watch, frame: FrameType | None) -> NoReturn:
    try:
        sys.settrace(None)
        where, code = place_in(order.modules, reversed(list(traceback.walk_stack(frame))), order.interface.provided)
        wire.send(LAST_WORDS + pack(Extras(where=where, code=code, err=watch.last_call())))
    finally:
        os._exit(1)
