"""The test process's end of the bridge: sends each request, and turns its answer into a result or an exception."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import Any, NoReturn

from harness.bridge.interpreter import seeding
from harness.bridge.protocol.codec import CannotCross
from harness.bridge.protocol.messages import (
    TOO_LARGE,
    UNREADABLE_ANSWER,
    Answer,
    AnswerKind,
    Extras,
    Interface,
    Op,
    Request,
    pack,
    read_answer,
)
from harness.bridge.protocol.provided_state import variable_of
from harness.bridge.test_side.call_log import CallLog
from harness.bridge.test_side.internals import is_asked_by_a_test
from harness.bridge.test_side.stand_in_modules import StandInModules
from harness.bridge.test_side.stand_ins import StandInCodec, StandInMethod
from harness.bridge.test_side.typed_input import read_for_module
from harness.sandbox.frames import LARGEST_MESSAGE, MalformedMessage
from harness.text import encodable

_PRINTED_LIMIT = 4000


class Interrupted(BaseException):
    """The test cannot go on: the module process is gone, or the grader has cut the test short."""


class Client:
    def __init__(self, interface: Interface, ask: Callable[[bytes], bytes], folder: str) -> None:
        self._ask = ask
        self.codec = StandInCodec(interface, self)
        self.modules = StandInModules(self, interface, folder)
        self.call_log = CallLog()
        self.muted = False  # Set while pytest describes objects, which must not call student code.
        self.collecting = True
        self.last_result = 0
        self._test = ""
        self._methods: dict[tuple[int, str], StandInMethod] = {}
        self._known_methods: set[tuple[int, str]] = set()
        self._seeder = seeding.RandomSeeder("test", self._seeded)
        self._random: list[int] | None = None  # Once a test has seeded `random`, both sides share its state.
        self._seeded_for_good = False
        self.in_shared_fixture = self.in_test_body = False
        self._home = self._folder = os.getcwd()
        self._argv = list(sys.argv)
        self._usual_depth = self._depth = sys.getrecursionlimit()
        self._environment: dict[str, str | None] = {}  # Changes that the module process has yet to be told.
        self.refuses_looks_inside = False
        self.followed_variables: frozenset[str] | None = None  # The provided ones that the module may change, or all.
        self.changed_variables: set[str] = set()  # The provided ones that either side has changed.
        self._shared_modules: dict[str, ModuleType] = {}
        self._unshared_modules: list[str] = []
        self._is_in_request = False

    def connect(self, stand_in_modules: tuple[str, ...]) -> None:
        """Make imports of these modules give stand-ins, and start to follow what both sides must agree on."""
        self.modules.install(stand_in_modules)
        self.codec.provided_state.install()
        self.codec.provided_state.on_import = self._provided_module_imported
        os.putenv, os.unsetenv = self._noting(os.putenv), self._noting(os.unsetenv)  # `os.environ` calls these.

    def _noting(self, change: Callable[..., None]) -> Callable[..., None]:
        def change_and_note(name: Any, *value: Any) -> None:
            change(name, *value)
            if os.fsdecode(name) != "PYTEST_CURRENT_TEST":  # It holds a hidden test's name.
                self._environment[os.fsdecode(name)] = encodable(os.fsdecode(value[0])) if value else None

        return change_and_note

    def _provided_module_imported(self, name: str) -> None:
        self._unshared_modules.append(name)
        self._share_provided_modules()

    def _share_provided_modules(self) -> None:
        """One may be imported while an answer is being read, and must then wait until that is done."""
        while self._unshared_modules and not self._is_in_request and not self.muted:
            name = self._unshared_modules.pop(0)
            module, earlier = sys.modules[name], self._shared_modules.get(name)
            self._shared_modules[name] = module
            self.codec.provided_state.share(name)
            with contextlib.suppress(Exception, SystemExit):  # Student code that cannot import it cannot change it.
                self.request(Op.SHARE, None, name, () if earlier is None else (earlier is module,))

    def _follows(self, variable: str) -> bool:
        self.changed_variables.add(variable)
        return self.followed_variables is None or variable in self.followed_variables

    def _seeded(self) -> None:
        self._random = []
        self._seeded_for_good |= self.collecting or self.in_shared_fixture

    def begin_test(self, label: str) -> bytes:
        """Start a test, and return the request that tells the module process so."""
        self.call_log, self.collecting, self._test = CallLog(), False, label
        self._known_methods.clear()
        self.codec.begin_test()
        if not self._seeded_for_good:
            self._random = None
            self._seeder.restart(label)
        request = Request(Op.MARK, None, label, [not self._seeded_for_good])
        if self.codec.shared_objects.has_lasting and (forgotten := self.codec.shared_objects.abandoned()):
            request.extras = Extras(forgotten=forgotten)
        return pack(request)

    @contextlib.contextmanager
    def quiet(self) -> Iterator[None]:
        before, self.muted = self.muted, True
        try:
            yield
        finally:
            self.muted = before

    def refuse(self, what: str) -> NoReturn:
        """The test needs something that cannot cross. It fails even if it swallows the exception."""
        self.call_log.cannot_cross = self.call_log.cannot_cross or what
        raise CannotCross(what)

    def note_look_inside(self, name: str, frame: FrameType) -> None:
        if self.refuses_looks_inside and not self.muted and is_asked_by_a_test(frame):
            what = "the list of a submitted thing's names" if name == "__dir__" else f"the private name {name}"
            self.refuse(what if name.startswith("_") else f"the attribute {name} of a function")

    def doubt(self, reason: str) -> None:
        self.call_log.doubt = self.call_log.doubt or reason

    def note_printed(self, text: str) -> None:
        self.call_log.printed = (self.call_log.printed + text)[-_PRINTED_LIMIT:]

    def interrupt(self, reason: str) -> NoReturn:
        self.codec.shared_objects.finish([])
        self.call_log.interruption = reason
        raise Interrupted(reason) from None

    def module(self, name: str) -> ModuleType:
        return self.modules.get(name)

    def method(self, subject: Any, name: str) -> StandInMethod:
        key = (id(subject), name)
        if key not in self._methods:
            self._methods[key] = StandInMethod(self, subject, name)
        return self._methods[key]

    def attribute(self, subject: Any, name: str) -> Any:
        key = (id(subject if isinstance(subject, (type, ModuleType)) else type(subject)), name)
        if key not in self._known_methods:
            value = self.request(Op.GET, subject, name)
            if value is not AnswerKind.IS_METHOD:
                return value
            self._known_methods.add(key)
        return self.method(subject, name)

    def request(self, op: Op, subject: Any, name: str, args: Any = (), kwargs: Any = None) -> Any:
        if self.muted:
            raise RuntimeError("not available while a failure is described")
        call_log, codec = self.call_log, self.codec
        if call_log.interruption:
            # The test swallowed the first one. unittest's subTest lets only a KeyboardInterrupt through.
            raise (KeyboardInterrupt if self.in_test_body else Interrupted)(call_log.interruption)
        was_in_request, self._is_in_request = self._is_in_request, True
        try:
            frame = self._write(op, subject, name, args, kwargs)
            answer = self._exchange(frame)
            while answer.kind is AnswerKind.WANTS_INPUT:
                answer = self._exchange(pack(read_for_module(answer.value)))
            value = self._read(answer)
        except (CannotCross, MemoryError) as refusal:
            codec.shared_objects.finish([])
            self.refuse(str(refusal) or TOO_LARGE)
        except MalformedMessage:
            self.interrupt(UNREADABLE_ANSWER)
        finally:
            self._is_in_request = was_in_request
        self._share_provided_modules()
        if answer.kind is AnswerKind.RAISED:
            call_log.raised = value
            raise value
        self.last_result = id(value)
        return value

    def _write(self, op: Op, subject: Any, name: str, args: Any, kwargs: Any) -> bytes:
        codec = self.codec
        try:
            request = Request(op, codec.encode(subject), name, codec.encode_all(args))
            if kwargs:
                request.kwargs = {key: codec.encode(value) for key, value in kwargs.items()}
            request.extras = self._extras()
            frame = pack(request)
        except RecursionError:
            raise CannotCross("a value that is nested too deeply") from None
        except Exception:
            codec.shared_objects.finish([])
            raise
        if len(frame) > LARGEST_MESSAGE:
            raise CannotCross(TOO_LARGE)
        return frame

    def _extras(self) -> Extras | None:
        extras = Extras()
        self.codec.write_changes(extras)
        self.changed_variables.update(variable_of(key, name) for key, name, _ in extras.variables)
        self.changed_variables.update(filter(None, (variable_of(key) for key, _ in extras.changed)))
        extras.forgotten = self.codec.shared_objects.abandoned(f"{self._test}.")
        extras.environment, self._environment = self._environment, {}
        if self._random is not None and (state := seeding.current_state()) != self._random:
            self._random = extras.random = state
        if (folder := os.getcwd()) != self._folder:
            self._folder, extras.folder = folder, os.curdir if folder == self._home else folder
        if sys.argv != self._argv:
            self._argv = extras.argv = [str(word) for word in sys.argv]
        if (depth := sys.getrecursionlimit()) != self._depth:
            self._depth, extras.depth = depth, -1 if depth == self._usual_depth else depth
        return extras if extras != Extras() else None

    def _exchange(self, frame: bytes) -> Answer:
        reply = self._ask(frame)
        self.call_log.exchanges.append((frame, reply))
        answer = read_answer(reply)
        if extras := answer.extras:
            if extras.out or extras.err:
                sys.stdout.write(extras.out)
                sys.stderr.write(extras.err)
                self.note_printed(extras.out + extras.err)
            if extras.where:
                self.call_log.place = (extras.where, extras.code)
        return answer

    def _read(self, answer: Answer) -> Any:
        kind, codec = answer.kind, self.codec
        if kind is AnswerKind.FATAL or kind is AnswerKind.ABANDON:
            self.interrupt(str(answer.value))
        if kind is AnswerKind.CANNOT_CROSS:
            raise CannotCross(str(answer.value))
        value = AnswerKind.IS_METHOD if kind is AnswerKind.IS_METHOD else codec.decode(answer.value)
        if kind is AnswerKind.RAISED and not isinstance(value, BaseException):
            raise MalformedMessage("what was raised is no exception")
        extras = answer.extras
        if extras is None:
            codec.shared_objects.finish([])
            return value
        warned = codec.decode_all(extras.warned)
        if not all(isinstance(warning, Warning) for warning in warned):
            raise MalformedMessage("what was warned of is no warning")
        codec.apply_changes(extras, self._follows)
        try:
            codec.shared_objects.finish(extras.kept)
            if extras.random and self._random is not None:
                seeding.adopt_state(extras.random)
                self._random = extras.random
        except (IndexError, ValueError, OverflowError, TypeError) as error:
            raise MalformedMessage(str(error)) from None
        for warning in warned:
            self.call_log.raised = warning  # It is, if the test has turned warnings into errors.
            warnings.warn(warning, stacklevel=1)
        return value
