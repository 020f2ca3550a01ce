"""The messages of the bridge. They are data only: nothing that comes from a sandbox is unpickled or evaluated."""

import enum
from typing import Any

import msgspec
from msgspec import Struct

from harness.sandbox.frames import MalformedMessage

Encoded = Any  # A value as codec.py writes it.


class Op(enum.IntEnum):
    MARK = 0  # A test begins.
    IMPORT = 1  # With an argument, the module runs again: in its old namespace if that is true.
    GET = 2
    SET = 3
    DELETE = 4
    CALL = 5
    METHOD = 6
    OPERATOR = 7
    SCRIPT = 8  # Run a file in the module process, as `runpy` does.
    TYPED = 9  # What the test's standard input gave.
    PROGRAM = 10  # Run Python as a process of its own.
    SHARE = 11  # The test has imported this provided module, so its variables are kept the same from now on.
    DRAIN = 12  # The next many items of an iterator that the test is reading to its end.
    ALWAYS_EQUAL = 13  # Whether an object's `__eq__` says True without looking at anything.


class AnswerKind(enum.IntEnum):
    VALUE = 0
    RAISED = 1
    IS_METHOD = 2
    WANTS_INPUT = 3  # The call is not over: it goes on with a TYPED request.
    CANNOT_CROSS = 4
    FATAL = 5  # The module process is gone. The value says why.
    ABANDON = 6  # The grader wants no more of this test.


class Extras(Struct, omit_defaults=True):
    """What a message carries besides its value. Most carry none of it."""

    changed: list[tuple[int | str, list[Encoded]]] = []
    kept: list[tuple[int, str]] = []  # Objects of this exchange that the module goes on holding, with their keys.
    forgotten: list[str] = []
    variables: list[tuple[str, str, Encoded]] = []  # Of provided code: the key of their holder, a name and a new value.
    environment: dict[str, str | None] = {}
    random: list[int] = []
    folder: str = ""
    argv: list[str] = []
    depth: int = 0  # The recursion limit that the test has set, or -1 once it has put the usual one back.
    warned: list[Encoded] = []
    out: str = ""
    err: str = ""
    where: str = ""
    code: str = ""


class Request(Struct, array_like=True, omit_defaults=True):
    op: Op
    subject: Encoded = None
    name: str = ""
    args: list[Encoded] = []
    kwargs: dict[str, Encoded] = {}
    extras: Extras | None = None


class Answer(Struct, array_like=True, omit_defaults=True):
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


class CompiledBug(Struct, frozen=True):
    """The reference with one bug. The code is compiled by the grader, and only ever travels into a sandbox."""

    module: str
    function: str  # "name" or "Class.name".
    code: bytes
    replacement: str  # The function of `code` that stands in for it. Without one, `code` is the mutated module.
    alone: bool  # The module's other functions go on using the correct code. A mutant's `code` is then one function.


class HostSetup(Struct, frozen=True):
    interface: Interface
    folder: str  # Where the modules' files are.
    output_limit: int
    # Where the modules are secret, they arrive compiled instead of as files, and no answer says where it came from.
    compiled_reference: dict[str, bytes] | None = None
    bug_code: CompiledBug | None = None


# The first byte of a frame from the grader to a module process.
ONE, BATCH = b"1", b"B"

# Copying large values is our work, not the student's. These frames, which are no answers, say when it ends or begins.
UNPACKED = b"\x00"  # A large request has been read, and student code now runs.
PACKING = b"\x01"  # Student code has returned, and a large answer is being written.
LARGE_BYTES = 20_000
LARGE_ITEMS = 5_000

TOO_LARGE = "a value that is too large to copy"
UNREADABLE_ANSWER = "sent an answer that the grader cannot read"
TYPES_NOTHING = "the code asked for input, but this test types nothing"

# What a handle offers besides public names.
_BINARY = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()  # noqa: SIM905
COMPARING = frozenset(
    f"__{name}__"
    for name in (
        *("eq", "ne", "lt", "le", "gt", "ge", "contains"),
        *(prefix + name for name in _BINARY for prefix in ("", "r", "i")),
    )
)
OPERATORS = COMPARING | {
    f"__{name}__"
    for name in (
        *("hash", "bool", "len", "iter", "next", "reversed", "getitem", "setitem", "delitem", "call"),
        *("str", "repr", "format", "bytes", "int", "float", "complex", "index", "round", "floor", "ceil", "trunc"),
        *("neg", "pos", "abs", "invert", "enter", "exit"),
    )
}
COPYING = ("__copy__", "__deepcopy__")
_PUBLIC_ANYWAY = frozenset({"__doc__", "_asdict", "_replace", "_make", "_fields"})


def is_public(name: str) -> bool:
    return not name.startswith("_") or name in _PUBLIC_ANYWAY


pack = msgspec.msgpack.Encoder().encode
_request = msgspec.msgpack.Decoder(Request).decode
_answer = msgspec.msgpack.Decoder(Answer).decode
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
    """Without decoding it: after the array's header, a small number is one byte."""
    return request[1] if len(request) > 1 else None


def is_fatal(answer: bytes) -> bool:
    return op_of(answer) == AnswerKind.FATAL
