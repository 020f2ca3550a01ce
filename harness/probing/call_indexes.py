"""The call index of each function that the probes call."""

import collections
import functools

from harness.calls.steps import Scenario, agrees
from harness.calls.values import Named, Variable
from harness.probing.call_index import CallIndex
from harness.probing.prober import Prober
from harness.probing.runner import Probe
from harness.probing.topic import Topic

_MOST_OMISSIONS = 40  # Of each method's calls, to see whether it changes its object.


class CallIndexes:
    """The indexes of an assignment, each made when it is first needed."""

    def __init__(self, prober: Prober) -> None:
        self.prober = prober
        self._indexes: dict[tuple[Named, Named], CallIndex] = {}
        self._changers: dict[Named, list[Named]] = {}

    def of_function(self, file: str, function: str) -> CallIndex | None:
        """The index from the topic that calls the function most, or None if none does."""
        counts = {}
        for (subject, callee), calls in self._call_counts.items():
            signature = self.prober.signatures.of(callee)
            if (signature.file, signature.function) == (file, function):
                counts[subject, callee] = calls
        if not counts:
            return None
        subject, callee = max(counts, key=counts.__getitem__)
        return self.of_callee(next(topic for topic in self.prober.topics if topic.subject == subject), callee)

    def of_callee(self, topic: Topic, callee: Named) -> CallIndex:
        if (topic.subject, callee) not in self._indexes:
            changers = [name.rpartition(".") for _, name in map(_parts, self.changers(topic))]
            own = [method for owner, _, method in changers if owner == callee.name.rpartition(".")[0]]
            index = CallIndex(topic, callee, self.prober.signatures.of(callee), own)
            self._indexes[topic.subject, callee] = index
        return self._indexes[topic.subject, callee]

    def changers(self, topic: Topic) -> list[Named]:
        """The methods that change their object: without some call of one, a later call goes otherwise."""
        if topic.subject not in self._changers:
            found: list[Named] = []
            tries: collections.Counter[Named] = collections.Counter()
            for probe in reversed(topic.all):
                for position, step in enumerate(probe.steps[:-1]):
                    is_open = step.callee not in found and tries[step.callee] < _MOST_OMISSIONS
                    if is_open and isinstance(step.subject, Variable) and not step.makes:
                        tries[step.callee] += 1
                        if self._is_needed(probe, position):
                            found.append(step.callee)
            self._changers[topic.subject] = sorted(found, key=_parts)
        return self._changers[topic.subject]

    def _is_needed(self, probe: Probe, position: int) -> bool:
        others = probe.calls[:position] + probe.calls[position + 1 :]
        scenario: Scenario = tuple(call.step for call in others)
        without = self.prober.probe(scenario)
        return without is None or not all(map(agrees, others, (call.outcome for call in without.calls)))

    @functools.cached_property
    def _call_counts(self) -> collections.Counter[tuple[Named, Named]]:
        """How often each topic, by its subject, calls each callee."""
        counts: collections.Counter[tuple[Named, Named]] = collections.Counter()
        for topic in self.prober.topics:
            counts.update((topic.subject, step.callee) for probe in topic.all for step in probe.steps)
        return counts


def _parts(named: Named) -> tuple[str, str]:
    return named.module, named.name
