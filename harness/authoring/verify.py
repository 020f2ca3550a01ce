"""Checks an assignment before it is released, and freezes its bug set."""

from collections.abc import Iterator
from fractions import Fraction

from harness.assignment.model import Assignment
from harness.assignment.starter import starter_files
from harness.authoring.verify_bug_set import Progress, freeze_bug_set
from harness.authoring.verify_check import Check
from harness.authoring.verify_cross_check import check_against_plain_pytest
from harness.authoring.verify_handout import check_handout
from harness.authoring.verify_notebooks import check_reference_cells
from harness.authoring.verify_survivors import describe_bug
from harness.errors import GraderFault
from harness.grading.assignment_grader import shortcuts_are_on
from harness.grading.job import Job
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.suites.recording import Recording
from harness.parts.suites.reference_run import record
from harness.parts.suites.suite import Suite
from harness.records import Verdict
from harness.results.bug_score import share_caught
from harness.results.details import Details, ScoringRule, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.wording import count
from harness.sandbox.display import require_display


def verify(assignment: Assignment, progress: Progress) -> Iterator[Check]:
    """Make the checks one by one. The handout's comes last, since it must not hold the new bug set."""
    yield from _checks_that_run_code(assignment, progress)
    yield check_handout(assignment)


def _checks_that_run_code(assignment: Assignment, progress: Progress) -> Iterator[Check]:
    """Those after the suites' are made only if the reference passes every suite."""
    rubric = assignment.rubric
    with SubmissionGrader(assignment.with_snapshot(), (), None, shortcuts_are_on()) as grader:
        recordings: dict[str, Recording] = {}
        grader.recordings = recordings
        yield from check_reference_cells(grader.context)
        for rule in rubric.suites:
            yield _check_reference_passes(grader.suite(rule.name), recordings)
        if len(recordings) < len(rubric.suites):
            return
        if rubric.student_tests:
            yield from freeze_bug_set(grader, progress)
        yield _check_starters_earn_nothing(grader)
        yield from _check_reference_earns_all(grader)
        if recordings:
            yield check_against_plain_pytest(grader)


def _check_reference_passes(suite: Suite, recordings: dict[str, Recording]) -> Check:
    """Run the suite on the reference, forwards and backwards. If it passes, add its recording to `recordings`."""
    if suite.suite_files.window_files:
        require_display(allow_desktop=False)
    try:
        recording = record(suite)
        record(suite, backwards=True)
    except GraderFault as fault:
        summary, *details = str(fault).split("\n")
        if summary.startswith("the "):  # A file's name must keep its case.
            summary = summary[0].upper() + summary[1:]
        return Check(False, summary, tuple(details), may_be_cached=False)
    suite.recording = recording
    recordings[suite.rule.name] = recording

    notes = []
    for test in recording.skipped:
        notes.append(f"Not counted, since the reference skips or fails it: {test}")
    for path in suite.suite_files.together:
        notes.append(f"{path} runs together with student code, which could read that file or forge its verdicts.")
    for path in recording.outside_files:
        notes.append(f"It reads {path}, which no other machine will have.")
    functions = {case.function for case in recording.cases}
    tests = count(len(functions), "test")
    summary = f"The reference passes {suite.rule.folder} ({tests}) in both orders."
    return Check(True, summary, tuple(notes))


def _check_starters_earn_nothing(grader: SubmissionGrader) -> Check:
    starters = starter_files(grader.assignment)
    parts = list(grader.assignment.rubric.automatic_points)
    earned = []
    for part, details in _grade(grader, starters, parts).items():
        if isinstance(details, SuiteDetails):
            for test in details.tests:
                if test.verdict is Verdict.PASSED and Fraction(test.weight):
                    earned.append(f"{part}_tests/{test.id} passes with them.")
        elif _share_earned(grader, details):
            earned.append(f"They earn points for {part}.")
    if earned and grader.assignment.rubric.given:
        earned.append("Mark a test that checks only given code with @pytest.mark.weight(0).")
    if earned:
        return Check(False, "The starter files earn points:", tuple(earned))
    return Check(True, "The starter files earn 0.")


def _check_reference_earns_all(grader: SubmissionGrader) -> Iterator[Check]:
    """A check for each part that is not a suite, on the reference and the model tests."""
    assignment = grader.assignment
    rubric = assignment.rubric
    files = assignment.solution_files()
    if rubric.student_tests:
        files |= assignment.source_files([rubric.student_tests.file])
    parts: list[str] = [part for part in ("style", "student_tests") if part in rubric.automatic_points]
    for details in _grade(grader, files, parts).values():
        if isinstance(details, StyleDetails):
            yield _check_style(grader, details)
        elif isinstance(details, StudentTestsDetails):
            yield _check_model_tests(grader, details)


def _check_style(grader: SubmissionGrader, details: StyleDetails) -> Check:
    findings = tuple(found.summary for found in details.findings)
    if _share_earned(grader, details) == 1:
        return Check(True, "The reference earns full marks for style.", findings)
    advice = "Change the reference, or the rubric's `style`: it takes `allowed_names`, `lint_ignore` and `rules`."
    return Check(False, "The reference does not earn full marks for style.", (*findings, advice))


def _check_model_tests(grader: SubmissionGrader, details: StudentTestsDetails) -> Check:
    if details.rule is ScoringRule.NO_FILE:
        name = grader.targets.rule.file
        return Check(False, f"There are no model tests. Write reference/{name}, to show that full marks can be earned.")
    if _share_earned(grader, details) == 1 and not details.wrong:
        return Check(True, "The model tests earn full marks.")

    is_scored = details.rule is ScoringRule.SCORED
    lines = [*details.notes, *details.bug_notes] if is_scored else [details.explanation, *details.notes]
    missed: set[str] = set()
    for function in details.functions:
        missed.update(bug.id for bug in function.bugs if not bug.caught)
    assert grader.bug_set is not None
    missed_bugs = [bug for bug in grader.bug_set.bugs if bug.id in missed]
    # The suites catch each kind bug and the probes each learned one, so those can be caught, whatever the model does.
    required = [bug for bug in missed_bugs if not (bug.when or bug.learned)]
    if is_scored and not (required or details.wrong):
        summary = f"The model tests catch all but {count(len(missed_bugs), 'kind or learned bug')}."
        return Check(True, summary, tuple(dict.fromkeys(bug.hint for bug in missed_bugs)))
    for bug in required:
        lines.append(f"In {bug.function} they miss:")
        lines += describe_bug(grader.targets, bug)
    return Check(False, "The model tests do not earn full marks:", tuple(lines))


def _grade(grader: SubmissionGrader, files: dict[str, bytes], parts: list[str]) -> dict[str, Details]:
    if grader.bug_set is None:
        parts = [part for part in parts if part != "student_tests"]
    outcome = grader.grade(Job("", files, tuple(parts)))
    if outcome.held:
        raise GraderFault(outcome.held)
    return dict(outcome.details)


def _share_earned(grader: SubmissionGrader, details: StyleDetails | StudentTestsDetails) -> Fraction:
    if isinstance(details, StyleDetails):
        return Fraction(details.share)
    return share_caught(details, grader.targets.rule.written_weight)
