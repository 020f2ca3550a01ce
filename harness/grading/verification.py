"""Checks an assignment before it is released, and freezes its bug set."""

import collections
import difflib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from harness.assignment.model import BUG_SET_FILE, Assignment
from harness.assignment.starter import starter_files
from harness.errors import GraderFault
from harness.grading.grader import shortcuts_are_on
from harness.grading.job import Job
from harness.grading.second_opinion import compare_with_pytest
from harness.grading.workshop import Workshop
from harness.results.details import Details, Rule, StudentTestsDetails, StyleDetails, SuiteDetails, Verdict
from harness.results.wording import count
from harness.sandbox.display import require_display
from harness.suites.recording import Recording
from harness.suites.reference import record
from harness.thoroughness.bugset import Bug, save_bug_set
from harness.thoroughness.candidates import mutant_name
from harness.thoroughness.freezing import Fate, Frozen, freeze
from harness.thoroughness.score import share_caught


@dataclass(frozen=True)
class Check:
    passed: bool
    summary: str
    details: tuple[str, ...] = ()


def verify(assignment: Assignment, progress: Callable[[int, int], None]) -> Iterator[Check]:
    with Workshop(assignment.with_snapshot(), (), None, shortcuts_are_on()) as workshop:
        recordings: dict[str, Recording] = {}
        workshop.recordings = recordings
        for rule in assignment.rubric.suites:
            yield _reference_passes(workshop, rule.name, recordings)
        if len(recordings) < len(assignment.rubric.suites):
            return
        if assignment.rubric.student_tests:
            yield from _bug_checks(workshop, progress)
        yield _starters_earn_nothing(workshop)
        yield from _reference_earns_all(workshop)
        if recordings:
            yield _plain_pytest_agrees(workshop)


def _plain_pytest_agrees(workshop: Workshop) -> Check:
    comparison = compare_with_pytest(workshop)
    if comparison.unexplained:
        advice = "Such a test looks at something that does not cross the bridge. List its file under `together`."
        return Check(False, "Plain pytest gives other verdicts:", (*comparison.unexplained, advice))
    bugs = count(comparison.bugs_tried, "bug")
    summary = f"Plain pytest gives the same verdicts on the reference, the starter files and {bugs}."
    return Check(True, summary, tuple(f"Not comparable: {line}" for line in comparison.explained))


def _reference_passes(workshop: Workshop, name: str, recordings: dict[str, Recording]) -> Check:
    suite = workshop.suite(name)
    source = suite.source
    if source.needs_display:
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


def _bug_checks(workshop: Workshop, progress: Callable[[int, int], None]) -> Iterator[Check]:
    targets, assignment = workshop.targets, workshop.assignment
    frozen = freeze(targets, [workshop.suite(rule.name) for rule in assignment.rubric.suites], progress)
    bugs, fates = frozen.bug_set.bugs, frozen.fates
    if not bugs:
        advice = "Add tests of the targets outside `together` files, or leave out the part student_tests."
        yield Check(False, "The suites catch no bug, so there is nothing to score students' tests by.", (advice,))
        return
    workshop.bug_set = frozen.bug_set
    state = "Wrote" if save_bug_set(assignment, frozen.bug_set) else "Kept"
    counts = collections.Counter(fates.values())
    dropped = ", ".join(f"{counts[fate]} ({fate.value})" for fate in Fate if counts[fate] and fate is not Fate.KEPT)
    notes = [f"Dropped: {dropped}."] if dropped else []
    repeats = [bug.id for bug, fate in fates.items() if bug.edit is None and fate is Fate.DUPLICATE]
    notes += [f"The written bug {name} is left out, as the suites cannot tell it from another." for name in repeats]
    unknown = set(targets.rule.equivalent) - {mutant_name(bug) for bug in fates}
    notes += [f"The rubric lists {name} as equivalent, but there is no such mutant now." for name in sorted(unknown)]
    written, functions = sum(bug.edit is None for bug in bugs), len({(bug.file, bug.function) for bug in bugs})
    kinds = f"{count(written, 'written bug')} and {count(len(bugs) - written, 'mutant')}"
    yield Check(True, f"{state} {BUG_SET_FILE}: {kinds} in {count(functions, 'function')}.", tuple(notes))
    yield from _broken_written_bugs(frozen)
    yield _survivors(workshop, fates)


