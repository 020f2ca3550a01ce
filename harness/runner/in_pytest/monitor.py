"""Watches a suite run on the reference, to find out what its tests see besides the answers to their calls.

There are three findings. A suite that saw nothing else may be judged by replaying its calls. A test that measures or
changes its own process, in the belief that student code runs there, is refused until it is listed under `together`.
And a file that a test reads outside the assignment is noted, so that a change to it makes the results stale.
"""

import builtins
import contextlib
import importlib.util
import logging
import os
import sys
import threading
from collections.abc import Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any
from unittest import mock

from harness.bridge.test_side.call_log import CallLog
from harness.bridge.test_side.client import Client
from harness.files import PACKAGE, module_name
from harness.runner.events import RunConfig
from harness.runner.in_pytest.forwarding import FOLLOWED_PATCHES
from harness.sandbox.folders import library_path

_HARMLESS_EVENTS = frozenset(
    {
        *("array.__new__", "builtins.id", "builtins.input", "builtins.input/result", "code.__new__", "compile"),
        *("exec", "function.__new__", "import", "object.__delattr__", "object.__getattr__", "object.__setattr__"),
        *("pickle.find_class", "sys._getframe", "sys._getframemodulename"),
    }
)
_MACHINERY = ("harness.", "importlib._bootstrap", "_frozen_importlib")  # pytest itself is called by the first.
_SYSTEM_MODULES = ("posix", "nt", "time", "select", "resource", "fcntl", "_signal", "_thread", "_winapi")
_PURE_SYSTEM_CALLS = ("fspath", "_path_", "allocate_lock", "get_ident")

# By module and name. A stopwatch has no use but to time something; a calendar clock may also check a time stamp.
_STOPWATCHES = {
    ("time", f"{name}{unit}")
    for name in ("clock_gettime", "monotonic", "perf_counter", "process_time", "thread_time")
    for unit in ("", "_ns")
} | {("posix", "times"), ("nt", "times")}
_CALENDAR_CLOCKS = {("time", "time"), ("time", "time_ns"), (None, "datetime.now"), (None, "datetime.utcnow")}
_QUICK_CALLS, _QUICK_BYTES = 20, 10_000  # So much crosses the bridge in a few milliseconds.

_MEMORY = "a measure of the student's memory"
_METERS = {
    **{("sys", name): _MEMORY for name in ("getallocatedblocks", "getrefcount", "getsizeof")},
    **{("gc", name): _MEMORY for name in ("get_count", "get_objects", "get_referents", "get_referrers")},
    **{("_tracemalloc", name): _MEMORY for name in ("start", "get_traced_memory", "_get_traces")},
    ("resource", "getrusage"): "a measure of the student's process",
    **{("_signal", name): "a timer that interrupts the student's code" for name in ("alarm", "setitimer")},
}
_WATCHED_MODULES = {*_SYSTEM_MODULES, *(module for module, _ in _METERS)}
_DATE_METHODS = {"now", "today", "utcnow"}
_TRACE = "a trace of the student's code"
_TRACERS = ("bdb", "cProfile", "profile", "trace", "coverage")
_WATCHED_FUNCTIONS = {
    threading.active_count.__code__: "a count of the student's threads",
    threading.enumerate.__code__: "a list of the student's threads",
    logging.Logger.addHandler.__code__: "the log of the student's code",
}
_WATCHED_NAMES = {code.co_name for code in _WATCHED_FUNCTIONS}  # Hashing code is slow.
_CALLS_CHECKED_FOR_PATCHES = 10  # In each test.


