"""The test process's end of the bridge: sends each request, and turns its answer into a result or an exception."""

import builtins
import contextlib
import inspect
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NoReturn

from harness.bridge import chance
from harness.bridge.codec import CannotCross
from harness.bridge.messages import Answer, Extras, Interface, Kind, Op, Request, clean, pack, read_answer
from harness.bridge.modules import StandInModules
from harness.bridge.standins import Method, StandIns
from harness.sandbox.wire import Garbled

_PRINTED_LIMIT = 4000


class Interrupted(BaseException):
    """The test cannot go on: the module process is gone, or the grader has cut the test short."""


@dataclass
class Trail:
    """What happened across the bridge during one test, kept to explain a failure."""

    exchanges: list[tuple[bytes, bytes]] = field(default_factory=list)
    printed: str = ""
    place: tuple[str, str] = ("", "")  # Where the module last raised or was stopped.
    raised: BaseException | None = None
    interruption: str = ""
    cannot_cross: str = ""
    lost_patch: str = ""  # One that a student's test made, and that the module process knows nothing of.
    import_problem: str = ""


class Client:
    def __init__(self, interface: Interface, ask: Callable[[bytes], bytes], folder: str) -> None:
        self._ask = ask
        self.codec = StandIns(interface, self)
        self.modules = StandInModules(self, interface, folder)
        self.trail = Trail()
        self.muted = False  # Set while pytest describes objects, which must not call student code.
        self.collecting = True
        self.last_result = 0
        self._test = ""
        self._methods: dict[tuple[int, str], Method] = {}
        self._known_methods: set[tuple[int, str]] = set()
        self._chance = chance.Chance("test", self._seeded)
        self._random: list[int] | None = None  # Once a test has seeded `random`, both sides share its state.
        self._seeded_for_good = False
        self.in_shared_fixture = self.in_test_body = False
        self._home = self._folder = os.getcwd()
        self._argv = list(sys.argv)
        self._usual_depth = self._depth = sys.getrecursionlimit()
        self.moves_around = False  # Whether tests may change folder, arguments or recursion limit; checking costs time.

    def _seeded(self) -> None:
        self._random = []
        self._seeded_for_good |= self.collecting or self.in_shared_fixture

    def begin_test(self, label: str) -> bytes:
        """Start a test, and return the request that tells the module process so."""
        self.trail, self.collecting, self._test = Trail(), False, label
        self._known_methods.clear()
        self.codec.begin_test()
        if not self._seeded_for_good:
            self._random = None
            self._chance.restart(label)
        request = Request(Op.MARK, None, label, [not self._seeded_for_good])
        if self.codec.sharing.has_lasting and (forgotten := self.codec.sharing.abandoned()):
            request.extras = Extras(forgotten=forgotten)
        return pack(request)

    @contextlib.contextmanager
    def quiet(self) -> Iterator[None]:
        before, self.muted = self.muted, True
        try:
            yield
        finally:
            self.muted = before

    @contextlib.contextmanager
    def capturing(self) -> Iterator[tuple[io.StringIO, io.StringIO]]:
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
            yield out, err

    def interrupt(self, reason: str) -> NoReturn:
        self.codec.sharing.finish([])
        self.trail.interruption = reason
        raise Interrupted(reason) from None

    def module(self, name: str) -> ModuleType:
        return self.modules.get(name)

    def method(self, subject: Any, name: str) -> Method:
        key = (id(subject), name)
        if key not in self._methods:
            self._methods[key] = Method(self, subject, name)
        return self._methods[key]

    def attribute(self, subject: Any, name: str) -> Any:
        key = (id(subject if isinstance(subject, (type, ModuleType)) else type(subject)), name)
        if key not in self._known_methods:
            value = self.request(Op.GET, subject, name)
            if value is not Kind.IS_METHOD:
                return value
            self._known_methods.add(key)
        return self.method(subject, name)

    def request(self, op: Op, subject: Any, name: str, args: Any = (), kwargs: Any = None) -> Any:
        if self.muted:
            raise RuntimeError("not available while a failure is described")
        trail, codec = self.trail, self.codec
        if trail.interruption:
            # The test swallowed the first one. unittest's subTest lets only a KeyboardInterrupt through.
            raise (KeyboardInterrupt if self.in_test_body else Interrupted)(trail.interruption)
        try:
            frame = self._write(op, subject, name, args, kwargs)
            answer = self._exchange(frame)
            while answer.kind is Kind.WANTS_INPUT:
                answer = self._supply_input(answer)
            value = self._read(answer)
        except CannotCross as refusal:
            trail.cannot_cross = trail.cannot_cross or str(refusal)
            codec.sharing.finish([])
            raise
        except Garbled:
            self.interrupt("sent an answer that the grader cannot read")
        if answer.kind is Kind.RAISED:
            trail.raised = value
            raise value
        self.last_result = id(value)
        return value

    def _write(self, op: Op, subject: Any, name: str, args: Any, kwargs: Any) -> bytes:
        codec = self.codec
        try:
            request = Request(op, codec.encode(subject), name, codec.encode_all(args))
            if kwargs:
                request.kwargs = {key: codec.encode(value) for key, value in kwargs.items()}
            if codec.sharing.has_lasting or self._random is not None or self.moves_around:
                request.extras = self._extras()
            return pack(request)
        except RecursionError:
            raise CannotCross("a value that is nested too deeply") from None
        except Exception:
            codec.sharing.finish([])
            raise

    def _extras(self) -> Extras | None:
        extras = Extras(changed=self.codec.changes(), forgotten=self.codec.sharing.abandoned(f"{self._test}."))
        if self._random is not None and (state := chance.current_state()) != self._random:
            self._random = extras.random = state
        if self.moves_around:
            if (folder := os.getcwd()) != self._folder:
                self._folder, extras.folder = folder, os.curdir if folder == self._home else folder
            if sys.argv != self._argv:
                self._argv = extras.argv = [str(word) for word in sys.argv]
            if (depth := sys.getrecursionlimit()) != self._depth:
                self._depth, extras.depth = depth, -1 if depth == self._usual_depth else depth
        return extras if extras != Extras() else None

    def _exchange(self, frame: bytes) -> Answer:
        reply = self._ask(frame)
        self.trail.exchanges.append((frame, reply))
        answer = read_answer(reply)
        if extras := answer.extras:
            if extras.out or extras.err:
                sys.stdout.write(extras.out)
                sys.stderr.write(extras.err)
                self.trail.printed = (self.trail.printed + extras.out + extras.err)[-_PRINTED_LIMIT:]
            if extras.where:
                self.trail.place = (extras.where, extras.code)
        return answer

    def _read(self, answer: Answer) -> Any:
        kind, codec = answer.kind, self.codec
        if kind is Kind.FATAL or kind is Kind.ABANDON:
            self.interrupt(str(answer.value))
        if kind is Kind.CANNOT_CROSS:
            raise CannotCross(str(answer.value))
        value = Kind.IS_METHOD if kind is Kind.IS_METHOD else codec.decode(answer.value)
        if kind is Kind.RAISED and not isinstance(value, BaseException):
            raise Garbled("what was raised is no exception")
        extras = answer.extras
        if extras is None:
            codec.sharing.finish([])
            return value
        warned = codec.decode_all(extras.warned)
        if not all(isinstance(warning, Warning) for warning in warned):
            raise Garbled("what was warned of is no warning")
        codec.apply(extras.changed)
        try:
            codec.sharing.finish(extras.kept)
            if extras.random and self._random is not None:
                chance.adopt_state(extras.random)
                self._random = extras.random
        except (IndexError, ValueError, OverflowError, TypeError) as error:
            raise Garbled(str(error)) from None
        for warning in warned:
            self.trail.raised = warning  # It is, if the test has turned warnings into errors.
            warnings.warn(warning, stacklevel=1)
        return value

    def _supply_input(self, answer: Answer) -> Answer:
        """Read from the test's own standard input, whatever the test has put there."""
        match answer.value:
            case ["input", str(prompt)]:
                read: Callable[[], Any] = lambda: _input(prompt)  # noqa: E731
            case ["read" | "readline" as how, int() | None as size]:
                read = lambda: getattr(sys.stdin, how)(size)  # noqa: E731
            case _:
                raise Garbled("an unknown kind of input")
        try:
            typed = Request(Op.TYPED, args=[clean(str(read()))])
        except OSError:  # pytest's own standard input refuses to be read.
            typed = Request(Op.TYPED, name="OSError", args=["the code asked for input, but this test types nothing"])
        except (EOFError, KeyboardInterrupt) as error:
            typed = Request(Op.TYPED, name=type(error).__name__, args=[clean(str(error))])
        except Exception:
            typed = Request(Op.TYPED, name="OSError", args=["the code asked for more input than this test types"])
        return self._exchange(pack(typed))


def _input(prompt: str) -> Any:
    """A test's stand-in for `input` often fits only the way that the reference calls it, with a prompt or without."""
    arguments = [prompt]
    if inspect.isfunction(builtins.input) and not inspect.signature(builtins.input).parameters:
        arguments.clear()
    return builtins.input(*arguments)
