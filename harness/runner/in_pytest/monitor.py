"""Watches a suite run on the reference, to find out what its tests see besides the answers to their calls.

There are three findings. A suite that saw nothing else may be judged by replaying its calls. A test that measures or
changes its own process, in the belief that student code runs there, is refused until it is listed under `together`.
And a file that a test reads outside the assignment is noted, so that a change to it makes the results stale.
"""

import builtins
import contextlib
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple
from unittest import mock

from harness.bridge.protocol.messages import Op
from harness.bridge.test_side.call_log import CallLog
from harness.bridge.test_side.client import Client
from harness.files import PACKAGE, module_name
from harness.runner.events import RunConfig
from harness.runner.in_pytest.monitored_calls import (
    CALENDAR_CLOCKS,
    DATE_METHODS,
    EVENTS_WITH_A_PATH,
    HARMLESS_EVENTS,
    MEASURING_LIBRARIES,
    METERS,
    MONITORED_FUNCTION_NAMES,
    MONITORED_FUNCTIONS,
    MONITORED_MODULES,
    PURE_SYSTEM_CALLS,
    STOPWATCHES,
    STUDENTS_PROCESS,
    SYSTEM_MODULES,
    TRACING_EVENTS,
    TRACING_LIBRARIES,
    BuiltinName,
)
from harness.runner.in_pytest.patch_guard import FOLLOWED_PATCHES, is_forwarded
from harness.sandbox.folders import library_path

# What is done below a module whose name starts so is not a test's doing. pytest itself is called by the first.
_HARNESS_AND_IMPORT_MODULES = ("harness.", "importlib._bootstrap", "_frozen_importlib")

# This much crosses the bridge in a few milliseconds.
_QUICK_CALLS = 20
_QUICK_BYTES = 10_000

_CALLS_CHECKED_FOR_PATCHES = 10  # In each test.


class _ClockReading(NamedTuple):
    """The moment at which a test read a clock."""

    call_log: CallLog  # That test's.
    calls_before: int


