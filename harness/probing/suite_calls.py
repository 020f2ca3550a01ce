"""The calls that the suites make on the reference, cut into scenarios."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from harness.bridge.protocol.messages import Op, op_of, read_request
from harness.calls.python_text import scenario_text
from harness.calls.reader import CallReader
from harness.calls.steps import Call, Scenario
from harness.calls.values import Named, Variable
from harness.parts.suites.suite import Suite
from harness.runner.events import COLLECTION, Case
from harness.runner.transcript import Segment
from harness.runner.verdicts import weight_of

_MOST_REQUESTS_READ = 2000  # Of each test.
_LONGEST_SCENARIO = 60


@dataclass
class SuiteScenario:
    """Calls of the suites that belong together, with the outcomes that the tests got."""

    calls: list[Call]
    tests: set[str] = field(default_factory=set)  # Those that make them, as "public_tests/test_a.py::test_sum".

    @property
    def steps(self) -> Scenario:
        return tuple(call.step for call in self.calls)


def suite_scenarios(suites: Iterable[Suite]) -> list[SuiteScenario]:
    """Each different scenario of the tests that count. The suites must have their recordings."""
    by_text: dict[str, SuiteScenario] = {}
    for suite in suites:
        assert suite.recording is not None
        counted = {case.id for case in suite.recording.cases if weight_of(case, suite.rule)}
        segments = suite.recording.transcript.items()
        for scenario in scenarios_in((case, calls) for case, calls in segments if case in (*counted, COLLECTION)):
            by_text.setdefault(scenario_text(scenario.steps), scenario).tests |= scenario.tests
    return list(by_text.values())


def called_functions(suites: Iterable[Suite]) -> list[Named]:
    """The modules' functions that the suites call, also with arguments that the grader does not read."""
    called: dict[Named, None] = {}
    for suite in suites:
        assert suite.recording is not None
        for segment in suite.recording.transcript.values():
            for frame in segment.requests[:_MOST_REQUESTS_READ]:
                if op_of(frame) != Op.METHOD:
                    continue
                request = read_request(frame)
                match request.subject:
                    case ["module", str(module)]:
                        called[Named(module, request.name)] = None
    return list(called)


def scenarios_in(segments: Iterable[tuple[str, Segment]]) -> list[SuiteScenario]:
    """The calls of one run, with those that share an object in one scenario."""
    calls = list(_calls_in(segments))
    leaders: dict[Variable, Variable] = {}

    def leader(variable: Variable) -> Variable:
        while leaders.setdefault(variable, variable) != variable:
            variable = leaders[variable]
        return variable

    for _, call in calls:
        for variable in _variables(call)[1:]:
            leaders[leader(variable)] = leader(_variables(call)[0])

    scenarios: dict[Variable | int, SuiteScenario] = {}
    for number, (test, call) in enumerate(calls):
        variables = _variables(call)
        scenario = scenarios.setdefault(leader(variables[0]) if variables else number, SuiteScenario([]))
        if len(scenario.calls) < _LONGEST_SCENARIO:
            scenario.calls.append(call)
        if test != COLLECTION:
            scenario.tests.add(test)
    return list(scenarios.values())


def _calls_in(segments: Iterable[tuple[str, Segment]]) -> Iterator[tuple[str, Call]]:
    reader = CallReader()
    for case, segment in segments:
        for request, answer in zip(segment.requests[:_MOST_REQUESTS_READ], segment.answers, strict=False):
            call = reader.read(request, answer)
            if call is None or not _is_work_of_the_modules(call):
                continue
            if call.step.makes and call.step.makes.is_foreign:
                call = call._replace(step=dataclasses.replace(call.step, makes=None))
            yield Case(case).function, call


def _is_work_of_the_modules(call: Call) -> bool:
    """That leaves out the reading of a module's names, the use of an iterator, and the bridge's hashing of keys."""
    step = call.step
    if not isinstance(step.subject, Variable):
        return step.op is Op.METHOD
    return not step.subject.is_foreign and step.name != "__hash__"


def _variables(call: Call) -> list[Variable]:
    made = [call.step.makes] if call.step.makes else []
    return call.step.uses + made
