"""Builds the topics of an assignment: the suites' scenarios and new ones, each with what the reference does."""

import dataclasses
import functools
import itertools
import random
from collections.abc import Iterable, Sequence

from harness.calls.python_text import scenario_text
from harness.calls.signatures import Signatures
from harness.calls.steps import Call, Ending, Scenario, Step, agrees
from harness.calls.values import Named, Variable, variables_in
from harness.fingerprint import fingerprint
from harness.parts.suites.suite import Suite
from harness.probing.assumptions import Assumptions
from harness.probing.examples import Examples, without_huge_numbers
from harness.probing.generation import (
    Allows,
    new_scenarios,
    with_a_number_in_a_text_changed,
    with_an_argument_left_out,
)
from harness.probing.runner import Probe, ProbeRunner
from harness.probing.strategies import drawn_scenarios, useless_strategy_error
from harness.probing.suite_calls import SuiteScenario, called_functions, suite_scenarios
from harness.probing.topic import Topic, subject_of
from harness.probing.variations import Variations
from harness.runner.run_context import RunContext

GENERATED = 500  # Scenarios for each topic, where there are so many.
_MOST_SEEDS = 300  # The suites' scenarios that are run for each topic.


class Prober:
    """The maker of probes for one assignment. It holds a process with the reference until it is closed."""

    def __init__(self, context: RunContext, suites: Iterable[Suite]) -> None:
        """The suites must have their recordings."""
        self.context = context
        self.signatures = Signatures(context.solution)
        self._suites = list(suites)
        self.suite_scenarios = suite_scenarios(self._suites)
        self._random_callees: set[Named] = set()
        self._drawn: set[str] = set()  # The text of each call that inputs.py has made valid.
        self.rejected_draws: list[Call] = []  # Calls from inputs.py that the reference fails on.
        self._reference = ProbeRunner.of_files(context, context.solution, "reference ")
        # No student knows it, so none knows the probes.
        self._seed = fingerprint(context.assignment.solution_files())
        suite_calls = [call for scenario in self.suite_scenarios for call in scenario.calls]
        self._expected_errors = {_error_of(call) for call in suite_calls if call.outcome.ending is Ending.RAISED}
        self.called = list(dict.fromkeys(call.step.callee for call in suite_calls))

    def __enter__(self) -> "Prober":
        return self

    def __exit__(self, *_: object) -> None:
        self._reference.end_process()

    @functools.cached_property
    def topics(self) -> list[Topic]:
        """One for each function or class whose calls give the same outcomes whenever they are made."""
        drawn = drawn_scenarios(self.context, self.signatures)
        by_subject: dict[Named, list[SuiteScenario]] = {}
        for scenario in self.suite_scenarios:
            by_subject.setdefault(subject_of(scenario.steps), []).append(scenario)
        for scenarios in drawn.values():
            for steps in scenarios:
                by_subject.setdefault(subject_of(steps), [])
        topics = []
        for subject, seeds in by_subject.items():
            draws = [steps for scenarios in drawn.values() for steps in scenarios if subject_of(steps) == subject]
            if topic := self._topic(subject, seeds, draws):
                topics.append(topic)
        return topics

    @property
    def random_callees(self) -> set[Named]:
        """What draws random numbers when the suites call it."""
        _ = self.topics  # They are noticed as the topics are made.
        return self._random_callees

    @property
    def unprobed(self) -> list[Named]:
        """What the suites call, but no probe does."""
        probed = {step.callee for topic in self.topics for probe in topic.all for step in probe.steps}
        called = dict.fromkeys([*self.called, *called_functions(self._suites)])
        return [callee for callee in called if callee not in probed]

    def probe(self, scenario: Scenario) -> Probe | None:
        """The scenario's probe, or None unless the reference takes every step as valid."""
        probe = self._reference.run(scenario)
        is_whole = len(probe.calls) == len(scenario)
        is_valid = all(self._is_valid(call) or scenario_text((call.step,)) in self._drawn for call in probe.calls)
        return probe if is_whole and is_valid else None

    def bolder_probes(self, topic: Topic) -> list[Probe]:
        """Probes that go beyond the suites' numbers, in texts too, rely on a default, or meet the reference's `raise`.

        They are the suites' likeliest holes, but nothing shows that they are valid, so no student is judged by them.
        """
        if topic.is_drawn:
            return []

        def is_in_sign(step: Step) -> bool:
            return _keeps_signs(step, topic.assumptions[step.callee])

        def is_only_out_of_range(step: Step) -> bool:
            return all(one.is_range for one in topic.assumptions[step.callee].broken_by(step)) and is_in_sign(step)

        seeds = [probe.steps for probe in topic.from_suites]
        farther = self._generated(topic.subject, seeds, topic.assumptions, is_only_out_of_range)
        shorter = [scenario for seed in seeds for scenario in with_an_argument_left_out(seed)]
        renumbered = itertools.chain.from_iterable(
            with_a_number_in_a_text_changed(seed, self.signatures.numbers) for seed in seeds
        )
        scenarios = [*farther, *shorter[:GENERATED], *itertools.islice(renumbered, GENERATED)]
        probes = self._steady_probes(scenarios, may_refuse=True)
        for scenario in self._generated(topic.subject, seeds, topic.assumptions, lambda step: True):
            probe = self._reference.run(scenario)
            for position, call in enumerate(probe.calls):
                if _is_refusal(call):
                    probes.append(self._reference.run(scenario[: position + 1]))
                if not topic.assumptions[call.step.callee].allow(call.step):
                    break
        return sorted(probes, key=lambda probe: probe.size)

    def with_empty_inputs(self, topic: Topic) -> tuple[Topic, list[Probe]]:
        """The topic without the assumption that any value is not empty, and the probes that this adds to it."""
        is_assumed = any(one.is_not_empty for assumptions in topic.assumptions.values() for one in assumptions.all)
        if topic.is_drawn or not is_assumed:
            return topic, []

        def has_an_empty_value(steps: Scenario) -> bool:
            return not all(topic.assumptions[step.callee].allow(step) for step in steps)

        wider = {callee: assumptions.allowing_empty() for callee, assumptions in topic.assumptions.items()}
        seeds = [probe.steps for probe in topic.from_suites]
        scenarios = self._generated(topic.subject, seeds, wider, lambda step: wider[step.callee].allow(step))
        probes = self._steady_probes(list(filter(has_an_empty_value, scenarios)))
        probes = [probe for probe in probes if has_an_empty_value(probe.steps)]  # One may have been cut short.
        generated = sorted(topic.generated + probes, key=lambda probe: probe.size)
        return dataclasses.replace(topic, generated=generated, assumptions=wider), probes

    def _topic(self, subject: Named, seeds: list[SuiteScenario], draws: list[Scenario]) -> Topic | None:
        steps: dict[Named, dict[str, Step]] = {}
        for step in (step for seed in seeds for step in seed.steps):
            steps.setdefault(step.callee, {})[scenario_text((step,))] = step
        assumptions = {}
        for callee, different in steps.items():
            examples = Examples(without_huge_numbers(list(different.values())))
            assumptions[callee] = Assumptions(examples, self.signatures.of(callee))

        from_suites = self._seed_probes(seeds)
        if from_suites is None:
            return None
        if draws and not draws[0][0].makes:
            known = {scenario_text(probe.steps) for probe in from_suites}
            scenarios = [steps for text, steps in _by_text(draws).items() if text not in known]
            rejected: list[Call] = []
            generated = self._steady_probes(scenarios, may_refuse=True, rejected=rejected)
            if rejected and len(rejected) == len(scenarios):
                raise useless_strategy_error(rejected[0])
            self.rejected_draws += rejected
            self._drawn.update(scenario_text(probe.steps) for probe in generated)
            return Topic(subject, from_suites, generated, assumptions, is_drawn=True)
        if not from_suites:
            return None
        templates = [probe.steps for probe in from_suites]
        scenarios = self._generated(subject, templates, assumptions, lambda step: assumptions[step.callee].allow(step))
        known = set(_by_text(templates))
        generated = [probe for probe in self._steady_probes(scenarios) if probe.size[-1] not in known]
        return Topic(subject, from_suites, generated, assumptions, is_drawn=False)

    def _generated(
        self, subject: Named, seeds: list[Scenario], assumptions: dict[Named, Assumptions], allows: Allows
    ) -> list[Scenario]:
        rng = random.Random(f"{self._seed} {subject.name}")
        variations = {callee: Variations(one, self.signatures.numbers, rng) for callee, one in assumptions.items()}
        models = [seed for seed in seeds if all(assumptions[step.callee].allow(step) for step in seed)]
        return new_scenarios(models, variations, allows, GENERATED, rng)

    def _seed_probes(self, seeds: list[SuiteScenario]) -> list[Probe] | None:
        """The suites' scenarios, as far as they do by themselves what they did in their tests.

        None if a plain function does not: it depends on more than its arguments, such as a file or an earlier call.
        """
        probes = []
        for seed in seeds[:: len(seeds) // _MOST_SEEDS + 1]:
            self._note_random(seed.calls)
            probe = self._reference.run(seed.steps, watches_random=True)
            self._note_random(probe.calls)
            repeated = 0
            for in_test, alone in zip(seed.calls, probe.calls, strict=False):
                if not self._is_valid(alone) or not (alone.outcome.is_lazy or agrees(alone, in_test.outcome)):
                    break
                repeated += 1
            if repeated:
                probe = self._reference.run(seed.steps[:repeated])
                probes.append(dataclasses.replace(probe, tests=frozenset(seed.tests)))
            elif probe.calls[0].outcome.ending is not Ending.UNCLEAR and not seed.steps[0].uses:
                return None
        return probes

    def _note_random(self, calls: Sequence[Call]) -> None:
        self._random_callees.update(call.step.callee for call in calls if call.outcome.ending is Ending.RANDOM)

    def _steady_probes(
        self, scenarios: list[Scenario], *, may_refuse: bool = False, rejected: list[Call] | None = None
    ) -> list[Probe]:
        """Each scenario up to its first invalid step, unless it goes otherwise when they are run in the other order."""
        first_runs: dict[str, tuple[Call, ...]] = {}
        for scenario in scenarios:
            calls = self._reference.run(scenario, watches_random=True).calls
            for position, call in enumerate(calls):
                if not (self._is_valid(call) or (may_refuse and _is_refusal(call))):
                    if rejected is not None and call.outcome.ending in (Ending.RAISED, Ending.STOPPED):
                        rejected.append(call)
                    calls = calls[:position]
                    break
            if calls:
                first_runs[scenario_text(tuple(call.step for call in calls))] = calls
        probes = []
        for calls in reversed(first_runs.values()):
            probe = self._reference.run(tuple(call.step for call in calls))
            if len(probe.calls) == len(calls) and all(map(agrees, calls, (call.outcome for call in probe.calls))):
                probes.append(probe)
        return sorted(probes, key=lambda probe: probe.size)

    def _is_valid(self, call: Call) -> bool:
        """Whether the reference gives an answer that can be compared, or raises as it does for some test."""
        if call.outcome.ending is Ending.RAISED:
            return _error_of(call) in self._expected_errors
        is_foreign = any(variable.is_foreign for variable in variables_in(call.outcome.value))
        has_its_object = call.step.makes is None or isinstance(call.outcome.value, Variable)
        return call.outcome.ending is Ending.RETURNED and has_its_object and not is_foreign


def _by_text(scenarios: list[Scenario]) -> dict[str, Scenario]:
    return {scenario_text(scenario): scenario for scenario in scenarios}


def _error_of(call: Call) -> tuple[Named, Named, str]:
    return call.step.callee, call.outcome.value, call.outcome.raised_at


def _is_refusal(call: Call) -> bool:
    return call.outcome.ending is Ending.RAISED and call.outcome.raised_at.startswith("raise ")


def _keeps_signs(step: Step, assumptions: Assumptions) -> bool:
    """Whether each number is 0 or less only where one of the suites' numbers is as low."""
    for path, value in assumptions.examples.walk(step):
        if type(value) in (int, float) and value <= 0:
            known = [number for number in assumptions.examples.at.get(path, ()) if type(number) in (int, float)]
            if not any(number < 0 or number <= value for number in known):
                return False
    return True
