"""A learned bug at work: a student's program gets the same calls as the reference, and answers where it differs.

The program is student code, so it has a confined process and a folder of its own. It sees neither the reference nor
the tests. All that a test gets from it is a plain value, what it printed, or the name of a built-in exception.
"""

import contextlib
import dataclasses
import functools

from harness.bridge.protocol.messages import Op
from harness.calls.caller import Caller
from harness.calls.connection import Connection
from harness.calls.signatures import Signatures
from harness.calls.steps import Call, Ending, Outcome, Step, agrees
from harness.calls.values import Named, Variable
from harness.parts.student_tests.bug_set import LearnedCode
from harness.parts.student_tests.changed_answers import Changer
from harness.runner.run_context import RunContext
from harness.sandbox.time_budget import OutOfTime

_TIME_FACTOR = 4  # Times the rubric's test_seconds, for all the calls of one run.
_STOPPED = Outcome(Ending.RAISED, Named("builtins", "TimeoutError"))
_OTHER_ERROR = Named("builtins", "RuntimeError")


class LearnedBug(Changer):
    """The changer for one connection to a learned bug."""

    def __init__(self, code: LearnedCode, context: RunContext) -> None:
        self._code = code
        self._context = context
        self._stack = contextlib.ExitStack()
        self._connection: Connection | None = None
        self._caller = Caller(self._ask)
        self._has_stopped = False

    def close(self) -> None:
        self._stack.close()

    def changed(self, call: Call) -> Outcome | None:
        name = call.step.callee.name
        if self._has_stopped:
            return None
        if name not in self._code.callees:
            self._keep_in_step(call)
            return None
        outcome = self._perform_by_position(call.step)
        if outcome.ending is Ending.STOPPED:
            self._has_stopped = True
            return _STOPPED
        if name in self._code.unchecked or agrees(call, outcome):
            return None
        if outcome.ending is Ending.RAISED and outcome.value.module != "builtins":
            return Outcome(Ending.RAISED, _OTHER_ERROR)
        if not call.outcome.printed:
            outcome = dataclasses.replace(outcome, printed="")
        return outcome

    def miss_a_call(self) -> None:
        """The program's objects may now differ from the reference's through no fault of its own."""
        self._caller.forget_objects()

    def _keep_in_step(self, call: Call) -> None:
        """Make a call that the bug is not judged by, since it may change an object."""
        step = call.step
        if self._connection is None or not isinstance(step.subject, Variable) or step.subject.is_foreign:
            return
        if step.op is Op.GET:
            return
        if step.op is Op.SET or self._perform_by_position(step).ending not in (call.outcome.ending, Ending.UNCLEAR):
            self._has_stopped = not self._connection.is_usable
            self.miss_a_call()

    def _perform_by_position(self, step: Step) -> Outcome:
        """The program's author may have given its parameters other names, which is not the fault that was learned."""
        if not step.kwargs:
            return self._perform(step)
        args = list(step.args)
        kwargs = dict(step.kwargs)
        signature = self._signatures.of(step.callee)
        defaults = dict(signature.defaults)
        for parameter in signature.parameters[len(args) :]:
            if parameter in kwargs:
                args.append(kwargs.pop(parameter))
            elif parameter in defaults and any(name in signature.parameters for name in kwargs):
                args.append(defaults[parameter])
            else:
                break
        outcome = self._perform(dataclasses.replace(step, args=tuple(args), kwargs=kwargs))
        changed_args = (outcome.changed_args or step.args)[: len(step.args)]
        return dataclasses.replace(outcome, changed_args=None if changed_args == step.args else changed_args)

    @functools.cached_property
    def _signatures(self) -> Signatures:
        return Signatures(self._context.solution)

    def _perform(self, step: Step) -> Outcome:
        try:
            if self._connection is None:
                self._connection = self._connect(step.callee.module)
            if self._connection.is_usable:
                return self._caller.perform(step)
        except OutOfTime:
            pass
        return Outcome(Ending.STOPPED)

    def _connect(self, module: str) -> Connection:
        context = self._context
        files = {path: text.encode() for path, text in self._code.sources}
        folder = self._stack.enter_context(context.workspace(files))
        # However slow it is, it must not use up the time of the student whose tests are running.
        with context.separate_budget(_TIME_FACTOR * context.limits.test_seconds):
            process = self._stack.enter_context(context.module_process(folder))
        connection = Connection(process, context.limits)
        connection.import_modules([module])
        return connection

    def _ask(self, request: bytes) -> bytes:
        assert self._connection is not None
        return self._connection.ask(request)
