"""The module process: holds the modules under test, and answers one request at a time."""

import builtins
import collections
import contextlib
import logging
import os
import signal
import sys
import threading
import traceback
import warnings
from types import FrameType
from typing import Any, NoReturn

import msgspec

from harness.bridge.interpreter import seeding
from harness.bridge.interpreter.hashing import pin_hashes
from harness.bridge.interpreter.locations import location_in, location_of
from harness.bridge.interpreter.student_imports import forgive_input_during_import
from harness.bridge.module_side.access import ModuleAccess, Refused
from harness.bridge.module_side.scripts import Program
from harness.bridge.module_side.streams import Streams
from harness.bridge.protocol import messages
from harness.bridge.protocol.messages import Answer, AnswerKind, Encoded, Extras, HostSetup, Op, Request, pack
from harness.sandbox.frames import LARGEST_MESSAGE, STOP_REPORT, FrameSocket, MalformedMessage
from harness.sandbox.inside import semaphores
from harness.text import encodable

_MOST_WARNINGS = 100
_INPUT_ERRORS = {error.__name__: error for error in (EOFError, KeyboardInterrupt, AttributeError)}
_OUR_OWN_WORK = (Op.SHARE, Op.ALWAYS_EQUAL)  # Plain pytest would not do it, so what it prints is dropped.
_FLOODED = "printed more than the limit and was stopped. Is a print inside an endless loop?"
_leave = os._exit


def serve(frames: FrameSocket) -> None:
    Host(frames, msgspec.msgpack.decode(frames.receive(), type=HostSetup)).run()


