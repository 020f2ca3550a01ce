"""The module process: holds the modules under test, and answers one request at a time."""

import builtins
import collections
import contextlib
import os
import signal
import sys
import threading
import traceback
import warnings
from types import FrameType
from typing import Any, NoReturn

import msgspec

from harness.bridge import chance, messages
from harness.bridge.access import Access, Refused
from harness.bridge.loader import place_in, place_of
from harness.bridge.messages import Answer, Encoded, Extras, HostSetup, Kind, Op, Request, Variant, pack
from harness.bridge.streams import Streams
from harness.sandbox.process import LAST_WORDS
from harness.sandbox.wire import Garbled, Wire

_NO_KEYWORDS: dict[str, Any] = {}
_MOST_WARNINGS = 100
_INPUT_ERRORS = {"EOFError": EOFError, "KeyboardInterrupt": KeyboardInterrupt}
_leave = os._exit


def serve(wire: Wire) -> None:
    Host(wire, msgspec.msgpack.decode(wire.receive(), type=HostSetup)).run()


class Host:
    def __init__(self, wire: Wire, setup: HostSetup) -> None:
        self._wire, self._interface, self._folder, self._home = wire, setup.interface, setup.folder, os.getcwd()
        self._waiting: collections.deque[bytes] = collections.deque()
        self._batch: list[bytes] | None = None
        self._streams = Streams(setup.output_limit, self._flooded, self._ask_for_input)
        self._chance = chance.Chance("module")
        self._random: list[int] = []  # The state last agreed with a test that has seeded `random`.
        self._threads = threading.active_count()
        self._spare = [bytes(4 << 20)]  # Released to make room for reporting a MemoryError.
        self._access = Access(setup)
        self._secret = setup.secret_modules is not None
        self._warned: list[Warning] = []
        self._below = len(list(traceback.walk_stack(None)))  # Our own frames must not count against student code.
        self._usual_depth = 0  # What to go back to, while a test's own recursion limit holds.
        sys.setrecursionlimit(sys.getrecursionlimit() + self._below)
        warnings.simplefilter("always")  # The test's own filters decide.
        warnings.simplefilter("ignore", ResourceWarning)  # When these come is up to the garbage collector.
        warnings.showwarning = self._keep_warning
        builtins.input = self._streams.input
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._last_words)

    def run(self) -> None:
        while True:
            try:
                self._put(self._answer(self._take()))
            except MemoryError as error:
                self._spare.clear()
                self._die("used more memory than the limit", place_of(error, self._folder))

    # Requests come one by one or in batches, and are answered likewise.

    def _take(self) -> Request:
        while not self._waiting:
            frame = self._wire.receive()
            kind, body = frame[:1], frame[1:]
            if kind == messages.VARIANT and self._secret:
                self._access.choose(msgspec.msgpack.decode(body, type=Variant))
            elif kind == messages.BATCH:
                self._waiting.extend(messages.read_batch(body))
                self._batch = []
            else:
                self._waiting.append(body)
        return messages.read_request(self._waiting.popleft())

    def _put(self, answer: Answer) -> None:
        if self._batch is None:
            self._wire.send(pack(answer))
            return
        self._batch.append(pack(answer))
        if not self._waiting:
            batch, self._batch = self._batch, None
            self._wire.send(pack(batch))

    def _answer(self, request: Request) -> Answer:
        """Student code runs inside `_perform`, whose locals are gone by the time that holders are counted."""
        self._streams.install()
        answer = self._perform(request)
        if request.op is Op.IMPORT:
            self._threads = threading.active_count()
        busy = self._access.codec.sharing.in_use or self._streams.out.data or self._streams.err.data or self._random
        return self._with_extras(answer) if busy else answer

    def _perform(self, request: Request) -> Answer:
        codec, place = self._access.codec, ("", "")
        try:
            items = codec.lone_list(request)
            if items is None:
                subject, args, kwargs = self._unpack(request)
            else:
                subject, args, kwargs = codec.subject(request.subject), [items.copy()], _NO_KEYWORDS
            try:
                if request.op is Op.MARK:
                    return Answer(Kind.VALUE, self._begin_test(request.name, *args))
                kind, value = self._access.perform(request.op, subject, request.name, args, kwargs)
            except (MemoryError, Refused):
                raise
            except BaseException as error:
                kind, value, place = Kind.RAISED, error, place_of(error, self._folder, self._interface.provided)
                error.__traceback__ = None
            if items is not None and codec.sharing.add_late(
                args, items, needless=type(value) is bool and not self._warned
            ):
                return Answer(kind, value)
            answer = Answer(kind, codec.encode(value))
            warned = self._take_warnings(request.op) if self._warned else []
            changed = codec.changes() if codec.sharing.in_use else []
        except (Refused, Garbled) as refusal:
            return Answer(Kind.CANNOT_CROSS, messages.clean(str(refusal)))
        except MemoryError:
            raise
        except Exception as error:
            return Answer(Kind.CANNOT_CROSS, f"a result that cannot be copied ({type(error).__name__})")
        if changed or warned or (place[0] and not self._secret):
            answer.extras = Extras(changed=changed, warned=warned)
            answer.extras.where, answer.extras.code = ("", "") if self._secret else place
        return answer

    def _unpack(self, request: Request) -> tuple[Any, list[Any], dict[str, Any]]:
        codec = self._access.codec
        subject, args = codec.subject(request.subject), codec.decode_all(request.args)
        kwargs = {name: codec.decode(data) for name, data in request.kwargs.items()} if request.kwargs else {}
        if extras := request.extras:
            codec.apply(extras.changed)
            for key in extras.forgotten:
                codec.sharing.forget(key)
            if extras.random:
                chance.adopt_state(extras.random)
                self._random = extras.random
            if extras.folder:
                with contextlib.suppress(OSError):
                    os.chdir(self._home if extras.folder == os.curdir else extras.folder)
            sys.argv = extras.argv or sys.argv
            if extras.depth:
                self._limit_depth(extras.depth)
        return subject, args, kwargs

    def _limit_depth(self, depth: int) -> None:
        usual = self._usual_depth or sys.getrecursionlimit()
        sys.setrecursionlimit(depth + self._below if depth > 0 else usual)
        self._usual_depth = usual if depth > 0 else 0

    def _keep_warning(self, message: Warning | str, *_: Any, **__: Any) -> None:
        if isinstance(message, Warning) and len(self._warned) < _MOST_WARNINGS:
            self._warned.append(message)

    def _take_warnings(self, op: Op) -> list[Encoded]:
        """Those of an import are forgiven, like its prints."""
        warned, self._warned = self._warned, []
        return [] if op is Op.IMPORT else self._access.codec.encode_all(warned)

    def _with_extras(self, answer: Answer) -> Answer:
        codec, out, err = self._access.codec, self._streams.out, self._streams.err
        kept = [(number, codec.new_key()) for number in codec.sharing.held_elsewhere()]
        codec.sharing.finish(kept)
        if kept or out.data or err.data or self._random:
            extras = answer.extras = answer.extras or Extras()
            extras.kept, extras.out, extras.err = kept, out.take(), err.take()
            if self._random and (state := chance.current_state()) != self._random:
                self._random = extras.random = state
        return answer

    def _begin_test(self, test: str, reseed: bool = True) -> bool:
        """Returns whether an earlier test left threads running, which would slow down this one."""
        self._access.codec.begin(test)
        self._warned.clear()
        if reseed:
            self._random = []
            self._chance.restart(test)
        return threading.active_count() > self._threads

    def _ask_for_input(self, how: str, argument: Any) -> Any:
        """Answer for now that input is wanted. The next request says what the test's standard input gave."""
        extras = Extras(out=self._streams.out.take(), err=self._streams.err.take())
        self._put(Answer(Kind.WANTS_INPUT, [how, argument], extras))
        request = self._take()
        if request.op is not Op.TYPED:
            _leave(1)
        if request.name:
            raise _INPUT_ERRORS.get(request.name, OSError)(*request.args)
        return request.args[0]

    def _flooded(self) -> NoReturn:
        self._die("printed more than the limit and was stopped. Is a print inside an endless loop?", self._here())

    def _here(self, frame: FrameType | None = None) -> tuple[str, str]:
        frames = reversed(list(traceback.walk_stack(frame or sys._getframe())))
        return place_in(self._folder, frames, self._interface.provided)

    def _parting(self, place: tuple[str, str]) -> Extras:
        return Extras() if self._secret else Extras(out=self._streams.out.take()[:2000], where=place[0], code=place[1])

    def _die(self, reason: str, place: tuple[str, str]) -> NoReturn:
        try:
            self._waiting.clear()
            self._put(Answer(Kind.FATAL, reason, self._parting(place)))
        finally:
            _leave(1)

    def _last_words(self, _: int, frame: FrameType | None) -> NoReturn:
        try:
            self._wire.send(LAST_WORDS + pack(self._parting(self._here(frame))))
        finally:
            _leave(1)
