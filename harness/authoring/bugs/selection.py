"""Decides, from what the instructor's suites see of each candidate bug, whether it is worth scoring."""

import ast
import contextlib
import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from harness.authoring.bugs.candidates import mutant_name, mutants, written_bugs
from harness.authoring.bugs.effects import BugEffects, SuiteBugTester
from harness.authoring.bugs.reference_calls import CallId, ReferenceCalls
from harness.bridge.protocol.messages import Answer, AnswerKind, Encoded, read_answer
from harness.parts.student_tests.bug_set import (
    FORMAT,
    Bug,
    BugSet,
    current_fingerprint,
    qualified_name,
    with_checksum,
)
from harness.parts.student_tests.targets import Targets
from harness.parts.suites.suite import Suite

_NEARLY_ALL = 0.9

Progress = Callable[[int, int], None]  # It is told how many bugs have been tried, and of how many.


class BugDecision(enum.Enum):
    """What becomes of a candidate bug: it is kept, or dropped for the reason that `verify` prints."""

    KEPT = "kept"
    SURVIVES = "not caught by the suites"
    MARKED = "marked as equivalent"
    WORDING = "only changes an error's wording"
    OBVIOUS = "any call would catch it"
    HANGS = "hangs or crashes"
    DUPLICATE = "repeats another"


@dataclass(frozen=True)
class BugSelection:
    """A new bug set, and what became of each candidate."""

    bug_set: BugSet
    decisions: dict[Bug, BugDecision]
    errors: dict[Bug, str]  # For each bug that raises on nearly every call: what it raises.


def select_bugs(targets: Targets, suites: Sequence[Suite], progress: Progress) -> BugSelection:
    """Try every candidate on those suites that have a recording and bridged tests."""
    candidates = [*written_bugs(targets), *mutants(targets)]
    with contextlib.ExitStack() as stack:
        testers = []
        for suite in suites:
            if suite.recording and suite.suite_files.bridged:
                tester = SuiteBugTester(targets, suite, suite.recording)
                stack.callback(tester.close)
                testers.append(tester)
        selector = _BugSelector(targets, testers)
        for number, bug in enumerate(candidates):
            progress(number, len(candidates))
            selector.consider(bug)
    return selector.finish()


class _BugSelector:
    """The decisions on the candidates so far. Their order matters: of two that look alike, the first is kept."""

    def __init__(self, targets: Targets, testers: list[SuiteBugTester]) -> None:
        self._targets = targets
        self._testers = testers
        self._reference_calls = ReferenceCalls(tester.reference_transcript for tester in testers)
        self._decisions: dict[Bug, BugDecision] = {}
        self._errors: dict[Bug, str] = {}
        # Of the bugs that are kept:
        self._hints: dict[Bug, str] = {}
        self._symptoms: set[tuple[str, frozenset[CallId]]] = set()  # Its function, and the calls that differ.
        self._always_wrong: set[Bug] = set()  # Mutants that get every call of their function wrong.

    def consider(self, bug: Bug) -> None:
        if not bug.is_written and mutant_name(bug) in self._targets.rule.equivalent:
            self._decisions[bug] = BugDecision.MARKED
        else:
            self._decisions[bug] = self._decide(bug)

    def finish(self) -> BugSelection:
        """The selection, with the bugs in the order of their functions."""
        self._drop_needless_always_wrong()
        targets = self._targets
        functions = []
        yes_or_no = []
        for file in targets.files:
            for name in targets.public_functions(file):
                functions.append(qualified_name(file, name))
                if self._reference_calls.is_yes_or_no(file, name):
                    yes_or_no.append(qualified_name(file, name))
        kept = sorted(self._kept(), key=lambda bug: functions.index(bug.qualified_function))
        bug_set = BugSet(
            format=FORMAT,
            fingerprint=current_fingerprint(targets.context.assignment, targets.rule),
            bugs=tuple(replace(bug, hint=self._hints[bug]) for bug in kept),
            yes_or_no=tuple(yes_or_no),
        )
        return BugSelection(with_checksum(bug_set), self._decisions, self._errors)

    def _decide(self, bug: Bug) -> BugDecision:
        effects = BugEffects()
        still_to_ask = []
        for tester in self._testers:
            if tester.add_effects(bug, effects):
                still_to_ask.append(tester)
            if effects.hangs:
                return BugDecision.HANGS

        differences = effects.differences
        calls = self._reference_calls.calls_of(bug.file, bug.function)
        wrong = [read_answer(differences[call]) for call in calls if call in differences]
        raised = [answer for answer in wrong if answer.kind is AnswerKind.RAISED]
        if calls and len(raised) >= _NEARLY_ALL * len(calls):
            self._errors[bug] = _error_text(raised[0].value)
            return BugDecision.OBVIOUS

        symptom = (bug.qualified_function, frozenset(differences))
        if symptom in self._symptoms:
            return BugDecision.DUPLICATE

        is_caught = effects.caught or any(tester.catches(bug) for tester in still_to_ask)
        if not is_caught:
            return BugDecision.WORDING if self._only_rewords(bug) else BugDecision.SURVIVES

        self._symptoms.add(symptom)
        self._hints[bug] = _full_hint(bug, wrong)
        if not bug.is_written and calls and len(wrong) == len(calls):
            self._always_wrong.add(bug)
        return BugDecision.KEPT

    def _only_rewords(self, bug: Bug) -> bool:
        """Whether it is a mutant that changes nothing but the arguments of an exception that is raised."""
        if bug.edit is None:
            return False
        source = self._targets.source_text(bug.file)
        mutated = bug.edit.applied_to(source)
        return _dump_without_error_texts(source) == _dump_without_error_texts(mutated)

    def _kept(self) -> list[Bug]:
        return [bug for bug, decision in self._decisions.items() if decision is BugDecision.KEPT]

    def _drop_needless_always_wrong(self) -> None:
        """Drop each mutant that is wrong on every call, unless its function has no better bug."""
        better = [bug for bug in self._kept() if bug not in self._always_wrong]
        functions_with_better = {bug.qualified_function for bug in better}
        for bug in self._always_wrong:
            if bug.qualified_function in functions_with_better:
                self._decisions[bug] = BugDecision.OBVIOUS


def _dump_without_error_texts(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            node.exc.args = []
    return ast.dump(tree)


def _error_text(error: Encoded) -> str:
    match error:
        case ["error", [*_, name], text, *_]:
            return f"{name}: {text}"
        case ["handle", _, _, [text, *_]]:
            return str(text)
    return "an exception"


def _full_hint(bug: Bug, wrong_answers: list[Answer]) -> str:
    """The bug's hint. A mutant's also says what its wrong answers have in common, if anything."""
    if bug.is_written or not wrong_answers:
        return bug.hint
    if all(answer.kind is AnswerKind.RAISED for answer in wrong_answers):
        return f"{bug.hint} It raises an exception on some valid input."
    for value in (True, False):
        if all(answer.value is value for answer in wrong_answers):
            return f"{bug.hint} It sometimes says {value} when it should say {not value}."
    return bug.hint
