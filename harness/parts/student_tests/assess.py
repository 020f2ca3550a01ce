"""The student_tests part: which rule applies, and which bugs the tests catch."""

from collections.abc import Iterator

from msgspec.structs import replace

from harness.files import Files
from harness.parts.student_tests.bug_set import Bug, BugSet
from harness.parts.student_tests.catching import BugCatcher
from harness.parts.student_tests.notes import list_tests, repeated_names, tests_that_repeat_an_item
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets, opposite
from harness.records import Verdict
from harness.results.details import BugOutcome, CheckedTest, FunctionBugs, ScoringRule, StudentTestsDetails
from harness.runner.events import Case, Ending, Finished
from harness.runner.session import Run
from harness.runner.verdicts import checked_tests

_TIME_FOR_BUGS = 10  # Times the rubric's submission_seconds, since the file is run once for each bug.
_MOST_LISTED = 50


def assess(targets: Targets, bug_set: BugSet | None, files: Files) -> StudentTestsDetails:
    """Without a bug set, as on a student's laptop, only the run on their own code is made, with its unrun lines."""
    name = targets.rule.file
    if name not in files:
        explanation = f"There is no {name}. Tests earn points only in a file of that name."
        return StudentTestsDetails(rule=ScoringRule.NO_FILE, explanation=explanation)
    runs = StudentTestRuns(targets, files)
    details = _on_own_code(targets, files, runs.on_own_code())
    if details.rule is not ScoringRule.SCORED:
        return details
    if bug_set is None:
        return replace(details, unrun_lines=runs.unrun_lines() or {})
    with targets.context.separate_budget(_TIME_FOR_BUGS * targets.context.limits.submission_seconds):
        return _on_bugs(targets, bug_set, runs, details)


def _on_own_code(targets: Targets, files: Files, run: Run) -> StudentTestsDetails:
    name, failing = targets.rule.file, _failing(run, targets.rule.file)
    count = sum(run.endings.get(case.id, Finished(Ending.FAILED)).ending is not Ending.SKIPPED for case in run.cases)
    notes = [*repeated_names(files[name]), *_cut_short(targets, run)]
    if failing:
        rule, culprits = ScoringRule.OWN_CODE_FAILS, list_tests(test.id for test in failing)
        problem = f"{name} could not be run" if run.errors else f"your own code fails {culprits}"
        explanation = f"Your tests earn nothing unless your own code passes every one of them, and {problem}."
    elif not count:
        rule, explanation = (
            ScoringRule.NO_TESTS,
            f"{name} holds no test that runs. A test's name must start with test_.",
        )
    else:
        rule, explanation = (
            ScoringRule.SCORED,
            "Your own code passes all your tests, so they are scored by the bugs they catch.",
        )
    return StudentTestsDetails(
        rule=rule,
        explanation=explanation,
        test_count=count,
        failing=failing,
        notes=tuple(notes),
    )


def _failing(run: Run, name: str) -> tuple[CheckedTest, ...]:
    endings = [(Case(f"{name}::{name}"), Finished(Ending.FAILED, failure)) for failure in run.errors.values()]
    endings += [(case, run.endings[case.id]) for case in run.cases if case.id in run.endings]
    tests = checked_tests((case, finished) for case, finished in endings if _is_wrong(finished))
    return tuple(test for test in tests if test.verdict is not Verdict.PASSED)[:_MOST_LISTED]


def _is_wrong(finished: Finished) -> bool:
    return finished.is_failure and not finished.cannot_cross


def _cut_short(targets: Targets, run: Run) -> Iterator[str]:
    if cases := [case for case, finished in run.endings.items() if finished.ending is Ending.CUT_SHORT]:
        most = targets.rule.max_calls
        yield (
            f"Cut short, not failed: {list_tests(cases)}. A test may call the code {most:,} times and the whole file "
            f"{10 * most:,} times. What was checked until then still counts."
        )


def _on_bugs(targets: Targets, bug_set: BugSet, runs: StudentTestRuns, own: StudentTestsDetails) -> StudentTestsDetails:
    baseline, bugs = runs.live(None), list(bug_set.bugs)
    gates = {bug: opposite(bug.file, bug.function) for bug in bugs if f"{bug.file}:{bug.function}" in bug_set.yes_or_no}
    catcher = BugCatcher(targets, runs, baseline)
    catcher.hunt(bugs, gates)
    # An exception from a bug fails even a test that checks nothing, so some test must have objected by itself.
    objects = catcher.gates_caught or any(catch.by_assertion for catch in catcher.caught.values())
    caught = set(catcher.caught) if objects else set()
    wrong = _failing(baseline, targets.rule.file)
    notes = list(own.notes or ())
    notes += [note for note in _cut_short(targets, baseline) if not any(old[:9] == note[:9] for old in notes)]
    if targets.rule.repeated_item_note and (cases := tests_that_repeat_an_item(baseline.transcript)):
        notes.append(f"{targets.rule.repeated_item_note} See {list_tests(cases)}.")
    return replace(
        own,
        notes=tuple(notes),
        wrong=wrong,
        functions=_by_function(targets, bugs, caught),
        bug_notes=tuple(_bug_notes(targets, catcher, baseline, set(gates.values()))),
    )


def _by_function(targets: Targets, bugs: list[Bug], caught: set[Bug]) -> tuple[FunctionBugs, ...]:
    outcomes: dict[str, list[BugOutcome]] = {}
    for bug in bugs:
        outcome = BugOutcome(id=bug.id, hint=bug.hint, written=bug.edit is None, caught=bug in caught)
        outcomes.setdefault(targets.label(bug), []).append(outcome)
    return tuple(FunctionBugs(function=name, bugs=tuple(found)) for name, found in outcomes.items())


def _bug_notes(targets: Targets, catcher: BugCatcher, baseline: Run, gates: set[Bug]) -> Iterator[str]:
    needy = {case: end.cannot_cross for case, end in baseline.endings.items() if end.cannot_cross}
    wrong = [case for case, end in baseline.endings.items() if _is_wrong(end)]
    if baseline.errors:
        yield f"{targets.rule.file} cannot be imported with a correct solution, so it catches nothing."
    if wrong:
        yield f"A correct solution fails {list_tests(wrong)}. A wrong test catches nothing; the others still count."
    if needy:
        yield f"Not counted: {list_tests(needy)}. A correct solution cannot be given {next(iter(needy.values()))}."
    if catcher.unreliable:
        yield f"Not counted: {list_tests(sorted(catcher.unreliable))}. A test must not pass or fail by chance."
    if unchecked := sorted(targets.label(gate) for gate in gates - catcher.gates_caught):
        yield f"No test checks that the answer is the right one for: {', '.join(unchecked)}."
