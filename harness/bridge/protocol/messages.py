"""The messages of the bridge. They are data only: nothing that comes from a sandbox is unpickled or evaluated."""

import enum
import struct
from typing import Any

import msgspec
from msgspec import Struct

from harness.sandbox.frames import MalformedMessage

Encoded = Any  # A value as codec.py writes it.


class Op(enum.IntEnum):
    """What a request asks the module process to do. The list is closed: nothing else can be asked."""

    MARK = 0  # A test begins.
    IMPORT = 1  # With an argument, the module runs again: in its old namespace if that is true.
    GET = 2  # Read an attribute.
    SET = 3
    DELETE = 4
    CALL = 5  # Call a class.
    METHOD = 6  # Call a function of a module, or a method, by its name.
    OPERATOR = 7  # Apply one of the operators that handles.py lists.
    SCRIPT = 8  # Run a file in the module process, as `runpy` does.
    TYPED = 9  # What the test's standard input gave.
    PROGRAM = 10  # Run Python as a process of its own.
    SHARE = 11  # The test has imported this provided module, so its variables are kept the same from now on.
    DRAIN = 12  # The next many items of an iterator that the test is reading to its end.
    ALWAYS_EQUAL = 13  # Whether an object's `__eq__` says True without looking at anything.
    RETURNED = 14  # What a callback gave.
    THREW = 15  # What it raised.
    PATCH = 16  # As SET, or without a value as DELETE, but it can be undone.
    UNPATCH = 17
    INSPECT = 18  # Ask one of the questions that inspection.py lists.
    AWAIT = 19  # Make a task of the subject, under the number that is given.
    CANCEL = 20  # Cancel the task of this number.
    RUN_LOOP = 21  # Let the tasks run.


class AnswerKind(enum.IntEnum):
    """How a request turned out, which says what the answer's value means."""

    VALUE = 0
    RAISED = 1
    IS_METHOD = 2  # The attribute is a function or method, which the test can call by its name.
    WANTS_INPUT = 3  # The call is not over: it goes on with a TYPED request.
    CANNOT_CROSS = 4  # The value says what could not.
    FATAL = 5  # The module process is gone. The value says why.
    ABANDON = 6  # The grader wants no more of this test.
    CALLS_BACK = 7  # The call goes on with RETURNED or THREW. Any other requests before that are the callback's own.


OPS_THAT_RESUME = (Op.TYPED, Op.RETURNED, Op.THREW)  # Each goes on with a call that has been answered for now.

USUAL_DEPTH = -1  # As `Extras.depth`: the test has put the usual recursion limit back.


class Extras(Struct, omit_defaults=True):
    """What a message carries besides its value. Most carry none of it."""

    # Shared objects (see shared_objects.py).
    changed: list[tuple[int | str, list[Encoded]]] = []  # Each one's key and new contents.
    kept: list[tuple[int, str]] = []  # Objects of this exchange that the module goes on holding, with their keys.
    forgotten: list[str] = []  # The keys of those that the test has let go of.
    # Variables of provided code (see provided_state.py): the key of their holder, a name and a new value.
    variables: list[tuple[str, str, Encoded]] = []
    # Changes to the state of the process.
    environment: dict[str, str | None] = {}  # None for a variable that was removed.
    random: list[int] = []
    numpy_random: bytes = b""
    folder: str = ""  # The working folder, or "." for the one that the process started in.
    argv: list[str] = []
    depth: int = 0  # The recursion limit that the test has set, or USUAL_DEPTH.
    loop: int = 0  # The number of the event loop that is running in the test, if one is.
    # What the call warned of and printed.
    warned: list[Encoded] = []
    out: str = ""
    err: str = ""
    # The line at which the call raised or was stopped, as in a Location.
    where: str = ""
    code: str = ""
    callers: str = ""


class Request(Struct, array_like=True, omit_defaults=True):
    """A message from the test process: one operation on a module, class or object (the subject)."""

    op: Op
    subject: Encoded = None
    name: str = ""
    args: list[Encoded] = []
    kwargs: dict[str, Encoded] = {}
    extras: Extras | None = None


class Answer(Struct, array_like=True, omit_defaults=True):
    """The message that comes back for one request."""

    kind: AnswerKind
    value: Encoded = None
    extras: Extras | None = None


class Interface(Struct, frozen=True):
    """What an assignment's modules look like from outside. It holds no code."""

    provided: tuple[str, ...]  # Modules that both sides import.
    names: dict[str, tuple[str, ...]]  # By submitted module: the public names that it defines.
    imported: dict[str, tuple[str, ...]]  # The same for names that it takes from the assignment's other modules.
    classes: tuple[str, ...]
    packages: tuple[str, ...]
    notebooks: tuple[str, ...] = ()  # The submitted modules whose files are notebooks.

    def file_of(self, module: str) -> str:
        """The path of a module that is not a package."""
        stem = module.replace(".", "/")
        if module in self.notebooks:
            return f"{stem}.ipynb"
        return f"{stem}.py"


