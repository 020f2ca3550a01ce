"""Makes the bug set: adds kind bugs and learned bugs to the selected ones, and gives each a hint and a weight."""

import collections
from collections.abc import Mapping

from msgspec.structs import replace

from harness.authoring.bugs import hints
from harness.authoring.bugs.effects import SuiteTesters
from harness.authoring.bugs.kind_bugs import KindBugs
from harness.authoring.bugs.trials import BugTrials
from harness.authoring.bugs.weights import Evidence, weights
from harness.fingerprint import fingerprint
from harness.parts.student_tests.bug_set import (
    FORMAT,
    Bug,
    BugSet,
    current_fingerprint,
    qualified_name,
    with_checksum,
)
from harness.parts.student_tests.targets import Targets
from harness.probing.call_index import CallIndex
from harness.probing.fairness import is_fair
from harness.probing.learned_file import LearnedFault

# Each written bug takes the place of `written_weight` of these, so a function that has many gets none.
_KIND_BUGS_PER_FUNCTION = 24
_DIGEST_LENGTH = 6


class BugSetBuilder:
    """A bug set in the making."""

    def __init__(self, targets: Targets, testers: SuiteTesters, trials: BugTrials) -> None:
        self._targets = targets
        self._testers = testers
        self._trials = trials
        self._functions = [(file, name) for file in targets.files for name in targets.public_functions(file)]
        self._evidence: dict[Bug, Evidence] = {}  # The bugs so far, with their hints.
        self._answer_checks: list[Bug] = []

    def add_selected(self, bug: Bug, repeats: int) -> None:
        """Add a written bug or a mutant."""
        if bug.is_written:
            self._evidence[bug] = Evidence()
            return
        label = self._targets.function_label(bug)
        index = self._trials.indexes.of_function(bug.file, bug.function)
        wrong = self._trials.wrong_probes(bug, index.topic) if index else {}
        if index and wrong:
            self._add_probed(bug, wrong, index, Evidence(repeats=repeats))
        else:
            self._evidence[replace(bug, hint=hints.unprobed_hint(label, bug))] = Evidence(repeats=repeats)

    def add_learned(self, fault: LearnedFault) -> bool:
        """Add a learned fault, and say whether that worked. It must still be a fair one under today's reference."""
        if (fault.file, fault.function) not in self._functions:
            return False
        index = self._trials.indexes.of_function(fault.file, fault.function)
        if index is None:
            return False
        digest = fingerprint(repr(fault.code))[:_DIGEST_LENGTH]
        bug = Bug(f"{fault.function}:learned-{digest}", fault.file, fault.function, hint="", learned=fault.code)
        wrong = self._trials.wrong_probes(bug, index.topic)
        if not is_fair(wrong, index):
            return False
        self._add_probed(bug, wrong, index, Evidence(students=len(fault.students)))
        return True

    def _add_probed(self, bug: Bug, wrong: Mapping[int, int], index: CallIndex, evidence: Evidence) -> None:
        hint = hints.probed_hint(self._targets.function_label(bug), bug, wrong, index, self._trials)
        self._evidence[replace(bug, hint=hint)] = evidence._replace(share=index.share_of_probes(wrong))

    def add_kind_bugs(self) -> None:
        """Add those that the suites catch, to each function that has room for them."""
        written = collections.Counter((bug.file, bug.function) for bug in self._evidence if bug.is_written)
        for file, function in self._functions:
            room = _KIND_BUGS_PER_FUNCTION - self._targets.rule.written_weight * written[file, function]
            index = self._trials.indexes.of_function(file, function)
            if index is None:
                continue
            maker = KindBugs(file, function, index)
            if not self._testers.reference_calls.is_yes_or_no(file, function):
                self._answer_checks += filter(self._testers.catch_beyond_luck, maker.answer_checks())
            for kinds, calls in maker.kinds().items():
                if room < 1:
                    break
                if bug := next(filter(self._testers.catch_beyond_luck, maker.versions(kinds)), None):
                    assert bug.when is not None
                    hint = hints.kind_bug_hint(self._targets.function_label(bug), bug.when)
                    self._evidence[replace(bug, hint=hint)] = Evidence(share=index.share(calls))
                    room -= 1

    def bug_set(self) -> BugSet:
        """The set, with the bugs in the order of their functions."""
        rule = self._targets.rule
        bugs = sorted(self._evidence, key=lambda bug: self._functions.index((bug.file, bug.function)))
        if not rule.equal_functions:
            weight_of = weights(self._evidence, float(rule.written_weight))
            bugs = [replace(bug, weight=weight_of[bug]) for bug in bugs]
        calls = self._testers.reference_calls
        bug_set = BugSet(
            format=FORMAT,
            fingerprint=current_fingerprint(self._targets.context.assignment, rule),
            bugs=tuple(bugs),
            yes_or_no=tuple(qualified_name(*function) for function in self._functions if calls.is_yes_or_no(*function)),
            answer_checks=tuple(self._answer_checks),
        )
        return with_checksum(bug_set)