def _broken_written_bugs(frozen: Frozen) -> Iterator[Check]:
    lines = [f"{bug.id} raises on nearly every call: {text}" for bug, text in frozen.errors.items() if not bug.edit]
    lines += [
        f"{bug.id} hangs or crashes." for bug, fate in frozen.fates.items() if fate is Fate.HANGS and not bug.edit
    ]
    if lines:
        yield Check(False, "Some written bugs cannot be used. Mend or remove them:", tuple(lines))


def _survivors(workshop: Workshop, fates: dict[Bug, Fate]) -> Check:
    # A helper's mutant that changes nothing for one of its callers is no hole if it shows through another.
    seen = {mutant_name(bug) for bug, fate in fates.items() if fate is not Fate.SURVIVES}
    survivors = {mutant_name(bug): bug for bug in fates if mutant_name(bug) not in seen}
    if not survivors:
        return Check(True, "The suites catch every bug.")
    lines = [line for name, bug in survivors.items() for line in _diff(workshop, name, bug)]
    lines.append("Add a test for each. If no valid input can show a mutant, list it under parts.student_tests:")
    lines.append(f"    equivalent: [{next((name for name, bug in survivors.items() if bug.edit), 'its-id')}]")
    return Check(False, f"No test outside a `together` file catches {len(survivors)} of the bugs:", tuple(lines))


def _diff(workshop: Workshop, name: str, bug: Bug) -> list[str]:
    if bug.edit is None:
        return [f"{name} (written): {bug.hint}", ""]
    source = workshop.targets.text(bug.file)
    diff = difflib.unified_diff(source.split("\n"), bug.edit.applied_to(source).split("\n"), n=1, lineterm="")
    return [f"{name} ({bug.file}, line {bug.edit.line}):", *(f"  {line}" for line in list(diff)[3:]), ""]


def _grade(workshop: Workshop, files: dict[str, bytes], parts: list[str]) -> dict[str, Details]:
    if workshop.bug_set is None:
        parts = [part for part in parts if part != "student_tests"]
    outcome = workshop.grade(Job("", files, tuple(parts)))
    if outcome.held:
        raise GraderFault(outcome.held)
    return dict(outcome.details)


def _starters_earn_nothing(workshop: Workshop) -> Check:
    rubric, earned = workshop.assignment.rubric, []
    for part, details in _grade(workshop, starter_files(workshop.assignment), list(rubric.points)).items():
        if isinstance(details, SuiteDetails):
            passed = [test for test in details.tests if test.verdict is Verdict.PASSED and Fraction(test.weight)]
            earned += [f"{part}_tests/{test.id} passes with them." for test in passed]
        elif _share(workshop, details):
            earned.append(f"They earn points for {part}.")
    return Check(not earned, "The starter files earn " + ("points:" if earned else "0."), tuple(earned))


def _share(workshop: Workshop, details: StyleDetails | StudentTestsDetails) -> Fraction:
    if isinstance(details, StyleDetails):
        return Fraction(details.share)
    return share_caught(details, workshop.targets.rule.written_weight)


def _reference_earns_all(workshop: Workshop) -> Iterator[Check]:
    assignment, rule = workshop.assignment, workshop.assignment.rubric.student_tests
    files = assignment.solution_files() | assignment.reference_files([rule.file] if rule else [])
    parts: list[str] = [part for part in ("style", "student_tests") if part in assignment.rubric.points]
    for details in _grade(workshop, files, parts).values():
        if isinstance(details, StyleDetails):
            findings = tuple(f"{found.file}:{found.line}: {found.message}" for found in details.findings)
            full = _share(workshop, details) == 1
            yield Check(full, f"The reference {'earns' if full else 'does not earn'} full marks for style.", findings)
        elif isinstance(details, StudentTestsDetails):
            yield _model_tests(workshop, details)


def _model_tests(workshop: Workshop, details: StudentTestsDetails) -> Check:
    if details.rule is Rule.NO_FILE:
        name = workshop.targets.rule.file
        return Check(False, f"There are no model tests. Write reference/{name}, to show that full marks can be earned.")
    if _share(workshop, details) == 1 and not details.wrong:
        return Check(True, "The model tests earn full marks.")
    lines = [details.explanation] if details.rule is not Rule.SCORED else list(details.bug_notes)
    missed = {bug.id for function in details.functions for bug in function.bugs if not bug.caught}
    assert workshop.bug_set is not None
    for bug in workshop.bug_set.bugs:
        if bug.id in missed:
            lines += [f"In {bug.function} they miss:", *_diff(workshop, mutant_name(bug), bug)]
    return Check(False, "The model tests do not earn full marks:", tuple(lines))