class PlantingPoint(Struct, frozen=True):
    """The moment in a module's import at which a bug comes in. Until then, a process is the same with it or without."""

    module: str
    is_after_module: bool  # The module's correct code runs first. Otherwise the bug's runs in its place.


class CompiledBug(Struct, frozen=True):
    """The reference with one bug. The code is compiled by the grader, and only ever travels into a sandbox."""

    module: str
    function: str  # "name" or "Class.name".
    code: bytes
    replacement: str  # The function of `code` that stands in for it. Without one, `code` is the mutated module.
    alone: bool  # The module's other functions go on using the correct code. A mutant's `code` is then one function.

    @property
    def is_whole_module(self) -> bool:
        return not (self.alone or self.replacement)

    @property
    def planting_point(self) -> PlantingPoint:
        return PlantingPoint(self.module, is_after_module=not self.is_whole_module)


class HostSetup(Struct, frozen=True):
    """The first message to a module process, which says what it is to hold."""

    interface: Interface
    folder: str  # Where the modules' files are.
    output_limit: int
    # The reference arrives compiled instead of as files, and then no answer says which line it came from.
    compiled_reference: dict[str, bytes] | None = None
    bug_code: CompiledBug | None = None
    salt: str = ""  # It is part of every seed of `random`.
    fork_at: PlantingPoint | None = None  # There the process waits to be sent bugs, and makes a copy for each.


# The first byte of a frame from the grader to a module process.
ONE = b"1"  # One request follows.
BATCH = b"B"  # A list of requests follows, and the answers go back as one list.
END_FORK = b"X"  # The whole frame: this copy of the process has done its work.

# Copying large values is our work, not the student's. These frames, which are no answers, say when it ends or begins.
UNPACKED = b"\x00"  # A large request has been read, and student code now runs.
PACKING = b"\x01"  # Student code has returned, and a large answer is being written.
SPENT = b"\x02"  # A callback follows. The rest of the frame is the CPU time that the call has used so far.
_SECONDS = struct.Struct("!d")
LARGE_BYTES = 20_000
LARGE_ITEMS = 5_000

READY_TO_FORK = b"\x03"  # The process has reached `HostSetup.fork_at`, or its latest copy has ended.

TOO_LARGE = "a value that is too large to copy"
UNREADABLE_ANSWER = "sent an answer that the grader cannot read"
TYPES_NOTHING = "the code asked for input, but this test types nothing"

_PUBLIC_ANYWAY = frozenset({"__doc__", "_asdict", "_replace", "_make", "_fields"})


def is_public(name: str) -> bool:
    """Whether a test may reach an attribute of this name across the bridge."""
    return not name.startswith("_") or name in _PUBLIC_ANYWAY


pack = msgspec.msgpack.Encoder().encode
_request = msgspec.msgpack.Decoder(Request).decode
_answer = msgspec.msgpack.Decoder(Answer).decode
read_host_setup = msgspec.msgpack.Decoder(HostSetup).decode
_batch = msgspec.msgpack.Decoder(list[bytes]).decode
UNREADABLE = (msgspec.MsgspecError, RecursionError, ValueError, TypeError, OverflowError, MemoryError)


def read_request(frame: bytes) -> Request:
    try:
        return _request(frame)
    except UNREADABLE as error:
        raise MalformedMessage(str(error)) from None


def read_answer(frame: bytes) -> Answer:
    try:
        return _answer(frame)
    except UNREADABLE as error:
        raise MalformedMessage(str(error)) from None


def read_batch(frame: bytes) -> list[bytes]:
    try:
        return _batch(frame)
    except UNREADABLE as error:
        raise MalformedMessage(str(error)) from None


def op_of(request: bytes) -> int | None:
    """A request's Op, or an answer's kind, read without decoding the message."""
    if len(request) < 2:
        return None
    return request[1]  # After the array's header, a small number is one byte.


def is_announcement(frame: bytes) -> bool:
    return frame in (UNPACKED, PACKING) or seconds_spent(frame) is not None


def spent_frame(seconds: float) -> bytes:
    return SPENT + _SECONDS.pack(seconds)


def seconds_spent(frame: bytes) -> float | None:
    """The time in a SPENT frame, or None for any other."""
    if frame[:1] != SPENT or len(frame) != 1 + _SECONDS.size:
        return None
    return float(_SECONDS.unpack(frame[1:])[0])


def is_fatal(answer: bytes) -> bool:
    return op_of(answer) == AnswerKind.FATAL
