"""Checks an assignment before it is released, and freezes its bug set."""

import collections
import difflib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from harness.assignment.model import BUG_SET_FILE, Assignment
from harness.assignment.starter import starter_files
from harness.authoring.bugs.candidates import mutant_name
from harness.authoring.bugs.selection import BugDecision, BugSelection, select_bugs
from harness.authoring.verify_cross_check import compare_with_pytest
from harness.errors import GraderFault
from harness.grading.assignment_grader import shortcuts_are_on
from harness.grading.job import Job
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_set import Bug, save_bug_set
from harness.parts.suites.recording import Recording
from harness.parts.suites.reference_run import record
from harness.records import Verdict
from harness.results.bug_score import share_caught
from harness.results.details import Details, ScoringRule, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.wording import count
from harness.sandbox.display import require_display


@dataclass(frozen=True)
class Check:
    passed: bool
    summary: str
    details: tuple[str, ...] = ()


def verify(assignment: Assignment, progress: Callable[[int, int], None]) -> Iterator[Check]:
    with SubmissionGrader(assignment.with_snapshot(), (), None, shortcuts_are_on()) as grader:
        recordings: dict[str, Recording] = {}
        grader.recordings = recordings
        for rule in assignment.rubric.suites:
            yield _reference_passes(grader, rule.name, recordings)
        if len(recordings) < len(assignment.rubric.suites):
            return
        if assignment.rubric.student_tests:
            yield from _bug_checks(grader, progress)
        yield _starters_earn_nothing(grader)
        yield from _reference_earns_all(grader)
        if recordings:
            yield _plain_pytest_agrees(grader)


def _plain_pytest_agrees(grader: SubmissionGrader) -> Check:
    comparison = compare_with_pytest(grader)
    if comparison.unexplained:
        advice = "Such a test looks at something that does not cross the bridge. List its file under `together`."
        return Check(False, "Plain pytest gives other verdicts:", (*comparison.unexplained, advice))
    bugs = count(comparison.bugs_tried, "bug")
    summary = f"Plain pytest gives the same verdicts on the reference, the starter files and {bugs}."
    return Check(True, summary, tuple(f"Not comparable: {line}" for line in comparison.explained))


def _reference_passes(grader: SubmissionGrader, name: str, recordings: dict[str, Recording]) -> Check:
    suite = grader.suite(name)
    source = suite.suite_files
    if source.window_files:
        require_display(allow_desktop=False)
    try:
        recording = record(suite)
        record(suite, backwards=True)
    except GraderFault as fault:
        first, *rest = str(fault).split("\n")
        return Check(False, first[0].upper() + first[1:] if first.startswith("the ") else first, tuple(rest))
    suite.recording = recordings[name] = recording
    notes = [f"Not counted, since the reference skips or fails it: {test}" for test in recording.skipped]
    notes += [
        f"{path} runs together with student code, which could read that file or forge its verdicts."
        for path in source.together
    ]
    notes += [f"It reads {path}, which no other machine will have." for path in recording.outside_files]
    tests = count(len({case.function for case in recording.cases}), "test")
    return Check(True, f"The reference passes {source.rule.folder} ({tests}) in both orders.", tuple(notes))


def _bug_checks(grader: SubmissionGrader, progress: Callable[[int, int], None]) -> Iterator[Check]:
    targets, assignment = grader.targets, grader.assignment
    selection = select_bugs(targets, [grader.suite(rule.name) for rule in assignment.rubric.suites], progress)
    bugs, decisions = selection.bug_set.bugs, selection.decisions
    if not bugs:
        advice = "Add tests of the targets outside `together` files, or leave out the part student_tests."
        yield Check(False, "The suites catch no bug, so there is nothing to score students' tests by.", (advice,))
        return
    grader.bug_set = selection.bug_set
    state = "Wrote" if save_bug_set(assignment, selection.bug_set) else "Kept"
    counts = collections.Counter(decisions.values())
    dropped = ", ".join(
        f"{counts[decision]} ({decision.value})"
        for decision in BugDecision
        if counts[decision] and decision is not BugDecision.KEPT
    )
    notes = [f"Dropped: {dropped}."] if dropped else []
    repeats = [bug.id for bug, decision in decisions.items() if bug.edit is None and decision is BugDecision.DUPLICATE]
    notes += [f"The written bug {name} is left out, as the suites cannot tell it from another." for name in repeats]
    unknown = set(targets.rule.equivalent) - {mutant_name(bug) for bug in decisions}
    notes += [f"The rubric lists {name} as equivalent, but there is no such mutant now." for name in sorted(unknown)]
    written, functions = sum(bug.edit is None for bug in bugs), len({(bug.file, bug.function) for bug in bugs})
    kinds = f"{count(written, 'written bug')} and {count(len(bugs) - written, 'mutant')}"
    yield Check(True, f"{state} {BUG_SET_FILE}: {kinds} in {count(functions, 'function')}.", tuple(notes))
    yield from _broken_written_bugs(selection)
    yield _survivors(grader, decisions)


