"""`harness audit` as a use case: tries the graded class on generated inputs, and stores what the suites miss."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.assignment.model import INPUTS_FILE, REFERENCE_FOLDER, Assignment
from harness.calls.python_text import PythonWriter, scenario_lines, scenario_text
from harness.insight.audit_tests import AuditTests, audit_tests
from harness.insight.class_prober import FEWEST_FOR_A_MAJORITY, ClassProber, Progress
from harness.insight.missed_faults import MissedFault, TopicAudit, audit_topics
from harness.insight.programs import graded_programs, require_current_verdicts, require_programs
from harness.probing.prober import Prober
from harness.probing.topic import Topic
from harness.results.audit import Audit, AuditFault, WrongAnswer, class_fingerprint
from harness.results.store import Store
from harness.results.wording import count
from harness.text import listed, shorten

_LONGEST_ANSWER = 300
_INPUTS_PATH = f"{REFERENCE_FOLDER}/{INPUTS_FILE}"


class AuditResult(NamedTuple):
    """The audit's findings, and the tests that would catch them."""

    audit: Audit
    tests: AuditTests


def audit_class(assignment: Assignment, store: Store, workers: int | None, progress: Progress) -> AuditResult:
    """The assignment must have its snapshot."""
    results = store.read_all()
    programs = graded_programs(store, results)
    require_programs(store, programs, 1, "audit")
    require_current_verdicts(assignment, store, results)
    with ClassProber(assignment, store, workers, progress) as class_prober:
        topics = audit_topics(class_prober, programs)
        tests = audit_tests(class_prober.grader.context, [fault for topic in topics for fault in topic.faults])
        notes = tuple(_notes(class_prober.prober, topics))
    faults = [_record(topic, fault) for topic in topics for fault in topic.faults if fault.students]
    audit = Audit(
        graded=class_fingerprint(results),
        submissions=len(programs),
        inputs=sum(len(topic.topic.generated) for topic in topics),
        faults=tuple(sorted(faults, key=lambda fault: (fault.disputed, -len(fault.students)))),
        assumptions=tuple(line for topic in topics for line in _assumptions(topic.topic)),
        notes=notes,
    )
    return AuditResult(audit, tests)


def _record(topic: TopicAudit, fault: MissedFault) -> AuditFault:
    by_answer: dict[str, list[str]] = {}
    for student in fault.students:
        answer = shorten(PythonWriter().outcome(fault.outcomes[student]), _LONGEST_ANSWER)
        by_answer.setdefault(answer, []).append(student)
    answers = [WrongAnswer(answer=answer, students=tuple(students)) for answer, students in by_answer.items()]
    return AuditFault(
        steps=tuple(scenario_lines(fault.probe.steps)),
        reference=shorten(PythonWriter().outcome(fault.probe.calls[-1].outcome), _LONGEST_ANSWER),
        answers=tuple(sorted(answers, key=lambda answer: -len(answer.students))),
        tried=topic.tried,
        disputed=fault.is_disputed,
    )


def _assumptions(topic: Topic) -> Iterator[str]:
    if topic.is_drawn:
        yield f"{topic.subject.name}: as {_INPUTS_PATH} draws them"
        return
    for callee, assumptions in topic.assumptions.items():
        if assumptions.all:
            yield f"{callee.name}: {'; '.join(assumption.words for assumption in assumptions.all)}"


def _notes(prober: Prober, topics: Sequence[TopicAudit]) -> Iterator[str]:
    if few := [topic.topic.subject.name for topic in topics if topic.tried < FEWEST_FOR_A_MAJORITY]:
        yield (
            f"Fewer than {FEWEST_FOR_A_MAJORITY} submissions pass the tests of {listed(few)}. Only those are tried, "
            "and it takes that many to notice an invalid input or a fault of the reference. Grade more of the class."
        )
    if prober.unprobed:
        names = listed(callee.name for callee in prober.unprobed)
        yield f"Not tried: {names}. Such calls depend on `random`, files, typed input, arrays or unusual objects."
    for topic in topics:
        for callee, programs in topic.unchecked.items():
            yield (
                f"Not compared for {count(programs, 'submission')}: the answers of {callee.name}, "
                "since the suites accept other answers than the reference's."
            )
        if doubt := topic.doubt:
            yield (
                f"No test of {topic.topic.subject.name} has an empty input, and {doubt.differing} of {doubt.tried} "
                f"submissions differ from the reference on {scenario_text(doubt.probe.steps)}. "
                "If the assignment allows that input, add a test of it."
            )
        if topic.unfinished:
            yield f"Too slow to try on {topic.topic.subject.name}, or not importable: {listed(topic.unfinished)}."
    if prober.rejected_draws:
        smallest = min(prober.rejected_draws, key=lambda call: len(scenario_text((call.step,))))
        yield (
            f"Left out: {count(len(prober.rejected_draws), 'input')} from {_INPUTS_PATH} on which the reference fails. "
            f"{shorten(scenario_text((smallest.step,)), _LONGEST_ANSWER)} {PythonWriter().outcome(smallest.outcome)}."
        )
