"""Runs scenarios on one program, and compares it with the reference."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from harness.assignment.model import Limits
from harness.bridge.protocol.messages import Extras, Op, Request, op_of, pack
from harness.calls.caller import Caller
from harness.calls.connection import Connection
from harness.calls.python_text import scenario_text
from harness.calls.steps import Call, Ending, Outcome, Scenario, agrees
from harness.calls.values import Named
from harness.files import Files
from harness.runner.module_process import ModuleProcess
from harness.runner.run_context import RunContext
from harness.runner.transcript import ReplayFailed, Segment, replay

_PROBES_PER_BATCH = 100

OpenProcess = Callable[[], contextlib.AbstractContextManager[ModuleProcess]]


@dataclass(frozen=True)
class Probe:
    """A scenario with what the reference does in it."""

    calls: tuple[Call, ...]
    script: Segment  # The messages of that run, which can be sent to another program in one batch.
    tests: frozenset[str] = frozenset()  # Those that make these very calls. A generated probe has none.

    @property
    def steps(self) -> Scenario:
        return tuple(call.step for call in self.calls)

    @property
    def size(self) -> tuple[int, int, str]:
        """A key that sorts the probes that are easiest to read first."""
        text = scenario_text(self.steps)
        return len(self.calls), len(text), text


class Difference(NamedTuple):
    """The first step of a probe at which a program does not agree with the reference."""

    position: int
    outcome: Outcome


class CannotImport(Exception):
    """The error for a program whose modules cannot be imported."""


class _LeftTheScript(Exception):
    """A signal that a program needs other requests than the reference did, as when its objects have other keys."""


class ProbeRunner:
    """A runner of scenarios on one program. It starts a new process whenever the last has been stopped."""

    def __init__(
        self, context: RunContext, open_process: OpenProcess, name: str = "", limits: Limits | None = None
    ) -> None:
        """A process must never meet one label twice. So runners whose probes go to one process need different names."""
        self._limits = limits or context.limits
        self._open_process = open_process
        self._name = name
        self._stack = contextlib.ExitStack()
        self._connection: Connection | None = None
        self._imported: set[str] = set()
        self._scenarios_run = 0

    @classmethod
    def of_files(cls, context: RunContext, files: Files, name: str = "") -> "ProbeRunner":
        @contextlib.contextmanager
        def open_process() -> Iterator[ModuleProcess]:
            with context.workspace(files) as folder, context.module_process(folder) as process:
                yield process

        return cls(context, open_process, name, context.limits_for(files))

    def __enter__(self) -> "ProbeRunner":
        return self

    def __exit__(self, *_: object) -> None:
        self.end_process()

    def end_process(self) -> None:
        """The next scenario gets a new process."""
        self._connection = None
        self._imported = set()
        self._stack.close()

    def run(self, scenario: Scenario, *, watches_random: bool = False) -> Probe:
        """Perform the steps one by one, up to the first that gives no answer."""
        connection = self._connected([scenario])
        script = Segment([], [])

        def ask(request: bytes) -> bytes:
            script.requests.append(request)
            script.answers.append(connection.ask(request))
            return script.answers[-1]

        self._scenarios_run += 1
        label = f"{self._name}{self._scenarios_run}"
        ask(pack(Request(Op.MARK, None, label)))
        caller = Caller(ask, watches_random=watches_random)
        calls = tuple(_performed(caller, scenario))
        if caller.kept_keys and connection.is_usable:
            ask(pack(Request(Op.MARK, None, f"{label} end", extras=Extras(forgotten=caller.kept_keys))))
        elif not caller.has_objects:  # Nothing in its answers depends on the label.
            script = Segment(script.requests[1:], script.answers[1:])
        return Probe(calls, script)

    def differences(self, probes: Sequence[Probe], unchecked: Collection[Named] = ()) -> dict[int, Difference]:
        """Where the program differs, by the probe's index. The search ends with the first call that is stopped.

        The answers of the `unchecked` callees do not count.
        """
        found = {}
        for start in range(0, len(probes), _PROBES_PER_BATCH):
            batch = probes[start : start + _PROBES_PER_BATCH]
            for offset, (probe, answers) in enumerate(zip(batch, self._batch_answers(batch), strict=True)):
                if answers == probe.script.answers:
                    continue
                if difference := _first_difference(probe, self._calls(probe, answers), unchecked):
                    found[start + offset] = difference
                    if difference.outcome.ending is Ending.STOPPED:
                        return found
        return found

    def difference(self, probe: Probe, unchecked: Collection[Named] = ()) -> Difference | None:
        return _first_difference(probe, self.run(probe.steps).calls, unchecked)

    def _batch_answers(self, probes: Sequence[Probe]) -> list[list[bytes] | None]:
        """Each probe's answers to the reference's requests, or None for each if the batch fails."""
        process = self._connected([probe.steps for probe in probes]).process
        requests = [request for probe in probes for request in probe.script.requests]
        try:
            answers = iter([one for batch in replay(process, requests, self._limits.call_seconds) for one in batch])
        except ReplayFailed:
            self.end_process()
            return [None] * len(probes)
        return [[next(answers) for _ in probe.script.requests] for probe in probes]

    def _calls(self, probe: Probe, answers: list[bytes] | None) -> Sequence[Call]:
        """What the program does in the probe: read from its answers in a batch if possible, and otherwise run."""
        if answers is None:
            return self.run(probe.steps).calls
        exchanges = zip(probe.script.requests, answers, strict=True)
        steps = (exchange for exchange in exchanges if op_of(exchange[0]) != Op.MARK)

        def ask(request: bytes) -> bytes:
            scripted, answer = next(steps, (b"", b""))
            if request != scripted:
                raise _LeftTheScript
            return answer

        try:
            return list(_performed(Caller(ask), probe.steps))
        except _LeftTheScript:
            return self.run(probe.steps).calls

    def _connected(self, scenarios: Sequence[Scenario]) -> Connection:
        if self._connection is None or not self._connection.is_usable:
            self.end_process()
            self._connection = Connection(self._stack.enter_context(self._open_process()), self._limits)
        subjects = [step.subject for scenario in scenarios for step in scenario]
        modules = {subject.module for subject in subjects if isinstance(subject, Named)} - self._imported
        if not self._connection.import_modules(sorted(modules)):
            raise CannotImport
        self._imported |= modules
        return self._connection


def _performed(caller: Caller, scenario: Scenario) -> Iterator[Call]:
    for step in scenario:
        outcome = caller.perform(step)
        yield Call(step, outcome)
        if not outcome.is_answer:
            return


def _first_difference(probe: Probe, calls: Sequence[Call], unchecked: Collection[Named]) -> Difference | None:
    for position, (correct, (step, outcome)) in enumerate(zip(probe.calls, calls, strict=False)):
        is_checked = step.callee not in unchecked or outcome.ending is Ending.STOPPED
        if is_checked and not agrees(correct, outcome):
            return Difference(position, outcome)
    return None
