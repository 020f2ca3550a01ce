"""The test process: runs pytest once, and tells the grader about each test as it happens."""

import contextlib
import importlib
import importlib.util
import os
import signal
import sys
import traceback
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

import msgspec
import pytest

from harness.bridge.client import Client
from harness.bridge.loader import StudentFinder, forget_modules, place_in
from harness.bridge.messages import Extras, Interface, pack
from harness.sandbox.process import LAST_WORDS
from harness.sandbox.wire import Wire
from harness.suites import surroundings
from harness.suites.events import EVENT, REQUEST, Done, Event, RunOrder
from harness.suites.plugin import Reporter, json_report
from harness.suites.watch import Watch

_UNUSED_PLUGINS = (
    *("cacheprovider", "debugging", "doctest", "faulthandler", "junitxml", "pastebin", "setuponly", "setupplan"),
    *("stepwise", "threadexception", "unraisableexception", "warnings"),
)
_WARM_UP = """
import pytest, unittest
@pytest.mark.parametrize("n", [1, 2])
def test_numbers(n, tmp_path): assert [n] == [1]
class Case(unittest.TestCase):
    def test_case(self): self.assertTrue(True)
"""


def serve(wire: Wire) -> None:
    order = msgspec.msgpack.decode(wire.receive(), type=RunOrder)

    def ask(request: bytes) -> bytes:
        wire.send(REQUEST + request)
        return wire.receive()

    def tell(event: Event) -> None:
        wire.send(EVENT + pack(event))

    client, watch = Client(order.interface, ask, order.modules), Watch(order)
    _arrange_imports(order, client)
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, lambda _, frame: _last_words(wire, order, watch, frame))
    _run_pytest(order, Reporter(order, client, watch, tell))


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


def _run_pytest(order: RunOrder, reporter: Reporter) -> None:
    options = [
        *("-c", os.devnull, f"--rootdir={order.root}", f"--confcutdir={order.root}"),
        *("--capture=sys", "--tb=no", "--continue-on-collection-errors", "--no-header", "--no-summary", "-qq"),
        f"--basetemp={os.path.join(os.getcwd(), '.tmp')}",
        f"--assert={'rewrite' if order.explain else 'plain'}",
        *(f"-pno:{name}" for name in (*_UNUSED_PLUGINS, *(() if order.logging else ("logging",)))),
        *(f"--ignore={path}" for path in order.ignore),
        *(["--noconftest"] if order.by_student else []),
    ]
    report_options, plugins = json_report(order)
    status = pytest.main([*options, *report_options, *order.paths], plugins=[reporter, *plugins])
    reporter.tell(Done(error=reporter.internal_error or f"pytest ended with status {status}"))


def _last_words(wire: Wire, order: RunOrder, watch: Watch, frame: FrameType | None) -> NoReturn:
    try:
        sys.settrace(None)
        where, code = place_in(order.modules, reversed(list(traceback.walk_stack(frame))), order.interface.provided)
        wire.send(LAST_WORDS + pack(Extras(where=where, code=code, err=watch.last_call())))
    finally:
        os._exit(1)


def warm_up(folder: str) -> None:
    """Run pytest once before forking, so that every fork finds its lazy imports and caches done."""
    for name in ("dataclasses", "decimal", "fractions", "itertools", "math", "pkgutil", "string", "typing", "unittest"):
        importlib.import_module(name)
    os.mkdir(folder)
    Path(folder, "test_warm_up.py").write_text(_WARM_UP, encoding="utf-8")
    order = RunOrder(interface=Interface((), {}, {}, (), (), ()), root=folder, paths=(folder,), modules=folder)
    path, here = list(sys.path), os.getcwd()
    os.chdir(folder)
    client: Any = Client(order.interface, lambda _: b"", folder)
    with contextlib.suppress(SystemExit):
        _run_pytest(order, Reporter(order, client, Watch(order), lambda _: None))
    os.chdir(here)
    sys.path[:] = path
    forget_modules(["test_warm_up"])
