"""A submission's details for the part student_tests: which scoring rule applies, and which bugs its tests catch."""

from msgspec.structs import replace

from harness.assignment.starter import starter_files
from harness.errors import NoVerdict
from harness.files import Files
from harness.parts.student_tests.bug_judge import judge_on_bugs
from harness.parts.student_tests.bug_set import BugSet
from harness.parts.student_tests.copied_code import notes_on_copied_code
from harness.parts.student_tests.explanations import (
    NOT_TRIED,
    explain_failures_with_must_pass,
    explain_failures_without_must_pass,
    explain_no_tests,
)
from harness.parts.student_tests.failures import failing_tests
from harness.parts.student_tests.given_lines import without_given_lines
from harness.parts.student_tests.missing_assertions import notes_on_missing_assertions
from harness.parts.student_tests.notes import (
    notes_on_conftest,
    notes_on_cut_short_tests,
    notes_on_repeated_names,
    notes_on_starter_files,
)
from harness.parts.student_tests.reading import parse_or_none
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets
from harness.pytest_support.notebooks.script import is_source
from harness.records import Failure
from harness.results.details import ScoringRule, StudentTestsDetails
from harness.runner.events import COLLECTION, Ending
from harness.runner.session import Run
from harness.sandbox.time_budget import OutOfTime

# Times the rubric's submission_seconds, since the file is run once for each bug.
_TIME_FACTOR_FOR_BUGS = 10


def judge_student_tests(targets: Targets, bug_set: BugSet | None, files: Files) -> StudentTestsDetails:
    """Run the student's tests on their own code and then, unless `must_pass` rules that out, on the bugs.

    Without a bug set, as on a student's laptop, the details give instead the lines of
    their code that the tests never run.
    """
    rule = targets.rule
    if rule.file not in files:
        explanation = f"There is no {rule.file}. Tests earn points only in a file of that name."
        return StudentTestsDetails(rule=ScoringRule.NO_FILE, explanation=explanation)
    runs = StudentTestRuns(targets, files, seeds_by_position=bug_set is None or bug_set.rules_out_luck)
    if rule.must_pass:
        on_own_code = runs.on_own_code()
    else:
        on_own_code = _run_for_feedback(targets, runs, has_reference=bug_set is not None)
    details = _judge_on_own_code(targets, files, on_own_code)
    passes_own_code = details.rule is ScoringRule.SCORED and not details.failing

    if bug_set is None:
        if details.rule is ScoringRule.SCORED:
            details = replace(details, explanation=f"{details.explanation} {NOT_TRIED}")
        if passes_own_code:
            return replace(details, unrun_lines=without_given_lines(targets, files, runs.unrun_lines() or {}))
        return details
    context = targets.context
    with context.separate_budget(_TIME_FACTOR_FOR_BUGS * context.limits.submission_seconds):
        if not (rule.must_pass or passes_own_code):
            runs, details = _judge_on_reference(targets, runs, details)
        if details.rule is not ScoringRule.SCORED:
            return details
        return judge_on_bugs(targets, bug_set, runs, details)


def _run_for_feedback(targets: Targets, runs: StudentTestRuns, *, has_reference: bool) -> Run:
    """The run on the student's own code, where it decides no points and so must not hold the submission."""
    context = targets.context
    try:
        with context.separate_budget(context.limits.submission_seconds):
            return runs.on_own_code()
    except OutOfTime as overrun:
        message = f"The tests were stopped after {overrun.seconds:g} seconds in all. Look for slow code."
    except NoVerdict as reason:
        if not has_reference:
            raise
        message = str(reason)  # If the test file is to blame, the run on the reference raises it again.
    return Run(errors={COLLECTION: Failure(message=message)})


