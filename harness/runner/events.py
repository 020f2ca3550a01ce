"""What the grader and a process that runs pytest say to each other."""

import enum
import hashlib

import msgspec
from msgspec import Struct

from harness.bridge.protocol.messages import UNREADABLE, Interface
from harness.records import Failure
from harness.runner.recipe import Recipe
from harness.sandbox.frames import MalformedMessage

# The first byte of each frame from that process. Only a request gets a reply.
REQUEST = b"R"
EVENT = b"E"

COLLECTION = ""  # Stands for a test's id while pytest imports the test files.

# The doubts that a cross-check's process may have about a test.
REFUSED = "the sandbox refused the test something"
RANDOM = "it uses random numbers, which can differ between the two runs"

_FULL_ALLOWANCES_PER_FILE = 10  # A student's whole file may make this many times `max_calls` calls.
_SMALLEST_ALLOWANCE = 100  # What each further test still gets after that.


class RunConfig(Struct, frozen=True, kw_only=True):
    """The first message to a test process: which tests to run, and how."""

    interface: Interface
    root: str  # pytest's root folder. Code whose file lies in it is a test's.
    paths: tuple[str, ...]  # The files or folders of the tests to run.
    modules: str  # The folder of the provided files, and of the student's where they are imported directly.
    import_path: tuple[str, ...] = ()
    stand_in_modules: tuple[str, ...] = ()  # The modules that lie across the bridge.
    together: tuple[str, ...] = ()  # For a cross-check: the files that grading runs with the student's code.
    by_student: bool = False  # The tests are the student's.
    faces_compiled_reference: bool = False  # An instructor's tests are run on a bug, or on the reference without one.
    explain: bool = True  # Rewrite assertions and describe failures.
    monitored: bool = False  # Find out what the tests see besides their calls' answers. For the reference's run.
    followed_variables: frozenset[str] | None = None  # The provided ones that student code may change; None is all.
    max_cases: int | None = None
    already_ended: frozenset[str] = frozenset()  # The tests to leave out, after a restart.
    backwards: bool = False
    salt: str = ""  # It is part of every seed of `random`.
    seeds_by_position: bool = False  # A test's random numbers depend on its place in the file, and not on its name.
    traced_files: tuple[str, ...] = ()  # Files whose functions the tests may call `max_calls` times.
    max_calls: int = 0
    tracing_switches: frozenset[str] = frozenset()  # At each of these tests, tracing stops or starts again.
    trace_lines: bool = False  # Also find the lines of the traced files that never run.

    @property
    def is_bridged_suite(self) -> bool:
        """Whether these are an instructor's tests with the modules behind the bridge, so no student code runs here."""
        return bool(self.stand_in_modules) and not self.by_student


class Case(Struct, frozen=True):
    """One pytest item: a test function, or one of its cases."""

    id: str
    title: str = ""
    weight: str = "1"
    time_limit: str = ""  # The argument of its `time_limit` mark, if it has one.

    @property
    def function(self) -> str:
        """The id without its parameters: "test_a.py::test_sum" for "test_a.py::test_sum[1-2]"."""
        path, separator, name = self.id.partition("::")
        return path + separator + name.partition("[")[0]

    @property
    def parameters(self) -> str:
        """What the id has between its brackets, if it has any."""
        return self.id[len(self.function) + 1 : -1]


class Ending(enum.Enum):
    """The way in which one case ended."""

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    EXPECTED_FAILURE = "failed, as its xfail mark expects"
    CUT_SHORT = "cut short"
    TIMED_OUT = "timed out"
    CRASHED = "crashed"


class Collected(Struct, frozen=True, tag=0):
    """The event that pytest has imported the test files and found these cases."""

    cases: list[Case]
    errors: dict[str, Failure]  # By the file or class that could not be collected.


class Started(Struct, frozen=True, tag=1):
    """The event that a case begins."""

    id: str
    mark: bytes  # The request that tells the module process so.


class Finished(Struct, frozen=True, tag=2):
    """The event that the current case has ended, and the record of how."""

    ending: Ending
    failure: Failure | None = None
    recipe: Recipe | None = None  # For the failure's calls.
    by_assertion: bool = False  # The test itself objected, rather than being hit by an exception.
    cannot_cross: str = ""  # What the test needed that the bridge cannot carry.
    foreign: str = ""  # The type of a result that is neither a value that can be copied nor the module's own.
    doubt: str = ""  # Why the bridge and plain pytest might disagree on this test.
    changed_variables: frozenset[str] = frozenset()  # The provided ones that either side has changed so far.

    @property
    def is_failure(self) -> bool:
        return self.ending is Ending.FAILED or self.was_stopped

    @property
    def was_stopped(self) -> bool:
        return self.ending in (Ending.TIMED_OUT, Ending.CRASHED)


class Done(Struct, frozen=True, tag=3):
    """The last event of a test process."""

    unrun_lines: dict[str, tuple[int, ...]] = {}
    error: str = ""  # pytest itself gave up.
    saw_only_answers: bool = False  # Known for a monitored run only, as are the outside files.
    outside_files: frozenset[str] = frozenset()  # Those that the tests read beyond the assignment and Python.


class WantsDisplay(Struct, frozen=True, tag=4):
    """The event that something is opening a window, and this process has no display."""


class TooManyCases(Struct, frozen=True, tag=5):
    """The event that the test file has more than `max_cases` cases."""


Event = Collected | Started | Finished | Done | WantsDisplay | TooManyCases
read_run_config = msgspec.msgpack.Decoder(RunConfig).decode
_decode_event = msgspec.msgpack.Decoder(Event).decode


def read_event(frame: bytes) -> Event:
    try:
        event: Event = _decode_event(frame)
    except UNREADABLE as error:
        raise MalformedMessage(str(error)) from None
    return event


def label_of(case: str) -> str:
    """What student code may know a test by: it gives away nothing of its name."""
    return hashlib.blake2b(case.encode(), digest_size=5).hexdigest()


def call_allowance(max_calls: int, used: int) -> int:
    """How many calls a student's next test may make, after the earlier tests have made `used`.

    Tests that make very many calls use up the file's share, but there is always enough left for an ordinary test.
    """
    left_for_file = _FULL_ALLOWANCES_PER_FILE * max_calls - used
    return min(max_calls, max(_SMALLEST_ALLOWANCE, left_for_file))
