"""The module process: holds the modules under test, and answers one request at a time."""

import builtins
import contextlib
import logging
import os
import sys
import threading
import traceback
from typing import Any

from harness.bridge.interpreter.forgiven_input import forgive_input_during_import
from harness.bridge.interpreter.hashing import pin_hashes
from harness.bridge.interpreter.locations import NO_LOCATION, Location, location_of
from harness.bridge.module_side.access import ModuleAccess
from harness.bridge.module_side.changed_keys import CHANGED_KEY, ChangedKey
from harness.bridge.module_side.channel import Channel, exit_at_once
from harness.bridge.module_side.event_loops import EventLoops
from harness.bridge.module_side.forking import Forker
from harness.bridge.module_side.process_state import ProcessState
from harness.bridge.module_side.programs import Command, Program
from harness.bridge.module_side.refusal import Refused
from harness.bridge.module_side.stopping import Stopper
from harness.bridge.module_side.streams import Streams
from harness.bridge.module_side.turn import CallTime, Turn
from harness.bridge.module_side.warning_log import WarningLog
from harness.bridge.protocol import messages
from harness.bridge.protocol.changes import apply_changes, write_changes
from harness.bridge.protocol.codec import CannotCross
from harness.bridge.protocol.loans import Callback
from harness.bridge.protocol.messages import Answer, AnswerKind, CompiledBug, Encoded, Extras, HostSetup, Op, Request
from harness.sandbox.frames import FrameSocket, MalformedMessage
from harness.sandbox.inside import semaphores
from harness.text import encodable

_INPUT_ERRORS = {error.__name__: error for error in (EOFError, KeyboardInterrupt, AttributeError)}
_OUR_OWN_WORK = (Op.SHARE, Op.ALWAYS_EQUAL)  # Plain pytest would not do it, so what it prints is dropped.
_FLOODED = "printed more than the limit and was stopped. Is a print inside an endless loop?"
_NO_LOOP = contextlib.nullcontext()
_SPARE_BYTES = 4 * 1024 * 1024


def serve(frames: FrameSocket) -> None:
    """The entry point of a module process. It ends when the grader closes the connection."""
    Host(frames, messages.read_host_setup(frames.receive())).run()


