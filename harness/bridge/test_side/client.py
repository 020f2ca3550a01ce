"""The test process's end of the bridge: sends each request, and turns its answer into a result or an exception."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import Any, NoReturn

from harness.bridge.interpreter.locations import Location
from harness.bridge.interpreter.seeding import nth_seed
from harness.bridge.protocol.changes import apply_changes, write_changes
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
from harness.bridge.test_side.call_log import CallLog, CallOrigin
from harness.bridge.test_side.callbacks import Callbacks
from harness.bridge.test_side.inspection import forward_questions
from harness.bridge.test_side.internals import is_asked_by_a_test
from harness.bridge.test_side.lender import is_a_failed_check, read_callback
from harness.bridge.test_side.patches import Patches
from harness.bridge.test_side.process_state import ProcessStateTracker
from harness.bridge.test_side.provided_modules import ProvidedModuleQueue
from harness.bridge.test_side.pyplot import PyplotForwarder
from harness.bridge.test_side.stand_in_codec import StandInCodec
from harness.bridge.test_side.stand_in_modules import StandInModules
from harness.bridge.test_side.stand_ins import StandInMethod
from harness.bridge.test_side.typed_input import read_for_module
from harness.sandbox.frames import LARGEST_MESSAGE, MalformedMessage

_PRINTED_LIMIT = 4000
_NO_EXTRAS = Extras()
_ANSWERS_THAT_PAUSE = (AnswerKind.WANTS_INPUT, AnswerKind.CALLS_BACK)
_OUR_FOLDER = os.path.dirname(__file__)


class Interrupted(BaseException):
    """The signal that a test cannot go on: the module process is gone, or the grader has cut the test short."""


class Client:
    """The test process's connection to the modules under test. Every stand-in makes its requests through it."""

    def __init__(self, interface: Interface, ask: Callable[[bytes], bytes], folder: str, salt: str) -> None:
        """`ask` sends a request and returns its answer. `folder` is where the modules' files seem to be."""
        self._ask = ask
        self.codec = StandInCodec(interface, self)
        self.modules = StandInModules(self.codec, interface, folder)
        self.call_log = CallLog()
        self.changed_variables: set[str] = set()  # The provided ones that either side has changed.

        # What the runner decides.
        self.refuses_looks_inside = False
        self.followed_variables: frozenset[str] | None = None  # The provided ones that the module may change, or all.

        # What pytest is doing.
        self.collecting = True
        self.in_shared_fixture = False
        self.in_test_body = False
        self.muted = False  # Set while pytest describes objects, which must not call student code.

        self._salt = salt
        self._test = ""
        self._is_in_request = False
        self._methods: dict[tuple[int, str], StandInMethod] = {}  # By the subject's id() and a name.
        self._known_methods: set[tuple[int, str]] = set()  # The same for a class or module, in this test.
        self.callbacks = Callbacks(self, self.codec.lender)
        self.patches = Patches(self, self._methods)
        self._process_state = ProcessStateTracker(lambda: self.collecting or self.in_shared_fixture, salt)
        self._provided_modules = ProvidedModuleQueue(self, self.codec.provided_state)

    def connect(self, stand_in_modules: tuple[str, ...]) -> None:
        """Make imports of these modules give stand-ins, and start to follow what both sides must agree on."""
        self.modules.install(stand_in_modules)
        self.codec.provided_state.install()
        self.codec.provided_state.on_import = self._on_provided_import
        self._process_state.track_environment()
        PyplotForwarder(self.codec).install()
        forward_questions(self)

    def _on_provided_import(self, name: str) -> None:
        self._provided_modules.waiting.append(name)
        self._share_provided_modules()

    def _share_provided_modules(self) -> None:
        # One may be imported while an answer is being read, and must then wait until that is done.
        while self._provided_modules.waiting and not self._is_in_request and not self.muted:
            self._provided_modules.share_next()

    def begin_test(self, label: str) -> bytes:
        """Start a test, and return the request that tells the module process so."""
        self.call_log = self.call_log.following()
        self.collecting = False
        self._test = label
        self._known_methods.clear()
        self.codec.begin_test()
        self.codec.lender.begin_test(label)
        is_reseeded = self._process_state.reseed(label)
        request = Request(Op.MARK, None, label, [is_reseeded])
        if patches := self.patches.take_not_undone():
            request.args.append(self.codec.encode(patches))
        if forgotten := self.codec.shared_objects.forget_unused():
            request.extras = Extras(forgotten=forgotten)
        return pack(request)

    @property
    def first_seed(self) -> str:
        """The seed with which student code began this test, in this process or across the bridge."""
        side = "module" if self.modules.has_stand_ins else "test"
        return nth_seed(side + self._salt, self._test, 1)

    @contextlib.contextmanager
    def quiet(self) -> Iterator[None]:
        """Make no request inside this block."""
        was_muted = self.muted
        self.muted = True
        try:
            yield
        finally:
            self.muted = was_muted

    # What goes into the call log.

    def refuse(self, what: str) -> NoReturn:
        """Raise CannotCross for something that the test needs. It fails even if it swallows the exception."""
        self.call_log.cannot_cross = self.call_log.cannot_cross or what
        raise CannotCross(what)

    def is_instructors_look(self, frame: FrameType) -> bool:
        """Whether the code in this frame is an instructor's test, or is inspecting something for one."""
        return self.refuses_looks_inside and not self.muted and is_asked_by_a_test(frame)

    def note_look_inside(self, name: str, frame: FrameType) -> None:
        """Refuse, if the code in this frame is an instructor's test, its look at a name that a stand-in lacks."""
        if not self.is_instructors_look(frame):
            return
        if name == "__dir__":
            self.refuse("the list of a submitted thing's names")
        self.refuse(f"the private name {name}")

    def note_raised(self, error: BaseException) -> None:
        """Note an exception from the module, unless it is only passing on that a check in a callback has failed."""
        if not (is_a_failed_check(error) and self.codec.lender.has_lent(error)):
            self.call_log.raised = error

    def doubt(self, reason: str) -> None:
        """Note why plain pytest might pass this test, should it fail. The first reason is kept."""
        self.call_log.doubt = self.call_log.doubt or reason

    def note_printed(self, text: str) -> None:
        self.call_log.printed = (self.call_log.printed + text)[-_PRINTED_LIMIT:]

    def interrupt(self, reason: str) -> NoReturn:
        """End the test, with a reason that reads on from "Your code". Every later request of the test raises too."""
        self.codec.shared_objects.finish([])
        self.call_log.interruption = reason
        raise Interrupted(reason) from None

    # Stand-ins.

    def module(self, name: str) -> ModuleType:
        return self.modules.get(name)

    def method(self, subject: Any, name: str) -> StandInMethod:
        """The one stand-in for this method or function of the subject."""
        key = (id(subject), name)
        if key not in self._methods:
            self._methods[key] = StandInMethod(self, subject, name)
        return self._methods[key]

    def attribute(self, subject: Any, name: str) -> Any:
        """The attribute of a stand-in. Once a name is known to be a method, finding it takes no request."""
        owner = subject if isinstance(subject, (type, ModuleType)) else type(subject)
        key = (id(owner), name)
        is_patched = self.is_patched(subject, name)
        if is_patched or key not in self._known_methods:
            value = self.request(Op.GET, subject, name)
            if value is not AnswerKind.IS_METHOD:
                return value
            if not is_patched:
                self._known_methods.add(key)
        return self.method(subject, name)

    def is_patched(self, subject: Any, name: str) -> bool:
        return self.patches.covers(subject, name)

    def change(self, subject: Any, name: str, value: tuple[Any, ...], frame: FrameType) -> None:
        """Set an attribute of a stand-in to the one value, or with none delete it."""
        self.patches.change(subject, name, value, frame)

    # One request, from start to end.

    def request(self, op: Op, subject: Any, name: str, args: Any = (), kwargs: Any = None) -> Any:
        """Have the module process perform an operation. Returns its result, or raises what it raised.

        The runner's monitor replaces this method on the instance, so look it up at each call.
        """
        if self.muted:
            raise RuntimeError("not available while a failure is described")
        call_log = self.call_log
        if call_log.interruption:  # The test swallowed the first exception.
            if self.in_test_body:  # unittest's subTest lets only a KeyboardInterrupt through.
                raise KeyboardInterrupt(call_log.interruption)
            raise Interrupted(call_log.interruption)
        if self._is_in_request:
            return self._inner_request(op, subject, name, args, kwargs)
        if op is Op.INSPECT:
            call_log.shares_code = True
        self._is_in_request = True
        try:
            answer = self._exchange(self._write(op, subject, name, args, kwargs))
            while answer.kind in _ANSWERS_THAT_PAUSE:
                answer = self._exchange(self._reply_to(answer))
            value = self._read(answer)
        except (CannotCross, MemoryError) as refusal:
            self.codec.shared_objects.finish([])
            self.refuse(str(refusal) or TOO_LARGE)
        except MalformedMessage:
            self.interrupt(UNREADABLE_ANSWER)
        except Interrupted:  # An inner request has ended only its own exchange.
            self.codec.shared_objects.finish([])
            raise
        finally:
            self._is_in_request = False
        self._note_origin(args, kwargs, value)
        self._share_provided_modules()
        if answer.kind is AnswerKind.RAISED:
            self.note_raised(value)
            raise value
        return value

    def _reply_to(self, answer: Answer) -> bytes:
        """The request with which a call goes on, after it has asked for input or for a callback."""
        if answer.kind is AnswerKind.WANTS_INPUT:
            return pack(read_for_module(answer.value))
        call_log = self.call_log
        call_log.shares_code = True
        callback = read_callback(self._read(answer))
        with self.callbacks.running(), self._process_state.with_room_for_a_callback():
            self._is_in_request = False  # The callback may make requests of its own.
            has_raised, value = self.callbacks.perform(callback)
            self._is_in_request = True
            if call_log.interruption:
                raise Interrupted(call_log.interruption)
            if call_log.cannot_cross or type(value) is CannotCross:
                raise CannotCross(call_log.cannot_cross or str(value))
            return self._write(Op.THREW if has_raised else Op.RETURNED, None, "", [value], None)

    def _note_origin(self, args: Any, kwargs: Any, result: Any) -> None:
        frame = sys._getframe(2)
        while frame.f_back and frame.f_code.co_filename.startswith(_OUR_FOLDER):
            frame = frame.f_back
        arguments = tuple(map(id, [*args, *kwargs.values()] if kwargs else args))
        origin = CallOrigin(frame.f_code, frame.f_lasti, arguments, id(result), self._process_state.test_seed)
        self.call_log.origins[len(self.call_log.exchanges) - 1] = origin

    def _inner_request(self, op: Op, subject: Any, name: str, args: Any, kwargs: Any) -> Any:
        """A request made while an answer is being read, as when stand-ins are hashed to build a set of them.

        It tells of no changes, since this side's objects are half updated. It is not the test's call, so it is not
        logged, and what it prints is dropped.
        """
        with self.codec.shared_objects.inner_exchange():
            request = self._encode(op, subject, name, args, kwargs)
            answer = read_answer(self._ask(pack(request)))
            if answer.kind is AnswerKind.CALLS_BACK:
                raise CannotCross("a set or dict of objects that call back to be hashed or compared")
            value = self._read(answer)
        if answer.kind is AnswerKind.RAISED:
            raise value
        return value

    def _encode(self, op: Op, subject: Any, name: str, args: Any, kwargs: Any) -> Request:
        codec = self.codec
        request = Request(op, codec.encode(subject), name, codec.encode_all(args))
        if kwargs:
            request.kwargs = {key: codec.encode(value) for key, value in kwargs.items()}
        return request

    def _write(self, op: Op, subject: Any, name: str, args: Any, kwargs: Any) -> bytes:
        try:
            request = self._encode(op, subject, name, args, kwargs)
            request.extras = self._extras()
            frame = pack(request)
        except RecursionError:
            raise CannotCross("a value that is nested too deeply") from None
        except Exception:
            self.codec.shared_objects.finish([])
            raise
        if len(frame) > LARGEST_MESSAGE:
            raise CannotCross(TOO_LARGE)
        return frame

    def _extras(self) -> Extras | None:
        """All that has changed on this side since the last request, or None if nothing has."""
        extras = Extras()
        write_changes(self.codec, extras)
        for holder_key, name, _ in extras.variables:
            self.changed_variables.add(variable_of(holder_key, name))
        for object_key, _ in extras.changed:
            if variable := variable_of(object_key):
                self.changed_variables.add(variable)
        extras.forgotten = self.codec.shared_objects.forget_unused(f"{self._test}.")
        extras.loop = self.callbacks.loop_number()
        self._process_state.write_changes(extras)
        if extras == _NO_EXTRAS:
            return None
        return extras

    def _exchange(self, frame: bytes) -> Answer:
        """Send a request, log it with its answer, and print here what the module printed."""
        reply = self._ask(frame)
        self.call_log.exchanges.append((frame, reply))
        answer = read_answer(reply)
        if extras := answer.extras:
            if extras.out or extras.err:
                sys.stdout.write(extras.out)
                sys.stderr.write(extras.err)
                self.note_printed(extras.out + extras.err)
            if extras.where:
                self.call_log.location = Location(extras.where, extras.code, extras.callers)
        return answer

    def _read(self, answer: Answer) -> Any:
        """The result or exception in a final answer. This ends the exchange."""
        kind = answer.kind
        if kind is AnswerKind.FATAL or kind is AnswerKind.ABANDON:
            self.interrupt(str(answer.value))
        if kind is AnswerKind.CANNOT_CROSS:
            raise CannotCross(str(answer.value))
        value = kind if kind is AnswerKind.IS_METHOD else self.codec.decode(answer.value)
        if kind is AnswerKind.RAISED and not isinstance(value, BaseException):
            raise MalformedMessage("what was raised is no exception")
        if answer.extras is None:
            self.codec.shared_objects.finish([])
        else:
            self._apply_extras(answer.extras)
        return value

    def _apply_extras(self, extras: Extras) -> None:
        codec = self.codec
        warned = codec.decode_all(extras.warned)
        if not all(isinstance(warning, Warning) for warning in warned):
            raise MalformedMessage("what was warned of is no warning")
        apply_changes(codec, extras, self._follows)
        try:
            codec.shared_objects.finish(extras.kept)
            if extras.random:
                self._process_state.adopt_random(extras.random)
            if extras.numpy_random:
                self._process_state.adopt_numpy_random(extras.numpy_random)
        except (IndexError, ValueError, OverflowError, TypeError) as error:
            raise MalformedMessage(str(error)) from None
        for warning in warned:
            self.call_log.raised = warning  # It will be raised if the test has turned warnings into errors.
            warnings.warn(warning, stacklevel=1)

    def _follows(self, variable: str) -> bool:
        """Note that the module has changed a provided variable, and say whether to change it here too."""
        self.changed_variables.add(variable)
        return self.followed_variables is None or variable in self.followed_variables
