"""Which bugs a student's tests have caught, with notes on the tests and catches that did not count."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from harness.parts.student_tests.bug_catcher import BugCatcher
from harness.parts.student_tests.bug_compiler import inverted_answer_bug
from harness.parts.student_tests.bug_set import Bug, BugSet
from harness.parts.student_tests.explanations import NONE_CAUGHT, SOME_CAUGHT
from harness.parts.student_tests.failures import failing_tests, is_real_failure
from harness.parts.student_tests.luck import lucky_catches
from harness.parts.student_tests.notes import CUT_SHORT, list_tests, notes_on_cut_short_tests, notes_on_repeated_items
from harness.parts.student_tests.reference_notes import notes_on_catching_nothing, notes_on_uncounted_tests
from harness.parts.student_tests.runs import StudentTestRuns
from harness.parts.student_tests.targets import Targets
from harness.results.details import BugOutcome, FunctionBugs, StudentTestsDetails
from harness.results.wording import count
from harness.runner.session import Run


def judge_on_bugs(
    targets: Targets, bug_set: BugSet, runs: StudentTestRuns, on_own_code: StudentTestsDetails
) -> StudentTestsDetails:
    on_reference = runs.on_reference()
    bugs = list(bug_set.bugs)
    prerequisites = _prerequisites(bug_set)
    catcher = BugCatcher(targets, runs, on_reference)
    catcher.try_bugs(bugs, prerequisites)

    lucky: set[Bug] = set()
    if bug_set.rules_out_luck:
        lucky = lucky_catches(targets, runs, on_reference, catcher.caught)
    catches = {bug: catch for bug, catch in catcher.caught.items() if bug not in lucky}

    unchecked = _functions_with_unchecked_answers(targets, bug_set, runs, on_reference, catches.keys())
    for bug in list(catches):
        if bug.qualified_function in unchecked and (bug.alone or bug.learned):
            del catches[bug]

    # An exception from a bug fails even a test that checks nothing, so some test must
    # have objected by itself.
    caught: set[Bug] = set()
    caught_by_assertion = any(catch.by_assertion for catch in catches.values())
    if catcher.prerequisites_caught or caught_by_assertion:
        caught = set(catches)

    notes = list(on_own_code.notes or ())
    if not any(note.startswith(CUT_SHORT) for note in notes):
        notes += notes_on_cut_short_tests(targets.rule, on_reference)
    notes += notes_on_repeated_items(targets.rule, on_reference)
    notes += notes_on_uncounted_tests(on_reference)
    how_scored = SOME_CAUGHT
    if not caught:
        how_scored = NONE_CAUGHT
        notes += notes_on_catching_nothing(targets, on_reference)

    missed_prerequisites = set(prerequisites.values()) - catcher.prerequisites_caught
    missed_prerequisites |= set(unchecked.values())
    bug_notes = list(_bug_notes(targets, on_reference, catcher.unreliable, missed_prerequisites))
    if lucky:
        bug_notes.append(
            f"Not counted: {count(len(lucky), 'bug')} that your tests catch only with some random numbers. "
            "Try more cases, or choose them yourself."
        )
    return replace(
        on_own_code,
        explanation=f"{on_own_code.explanation} {how_scored}",
        notes=tuple(notes),
        wrong=failing_tests(on_reference, targets.rule.file),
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


def _functions_with_unchecked_answers(
    targets: Targets, bug_set: BugSet, runs: StudentTestRuns, on_reference: Run, caught: Collection[Bug]
) -> dict[str, Bug]:
    """The functions in which the tests catch some bug, but no wrong answer of the right type. Each has its check."""
    doubtful = {bug.qualified_function for bug in caught if bug.alone or bug.learned}
    doubtful -= {bug.qualified_function for bug in caught if bug.when}
    checks = [check for check in bug_set.answer_checks or () if check.qualified_function in doubtful]
    catcher = BugCatcher(targets, runs, on_reference)
    catcher.try_bugs(checks, prerequisites={})
    checked = {check.qualified_function for check in catcher.caught}
    return {check.qualified_function: check for check in checks if check.qualified_function not in checked}


def _outcomes_by_function(targets: Targets, bugs: list[Bug], caught: set[Bug]) -> tuple[FunctionBugs, ...]:
    by_function: dict[str, list[BugOutcome]] = {}
    for bug in bugs:
        outcome = BugOutcome(id=bug.id, hint=bug.hint, written=bug.is_written, caught=bug in caught, weight=bug.weight)
        by_function.setdefault(targets.function_label(bug), []).append(outcome)
    return tuple(FunctionBugs(function=name, bugs=tuple(outcomes)) for name, outcomes in by_function.items())


def _bug_notes(
    targets: Targets, on_reference: Run, unreliable: set[str], missed_prerequisites: set[Bug]
) -> Iterator[str]:
    """Sentences that say why some of the tests, or some catches, did not count."""
    endings = on_reference.endings
    wrong = [case for case, end in endings.items() if is_real_failure(end)]
    if wrong:
        yield f"Not counted: {list_tests(wrong)}. A test must pass on a correct solution."

    cannot_cross = [case for case, end in endings.items() if end.cannot_cross]
    if cannot_cross:
        value = endings[cannot_cross[0]].cannot_cross
        yield f"Not counted: {list_tests(cannot_cross)}. A correct solution cannot be given {value}."

    if unreliable:
        yield f"Not counted: {list_tests(sorted(unreliable))}. A test must not pass or fail by chance."

    if missed_prerequisites:
        functions = sorted(map(targets.function_label, missed_prerequisites))
        yield f"No test checks that the answer is the right one for: {', '.join(functions)}."
