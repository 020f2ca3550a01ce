"""Tries bugs on the probes, which reach inputs that no test has."""

import contextlib
from collections.abc import Iterator, Sequence

from harness.calls.python_text import scenario_text
from harness.calls.steps import Scenario
from harness.calls.values import Named, all_inside
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.targets import Targets
from harness.probing.call_indexes import CallIndexes
from harness.probing.faults import Example, smallest_example, wrong_positions
from harness.probing.runner import CannotImport, Probe, ProbeRunner
from harness.probing.topic import Topic
from harness.runner.module_process import ModuleProcess

_MOST_STARTS = 3  # Wrong probes from which an example is sought.
_PUBLIC_TESTS = "public_tests/"


class BugTrials:
    """The runner of any bug on the probes."""

    def __init__(self, targets: Targets, indexes: CallIndexes) -> None:
        self.indexes = indexes
        self._targets = targets
        self._prober = indexes.prober
        self._bolder_probes: dict[Named, list[Probe]] = {}
        self._hidden_scenarios = set()
        self._hidden_words: set[str] = set()  # The texts among the arguments of hidden tests alone.
        known_words = {text for callee in self._prober.signatures for text in self._prober.signatures.of(callee).texts}
        for scenario in self._prober.suite_scenarios:
            if any(test.startswith(_PUBLIC_TESTS) for test in scenario.tests):
                known_words |= _words(scenario.steps)
            else:
                self._hidden_scenarios.add(scenario_text(scenario.steps))
                self._hidden_words |= _words(scenario.steps)
        self._hidden_words -= known_words

    def topics(self, bug: Bug) -> list[Topic]:
        """Those in which the bug could show, that of its function first. None, if no probe calls its function."""
        index = self.indexes.of_function(bug.file, bug.function)
        if index is None:
            return []
        if bug.alone:
            return [index.topic]
        return [index.topic, *(topic for topic in self._prober.topics if topic is not index.topic)]

    def wrong_probes(self, bug: Bug, topic: Topic) -> dict[int, int]:
        """By the index of each probe that the bug gets wrong, the position of the step."""
        with contextlib.suppress(CannotImport), self._runner(bug) as runner:
            return wrong_positions(runner.differences(topic.all))
        return {}

    def example_for_students(self, bug: Bug, topic: Topic, wrong: Sequence[int]) -> Example | None:
        """A small example that comes from a generated probe, and is not what a hidden test does."""
        generated = [topic.all[index].steps for index in wrong if index >= len(topic.from_suites)]
        with self._runner(bug) as runner:
            for start in generated[:_MOST_STARTS]:
                if example := smallest_example(self._prober, topic, runner, start, is_allowed=self._is_not_hidden):
                    return example
        return None

    def missing_test(self, bug: Bug) -> Example | None:
        """An example that tells the bug from the reference, if any probe does."""
        topics = self.topics(bug)
        with contextlib.suppress(CannotImport), self._runner(bug) as runner:
            for topic in topics:
                for start in _wrong_scenarios(runner, topic.all)[:_MOST_STARTS]:
                    if example := smallest_example(self._prober, topic, runner, start):
                        return example
            for topic in topics[:1]:
                probes = self._bolder(topic)
                runner.end_process()
                for index, difference in runner.differences(probes).items():
                    probe = Probe(probes[index].calls[: difference.position + 1], probes[index].script)
                    return Example(probe, difference.outcome, probes[index])
        return None

    def _bolder(self, topic: Topic) -> list[Probe]:
        if topic.subject not in self._bolder_probes:
            self._bolder_probes[topic.subject] = self._prober.bolder_probes(topic)
        return self._bolder_probes[topic.subject]

    def _is_not_hidden(self, probe: Probe) -> bool:
        is_a_hidden_test = scenario_text(probe.steps) in self._hidden_scenarios
        return not is_a_hidden_test and self._hidden_words.isdisjoint(_words(probe.steps))

    def _runner(self, bug: Bug) -> ProbeRunner:
        targets = self._targets

        @contextlib.contextmanager
        def open_process() -> Iterator[ModuleProcess]:
            with targets.context.workspace({}) as folder, targets.start_module_process(bug, folder, folder) as process:
                yield process

        return ProbeRunner(targets.context, open_process)


def _words(scenario: Scenario) -> set[str]:
    """The texts of two or more characters that the steps pass."""
    values = all_inside([list(step.arguments.values()) for step in scenario])
    return {value for value in values if isinstance(value, str) and len(value) > 1}


def _wrong_scenarios(runner: ProbeRunner, probes: Sequence[Probe]) -> list[Scenario]:
    """The steps of each probe that the program gets wrong, the smallest first."""
    runner.end_process()
    wrong = [probes[index] for index in runner.differences(probes)]
    return [probe.steps for probe in sorted(wrong, key=lambda probe: probe.size)]