def _broken_written_bugs(selection: BugSelection) -> Iterator[Check]:
    lines = [f"{bug.id} raises on nearly every call: {text}" for bug, text in selection.errors.items() if not bug.edit]
    lines += [
        f"{bug.id} hangs or crashes."
        for bug, decision in selection.decisions.items()
        if decision is BugDecision.HANGS and not bug.edit
    ]
    if lines:
        yield Check(False, "Some written bugs cannot be used. Mend or remove them:", tuple(lines))


def _survivors(grader: SubmissionGrader, decisions: dict[Bug, BugDecision]) -> Check:
    # A helper's mutant that changes nothing for one of its callers is no hole if it shows through another.
    seen = {mutant_name(bug) for bug, decision in decisions.items() if decision is not BugDecision.SURVIVES}
    survivors = {mutant_name(bug): bug for bug in decisions if mutant_name(bug) not in seen}
    if not survivors:
        return Check(True, "The suites catch every bug.")
    lines = [line for name, bug in survivors.items() for line in _diff(grader, name, bug)]
    lines.append("Add a test for each. If no valid input can show a mutant, list it under parts.student_tests:")
    lines.append(f"    equivalent: [{next((name for name, bug in survivors.items() if bug.edit), 'its-id')}]")
    return Check(False, f"No test outside a `together` file catches {len(survivors)} of the bugs:", tuple(lines))


def _diff(grader: SubmissionGrader, name: str, bug: Bug) -> list[str]:
    if bug.edit is None:
        return [f"{name} (written): {bug.hint}", ""]
    source = grader.targets.source_text(bug.file)
    diff = difflib.unified_diff(source.split("\n"), bug.edit.applied_to(source).split("\n"), n=1, lineterm="")
    return [f"{name} ({bug.file}, line {bug.edit.line}):", *(f"  {line}" for line in list(diff)[3:]), ""]


def _grade(grader: SubmissionGrader, files: dict[str, bytes], parts: list[str]) -> dict[str, Details]:
    if grader.bug_set is None:
        parts = [part for part in parts if part != "student_tests"]
    outcome = grader.grade(Job("", files, tuple(parts)))
    if outcome.held:
        raise GraderFault(outcome.held)
    return dict(outcome.details)


def _starters_earn_nothing(grader: SubmissionGrader) -> Check:
    rubric, earned = grader.assignment.rubric, []
    for part, details in _grade(grader, starter_files(grader.assignment), list(rubric.points)).items():
        if isinstance(details, SuiteDetails):
            passed = [test for test in details.tests if test.verdict is Verdict.PASSED and Fraction(test.weight)]
            earned += [f"{part}_tests/{test.id} passes with them." for test in passed]
        elif _share(grader, details):
            earned.append(f"They earn points for {part}.")
    return Check(not earned, "The starter files earn " + ("points:" if earned else "0."), tuple(earned))


def _share(grader: SubmissionGrader, details: StyleDetails | StudentTestsDetails) -> Fraction:
    if isinstance(details, StyleDetails):
        return Fraction(details.share)
    return share_caught(details, grader.targets.rule.written_weight)


def _reference_earns_all(grader: SubmissionGrader) -> Iterator[Check]:
    assignment, rule = grader.assignment, grader.assignment.rubric.student_tests
    files = assignment.solution_files() | assignment.reference_files([rule.file] if rule else [])
    parts: list[str] = [part for part in ("style", "student_tests") if part in assignment.rubric.points]
    for details in _grade(grader, files, parts).values():
        if isinstance(details, StyleDetails):
            findings = tuple(f"{found.file}:{found.line}: {found.message}" for found in details.findings)
            full = _share(grader, details) == 1
            yield Check(full, f"The reference {'earns' if full else 'does not earn'} full marks for style.", findings)
        elif isinstance(details, StudentTestsDetails):
            yield _model_tests(grader, details)


def _model_tests(grader: SubmissionGrader, details: StudentTestsDetails) -> Check:
    if details.rule is ScoringRule.NO_FILE:
        name = grader.targets.rule.file
        return Check(False, f"There are no model tests. Write reference/{name}, to show that full marks can be earned.")
    if _share(grader, details) == 1 and not details.wrong:
        return Check(True, "The model tests earn full marks.")
    lines = [details.explanation] if details.rule is not ScoringRule.SCORED else list(details.bug_notes)
    missed = {bug.id for function in details.functions for bug in function.bugs if not bug.caught}
    assert grader.bug_set is not None
    for bug in grader.bug_set.bugs:
        if bug.id in missed:
            lines += [f"In {bug.function} they miss:", *_diff(grader, mutant_name(bug), bug)]
    return Check(False, "The model tests do not earn full marks:", tuple(lines))
