"""A submission's details for the part student_tests: which scoring rule applies, and which bugs its tests catch."""

from collections.abc import Iterator

from msgspec.structs import replace

from harness.files import Files
from harness.parts.student_tests.bug_catcher import BugCatcher
from harness.parts.student_tests.bug_compiler import inverted_answer_bug
from harness.parts.student_tests.bug_set import Bug, BugSet
from harness.parts.student_tests.notes import (
    CUT_SHORT,
    list_tests,
    notes_on_cut_short_tests,
    notes_on_repeated_items,
    notes_on_repeated_names,
)
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets
from harness.records import Verdict
from harness.results.details import BugOutcome, CheckedTest, FunctionBugs, ScoringRule, StudentTestsDetails
from harness.runner.events import Case, Ending, Finished
from harness.runner.session import Run
from harness.runner.verdicts import checked_tests

# Times the rubric's submission_seconds, since the file is run once for each bug.
_TIME_FACTOR_FOR_BUGS = 10
_MOST_FAILURES_LISTED = 50


def judge_student_tests(targets: Targets, bug_set: BugSet | None, files: Files) -> StudentTestsDetails:
    """Run the student's tests on their own code and, if it passes them, on the bugs.

    Without a bug set, as on a student's laptop, the details give instead the lines of
    their code that the tests never run.
    """
    name = targets.rule.file
    if name not in files:
        explanation = f"There is no {name}. Tests earn points only in a file of that name."
        return StudentTestsDetails(rule=ScoringRule.NO_FILE, explanation=explanation)
    runs = StudentTestRuns(targets, files)
    details = _judge_on_own_code(targets, files, runs.on_own_code())
    if details.rule is not ScoringRule.SCORED:
        return details
    if bug_set is None:
        return replace(details, unrun_lines=runs.unrun_lines() or {})
    context = targets.context
    with context.separate_budget(_TIME_FACTOR_FOR_BUGS * context.limits.submission_seconds):
        return _judge_on_bugs(targets, bug_set, runs, details)


def _judge_on_own_code(targets: Targets, files: Files, run: Run) -> StudentTestsDetails:
    name = targets.rule.file
    failing = _failing_tests(run, name)
    skipped = {case for case, end in run.endings.items() if end.ending is Ending.SKIPPED}
    test_count = len([case for case in run.cases if case.id not in skipped])
    notes = notes_on_repeated_names(files[name])
    notes += notes_on_cut_short_tests(targets.rule, run)

    if failing:
        rule = ScoringRule.OWN_CODE_FAILS
        if run.errors:
            problem = f"{name} could not be run"
        else:
            problem = f"your own code fails {list_tests(test.id for test in failing)}"
        explanation = f"Your tests earn nothing unless your own code passes every one of them, and {problem}."
    elif not test_count:
        rule = ScoringRule.NO_TESTS
        explanation = f"{name} holds no test that runs. A test's name must start with test_."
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


def _failing_tests(run: Run, file: str) -> tuple[CheckedTest, ...]:
    """The tests that a run failed. A file that could not be imported counts as one, under its own name."""
    whole_file = Case(f"{file}::{file}")
    endings = [(whole_file, Finished(Ending.FAILED, error)) for error in run.errors.values()]
    for case in run.cases:
        finished = run.endings.get(case.id)
        if finished is not None and _is_real_failure(finished):
            endings.append((case, finished))
    failing = [test for test in checked_tests(endings) if test.verdict is not Verdict.PASSED]
    return tuple(failing[:_MOST_FAILURES_LISTED])


def _is_real_failure(finished: Finished) -> bool:
    """Whether a test failed, other than for a value that the bridge cannot carry."""
    return finished.is_failure and not finished.cannot_cross


def _judge_on_bugs(
    targets: Targets, bug_set: BugSet, runs: StudentTestRuns, on_own_code: StudentTestsDetails
) -> StudentTestsDetails:
    on_reference = runs.on_reference()
    bugs = list(bug_set.bugs)
    prerequisites = _prerequisites(bug_set)
    catcher = BugCatcher(targets, runs, on_reference)
    catcher.try_bugs(bugs, prerequisites)

    # An exception from a bug fails even a test that checks nothing, so some test must
    # have objected by itself.
    caught: set[Bug] = set()
    caught_by_assertion = any(catch.by_assertion for catch in catcher.caught.values())
    if catcher.prerequisites_caught or caught_by_assertion:
        caught = set(catcher.caught)

    notes = list(on_own_code.notes or ())
    if not any(note.startswith(CUT_SHORT) for note in notes):
        notes += notes_on_cut_short_tests(targets.rule, on_reference)
    notes += notes_on_repeated_items(targets.rule, on_reference)

    missed_prerequisites = set(prerequisites.values()) - catcher.prerequisites_caught
    bug_notes = _bug_notes(targets, on_reference, catcher.unreliable, missed_prerequisites)
    return replace(
        on_own_code,
        notes=tuple(notes),
        wrong=_failing_tests(on_reference, targets.rule.file),
        functions=_outcomes_by_function(targets, bugs, caught),
        bug_notes=tuple(bug_notes),
    )


def _prerequisites(bug_set: BugSet) -> dict[Bug, Bug]:
    """For each bug of a yes-or-no function, the one that must be caught too: its inverted answer."""
    prerequisites = {}
    for bug in bug_set.bugs:
        if bug.qualified_function in bug_set.yes_or_no:
            prerequisites[bug] = inverted_answer_bug(bug.file, bug.function)
    return prerequisites


def _outcomes_by_function(targets: Targets, bugs: list[Bug], caught: set[Bug]) -> tuple[FunctionBugs, ...]:
    by_function: dict[str, list[BugOutcome]] = {}
    for bug in bugs:
        outcome = BugOutcome(id=bug.id, hint=bug.hint, written=bug.is_written, caught=bug in caught)
        by_function.setdefault(targets.function_label(bug), []).append(outcome)
    return tuple(FunctionBugs(function=name, bugs=tuple(outcomes)) for name, outcomes in by_function.items())


def _bug_notes(
    targets: Targets, on_reference: Run, unreliable: set[str], missed_prerequisites: set[Bug]
) -> Iterator[str]:
    """Sentences that say why some of the tests, or some catches, did not count."""
    if on_reference.errors:
        yield f"{targets.rule.file} cannot be imported with a correct solution, so it catches nothing."

    endings = on_reference.endings
    wrong = [case for case, end in endings.items() if _is_real_failure(end)]
    if wrong:
        yield f"A correct solution fails {list_tests(wrong)}. A wrong test catches nothing; the others still count."

    cannot_cross = [case for case, end in endings.items() if end.cannot_cross]
    if cannot_cross:
        value = endings[cannot_cross[0]].cannot_cross
        yield f"Not counted: {list_tests(cannot_cross)}. A correct solution cannot be given {value}."

    if unreliable:
        yield f"Not counted: {list_tests(sorted(unreliable))}. A test must not pass or fail by chance."

    if missed_prerequisites:
        functions = sorted(map(targets.function_label, missed_prerequisites))
        yield f"No test checks that the answer is the right one for: {', '.join(functions)}."
