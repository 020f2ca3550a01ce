"""The module process: holds the modules under test, and answers one request at a time."""

import builtins
import collections
import contextlib
import copy
import importlib
import inspect
import os
import signal
import sys
import threading
import traceback
from types import FrameType, ModuleType
from typing import Any, NoReturn

import msgspec

from harness.bridge import chance, messages, scripts
from harness.bridge.exports import Exports
from harness.bridge.loader import StudentFinder, place_in, place_of
from harness.bridge.messages import Answer, Extras, HostSetup, Kind, Op, Request, Variant, is_public, pack
from harness.bridge.secret import SecretModules
from harness.bridge.streams import Streams
from harness.sandbox.process import LAST_WORDS
from harness.sandbox.wire import Garbled, Wire

_GENERATOR_METHODS = ("send", "throw", "close", "__doc__")
_leave = os._exit


class _Refused(BaseException):
    """The request asks for more than a handle offers."""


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
        self._own = {*self._interface.names, "__main__"}
        self._secret: SecretModules | None = None
        if setup.secret_modules is not None:
            self._secret = SecretModules(self._interface, setup.secret_modules, self._folder)
        else:
            unforgiven = (*self._interface.provided, *self._interface.scripts)
            finder = StudentFinder(self._folder, unforgiven, lambda module: self._own.add(module.__name__))
            finder.install((*self._interface.names, *self._interface.provided))
        self._codec = self._new_codec()
        builtins.input = self._streams.input
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._last_words)

    def _new_codec(self) -> Exports:
        codec = Exports(self._interface, self._own.__contains__, self._module)
        codec.attribute = self._attribute
        return codec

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
                variant = msgspec.msgpack.decode(body, type=Variant)
                self._secret.choose(variant)
                self._codec = self._codec if variant.stateless else self._new_codec()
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
        return self._with_extras(answer)

    def _perform(self, request: Request) -> Answer:
        codec, place = self._codec, ("", "")
        try:
            subject, args, kwargs = self._unpack(request)
            try:
                kind, value = self._dispatch(request, subject, args, kwargs)
            except (MemoryError, _Refused):
                raise
            except BaseException as error:
                kind, value, place = Kind.RAISED, error, place_of(error, self._folder, self._interface.provided)
                error.__traceback__ = None
            answer = Answer(kind, codec.encode(value))
            changed = codec.changes()
        except (_Refused, Garbled) as refusal:
            return Answer(Kind.CANNOT_CROSS, messages.clean(str(refusal)))
        except MemoryError:
            raise
        except Exception as error:
            return Answer(Kind.CANNOT_CROSS, f"a result that cannot be copied ({type(error).__name__})")
        if changed or (place[0] and not self._secret):
            answer.extras = Extras(changed=changed)
            answer.extras.where, answer.extras.code = ("", "") if self._secret else place
        return answer

    def _unpack(self, request: Request) -> tuple[Any, list[Any], dict[str, Any]]:
        codec = self._codec
        subject, args = codec.decode(request.subject), codec.decode_all(request.args)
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
        return subject, args, kwargs

    def _with_extras(self, answer: Answer) -> Answer:
        codec, out, err = self._codec, self._streams.out, self._streams.err
        kept = [(number, codec.new_key()) for number in codec.sharing.held_elsewhere()]
        codec.sharing.finish(kept)
        if kept or out.data or err.data or self._random:
            extras = answer.extras = answer.extras or Extras()
            extras.kept, extras.out, extras.err = kept, out.take(), err.take()
            if self._random and (state := chance.current_state()) != self._random:
                self._random = extras.random = state
        return answer

    def _dispatch(self, request: Request, subject: Any, args: list[Any], kwargs: dict[str, Any]) -> tuple[Kind, Any]:
        op, name = request.op, request.name
        if op is Op.METHOD:
            return Kind.VALUE, self._attribute(subject, name)(*args, **kwargs)
        if op is Op.GET:
            value = self._attribute(subject, name)
            return (Kind.IS_METHOD, None) if self._is_method(subject, name, value) else (Kind.VALUE, value)
        if op is Op.CALL and isinstance(subject, type) and self._codec.is_own(subject):
            return Kind.VALUE, subject(*args, **kwargs)
        if op is Op.OPERATOR and name in messages.OPERATORS:
            return Kind.VALUE, getattr(type(subject), name)(subject, *args, **kwargs)
        if op is Op.OPERATOR and name in messages.COPYING:
            return Kind.VALUE, (copy.copy if name == "__copy__" else copy.deepcopy)(subject)
        if op in (Op.SET, Op.DELETE):
            self._check(subject, name)
            return Kind.VALUE, (setattr if op is Op.SET else delattr)(subject, name, *args)
        if op is Op.MARK:
            return Kind.VALUE, self._begin_test(name, *args)
        if op is Op.IMPORT:
            self._import(name)
            return Kind.VALUE, None
        if op is Op.SCRIPT and not self._secret:
            return Kind.VALUE, self._run_script(name, args)
        raise _Refused("a request that the bridge does not know")

    def _check(self, subject: Any, name: str) -> None:
        if not is_public(name):
            raise _Refused(f"the private name {name}")
        if isinstance(subject, ModuleType) and subject.__name__ in self._interface.names:
            module = subject.__name__
            visible = (*self._interface.names[module], *self._interface.imported.get(module, ()), "__doc__")
            if self._secret and name not in visible and f"{module}.{name}" not in self._interface.names:
                raise AttributeError(f"module {module!r} has no attribute {name!r}")
        elif name not in _GENERATOR_METHODS and not self._codec.is_own(
            subject if isinstance(subject, type) else type(subject)
        ):
            raise _Refused(f"the attribute {name} of an object of type {type(subject).__name__}")

    def _attribute(self, subject: Any, name: str) -> Any:
        self._check(subject, name)
        if self._secret:
            if name == "__doc__":  # A written bug's docstring is its hint.
                return None
            if type(subject) is ModuleType and (subject.__name__, name) in self._secret.overrides:
                return self._secret.overrides[subject.__name__, name]
        return getattr(subject, name)

    def _is_method(self, subject: Any, name: str, value: Any) -> bool:
        """Whether the test may call this by name from now on, without fetching it first."""
        if isinstance(value, type) or not callable(value):
            return False
        if isinstance(subject, (ModuleType, type)):
            return (inspect.isroutine(value) or hasattr(value, "__wrapped__")) and not self._codec.by_name(value)
        return inspect.isroutine(value) and inspect.isroutine(getattr(type(subject), name, None))

    def _module(self, name: str) -> ModuleType:
        if name not in self._interface.names:
            raise Garbled("an unknown module")
        return sys.modules.get(name) or importlib.import_module(name)

    def _import(self, name: str) -> None:
        if name in self._interface.scripts:
            sys.modules.pop(name, None)
        path = os.path.join(self._folder, *name.split("."))
        if not self._secret and not os.path.isdir(path) and not os.path.isfile(path + ".py"):
            raise ModuleNotFoundError(f"{name.replace('.', '/')}.py was not submitted")
        try:
            self._module(name)
        finally:
            self._threads = threading.active_count()

    def _run_script(self, target: str, args: list[Any]) -> Any:
        if len(args) > 1:
            return scripts.run_as_program(self._folder, self._own - {"__main__"}, target, *args)
        found = scripts.run_here(self._folder, target, *args)
        return {name: value for name, value in found.items() if not name.startswith("_")}

    def _begin_test(self, test: str, reseed: bool = True) -> bool:
        """Returns whether an earlier test left threads running, which would slow down this one."""
        self._codec.begin(test)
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
            raise (EOFError if request.name == "EOFError" else OSError)(*request.args)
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