class Monitor:
    """A set of audit and profile hooks that notice what tests do besides their calls across the bridge.

    They slow everything down, so they are set for the reference's run alone.
    """

    def __init__(self, config: RunConfig, client: Client) -> None:
        self._config = config
        self._client = client
        self._working_folder = os.getcwd()
        self._known_folders = (
            os.path.dirname(config.root),  # It holds all of this sandbox's folders.
            *library_path(),
            str(PACKAGE),
            sys.prefix,
            sys.base_prefix,
            "/dev",
            "/proc",
            "/sys",
        )
        self._last_reading: _ClockReading | None = None
        # The provided variables that the bridge cannot keep the same on both sides, and the last `repr` of each.
        self._uncopyable = client.codec.provided_state.uncopyable
        self._uncopyable_states: dict[str, str] = {}
        self.saw_only_answers = True
        self.outside_files: set[str] = set()

    def start(self) -> None:
        """Set the hooks, for the rest of the process's life."""
        sys.addaudithook(self._on_audit_event)
        threading.setprofile(self._on_profile_event)
        sys.setprofile(self._on_profile_event)
        request = self._client.request

        def request_without_profile(op: Op, *args: Any, **kwargs: Any) -> Any:
            """The bridge's own work is most of a run, and of no interest here."""
            profile = sys.getprofile()
            sys.setprofile(None)
            try:
                if op not in (Op.PATCH, Op.UNPATCH):  # Only one side has the patch just now.
                    self._before_request()
                return request(op, *args, **kwargs)
            finally:
                sys.setprofile(profile)

        self._client.request = request_without_profile  # type: ignore[method-assign]
        self._client.callbacks.surroundings.append(self._with_profile)

    @contextlib.contextmanager
    def _with_profile(self) -> Iterator[None]:
        """A callback is the test's code again."""
        sys.setprofile(self._on_profile_event)
        try:
            yield
        finally:
            sys.setprofile(None)

    def end_test(self) -> None:
        """Refuse the test if it has changed an uncopyable variable.

        `next(counter)` shows no argument to a profiler, but it does show in the counter's text.
        """
        for variable, value in self._uncopyable.items():
            earlier_state = self._uncopyable_states.setdefault(variable, repr(value))
            if earlier_state != repr(value):
                self._uncopyable_states[variable] = repr(value)
                self._refuse(f"the state of {variable}")

    def _refuse(self, what: str) -> None:
        """Fail the current test once it ends. Only the first reason is kept."""
        call_log = self._client.call_log
        call_log.cannot_cross = call_log.cannot_cross or what

    def _libraries_from_test(self, frame: FrameType | None) -> list[str] | None:
        """The libraries through which a test has come to this frame, innermost first.

        Returns None if the frame is the work of pytest or of the harness.
        """
        libraries: list[str] = []
        while frame is not None:
            if frame.f_code.co_filename.startswith(self._config.root):
                return libraries
            module = str(frame.f_globals.get("__name__"))
            if module.startswith(_HARNESS_AND_IMPORT_MODULES):
                return None
            libraries.append(module.partition(".")[0])
            frame = frame.f_back
        if threading.current_thread() is threading.main_thread():
            return None
        return libraries  # A thread that a test has started need not have a frame of the test's.

    # What the interpreter reports: files, sockets, processes and the like.

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in HARMLESS_EVENTS:
            return
        path = _path_in(arguments) if event in EVENTS_WITH_A_PATH else ""
        if event == "open" and path:
            flags = arguments[2]
            self._note_opened(path, is_for_reading=not flags & (os.O_WRONLY | os.O_RDWR))
        libraries = self._libraries_from_test(sys._getframe(1))
        if libraries is None:
            return
        self.saw_only_answers = False
        if event != "open" and path == self._config.modules:
            self._refuse("the list of the student's files")
        elif event in TRACING_EVENTS and (not libraries or libraries[-1] in TRACING_LIBRARIES):
            self._refuse("a trace of the student's code")
        elif "psutil" in libraries:
            self._refuse(STUDENTS_PROCESS)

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
            if function.__module__ in MONITORED_MODULES or function.__name__ in DATE_METHODS:
                self._on_monitored_builtin(frame, function)
            elif self._uncopyable:
                self._on_other_builtin(frame, function)
        elif event == "call":
            code = frame.f_code
            if code.co_name in MONITORED_FUNCTION_NAMES and code in MONITORED_FUNCTIONS:
                self._on_monitored_function(frame)

    def _on_monitored_function(self, frame: FrameType) -> None:
        libraries = self._libraries_from_test(frame.f_back)
        if libraries is not None and set(libraries) <= {"unittest"}:
            self._refuse(MONITORED_FUNCTIONS[frame.f_code])

    def _on_other_builtin(self, frame: FrameType, function: Any) -> None:
        """Refuse a test that calls a method of an uncopyable variable."""
        for variable, value in self._uncopyable.items():
            if function.__self__ is value and self._libraries_from_test(frame) is not None:
                self._refuse(f"the state of {variable}")

    def _on_monitored_builtin(self, frame: FrameType, function: Any) -> None:
        module = function.__module__
        name = (module, function.__qualname__)
        is_system_call = module in SYSTEM_MODULES and not function.__name__.startswith(PURE_SYSTEM_CALLS)
        if not (is_system_call or name in METERS or function.__name__ in DATE_METHODS):
            return
        libraries = self._libraries_from_test(frame)
        if libraries is None:
            return
        self.saw_only_answers = False
        if set(libraries) <= MEASURING_LIBRARIES:
            if name in METERS:
                self._refuse(f"{METERS[name]} ({module.lstrip('_')}.{function.__name__})")
            elif name in STOPWATCHES or name in CALENDAR_CLOCKS:
                self._on_clock_reading(name)

    def _on_clock_reading(self, clock: BuiltinName) -> None:
        """Refuse a test that reads a clock on both sides of a call, unless that could be to check a time stamp."""
        call_log = self._client.call_log
        earlier = self._last_reading
        self._last_reading = _ClockReading(call_log, len(call_log.exchanges))
        if earlier is None or earlier.call_log is not call_log:
            return
        calls_between = call_log.exchanges[earlier.calls_before :]
        if not calls_between:
            return
        size = sum(len(request) + len(answer) for request, answer in calls_between)
        is_quick = len(calls_between) <= _QUICK_CALLS and size <= _QUICK_BYTES
        if clock in CALENDAR_CLOCKS and is_quick:
            return
        clock_name = ".".join(filter(None, clock))
        self._refuse(f"the time that the student's code takes ({clock_name})")

    # Patches that are made by assignment, as in `time.sleep = fake`, which the patch guard does not see.

    def _before_request(self) -> None:
        for variable, value in self._uncopyable.items():
            self._uncopyable_states.setdefault(variable, repr(value))
        if len(self._client.call_log.exchanges) < _CALLS_CHECKED_FOR_PATCHES:
            self._refuse_assigned_patches()

    def _refuse_assigned_patches(self) -> None:
        for module in {builtins, *self._standard_modules_in_use(sys._getframe())}:
            for name, value in vars(module).items():
                if self._is_a_tests_fake(value) and not self._reaches_the_module(module, name):
                    self._refuse(f"a patch of {module.__name__}.{name}")

    def _reaches_the_module(self, module: ModuleType, name: str) -> bool:
        if is_forwarded(module, name):
            return self._client.patches.covers(None, f"{module.__name__}.{name}")
        return (module, name) in FOLLOWED_PATCHES

    def _standard_modules_in_use(self, frame: FrameType | None) -> Iterator[ModuleType]:
        """The modules of the standard library that the test's code on this stack has in a variable."""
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
    if not isinstance(target, (str, bytes, os.PathLike)):
        return ""
    return os.path.abspath(os.fsdecode(target))
