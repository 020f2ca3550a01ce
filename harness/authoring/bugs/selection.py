"""Decides, from what the instructor's suites see of each written bug and mutant, whether it is worth scoring."""

import ast
import collections
import enum

from harness.authoring.bugs.candidates import mutant_name
from harness.authoring.bugs.effects import SuiteTesters
from harness.authoring.bugs.reference_calls import CallId
from harness.bridge.protocol.messages import AnswerKind, Encoded, read_answer
from harness.parts.student_tests.bug_set import Bug
from harness.parts.student_tests.targets import Targets

_NEARLY_ALL = 0.9


class BugDecision(enum.Enum):
    """What becomes of a candidate bug: it is kept, or dropped for the reason that `verify` prints."""

    KEPT = "kept"
    SURVIVES = "not caught by the suites"
    LUCK = "caught only by luck"
    MARKED = "marked as equivalent"
    WORDING = "only changes an error's wording"
    OBVIOUS = "any call would catch it"
    HANGS = "hangs or crashes"
    DUPLICATE = "repeats another"


class BugSelector:
    """The decisions on the candidates so far. Their order matters: of two that look alike, the first is kept."""

    def __init__(self, targets: Targets, testers: SuiteTesters) -> None:
        self._targets = targets
        self._testers = testers
        self.decisions: dict[Bug, BugDecision] = {}
        self.errors: dict[Bug, str] = {}  # For each bug that raises on nearly every call: what it raises.
        # Of the bugs that are kept:
        self._by_symptom: dict[tuple[str, frozenset[CallId]], Bug] = {}  # By its function, and the calls that differ.
        self._repeats: collections.Counter[Bug] = collections.Counter()
        self._always_wrong: set[Bug] = set()  # Mutants that get every call of their function wrong.

    def consider(self, bug: Bug) -> None:
        if not bug.is_written and mutant_name(bug) in self._targets.rule.equivalent:
            self.decisions[bug] = BugDecision.MARKED
        else:
            self.decisions[bug] = self._decide(bug)

    def finish(self) -> dict[Bug, int]:
        """The bugs that are kept, each with the number of those that were dropped for repeating it."""
        self._drop_needless_always_wrong()
        return {bug: self._repeats[bug] for bug in self._kept()}

    def _decide(self, bug: Bug) -> BugDecision:
        effects = self._testers.effects(bug)
        if effects.hangs:
            return BugDecision.HANGS

        differences = effects.differences
        calls = self._testers.reference_calls.calls_of(bug.file, bug.function)
        wrong = [read_answer(differences[call]) for call in calls if call in differences]
        raised = [answer for answer in wrong if answer.kind is AnswerKind.RAISED]
        if calls and len(raised) >= _NEARLY_ALL * len(calls):
            self.errors[bug] = _error_text(raised[0].value)
            return BugDecision.OBVIOUS

        symptom = (bug.qualified_function, frozenset(differences))
        if symptom in self._by_symptom:
            self._repeats[self._by_symptom[symptom]] += 1
            return BugDecision.DUPLICATE

        catch = self._testers.catch(bug, effects)
        if catch is None:
            return BugDecision.WORDING if self._only_rewords(bug) else BugDecision.SURVIVES
        if self._testers.is_luck(bug, catch):
            return BugDecision.LUCK

        self._by_symptom[symptom] = bug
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
        return [bug for bug, decision in self.decisions.items() if decision is BugDecision.KEPT]

    def _drop_needless_always_wrong(self) -> None:
        """Drop each mutant that is wrong on every call, unless its function has no better bug."""
        better = [bug for bug in self._kept() if bug not in self._always_wrong]
        functions_with_better = {bug.qualified_function for bug in better}
        for bug in self._always_wrong:
            if bug.qualified_function in functions_with_better:
                self.decisions[bug] = BugDecision.OBVIOUS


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
