"""`harness learn` as a use case: turns the graded class's faults into learned bugs, one for each behaviour."""

import collections
import enum
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from harness.assignment.model import Assignment
from harness.calls.values import Named
from harness.errors import InputError
from harness.files import Files
from harness.fingerprint import fingerprint
from harness.insight.class_prober import FEWEST_FOR_A_MAJORITY, ClassProber, Progress, disputed_probes
from harness.insight.comparison import Comparison, Task
from harness.insight.plain_code import plain_sources
from harness.insight.programs import Program, graded_programs, require_programs
from harness.parts.student_tests.bug_set import LearnedCode
from harness.probing.call_index import CallIndex
from harness.probing.call_indexes import CallIndexes
from harness.probing.fairness import is_fair
from harness.probing.faults import wrong_positions
from harness.probing.learned_file import LearnedFault, load_learned_faults, save_learned_faults
from harness.probing.runner import CannotImport, ProbeRunner
from harness.probing.topic import Topic
from harness.results.store import Store

MOST_PER_FUNCTION = 60  # Each bug costs a run of every student's tests.
_NEARLY_ALWAYS = 0.9
_MOST_PROGRAMS_TRIED = 3  # Of those with one behaviour, to find one that repeats it.
_DIGEST_LENGTH = 12

Behaviour = tuple[tuple[int, int], ...]  # Each wrong probe's index, and the position of its first wrong step.


class Omission(enum.Enum):
    """Why a behaviour does not become a bug."""

    OBVIOUS = "any call would catch it"
    HANGS = "hangs or crashes"
    RARE = "too few inputs show it"
    UNSTEADY = "may not behave the same every time"
    SURPLUS = f"beyond a function's {MOST_PER_FUNCTION} commonest"


@dataclass
class Lesson:
    """What `learn` did."""

    submissions: int
    known_before: int  # How many faults the file had.
    faults: list[LearnedFault] = field(default_factory=list)  # All that it has now.
    omitted: collections.Counter[Omission] = field(default_factory=collections.Counter)


@dataclass
class _Group:
    """The programs that share a behaviour."""

    students: set[str] = field(default_factory=set)  # As digests.
    members: list[tuple[Files, Comparison]] = field(default_factory=list)


def learn_from_class(assignment: Assignment, store: Store, workers: int | None, progress: Progress) -> Lesson:
    """Add the class's faults to learned_bugs.json. The assignment must have its snapshot."""
    if assignment.rubric.student_tests is None:
        raise InputError("learned bugs score students' tests, and the rubric has no part student_tests. Add it first.")
    programs = graded_programs(store, store.read_all())
    require_programs(store, programs, FEWEST_FOR_A_MAJORITY, "learn")
    earlier = load_learned_faults(assignment)
    lesson = Lesson(len(programs), len(earlier))
    with ClassProber(assignment, store, workers, progress) as class_prober:
        learner = _Learner(assignment, class_prober, lesson)
        for topic in class_prober.topics.values():
            learner.learn_topic(topic, programs, earlier)
        lesson.faults += [fault for fault in earlier if fault not in learner.retried]
    _keep_the_commonest(lesson)
    if lesson.faults or earlier:
        save_learned_faults(assignment, tuple(lesson.faults))
    return lesson


def _keep_the_commonest(lesson: Lesson) -> None:
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    kept = []
    for fault in sorted(lesson.faults, key=lambda fault: (-len(fault.students), fault.students, fault.function)):
        counts[fault.file, fault.function] += 1
        if counts[fault.file, fault.function] <= MOST_PER_FUNCTION:
            kept.append(fault)
        else:
            lesson.omitted[Omission.SURPLUS] += 1
    lesson.faults = kept


