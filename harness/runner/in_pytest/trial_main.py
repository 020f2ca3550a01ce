"""The trial process: runs a failure's listed calls as a student would, on freshly imported modules. It is confined."""

import ast
import builtins
import contextlib
import io
import os
import random
import sys
from types import FrameType
from typing import Any

import msgspec

from harness.bridge.interpreter import numpy_seeding
from harness.bridge.interpreter.forgiven_input import forgive_input_during_import
from harness.bridge.interpreter.hashing import pin_hashes
from harness.bridge.interpreter.parsed_files import parsed_file
from harness.bridge.interpreter.seeding import RandomSeeder
from harness.bridge.interpreter.student_imports import StudentFinder
from harness.bridge.protocol.library_handles import PYPLOT
from harness.bridge.protocol.messages import pack
from harness.runner.explain.exception_text import type_and_text
from harness.runner.explain.trial import Trial, TrialOutcome, TrialSetup
from harness.runner.explain.value_text import describe_at_length
from harness.sandbox.frames import FrameSocket
from harness.text import encodable

_MOST_PRINTED = 200_000


def serve(frames: FrameSocket) -> None:
    """The entry point of a trial process. It ends when the grader closes the connection."""
    setup = msgspec.msgpack.decode(frames.receive(), type=TrialSetup)
    StudentFinder(setup.folder, setup.interface.provided).install((*setup.interface.names, *setup.interface.provided))
    pin_hashes(setup.folder)
    seeder = RandomSeeder("trial")
    first_files = set(os.listdir(setup.folder))
    while True:
        trial = msgspec.msgpack.decode(frames.receive(), type=Trial)
        _forget_modules_in(setup.folder)
        for name in set(os.listdir(setup.folder)) - first_files:
            with contextlib.suppress(OSError):
                os.remove(os.path.join(setup.folder, name))
        seeder.restart("")
        outcome = _TrialRun(setup, trial).outcome()
        if mock := sys.modules.get("unittest.mock"):
            mock.patch.stopall()
        if pyplot := sys.modules.get(PYPLOT):
            pyplot.close("all")
        frames.send(pack(outcome))


def _forget_modules_in(folder: str) -> None:
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(folder + os.sep):
            del sys.modules[name]


def _random_states() -> tuple[object, bytes]:
    if "numpy.random" in sys.modules:
        return random.getstate(), numpy_seeding.current_state()
    return random.getstate(), b""


class _TrialRun:
    """One run of a program, with its own input and output."""

    def __init__(self, setup: TrialSetup, trial: Trial) -> None:
        self._setup = setup
        self._trial = trial
        self._output = io.StringIO()
        self._prompts: list[tuple[int, str]] = []  # Each with how much had been printed before it.
        self._last_return: tuple[str, str, int] | None = None  # A file, a function and a line.

    def outcome(self) -> TrialOutcome:
        sys.stdin = io.StringIO(self._trial.typed)
        sys.stdout = self._output
        sys.stderr = io.StringIO()
        builtins.input = self._input
        namespace = {"__name__": "__main__"}
        try:
            *earlier, last = ast.parse(self._trial.program).body
            random_state = _random_states()
            exec(compile(ast.Module(earlier, []), "<calls>", "exec"), namespace)
        except BaseException:
            return TrialOutcome()
        returned: tuple[str, ...] = ()
        raised = ""
        ended_without_return = ""
        try:
            value = self._evaluate(last, namespace)
            returned = (describe_at_length(value), describe_at_length(value, self._stays_with_the_module))
            if value is None:
                ended_without_return = self._function_without_return(last)
        except BaseException as error:
            raised = type_and_text(error)
        return TrialOutcome(
            returned=returned,
            raised=raised,
            printed=self._printed(),
            used_random=_random_states() != random_state,
            ended_without_return=ended_without_return,
        )

    def _evaluate(self, statement: ast.stmt, namespace: dict[str, Any]) -> Any:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), "<calls>", "exec"), namespace)
            return None
        code = compile(ast.Expression(statement.value), "<calls>", "eval")

        def on_call(frame: FrameType, event: str, _: object) -> Any:
            sys.settrace(lambda *_: None)  # The calls that this one makes are of no interest.
            frame.f_trace_lines = False
            return self._on_event_in_call

        def on_start(frame: FrameType, event: str, _: object) -> None:
            sys.settrace(on_call)

        sys.settrace(on_start)
        try:
            return eval(code, namespace)
        finally:
            sys.settrace(None)

    def _on_event_in_call(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "return":
            self._last_return = (frame.f_code.co_filename, frame.f_code.co_name, frame.f_lineno)
        return self._on_event_in_call

    def _function_without_return(self, statement: ast.stmt) -> str:
        """The student's function that the statement calls, if that ended on a line at which nothing returns."""
        match statement, self._last_return:
            case ast.Expr(ast.Call(ast.Name(called) | ast.Attribute(attr=called))), (str(path), function, int(line)):
                is_students = path.startswith(self._setup.folder) and function == called
                if is_students and not any(_may_return_at(node, line) for node in ast.walk(parsed_file(path))):
                    return called
        return ""

    def _stays_with_the_module(self, value: object) -> bool:
        """Whether a test across the bridge would get only a handle on this."""
        kind = type(value)
        module = kind.__module__
        is_students = module not in self._setup.interface.provided and module not in sys.stdlib_module_names
        return is_students or hasattr(kind, "__next__")

    def _input(self, prompt: object = "", /) -> str:
        if not self._trial.typed:
            forgive_input_during_import()
        self._prompts.append((self._output.tell(), str(prompt)))
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        return str(line).removesuffix("\n")

    def _printed(self) -> tuple[str, ...]:
        with contextlib.suppress(ValueError):  # Student code may have closed the stream.
            without_prompts = with_prompts = self._output.getvalue()
            for position, prompt in reversed(self._prompts):
                with_prompts = with_prompts[:position] + prompt + with_prompts[position:]
            return tuple(encodable(text[-_MOST_PRINTED:]) for text in (with_prompts, without_prompts))
        return ()


def _may_return_at(node: Any, line: int) -> bool:
    """A `return` inside a `try` or a `with` can leave the function at another line of that statement."""
    if not isinstance(node, (ast.Return, ast.Try, ast.With)) or not node.lineno <= line <= (node.end_lineno or line):
        return False
    return any(isinstance(inner, ast.Return) for inner in ast.walk(node))