class Host:
    """The module process's main loop: it unpacks each request, has it performed, and packs the answer.

    Making one sets up the interpreter for student code.
    """

    def __init__(self, frames: FrameSocket, setup: HostSetup) -> None:
        self._setup = setup
        self._holds_reference = setup.compiled_reference is not None  # With or without a bug.
        self._op = Op.MARK  # Of the request that is being answered.
        self._is_packing_unannounced = False  # Student code has returned, and the grader has not been told so.
        self._test = ""
        self._programs_run = 0  # In this test.
        self._channel = Channel(frames)
        self._streams = Streams(setup.output_limit, self._on_flood, self._ask_for_input)
        self._turn = Turn()
        self._stopper = Stopper(setup, frames, self._channel, self._streams, self._turn)
        self._process_state = ProcessState(setup.salt)
        self._warnings = WarningLog()
        self._threads_after_import = threading.active_count()
        self._spare_memory = [bytes(_SPARE_BYTES)]  # Released to make room for reporting a MemoryError.
        self._call_time = CallTime()
        self._loops = EventLoops(self._call_back)
        self._forker = Forker(frames) if setup.fork_at else None
        self._access = ModuleAccess(setup, self._call_back, self._loops, self._fork_for_each_bug)
        self._codec = self._access.codec
        self._codec.on_large_value = self._announce_packing

        pin_hashes(setup.folder)
        own_frames = len(list(traceback.walk_stack(sys._getframe())))
        self._process_state.discount_frames(own_frames)
        self._warnings.install()
        logging.getLogger().addHandler(logging.NullHandler())  # pytest too keeps the log out of what is printed.
        builtins.input = self._streams.input
        self._stopper.listen_for_signal()

    def run(self) -> None:
        channel = self._channel
        while True:
            try:
                channel.put(self._answer(channel.take()))
            except MemoryError as error:
                self._spare_memory.clear()
                location = location_of(error, self._setup.folder)
                self._stopper.stop("used more memory than the limit", location)

    def _answer(self, request: Request) -> Answer:
        """Perform a request, and add to its answer what else the call did.

        Only `_perform` has the arguments and the result in variables. Those must be gone by the time that
        `_add_extras` counts references to find which objects the module still holds.
        """
        self._streams.install()
        self._op = request.op
        answer = self._perform(request)
        if request.op is Op.IMPORT:
            self._threads_after_import = threading.active_count()
        return self._completed(answer)

    def _completed(self, answer: Answer) -> Answer:
        streams = self._streams
        self._is_packing_unannounced = False
        if self._op in _OUR_OWN_WORK:
            streams.out.take()
            streams.err.take()
        has_printed = streams.out.data or streams.err.data
        if self._codec.shared_objects.in_use or has_printed or self._process_state.shares_random:
            self._add_extras(answer)
        return answer

    def _perform(self, request: Request) -> Answer:
        is_large = self._channel.frame_bytes > messages.LARGE_BYTES
        try:
            subject, args, kwargs = self._unpack(request)
        except (MalformedMessage, CannotCross, Refused) as refusal:
            return _cannot_cross(str(refusal))
        except MemoryError:
            return _cannot_cross(messages.TOO_LARGE)
        if is_large:
            self._channel.announce(messages.UNPACKED)
        value: Any
        location = NO_LOCATION
        try:
            if request.op is Op.MARK:
                return Answer(AnswerKind.VALUE, self._begin_test(request.name, *args))
            if request.op is Op.PROGRAM:
                kind = AnswerKind.VALUE
                value = self._run_program(request.name, Command(*args))
            else:
                loop = request.extras and request.extras.loop
                self._call_time = CallTime()
                self._turn.give_to_student_code()
                try:
                    with self._loops.as_running(loop) if loop else _NO_LOOP:
                        kind, value = self._access.perform(request.op, subject, request.name, args, kwargs)
                finally:
                    self._turn.take_back()
        except MemoryError:
            raise
        except Refused as refusal:
            return _cannot_cross(str(refusal))
        except BaseException as error:
            if semaphores.is_refusal(error):
                return _cannot_cross(semaphores.REFUSED)
            kind = AnswerKind.RAISED
            value = error
            location = location_of(error, self._setup.folder, self._setup.interface.provided)
            error.__traceback__ = None  # Its frames hold the arguments.
        self._begin_packing(is_large=is_large)
        return self._pack(kind, value, location)

    def _begin_packing(self, *, is_large: bool) -> None:
        self._is_packing_unannounced = True
        if is_large or self._codec.shared_objects.items_compared > messages.LARGE_ITEMS:
            self._announce_packing()

    def _unpack(self, request: Request) -> tuple[Any, list[Any], dict[str, Any]]:
        """Decode a request's subject and arguments, and make the changes that it tells of."""
        codec = self._codec
        subject = codec.decode(request.subject)
        args = codec.decode_all(request.args)
        kwargs = {name: codec.decode(data) for name, data in request.kwargs.items()}
        if extras := request.extras:
            apply_changes(codec, extras)
            for key in extras.forgotten:
                codec.shared_objects.forget(key)
            self._process_state.follow(extras)
        return subject, args, kwargs

    def _announce_packing(self) -> None:
        if self._is_packing_unannounced:
            self._is_packing_unannounced = False
            self._channel.announce(messages.PACKING)

    def _pack(self, kind: AnswerKind, value: Any, location: Location) -> Answer:
        """The answer that carries a result or an exception, with the call's warnings and changes in place."""
        codec = self._codec
        codec.items_encoded = 0
        extras = Extras()
        try:
            answer = Answer(kind, codec.encode(value))
            extras.warned = self._take_warnings()
            write_changes(codec, extras)
        except MemoryError:
            return _cannot_cross(messages.TOO_LARGE)
        except (CannotCross, Refused) as refusal:
            return _cannot_cross(str(refusal))
        except ChangedKey:
            return _cannot_cross(CHANGED_KEY)
        except RecursionError:
            return _cannot_cross("a result that is nested too deeply to copy")
        except Exception as error:
            return _cannot_cross(f"a result that cannot be copied ({type(error).__name__})")
        if not self._holds_reference:
            extras.where = location.where
            extras.code = location.code
            extras.callers = location.callers
        if extras.changed or extras.variables or extras.warned or extras.where:
            answer.extras = extras
        return answer

    def _take_warnings(self) -> list[Encoded]:
        warned = self._warnings.take()
        if self._op in _OUR_OWN_WORK:
            return []
        return self._codec.encode_all(warned)

    def _add_extras(self, answer: Answer) -> None:
        """End the exchange, and add which objects the module keeps, what it printed, and the state of `random`."""
        codec = self._codec
        streams = self._streams
        kept = [(number, codec.new_key()) for number in codec.shared_objects.held_elsewhere()]
        codec.shared_objects.finish(kept)
        if kept or streams.out.data or streams.err.data or self._process_state.shares_random:
            extras = answer.extras or Extras()
            extras.kept = kept
            extras.out = streams.out.take()
            extras.err = streams.err.take()
            self._process_state.write_random(extras)
            answer.extras = extras

    # The requests that are about this process, not about the modules.

    def _begin_test(self, test: str, reseed: bool = True, patches: tuple[tuple[Any, str], ...] = ()) -> bool:
        """Start a test. Returns whether an earlier one left threads running, which could slow it down.

        `patches` are those that the test before it was cut short in.
        """
        for subject, name in patches:
            self._access.unpatch(subject, name)
        self._codec.begin(test)
        self._test = test
        self._programs_run = 0
        self._warnings.take()
        self._process_state.reseed_numpy(test)
        if reseed:
            self._process_state.reseed(test)
        return threading.active_count() > self._threads_after_import

    def _fork_for_each_bug(self) -> CompiledBug | None:
        assert self._forker is not None
        bug = self._forker.fork_for_each_bug()
        self._turn.move_to_this_process()
        return bug

    def _run_program(self, script: str, command: Command) -> tuple[int, bytes, bytes]:
        """Run a program, and return its exit status, its output and its errors.

        `script` is the one of the command's words that names a file in the modules' folder, if any does.
        """
        if self._holds_reference:
            raise Refused("a program, since a correct solution has no file here")
        if script:
            position = command.words.index(script)
            command.words[position] = os.path.join(self._setup.folder, script)
        self._programs_run += 1
        program = Program(self._setup.folder, self._setup.output_limit)
        self._stopper.program = program
        try:
            status = program.run(command, seed=f"{self._test} {self._programs_run}")
            if program.flooded:
                self._stopper.stop(_FLOODED, NO_LOCATION)
        finally:
            self._stopper.program = None
        if semaphores.REFUSED.encode() in program.out + program.err:
            raise Refused(semaphores.REFUSED)
        return status, bytes(program.out), bytes(program.err)

    # What proxies and the standard streams call, in the middle of student code.

    def _call_back(self, callback: Callback) -> Any:
        """Return what the test's function gives, or raise what it raises.

        The call is answered for now with CALLS_BACK. That ends an exchange, so each side sees the other's changes.
        """
        with self._turn.for_callback():
            if self._op is Op.ALWAYS_EQUAL:  # The test must not see a call that plain pytest would not make.
                raise Refused("a callback that the test has not caused")
            call_time = self._call_time
            if seconds := call_time.pause():
                self._channel.announce(messages.spent_frame(seconds))
            self._begin_packing(is_large=False)
            self._channel.put(self._completed(self._pack(AnswerKind.CALLS_BACK, tuple(callback), NO_LOCATION)))
            reply = self._serve_callback()
            try:
                _, (value,), _ = self._unpack(reply)
            except (MalformedMessage, CannotCross) as refusal:
                raise Refused(str(refusal)) from None
            if self._channel.frame_bytes > messages.LARGE_BYTES:
                self._channel.announce(messages.UNPACKED)
            self._call_time = call_time
            call_time.resume()
        if reply.op is Op.THREW:
            raise value
        return value

    def _serve_callback(self) -> Request:
        """Answer the requests that the callback itself makes, and return the one that ends it."""
        op = self._op
        began_in_a_test = bool(self._test)
        while (request := self._channel.take()).op not in (Op.RETURNED, Op.THREW):
            if request.op is Op.MARK and began_in_a_test:  # That test has given up, and the next gets a new process.
                exit_at_once(1)
            self._channel.put(self._answer(request))
        self._op = op
        return request

    def _ask_for_input(self, how: str, argument: Any) -> Any:
        """Return what the test's standard input gives, or raise what it raises.

        The call is answered for now with WANTS_INPUT, and the next request brings the input.
        """
        if self._op in _OUR_OWN_WORK:
            raise EOFError
        with self._turn.for_input():
            extras = Extras(out=self._streams.out.take(), err=self._streams.err.take())
            self._channel.put(Answer(AnswerKind.WANTS_INPUT, [how, argument], extras))
            request = self._channel.take()
        if request.op is not Op.TYPED:
            exit_at_once(1)
        error_name = request.name
        if not error_name:
            return self._codec.decode(request.args[0])
        if request.args == [messages.TYPES_NOTHING]:
            forgive_input_during_import()
        error_class = _INPUT_ERRORS.get(error_name, OSError)
        raise error_class(*request.args)

    def _on_flood(self) -> None:
        if self._op is not Op.IMPORT:  # What an import prints beyond the limit is only dropped.
            self._stopper.stop(_FLOODED, self._stopper.current_location())


def _cannot_cross(what: str) -> Answer:
    return Answer(AnswerKind.CANNOT_CROSS, encodable(what))