class Host:
    def __init__(self, frames: FrameSocket, setup: HostSetup) -> None:
        self._frames, self._interface, self._folder, self._home = frames, setup.interface, setup.folder, os.getcwd()
        self._waiting: collections.deque[bytes] = collections.deque()
        self._batch: list[bytes] | None = None
        self._op = Op.MARK  # Of the request that is being answered.
        self._request_bytes = 0
        self._is_packing = False  # Student code has returned, and the grader has not been told so.
        self._program: Program | None = None
        self._programs_run = 0
        self._test = ""
        self._streams = Streams(setup.output_limit, self._flooded, self._ask_for_input)
        self._seeder = seeding.RandomSeeder("module")
        self._random: list[int] = []  # The state last agreed with a test that has seeded `random`.
        self._threads = threading.active_count()
        self._spare = [bytes(4 << 20)]  # Released to make room for reporting a MemoryError.
        self._access = ModuleAccess(setup)
        self._access.codec.on_large_value = self._announce_packing
        self._secret = setup.compiled_reference is not None
        pin_hashes(setup.folder)
        self._warned: list[Warning] = []
        # Our own frames must not count against student code.
        self._below = len(list(traceback.walk_stack(sys._getframe())))
        self._usual_depth = 0  # What to go back to, while a test's own recursion limit holds.
        sys.setrecursionlimit(sys.getrecursionlimit() + self._below)
        warnings.simplefilter("always")  # The test's own filters decide.
        warnings.simplefilter("ignore", ResourceWarning)  # When these come is up to the garbage collector.
        warnings.showwarning = self._keep_warning
        logging.getLogger().addHandler(logging.NullHandler())  # pytest too keeps the log out of what is printed.
        builtins.input = self._streams.input
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._send_stop_report)

    def run(self) -> None:
        while True:
            try:
                self._put(self._answer(self._take()))
            except MemoryError as error:
                self._spare.clear()
                self._die("used more memory than the limit", location_of(error, self._folder))

    # Requests come one by one or in batches, and are answered likewise.

    def _take(self) -> Request:
        while not self._waiting:
            frame = self._frames.receive()
            kind, body = frame[:1], frame[1:]
            self._request_bytes = len(body)
            if kind == messages.BATCH:
                self._waiting.extend(messages.read_batch(body))
                self._batch = []
            else:
                self._waiting.append(body)
        return messages.read_request(self._waiting.popleft())

    def _put(self, answer: Answer) -> None:
        frame = pack(answer)
        if len(frame) > LARGEST_MESSAGE:
            frame = pack(Answer(AnswerKind.CANNOT_CROSS, messages.TOO_LARGE))
        if self._batch is None:
            self._frames.send(frame)
            return
        self._batch.append(frame)
        if not self._waiting:
            batch, self._batch = self._batch, None
            self._frames.send(pack(batch))

    def _announce(self, frame: bytes) -> None:
        if self._batch is None:  # A batch that is slow for any reason is simply run again call by call.
            self._frames.send(frame)

    def _announce_packing(self) -> None:
        if self._is_packing:
            self._is_packing = False
            self._announce(messages.PACKING)

    def _answer(self, request: Request) -> Answer:
        """Student code runs inside `_perform`, whose locals are gone by the time that holders are counted."""
        self._streams.install()
        self._op = request.op
        answer = self._perform(request)
        self._is_packing = False
        if request.op is Op.IMPORT:
            self._threads = threading.active_count()
        if request.op in _OUR_OWN_WORK:
            self._streams.out.take()
            self._streams.err.take()
        busy = (
            self._access.codec.shared_objects.in_use or self._streams.out.data or self._streams.err.data or self._random
        )
        return self._with_extras(answer) if busy else answer

    def _perform(self, request: Request) -> Answer:
        is_large = self._request_bytes > messages.LARGE_BYTES
        try:
            subject, args, kwargs = self._unpack(request)
        except MalformedMessage as refusal:
            return Answer(AnswerKind.CANNOT_CROSS, encodable(str(refusal)))
        except MemoryError:
            return Answer(AnswerKind.CANNOT_CROSS, messages.TOO_LARGE)
        if is_large:
            self._announce(messages.UNPACKED)
        value: Any
        place = ("", "")
        try:
            if request.op is Op.MARK:
                return Answer(AnswerKind.VALUE, self._begin_test(request.name, *args))
            if request.op is Op.PROGRAM:
                kind, value = AnswerKind.VALUE, self._run_program(request.name, *args)
            else:
                kind, value = self._access.perform(request.op, subject, request.name, args, kwargs)
        except MemoryError:
            raise
        except Refused as refusal:
            return Answer(AnswerKind.CANNOT_CROSS, encodable(str(refusal)))
        except BaseException as error:
            if semaphores.is_refusal(error):
                return Answer(AnswerKind.CANNOT_CROSS, semaphores.REFUSED)
            kind, value, place = AnswerKind.RAISED, error, location_of(error, self._folder, self._interface.provided)
            error.__traceback__ = None
        self._is_packing = True
        if is_large or self._access.codec.shared_objects.items_compared > messages.LARGE_ITEMS:
            self._announce_packing()
        return self._pack(kind, value, place)

    def _pack(self, kind: AnswerKind, value: Any, place: tuple[str, str]) -> Answer:
        codec, extras = self._access.codec, Extras()
        codec.items_encoded = 0
        try:
            answer = Answer(kind, codec.encode(value))
            extras.warned = self._take_warnings()
            codec.write_changes(extras)
        except MemoryError:
            return Answer(AnswerKind.CANNOT_CROSS, messages.TOO_LARGE)
        except RecursionError:
            return Answer(AnswerKind.CANNOT_CROSS, "a result that is nested too deeply to copy")
        except Exception as error:
            return Answer(AnswerKind.CANNOT_CROSS, f"a result that cannot be copied ({type(error).__name__})")
        if not self._secret:
            extras.where, extras.code = place
        if extras.changed or extras.variables or extras.warned or extras.where:
            answer.extras = extras
        return answer

    def _unpack(self, request: Request) -> tuple[Any, list[Any], dict[str, Any]]:
        codec = self._access.codec
        subject, args = codec.decode(request.subject), codec.decode_all(request.args)
        kwargs = {name: codec.decode(data) for name, data in request.kwargs.items()}
        if extras := request.extras:
            codec.apply_changes(extras)
            for key in extras.forgotten:
                codec.shared_objects.forget(key)
            self._follow_the_test(extras)
        return subject, args, kwargs

    def _follow_the_test(self, extras: Extras) -> None:
        """Make the changes that the test has made to its own process."""
        if extras.random:
            seeding.adopt_state(extras.random)
            self._random = extras.random
        if extras.folder:
            with contextlib.suppress(OSError):
                os.chdir(self._home if extras.folder == os.curdir else extras.folder)
        for name, text in extras.environment.items():
            if text is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = text
        sys.argv = extras.argv or sys.argv
        if extras.depth:
            self._limit_depth(extras.depth)

    def _run_program(
        self, script: str, words: list[str], typed: bytes, cwd: str, variables: dict[str, str], merges_errors: bool
    ) -> tuple[int, bytes, bytes]:
        """`script` is the one of the words that names a file in the modules' folder, if any does."""
        if self._secret:
            raise Refused("a program, since a correct solution has no file here")
        if script:
            words[words.index(script)] = os.path.join(self._folder, script)
        self._programs_run += 1
        self._program = program = Program(self._folder, self._streams.limit)
        try:
            status = program.run(words, typed, cwd, variables, merges_errors, f"{self._test} {self._programs_run}")
            if program.flooded:
                self._die(_FLOODED, ("", ""))
        finally:
            self._program = None
        if semaphores.REFUSED.encode() in program.out + program.err:
            raise Refused(semaphores.REFUSED)
        return status, bytes(program.out), bytes(program.err)

    def _limit_depth(self, depth: int) -> None:
        usual = self._usual_depth or sys.getrecursionlimit()
        sys.setrecursionlimit(depth + self._below if depth > 0 else usual)
        self._usual_depth = usual if depth > 0 else 0

    def _keep_warning(self, message: Warning | str, *_: Any, **__: Any) -> None:
        if isinstance(message, Warning) and len(self._warned) < _MOST_WARNINGS:
            self._warned.append(message)

    def _take_warnings(self) -> list[Encoded]:
        warned, self._warned = self._warned, []
        return [] if self._op in _OUR_OWN_WORK else self._access.codec.encode_all(warned)

    def _with_extras(self, answer: Answer) -> Answer:
        codec, out, err = self._access.codec, self._streams.out, self._streams.err
        kept = [(number, codec.new_key()) for number in codec.shared_objects.held_elsewhere()]
        codec.shared_objects.finish(kept)
        if kept or out.data or err.data or self._random:
            extras = answer.extras = answer.extras or Extras()
            extras.kept, extras.out, extras.err = kept, out.take(), err.take()
            if self._random and (state := seeding.current_state()) != self._random:
                self._random = extras.random = state
        return answer

    def _begin_test(self, test: str, reseed: bool = True) -> bool:
        """Returns whether an earlier test left threads running, which could slow down this one."""
        self._access.codec.begin(test)
        self._test, self._programs_run = test, 0
        self._warned.clear()
        if reseed:
            self._random = []
            self._seeder.restart(test)
        return threading.active_count() > self._threads

    def _ask_for_input(self, how: str, argument: Any) -> Any:
        """Answer for now that input is wanted. The next request says what the test's standard input gave."""
        if self._op in _OUR_OWN_WORK:
            raise EOFError
        extras = Extras(out=self._streams.out.take(), err=self._streams.err.take())
        self._put(Answer(AnswerKind.WANTS_INPUT, [how, argument], extras))
        request = self._take()
        if request.op is not Op.TYPED:
            _leave(1)
        if request.args == [messages.TYPES_NOTHING] and request.name:
            forgive_input_during_import()
        if request.name:
            raise _INPUT_ERRORS.get(request.name, OSError)(*request.args)
        return self._access.codec.decode(request.args[0])

    def _flooded(self) -> None:
        if self._op is not Op.IMPORT:  # What an import prints beyond the limit is only dropped.
            self._die(_FLOODED, self._here())

    def _here(self, frame: FrameType | None = None) -> tuple[str, str]:
        if self._program:
            return self._program.place()
        frames = reversed(list(traceback.walk_stack(frame or sys._getframe())))
        return location_in(self._folder, frames, self._interface.provided)

    def _parting(self, place: tuple[str, str]) -> Extras:
        if self._secret:
            return Extras()
        printed = self._program.out[:2000].decode("utf-8", "replace") if self._program else self._streams.out.take()
        return Extras(out=printed[:2000], where=place[0], code=place[1])

    def _die(self, reason: str, place: tuple[str, str]) -> NoReturn:
        try:
            self._waiting.clear()
            self._put(Answer(AnswerKind.FATAL, reason, self._parting(place)))
        finally:
            _leave(1)

    def _send_stop_report(self, _: int, frame: FrameType | None) -> NoReturn:
        try:
            self._frames.send(STOP_REPORT + pack(self._parting(self._here(frame))))
        finally:
            _leave(1)
