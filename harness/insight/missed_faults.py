"""Finds the faults that the suites miss: those of programs that pass every test of a function or class."""

import collections
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from harness.calls.steps import Outcome
from harness.calls.values import Named
from harness.insight.class_prober import FEWEST_FOR_A_MAJORITY, ClassProber, disputed_probes
from harness.insight.comparison import Comparison, Task
from harness.insight.empty_inputs import Doubt, with_empty_inputs
from harness.insight.programs import Program
from harness.probing.faults import smallest_example
from harness.probing.runner import Probe, ProbeRunner
from harness.probing.topic import Topic

# If so many programs pass the tests with other answers than the reference's, the function has several right ones.
_FEWEST_WITH_OTHER_ANSWERS = 2
_SHARE_WITH_OTHER_ANSWERS = 0.1
_MOST_STARTS = 3  # Wrong probes from which one program's example is sought.


@dataclass
class MissedFault:
    """A probe whose last step some programs get wrong, though they pass the tests."""

    probe: Probe
    outcomes: dict[str, Outcome]  # By student: all who get it wrong.
    is_disputed: bool = False  # They are most of those who were tried.
    students: list[str] = field(default_factory=list)  # Those of them for whom it is the smallest such probe.


@dataclass
class TopicAudit:
    """What the audit of one topic found."""

    topic: Topic
    tried: int = 0  # How many programs.
    faults: list[MissedFault] = field(default_factory=list)  # The smallest first.
    unchecked: dict[Named, int] = field(default_factory=dict)  # For how many programs each callee was not compared.
    unfinished: list[str] = field(default_factory=list)  # The students whose programs were too slow.
    doubt: Doubt | None = None


def audit_topics(class_prober: ClassProber, programs: Sequence[Program]) -> list[TopicAudit]:
    audits = []
    for narrow in class_prober.topics.values():
        tasks = [Task(program) for program in programs if _passes(program, narrow)]
        topic, doubt = with_empty_inputs(class_prober, narrow, tasks)
        comparisons = class_prober.compare(topic.all, tasks)
        audit = _audit_topic(class_prober, topic, list(zip(tasks, comparisons, strict=True)))
        audit.doubt = doubt
        audits.append(audit)
    return audits


def _passes(program: Program, topic: Topic) -> bool:
    return all(probe.tests.isdisjoint(program.failed_tests) for probe in topic.from_suites)


def _audit_topic(
    class_prober: ClassProber, topic: Topic, results: Sequence[tuple[Task, Comparison | None]]
) -> TopicAudit:
    audit = TopicAudit(topic, unfinished=[task.program.student for task, comparison in results if comparison is None])
    finished = [(task, comparison) for task, comparison in results if comparison]
    audit.tried = len(finished)
    unchecked = collections.Counter(callee for _, comparison in finished for callee in comparison.unchecked)
    enough = max(_FEWEST_WITH_OTHER_ANSWERS, _SHARE_WITH_OTHER_ANSWERS * len(finished))
    open_ended = frozenset(callee for callee, programs in unchecked.items() if programs >= enough)
    audit.unchecked = {**unchecked, **dict.fromkeys(open_ended, len(finished))}

    compared = []
    for task, comparison in finished:
        checked = _without(comparison, open_ended, topic)
        compared.append((task._replace(unchecked=checked.unchecked), checked))
    disputed = disputed_probes([comparison for _, comparison in compared])
    probes, confirmed = _small_probes(class_prober, topic, compared, disputed)
    probes += _smallest_of_each_callee(class_prober, topic, compared, disputed)
    tasks = [task for task, comparison in compared if comparison.differences]
    audit.faults = _faults(class_prober, probes, tasks, audit.tried)
    _assign_students(audit.faults, confirmed)
    return audit


def _without(comparison: Comparison, callees: frozenset[Named], topic: Topic) -> Comparison:
    probes = topic.all
    differences = {}
    for index, difference in comparison.differences.items():
        if probes[index].calls[difference.position].step.callee not in callees:
            differences[index] = difference
    return Comparison(differences, comparison.unchecked | callees)


def _small_probes(
    class_prober: ClassProber, topic: Topic, compared: Iterable[tuple[Task, Comparison]], disputed: set[int]
) -> tuple[list[Probe], set[str]]:
    """Small probes that show each behaviour, and the students whose behaviour a new process has shown again."""
    by_behaviour: dict[tuple[tuple[int, ...], frozenset[Named]], list[Task]] = {}
    for task, comparison in compared:
        if wrong := tuple(index for index in comparison.differences if index not in disputed):
            by_behaviour.setdefault((wrong, task.unchecked), []).append(task)
    all_probes = topic.all
    probes = []
    confirmed: set[str] = set()
    for (wrong, unchecked), tasks in by_behaviour.items():
        starts = sorted((all_probes[index] for index in wrong), key=lambda probe: probe.size)[:_MOST_STARTS]
        with ProbeRunner.of_files(class_prober.grader.context, tasks[0].program.files) as runner:
            for start in starts:
                if example := smallest_example(class_prober.prober, topic, runner, start.steps, unchecked):
                    # Shrinking may have led to a disputed input.
                    probes += [example.probe, example.unshrunk]
                    confirmed.update(task.program.student for task in tasks)
                    break
    return probes, confirmed


def _smallest_of_each_callee(
    class_prober: ClassProber, topic: Topic, compared: Iterable[tuple[Task, Comparison]], disputed: set[int]
) -> list[Probe]:
    """For each callee, the smallest of the disputed probes, up to the disputed step."""
    all_probes = topic.all
    positions: dict[int, collections.Counter[int]] = collections.defaultdict(collections.Counter)
    for _, comparison in compared:
        for index in disputed.intersection(comparison.differences):
            positions[index][comparison.differences[index].position] += 1
    scenarios = [all_probes[index].steps[: counts.most_common(1)[0][0] + 1] for index, counts in positions.items()]
    smallest: dict[Named, Probe] = {}
    for probe in sorted(filter(None, map(class_prober.prober.probe, scenarios)), key=lambda probe: probe.size):
        smallest.setdefault(probe.steps[-1].callee, probe)
    return list(smallest.values())


def _faults(class_prober: ClassProber, probes: list[Probe], tasks: Sequence[Task], tried: int) -> list[MissedFault]:
    """Each of the probes, with everyone who gets it wrong."""
    by_size = {probe.size: probe for probe in probes}
    faults = [MissedFault(by_size[size], {}) for size in sorted(by_size)]
    if not faults:
        return []
    comparisons = class_prober.compare([fault.probe for fault in faults], tasks)
    for task, comparison in zip(tasks, comparisons, strict=True):
        for index, difference in comparison.differences.items() if comparison else ():
            if difference.position == len(faults[index].probe.calls) - 1:
                faults[index].outcomes[task.program.student] = difference.outcome
    for fault in faults:
        fault.is_disputed = tried >= FEWEST_FOR_A_MAJORITY and 2 * len(fault.outcomes) > tried
    return faults


def _assign_students(faults: Iterable[MissedFault], confirmed: set[str]) -> None:
    """Give each student to their smallest fault, and each callee's smallest disputed one all who have it."""
    waiting = set(confirmed)
    disputed_callees = set()
    for fault in faults:
        callee = fault.probe.steps[-1].callee
        if not fault.is_disputed:
            fault.students = sorted(waiting.intersection(fault.outcomes))
            waiting -= fault.outcomes.keys()
        elif callee not in disputed_callees:
            fault.students = sorted(fault.outcomes)
            disputed_callees.add(callee)