class Monitor:
    """Its hooks slow everything down, so they are set for the reference's run alone."""

    def __init__(self, config: RunConfig, client: Client) -> None:
        self._config, self._client = config, client
        self._working_folder = os.getcwd()
        self._known_folders = (
            os.path.dirname(config.root),  # It holds all of this sandbox's folders.
            *(*library_path(), str(PACKAGE), sys.prefix, sys.base_prefix, "/dev", "/proc", "/sys"),
        )
        self._last_reading: tuple[CallLog, int] | None = None  # Of a clock: in which test, and after how many calls.
        self._uncopyable = client.codec.provided_state.uncopyable
        self._uncopyable_states: dict[str, str] = {}
        self.saw_only_answers = True
        self.outside_files: set[str] = set()

    def start(self) -> None:
        sys.addaudithook(self._on_audit_event)
        threading.setprofile(self._on_profile_event)
        sys.setprofile(self._on_profile_event)
        request = self._client.request

        def request_without_profile(*args: Any, **kwargs: Any) -> Any:
            """The bridge's own work is most of a run, and of no interest here."""
            profile = sys.getprofile()
            sys.setprofile(None)
            try:
                self._before_request()
                return request(*args, **kwargs)
            finally:
                sys.setprofile(profile)

        self._client.request = request_without_profile  # type: ignore[method-assign]

    def end_test(self) -> None:
        """`next(counter)` shows no argument to a profiler, but it does show in the counter's text."""
        for variable, value in self._uncopyable.items():
            if self._uncopyable_states.setdefault(variable, repr(value)) != repr(value):
                self._uncopyable_states[variable] = repr(value)
                self._refuse(f"the state of {variable}")

    def _refuse(self, what: str) -> None:
        self._client.call_log.cannot_cross = self._client.call_log.cannot_cross or what

    def _callers(self, frame: FrameType | None) -> list[str] | None:
        """The libraries through which a test has come to this frame, or None if it is the work of pytest or us."""
        libraries = []
        while frame is not None and not frame.f_code.co_filename.startswith(self._config.root):
            module = str(frame.f_globals.get("__name__"))
            if module.startswith(_MACHINERY):
                return None
            libraries.append(module.partition(".")[0])
            frame = frame.f_back
        return libraries if frame is not None or threading.current_thread() is not threading.main_thread() else None

    # What the interpreter reports: files, sockets, processes and the like.

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _HARMLESS_EVENTS:
            return
        path = _path_in(arguments) if event in ("open", "os.listdir", "os.scandir") else ""
        if event == "open" and path:
            self._note_opened(path, is_for_reading=not arguments[2] & (os.O_WRONLY | os.O_RDWR))
        libraries = self._callers(sys._getframe(1))
        if libraries is None:
            return
        self.saw_only_answers = False
        if event != "open" and path == self._config.modules:
            self._refuse("the list of the student's files")
        elif event in ("sys.settrace", "sys.setprofile") and (not libraries or libraries[-1] in _TRACERS):
            self._refuse(_TRACE)
        elif "psutil" in libraries:
            self._refuse("a measure of the student's process")

    def _note_opened(self, path: str, *, is_for_reading: bool) -> None:
        for folder in (self._working_folder, self._config.modules):
            name = path.removeprefix(folder + os.sep).replace(os.sep, "/")
            if name.endswith(".py") and module_name(name) in self._config.interface.names:
                self._refuse(f"the source of {name}")
        with contextlib.suppress(ValueError):
            path = importlib.util.source_from_cache(path)
        if is_for_reading and not path.startswith(self._known_folders) and os.path.isfile(path):
            self.outside_files.add(path)

    # Calls, among them those of clocks and meters, for which the interpreter has no audit event.

    def _on_profile_event(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            if function.__module__ in _WATCHED_MODULES or function.__name__ in _DATE_METHODS:
                self._on_builtin_call(frame, function)
            elif self._uncopyable:
                self._on_other_call(frame, function)
        elif event == "call" and frame.f_code.co_name in _WATCHED_NAMES and frame.f_code in _WATCHED_FUNCTIONS:
            self._on_watched_call(frame)

    def _on_watched_call(self, frame: FrameType) -> None:
        libraries = self._callers(frame.f_back)
        if libraries is not None and set(libraries) <= {"unittest"}:
            self._refuse(_WATCHED_FUNCTIONS[frame.f_code])

    def _on_other_call(self, frame: FrameType, function: Any) -> None:
        for variable, value in self._uncopyable.items():
            if function.__self__ is value and self._callers(frame) is not None:
                self._refuse(f"the state of {variable}")

    def _on_builtin_call(self, frame: FrameType, function: Any) -> None:
        module = function.__module__
        key = (module, function.__qualname__)
        is_system_call = module in _SYSTEM_MODULES and not function.__name__.startswith(_PURE_SYSTEM_CALLS)
        if not (is_system_call or key in _METERS or function.__name__ in _DATE_METHODS):
            return
        libraries = self._callers(frame)
        if libraries is None:
            return
        self.saw_only_answers = False
        if set(libraries) <= {"timeit", "tracemalloc", "signal"}:  # Other libraries read clocks for their own ends.
            if key in _METERS:
                self._refuse(f"{_METERS[key]} ({module.lstrip('_')}.{function.__name__})")
            elif key in _STOPWATCHES or key in _CALENDAR_CLOCKS:
                self._on_clock_reading(key)

    def _on_clock_reading(self, clock: tuple[Any, str]) -> None:
        call_log = self._client.call_log
        earlier, self._last_reading = self._last_reading, (call_log, len(call_log.exchanges))
        between = call_log.exchanges[earlier[1] :] if earlier and earlier[0] is call_log else []
        size = sum(len(request) + len(answer) for request, answer in between)
        is_quick = len(between) <= _QUICK_CALLS and size <= _QUICK_BYTES
        if between and not (clock in _CALENDAR_CLOCKS and is_quick):
            self._refuse(f"the time that the student's code takes ({'.'.join(filter(None, clock))})")

    def _before_request(self) -> None:
        """Look for what a test has patched by plain assignment, as in `time.sleep = fake`."""
        for variable, value in self._uncopyable.items():
            self._uncopyable_states.setdefault(variable, repr(value))
        if len(self._client.call_log.exchanges) >= _CALLS_CHECKED_FOR_PATCHES:
            return
        for module in {builtins, *self._standard_modules_in_use(sys._getframe())}:
            for name, value in vars(module).items():
                if self._is_a_tests_fake(value) and (module, name) not in FOLLOWED_PATCHES:
                    self._refuse(f"a patch of {module.__name__}.{name}")

    def _standard_modules_in_use(self, frame: FrameType | None) -> Iterator[ModuleType]:
        while frame is not None:
            if frame.f_code.co_filename.startswith(self._config.root):
                for value in (*frame.f_globals.values(), *frame.f_locals.values()):
                    if type(value) is ModuleType and value.__name__ in sys.stdlib_module_names:
                        yield value
            frame = frame.f_back

    def _is_a_tests_fake(self, value: Any) -> bool:
        if type(value) is FunctionType:
            return value.__code__.co_filename.startswith(self._config.root)
        return issubclass(type(value), mock.NonCallableMock)


def _path_in(arguments: tuple[Any, ...]) -> str:
    """The path that an audit event is about, or nothing if that is a file descriptor."""
    target = arguments[0]
    return os.path.abspath(os.fsdecode(target)) if isinstance(target, (str, bytes, os.PathLike)) else ""
