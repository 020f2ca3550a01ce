"""The step of `harness verify` that freezes the bug set, and reports on the bugs that were left out."""

import collections
import difflib
from collections.abc import Iterator

from harness.assignment.model import BUG_SET_FILE
from harness.authoring.bugs.candidates import mutant_name
from harness.authoring.bugs.selection import BugDecision, BugSelection, Progress, select_bugs
from harness.authoring.verify_check import Check
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_set import Bug, BugSet, save_bug_set
from harness.parts.student_tests.targets import Targets
from harness.results.wording import count

_DIFF_HEADER_LINES = 3  # Those that start with ---, +++ and @@.


def freeze_bug_set(grader: SubmissionGrader, progress: Progress) -> Iterator[Check]:
    """Select the bugs, write bug_set.json and give the set to the grader, unless no bug can be used."""
    targets = grader.targets
    suites = [grader.suite(rule.name) for rule in grader.assignment.rubric.suites]
    selection = select_bugs(targets, suites, progress)
    bug_set = selection.bug_set
    if not bug_set.bugs:
        advice = "Add tests of the targets outside `together` files, or leave out the part student_tests."
        yield Check(False, "The suites catch no bug, so there is nothing to score students' tests by.", (advice,))
        return

    grader.bug_set = bug_set
    has_changed = save_bug_set(grader.assignment, bug_set)
    verb = "Wrote" if has_changed else "Kept"
    summary = f"{verb} {BUG_SET_FILE}: {_count_bugs(bug_set)}."
    yield Check(True, summary, tuple(_notes_on_dropped_bugs(targets, selection)))

    if broken := tuple(_broken_written_bugs(selection)):
        yield Check(False, "Some written bugs cannot be used. Fix or remove them:", broken)
    yield _check_no_bug_survives(targets, selection)


def describe_bug(targets: Targets, bug: Bug) -> list[str]:
    """Lines that show an instructor a bug: a written one's hint, or a mutant's diff. The last is empty."""
    name = mutant_name(bug)
    if bug.edit is None:
        return [f"{name} (written): {bug.hint}", ""]
    source = targets.source_text(bug.file)
    mutated = bug.edit.applied_to(source)
    diff = difflib.unified_diff(source.split("\n"), mutated.split("\n"), n=1, lineterm="")
    changes = [f"  {line}" for line in list(diff)[_DIFF_HEADER_LINES:]]
    return [f"{name} ({bug.file}, line {bug.edit.line}):", *changes, ""]


def _count_bugs(bug_set: BugSet) -> str:
    written = [bug for bug in bug_set.bugs if bug.is_written]
    mutants = [bug for bug in bug_set.bugs if not bug.is_written]
    functions = {bug.qualified_function for bug in bug_set.bugs}
    kinds = f"{count(len(written), 'written bug')} and {count(len(mutants), 'mutant')}"
    return f"{kinds} in {count(len(functions), 'function')}"


def _notes_on_dropped_bugs(targets: Targets, selection: BugSelection) -> Iterator[str]:
    decisions = selection.decisions
    counts = collections.Counter(decisions.values())
    del counts[BugDecision.KEPT]
    if counts:
        reasons = [f"{counts[why]} ({why.value})" for why in BugDecision if counts[why]]
        yield f"Dropped: {', '.join(reasons)}."
    for bug, decision in decisions.items():
        if bug.is_written and decision is BugDecision.DUPLICATE:
            yield f"The written bug {bug.id} is left out, as the suites cannot tell it from another."
    unknown = set(targets.rule.equivalent) - set(map(mutant_name, decisions))
    for name in sorted(unknown):
        yield f"The rubric lists {name} as equivalent, but there is no such mutant now."


def _broken_written_bugs(selection: BugSelection) -> Iterator[str]:
    for bug, error in selection.errors.items():
        if bug.is_written:
            yield f"{bug.id} raises on nearly every call: {error}"
    for bug, decision in selection.decisions.items():
        if bug.is_written and decision is BugDecision.HANGS:
            yield f"{bug.id} hangs or crashes."


def _check_no_bug_survives(targets: Targets, selection: BugSelection) -> Check:
    # A helper's mutant comes once for each of its callers. If it changes nothing for
    # one of them but shows through another, the suites have no gap.
    survivors = {mutant_name(bug): bug for bug in selection.decisions}
    for bug, decision in selection.decisions.items():
        if decision is not BugDecision.SURVIVES:
            survivors.pop(mutant_name(bug), None)
    if not survivors:
        return Check(True, "The suites catch every bug.")

    lines = []
    for bug in survivors.values():
        lines += describe_bug(targets, bug)
    mutant_names = [name for name, bug in survivors.items() if not bug.is_written]
    example = mutant_names[0] if mutant_names else "its-id"
    lines.append("Add a test for each. If no valid input can show a mutant, list it under parts.student_tests:")
    lines.append(f"    equivalent: [{example}]")
    summary = f"No test outside a `together` file catches {len(survivors)} of the bugs:"
    return Check(False, summary, tuple(lines))
