"""The test process: runs pytest once, and tells the grader about each test as it happens."""

import importlib
import importlib.util
import os
import signal
import sys
import traceback
import warnings
from pathlib import Path
from types import FrameType, ModuleType
from typing import NoReturn

import msgspec

from harness.bridge.client import Client
from harness.bridge.loader import StudentFinder, forget_modules, place_in
from harness.bridge.messages import Extras, pack
from harness.sandbox.process import LAST_WORDS
from harness.sandbox.wire import Wire
from harness.suites import surroundings
from harness.suites.events import EVENT, REQUEST, Event, RunOrder
from harness.suites.plugin import Reporter
from harness.suites.standby import run_pytest
from harness.suites.watch import Watch


def serve(wire: Wire) -> None:
    order = msgspec.msgpack.decode(wire.receive(), type=RunOrder)

    def ask(request: bytes) -> bytes:
        wire.send(REQUEST + request)
        return wire.receive()

    def tell(event: Event) -> None:
        wire.send(EVENT + pack(event))

    client, watch = Client(order.interface, ask, order.modules), Watch(order)
    _arrange_imports(order, client)
    warnings.showwarning = lambda *_, **__: None  # Plain pytest keeps warnings out of what a test captures, too.
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda _, frame: _last_words(wire, order, watch, frame))
    run_pytest(order, Reporter(order, client, watch, tell))


def _arrange_imports(order: RunOrder, client: Client) -> None:
    interface = order.interface
    sys.path[:0] = order.import_path
    if order.stand_ins and not order.by_student:
        forget_modules(interface.provided)
        sys.path.insert(0, order.modules)
        surroundings.bridge(order, client)
    else:
        finder = StudentFinder(order.modules, (*interface.provided, *interface.scripts, *map(_stem, order.paths)))
        finder.install((*interface.names, *interface.provided))
        client.modules.own_version = _OwnVersions(finder).get
        client.moves_around = not order.pure
        if order.stand_ins and order.patches:
            surroundings.note_patches(order, client)
    client.modules.install(order.stand_ins)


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