def _judge_on_own_code(targets: Targets, files: Files, run: Run) -> StudentTestsDetails:
    name = targets.rule.file
    failing = failing_tests(run, name)
    test_count = _count_tests(run)
    tree = parse_or_none(files[name])
    notes = notes_on_conftest(targets.rule, failing)
    if tree:
        notes += notes_on_copied_code(targets, tree)
        notes += notes_on_missing_assertions(targets, files, tree, run)
        notes += notes_on_repeated_names(tree)
    notes += notes_on_cut_short_tests(targets.rule, run)

    if failing and targets.rule.must_pass:
        rule = ScoringRule.OWN_CODE_FAILS
        explanation = explain_failures_with_must_pass(targets.rule, run, failing)
    elif run.errors and tree is None:
        rule = ScoringRule.OWN_CODE_FAILS
        explanation = f"{name} has a syntax error, so none of its tests can run. They earn nothing until you fix it."
    elif failing:
        rule = ScoringRule.SCORED
        explanation = explain_failures_without_must_pass(targets.rule, run, failing)
    elif not test_count:
        rule = ScoringRule.NO_TESTS
        explanation = explain_no_tests(name)
    else:
        rule = ScoringRule.SCORED
        explanation = "Your own code passes all your tests, so they are scored by the bugs they catch."
    return StudentTestsDetails(
        rule=rule,
        explanation=explanation,
        test_count=test_count,
        failing=failing,
        notes=tuple(notes),
    )


def _judge_on_reference(
    targets: Targets, runs: StudentTestRuns, on_own_code: StudentTestsDetails
) -> tuple[StudentTestRuns, StudentTestsDetails]:
    """Let the reference say which tests there are, since faulty code can hide some or all of them.

    Returns the runs by which to score the tests, and the details so far.
    """
    name = targets.rule.file
    if on_own_code.rule is ScoringRule.OWN_CODE_FAILS:  # A syntax error.
        return runs, on_own_code
    details = on_own_code
    run = runs.on_reference()
    if run.errors and (found := _run_with_starters(targets, runs)):
        starters, runs, run = found
        notes = (*details.notes, *notes_on_starter_files(targets.rule, starters))
        details = replace(details, notes=notes)

    if test_count := _count_tests(run):
        details = replace(details, rule=ScoringRule.SCORED, test_count=test_count)
        if not details.failing:
            explanation = "None of your tests runs on your own code. They are still scored by the bugs they catch."
            details = replace(details, explanation=explanation)
    elif not run.errors:
        details = replace(details, rule=ScoringRule.NO_TESTS, explanation=explain_no_tests(name), test_count=0)
    elif details.failing and not details.test_count:
        explanation = f"{name} could not be run, on your own code or on a correct solution, so it earns nothing."
        details = replace(details, rule=ScoringRule.OWN_CODE_FAILS, explanation=explanation)
    return runs, details


def _run_with_starters(targets: Targets, runs: StudentTestRuns) -> tuple[Files, StudentTestRuns, Run] | None:
    """The first starter files that let the tests be imported, the runs with them, and the one on the reference."""
    for starters in _starters_to_try(targets):
        runs_with_starters = runs.with_files(starters)
        run = runs_with_starters.on_reference()
        if not run.errors:
            return starters, runs_with_starters, run
    return None


def _starters_to_try(targets: Targets) -> list[Files]:
    """Sets of starter files that may take the place of the student's, if those keep the tests from being imported.

    In every run the tests import the student's own version of a file that is not a target.
    `from work import *` runs their version of a target too, for its other names. The
    reference's cannot take the place of either, because the tests could read it.
    """
    solution = targets.context.solution
    all_starters = starter_files(targets.context.assignment)
    starters = {name: data for name, data in all_starters.items() if name in solution and is_source(name)}
    of_targets = {name: data for name, data in starters.items() if name in targets.files}
    of_others = {name: data for name, data in starters.items() if name not in targets.files}
    if of_targets and of_others:
        return [of_others, of_targets, starters]
    return [starters]


def _count_tests(run: Run) -> int:
    skipped = {case for case, end in run.endings.items() if end.ending is Ending.SKIPPED}
    return len([case for case in run.cases if case.id not in skipped])
