"""The step of `harness verify` that freezes the bug set, and reports on the bugs that were left out."""

import collections
import contextlib
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from harness.assignment.model import BUG_SET_FILE
from harness.authoring.bugs.candidates import mutant_name, mutants, written_bugs
from harness.authoring.bugs.effects import SuiteTesters
from harness.authoring.bugs.scoring_set import BugSetBuilder
from harness.authoring.bugs.selection import BugDecision, BugSelector
from harness.authoring.bugs.set_changes import describe_changes, stored_bug_set
from harness.authoring.bugs.trials import BugTrials
from harness.authoring.verify_check import Check
from harness.authoring.verify_survivors import check_survivors
from harness.grading.submission_grader import SubmissionGrader
from harness.parts.student_tests.bug_set import Bug, BugSet, save_bug_set
from harness.parts.student_tests.targets import Targets
from harness.probing.call_indexes import CallIndexes
from harness.probing.learned_file import load_learned_faults
from harness.probing.prober import Prober
from harness.results.wording import count
from harness.text import listed

Progress = Callable[[int, int], None]  # It is told how many bugs have been tried, and of how many.


def freeze_bug_set(grader: SubmissionGrader, progress: Progress) -> Iterator[Check]:
    """Select the bugs, write bug_set.json and give the set to the grader, unless no bug can be used."""
    targets = grader.targets
    suites = [grader.suite(rule.name) for rule in grader.assignment.rubric.suites]
    stored = stored_bug_set(targets)
    learned = load_learned_faults(grader.assignment)
    with contextlib.closing(SuiteTesters(targets, suites)) as testers, Prober(grader.context, suites) as prober:
        trials = BugTrials(targets, CallIndexes(prober))
        candidates = _candidates(targets, testers, prober)
        selector = BugSelector(targets, testers)
        for number, bug in enumerate(candidates):
            progress(number, len(candidates) + len(learned))
            selector.consider(bug)

        builder = BugSetBuilder(targets, testers, trials)
        for bug, repeats in selector.finish().items():
            builder.add_selected(bug, repeats)
        builder.add_kind_bugs()
        unusable = 0
        for number, fault in enumerate(learned, len(candidates)):
            progress(number, len(candidates) + len(learned))
            if not builder.add_learned(fault):
                unusable += 1
        bug_set = builder.bug_set()
        if not bug_set.bugs:
            advice = "Add tests of the targets outside `together` files, or leave out the part student_tests."
            yield Check(False, "The suites catch no bug, so there is nothing to score students' tests by.", (advice,))
            return

        grader.bug_set = bug_set
        verb = "Wrote" if save_bug_set(grader.assignment, bug_set) else "Kept"
        notes = tuple(_notes_on_dropped_bugs(targets, selector, unusable))
        yield Check(True, f"{verb} {BUG_SET_FILE}: {_count_bugs(bug_set)}.", notes)
        if stored and (changes := describe_changes(targets, stored, bug_set)):
            yield Check(True, " ".join(["With this set, the next `harness grade` may move test scores.", *changes]))
        if broken := tuple(_broken_written_bugs(selector)):
            yield Check(False, "Some written bugs cannot be used. Fix or remove them:", broken)
        yield from check_survivors(targets, selector.decisions, trials, testers)


def _candidates(targets: Targets, testers: SuiteTesters, prober: Prober) -> list[Bug]:
    """The written bugs and the mutants, with those of functions that draw random numbers marked."""
    signatures = map(prober.signatures.of, prober.random_callees)
    by_chance = {(signature.file, signature.function) for signature in signatures}
    bugs = [*written_bugs(targets), *mutants(targets, testers.reference_calls.is_called)]
    return [replace(bug, by_chance=(bug.file, bug.function) in by_chance) for bug in bugs]


def _count_bugs(bug_set: BugSet) -> str:
    by_noun: dict[str, Sequence[Bug]] = {
        "written bug": [bug for bug in bug_set.bugs if bug.is_written],
        "mutant": [bug for bug in bug_set.bugs if bug.edit],
        "kind bug": [bug for bug in bug_set.bugs if bug.when],
        "learned bug": [bug for bug in bug_set.bugs if bug.learned],
    }
    functions = {bug.qualified_function for bug in bug_set.bugs}
    counts = listed(count(len(bugs), noun) for noun, bugs in by_noun.items() if bugs)
    return f"{counts}, in {count(len(functions), 'function')}"


def _notes_on_dropped_bugs(targets: Targets, selector: BugSelector, unusable_learned: int) -> Iterator[str]:
    decisions = selector.decisions
    counts = collections.Counter(decisions.values())
    del counts[BugDecision.KEPT]
    if counts:
        reasons = [f"{counts[why]} ({why.value})" for why in BugDecision if counts[why]]
        yield f"Dropped: {', '.join(reasons)}."
    if unusable_learned:
        yield f"Left out: {count(unusable_learned, 'learned bug')} that today's inputs show too seldom, or not at all."
    for bug, decision in decisions.items():
        if bug.is_written and decision is BugDecision.DUPLICATE:
            yield f"The written bug {bug.id} is left out, as the suites cannot tell it from another."
        if bug.is_written and decision is BugDecision.LUCK:
            yield f"The written bug {bug.id} is left out, as the suites catch it only with some random numbers."
    unknown = set(targets.rule.equivalent) - set(map(mutant_name, decisions))
    for name in sorted(unknown):
        yield f"The rubric lists {name} as equivalent, but there is no such mutant now."


def _broken_written_bugs(selector: BugSelector) -> Iterator[str]:
    for bug, error in selector.errors.items():
        if bug.is_written:
            yield f"{bug.id} raises on nearly every call: {error}"
    for bug, decision in selector.decisions.items():
        if bug.is_written and decision is BugDecision.HANGS:
            yield f"{bug.id} hangs or crashes."