class _Learner:
    """What adds one topic after another to a lesson."""

    def __init__(self, assignment: Assignment, class_prober: ClassProber, lesson: Lesson) -> None:
        self._assignment = assignment
        self._class_prober = class_prober
        self._indexes = CallIndexes(class_prober.prober)
        self._lesson = lesson
        self.retried: list[LearnedFault] = []  # The earlier faults that a topic has taken up.

    def learn_topic(self, topic: Topic, programs: Sequence[Program], earlier: Sequence[LearnedFault]) -> None:
        """Earlier faults are tried again, since only then can they be matched with the new ones."""
        callees = {step.callee for probe in topic.all for step in probe.steps}
        own = self._own_callees(topic, callees)
        if not own:
            return
        tasks = [Task(program) for program in programs]
        students = [{fingerprint(program.student)[:_DIGEST_LENGTH]} for program in programs]
        every_test = frozenset(test for probe in topic.from_suites for test in probe.tests)
        for fault in earlier:
            if (fault.file, fault.function) in map(self._function, own):
                files = {path: text.encode() for path, text in fault.code.sources}
                unchecked = frozenset(callee for callee in callees if callee.name in fault.code.unchecked)
                tasks.append(Task(Program("", files, every_test), unchecked))
                students.append(set(fault.students))
                self.retried.append(fault)
        comparisons = self._class_prober.compare(topic.all, tasks)

        pairs = zip(programs, comparisons, strict=False)
        disputed = disputed_probes([one for program, one in pairs if one and not program.failed_tests & every_test])
        groups: dict[Behaviour, _Group] = collections.defaultdict(_Group)
        for task, comparison, digests in zip(tasks, comparisons, students, strict=True):
            if comparison and (behaviour := _behaviour(comparison, disputed)):
                groups[behaviour].students |= digests
                groups[behaviour].members.append((task.program.files, comparison))
        for behaviour, group in groups.items():
            result = self._fault(topic, callees, own, dict(behaviour), group)
            if isinstance(result, Omission):
                self._lesson.omitted[result] += 1
            else:
                self._lesson.faults.append(result)

    def _own_callees(self, topic: Topic, callees: set[Named]) -> list[Named]:
        """Those that students' tests are scored on, and that no other topic calls more."""
        targets = self._class_prober.grader.targets
        own = []
        for callee in sorted(callees, key=lambda callee: callee.name):
            file, function = self._function(callee)
            if file in targets.files and function in targets.public_functions(file):
                index = self._indexes.of_function(file, function)
                if index and index.topic is topic:
                    own.append(callee)
        return own

    def _function(self, callee: Named) -> tuple[str, str]:
        signature = self._class_prober.prober.signatures.of(callee)
        return signature.file, signature.function

    def _fault(
        self, topic: Topic, callees: set[Named], own: list[Named], wrong: dict[int, int], group: _Group
    ) -> LearnedFault | Omission:
        index = self._indexes.of_callee(topic, self._culprit(topic, own, wrong))
        if any(comparison.was_stopped for _, comparison in group.members):
            return Omission.HANGS
        if index.share_of_probes(wrong) >= _NEARLY_ALWAYS:
            return Omission.OBVIOUS
        if not is_fair(wrong, index):
            return Omission.RARE
        plain = [(plain_sources(self._assignment, files), comparison) for files, comparison in group.members]
        usable = [(sources, comparison) for sources, comparison in plain if sources]
        usable.sort(key=lambda pair: (len(repr(pair[0])), pair[0]))
        for sources, comparison in usable[:_MOST_PROGRAMS_TRIED]:
            if self._repeats(sources, comparison, index):
                names = tuple(sorted(callee.name for callee in callees))
                unchecked = tuple(sorted(callee.name for callee in comparison.unchecked))
                code = LearnedCode(sources, names, unchecked)
                return LearnedFault(*self._function(index.callee), code, tuple(sorted(group.students)))
        return Omission.UNSTEADY

    def _culprit(self, topic: Topic, own: list[Named], wrong: dict[int, int]) -> Named:
        """A method that changes its object and is nearly always the first to answer wrongly, or else the likeliest."""
        probes = topic.all
        first_wrong = [probes[index].calls[position].step.callee for index, position in wrong.items()]
        ((callee, times),) = collections.Counter(first_wrong).most_common(1)
        if times >= _NEARLY_ALWAYS * len(wrong) and callee in own and callee in self._indexes.changers(topic):
            return callee
        return max(own, key=lambda callee: _suspicion(topic, callee, wrong))

    def _repeats(self, sources: tuple[tuple[str, str], ...], comparison: Comparison, index: CallIndex) -> bool:
        """Whether the program is wrong on the same probes when a new process gets them in the opposite order."""
        probes = index.topic.all
        files = {path: text.encode() for path, text in sources}
        try:
            with ProbeRunner.of_files(self._class_prober.grader.context, files) as runner:
                differences = runner.differences(probes[::-1], comparison.unchecked)
        except CannotImport:
            return False
        return {len(probes) - 1 - number for number in differences} == comparison.differences.keys()


def _behaviour(comparison: Comparison, disputed: set[int]) -> Behaviour:
    positions = wrong_positions(comparison.differences)
    return tuple((index, position) for index, position in sorted(positions.items()) if index not in disputed)


def _suspicion(topic: Topic, callee: Named, wrong: Mapping[int, int]) -> float:
    """How much more often the wrong probes call it, before they go wrong, than the others do."""
    in_wrong = []
    in_right = [False]
    for number, probe in enumerate(topic.all):
        if number in wrong:
            in_wrong.append(any(call.step.callee == callee for call in probe.calls[: wrong[number] + 1]))
        else:
            in_right.append(any(call.step.callee == callee for call in probe.calls))
    share_of_wrong = sum(in_wrong) / len(in_wrong)
    return share_of_wrong * (2 * share_of_wrong - sum(in_right) / len(in_right))
