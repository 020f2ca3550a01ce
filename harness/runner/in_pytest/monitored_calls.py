"""The tables of the monitor: which events and calls let a test see something besides its calls' answers.

A text in these tables completes the sentence "The test cannot work with ...".
"""

import logging
import threading

# A built-in function's module and qualified name. A method has no module.
BuiltinName = tuple[str | None, str]

STUDENTS_LOG = "the log of the student's code"
STUDENTS_PROCESS = "a measure of the student's process"
_STUDENTS_MEMORY = "a measure of the student's memory"
_INTERRUPTING_TIMER = "a timer that interrupts the student's code"

# Audit events that show a test nothing of the world outside it.
HARMLESS_EVENTS = frozenset(
    {
        "array.__new__",
        "builtins.id",
        "builtins.input",
        "builtins.input/result",
        "code.__new__",
        "compile",
        "exec",
        "function.__new__",
        "import",
        "object.__delattr__",
        "object.__getattr__",
        "object.__setattr__",
        "pickle.find_class",
        "sys._getframe",
        "sys._getframemodulename",
    }
)
EVENTS_WITH_A_PATH = ("open", "os.listdir", "os.scandir")
TRACING_EVENTS = ("sys.settrace", "sys.setprofile")
TRACING_LIBRARIES = ("bdb", "cProfile", "profile", "trace", "coverage")

# Any function of these modules may show something, unless its name starts as one of the pure ones does.
SYSTEM_MODULES = ("posix", "nt", "time", "select", "resource", "fcntl", "_signal", "_thread", "_winapi")
PURE_SYSTEM_CALLS = ("fspath", "_path_", "allocate_lock", "get_ident")
DATE_METHODS = {"now", "today", "utcnow"}

# A stopwatch has no use but to time something; a calendar clock may also check a time stamp.
STOPWATCHES: set[BuiltinName] = {
    ("time", "clock_gettime"),
    ("time", "clock_gettime_ns"),
    ("time", "monotonic"),
    ("time", "monotonic_ns"),
    ("time", "perf_counter"),
    ("time", "perf_counter_ns"),
    ("time", "process_time"),
    ("time", "process_time_ns"),
    ("time", "thread_time"),
    ("time", "thread_time_ns"),
    ("posix", "times"),
    ("nt", "times"),
}
CALENDAR_CLOCKS: set[BuiltinName] = {
    ("time", "time"),
    ("time", "time_ns"),
    (None, "datetime.now"),
    (None, "datetime.utcnow"),
}

# Built-in functions that measure or interrupt the process in which they are called.
METERS: dict[BuiltinName, str] = {
    ("sys", "getallocatedblocks"): _STUDENTS_MEMORY,
    ("sys", "getrefcount"): _STUDENTS_MEMORY,
    ("sys", "getsizeof"): _STUDENTS_MEMORY,
    ("gc", "get_count"): _STUDENTS_MEMORY,
    ("gc", "get_objects"): _STUDENTS_MEMORY,
    ("gc", "get_referents"): _STUDENTS_MEMORY,
    ("gc", "get_referrers"): _STUDENTS_MEMORY,
    ("_tracemalloc", "start"): _STUDENTS_MEMORY,
    ("_tracemalloc", "get_traced_memory"): _STUDENTS_MEMORY,
    ("_tracemalloc", "_get_traces"): _STUDENTS_MEMORY,
    ("resource", "getrusage"): STUDENTS_PROCESS,
    ("_signal", "alarm"): _INTERRUPTING_TIMER,
    ("_signal", "setitimer"): _INTERRUPTING_TIMER,
}
MONITORED_MODULES = set(SYSTEM_MODULES) | {module for module, _ in METERS}

# These use clocks and meters on behalf of their caller. Other libraries read clocks for their own ends.
MEASURING_LIBRARIES = {"timeit", "tracemalloc", "signal"}

# Functions written in Python that look at their own process, by code object.
MONITORED_FUNCTIONS = {
    threading.active_count.__code__: "a count of the student's threads",
    threading.enumerate.__code__: "a list of the student's threads",
    logging.Logger.addHandler.__code__: STUDENTS_LOG,
}
MONITORED_FUNCTION_NAMES = {code.co_name for code in MONITORED_FUNCTIONS}  # Looked at first: hashing code is slow.
