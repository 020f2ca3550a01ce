"""Decides whether the audit may try an empty list or text, where no test has one.

That is the commonest hole in a suite, but also an input that many assignments rule out. So the class decides: it is
taken to be valid only if nearly everyone who passes the tests answers as the reference does.
"""

import collections
from collections.abc import Sequence
from typing import NamedTuple

from harness.insight.class_prober import ClassProber
from harness.insight.comparison import Task
from harness.probing.runner import Probe
from harness.probing.topic import Topic

_MOST_WHO_DIFFER = 0.1


class Doubt(NamedTuple):
    """An empty input on which too many programs differ from the reference to take it as valid."""

    probe: Probe
    differing: int
    tried: int


def with_empty_inputs(class_prober: ClassProber, topic: Topic, tasks: Sequence[Task]) -> tuple[Topic, Doubt | None]:
    """The topic, with empty inputs if the class bears them out."""
    wider, probes = class_prober.prober.with_empty_inputs(topic)
    if not probes:
        return topic, None
    # The suites' own probes show which answers may differ.
    comparisons = list(filter(None, class_prober.compare(topic.from_suites + probes, tasks)))
    counts = collections.Counter(index for comparison in comparisons for index in comparison.differences)
    for index, probe in enumerate(probes, len(topic.from_suites)):
        if counts[index] > _MOST_WHO_DIFFER * len(comparisons):
            return topic, Doubt(probe, counts[index], len(comparisons))
    return wider, None
