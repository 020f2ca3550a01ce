"""Sorts the candidate bugs by what the instructor's suites see of them, and keeps those worth scoring."""

import ast
import collections
import contextlib
import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from harness.authoring.bugs.candidates import mutant_name, mutants, written_bugs
from harness.bridge.protocol.messages import AnswerKind, Encoded, Op, Request, read_answer, read_request
from harness.files import module_name
from harness.parts.student_tests.bug_set import FORMAT, Bug, BugSet, Edit, current_fingerprint, with_checksum
from harness.parts.student_tests.replayer import Replayer
from harness.parts.student_tests.targets import Targets
from harness.parts.suites.recording import Recording
from harness.parts.suites.suite import Suite
from harness.runner.events import Ending, Finished
from harness.runner.session import Run, StopCondition, never_stop, was_stopped
from harness.runner.transcript import as_one_segment
from harness.runner.verdicts import weight_of

_NEARLY_ALL = 0.9
_CHANGED = b"the test failed"


class BugDecision(enum.Enum):
    KEPT = "kept"
    SURVIVES = "not caught by the suites"
    MARKED = "marked as equivalent"
    WORDING = "only changes an error's wording"
    OBVIOUS = "any call would catch it"
    HANGS = "hangs or crashes"
    DUPLICATE = "repeats another"


@dataclass
class BugEffects:
    """What the suites saw of one bug."""

    differences: dict[tuple[str, int], bytes] = field(default_factory=dict)  # Its answer, by test and position.
    caught: bool = False
    hangs: bool = False


@dataclass(frozen=True)
class BugSelection:
    bug_set: BugSet
    decisions: dict[Bug, BugDecision]
    errors: dict[Bug, str]  # What each bug raises that raises on nearly every call.


class _Observer:
    """Shows bugs to one suite."""

    def __init__(self, targets: Targets, suite: Suite, recording: Recording, stack: contextlib.ExitStack) -> None:
        self._targets, self._suite = targets, suite
        # A test that needs the reference's files, as one of a script does, fails here and can catch nothing.
        baseline = self._run(None, never_stop)
        self._counted = {
            case.id for case in recording.cases if weight_of(case, suite.rule) and baseline.passed(case.id)
        }
        self.transcript = baseline.transcript
        self._calls = as_one_segment(self.transcript)
        self._places = [(case, n) for case, segment in self.transcript.items() for n in range(len(segment.answers))]
        self._replayer = stack.enter_context(contextlib.closing(Replayer(targets, self._calls, {})))
        self._is_replayable = recording.replayable and not baseline.touched_files and not baseline.restarts

    def look(self, bug: Bug, seen: BugEffects) -> bool:
        """Add the bug's differing answers to the sighting. Returns whether a run must tell if the suite minds."""
        answers = self._replayer.answers(bug) if self._is_replayable else None
        if answers is None:
            self._look_live(bug, seen)
            return False
        for place, ours, theirs in zip(self._places, self._calls.answers, answers, strict=True):
            if ours != theirs:
                seen.differences[place] = theirs
        return answers != self._calls.answers

    def _look_live(self, bug: Bug, seen: BugEffects) -> None:
        run = self._run(bug, was_stopped)
        seen.hangs |= any(end.was_stopped for end in run.endings.values())
        seen.caught |= self._fails(run)
        # Paths of scratch folders differ from run to run, so only a failing test's answers are compared.
        for case in self._counted & run.transcript.keys():
            if not run.passed(case):
                seen.differences[case, -1] = _CHANGED
                pairs = zip(self.transcript[case].answers, run.transcript[case].answers, strict=False)
                seen.differences |= {(case, n): theirs for n, (ours, theirs) in enumerate(pairs) if ours != theirs}

    def catches(self, bug: Bug) -> bool:
        return self._fails(self._run(bug, self._is_failure))

    def _run(self, bug: Bug | None, stop_when: StopCondition) -> Run:
        return self._suite.run_bridged(
            {}, stop_when=stop_when, start_module_process=lambda at: self._targets.start_module_process(bug, at, at)
        )

    def _is_failure(self, case: str, finished: Finished) -> bool:
        return case in self._counted and finished.ending is not Ending.PASSED

    def _fails(self, run: Run) -> bool:
        is_lost = any(case.startswith(name) for name in run.errors for case in self._counted)
        return is_lost or any(self._is_failure(*item) for item in run.endings.items())


def select_bugs(targets: Targets, suites: Sequence[Suite], progress: Callable[[int, int], None]) -> BugSelection:
    candidates = [*written_bugs(targets), *mutants(targets)]
    with contextlib.ExitStack() as stack:
        observers = [
            _Observer(targets, suite, recording, stack)
            for suite in suites
            if (recording := suite.recording) and suite.suite_files.bridged
        ]
        sorter = _Sorter(targets, observers)
        for number, bug in enumerate(candidates):
            progress(number, len(candidates))
            sorter.sort(bug)
    fingerprint = current_fingerprint(targets.context.assignment, targets.rule)
    bug_set = with_checksum(BugSet(FORMAT, fingerprint, sorter.kept(), sorter.yes_or_no()))
    return BugSelection(bug_set, sorter.decisions, sorter.errors)


class _Sorter:
    def __init__(self, targets: Targets, observers: list[_Observer]) -> None:
        self._targets, self._observers = targets, observers
        self.decisions: dict[Bug, BugDecision] = {}
        self.errors: dict[Bug, str] = {}
        self._hints: dict[Bug, str] = {}
        self._patterns: set[tuple[str, str, frozenset[tuple[str, int]]]] = set()
        self._always_wrong: set[Bug] = set()
        self._answers: dict[tuple[str, int], bytes] = {}
        self._calls: dict[str, list[tuple[str, int]]] = collections.defaultdict(list)
        for observer in observers:
            for case, segment in observer.transcript.items():
                for position, (frame, answer) in enumerate(zip(segment.requests, segment.answers, strict=True)):
                    self._answers[case, position] = answer
                    if read_answer(answer).kind is AnswerKind.VALUE:
                        self._calls[_called(read_request(frame))].append((case, position))

    def _calls_of(self, file: str, function: str) -> list[tuple[str, int]]:
        owner, _, name = function.rpartition(".")
        return self._calls[f"{owner}()" if name == "__init__" else name if owner else f"{module_name(file)}:{name}"]

    def sort(self, bug: Bug) -> None:
        marked = bug.edit is not None and mutant_name(bug) in self._targets.rule.equivalent
        self.decisions[bug] = BugDecision.MARKED if marked else self._decide(bug)

    def _decide(self, bug: Bug) -> BugDecision:
        seen, undecided = BugEffects(), []
        for observer in self._observers:
            if observer.look(bug, seen):
                undecided.append(observer)
            if seen.hangs:
                return BugDecision.HANGS
        calls = self._calls_of(bug.file, bug.function)
        wrong = [read_answer(seen.differences[place]) for place in calls if place in seen.differences]
        if calls and sum(answer.kind is AnswerKind.RAISED for answer in wrong) >= _NEARLY_ALL * len(calls):
            self.errors[bug] = _error_text(next(answer.value for answer in wrong if answer.kind is AnswerKind.RAISED))
            return BugDecision.OBVIOUS
        pattern = (bug.file, bug.function, frozenset(seen.differences))
        if pattern in self._patterns:
            return BugDecision.DUPLICATE
        if not (seen.caught or any(observer.catches(bug) for observer in undecided)):
            return (
                BugDecision.WORDING
                if bug.edit and _only_rewords(self._targets.source_text(bug.file), bug.edit)
                else BugDecision.SURVIVES
            )
        self._patterns.add(pattern)
        if bug.edit and calls and len(wrong) == len(calls):
            self._always_wrong.add(bug)
        self._hints[bug] = f"{bug.hint} {_effect([(a.kind, a.value) for a in wrong])}".strip() if bug.edit else bug.hint
        return BugDecision.KEPT

    def kept(self) -> tuple[Bug, ...]:
        """A mutant that is wrong on every call stays only where its function has no better bug."""
        kept = [bug for bug, decision in self.decisions.items() if decision is BugDecision.KEPT]
        subtle = {(bug.file, bug.function) for bug in kept if bug not in self._always_wrong}
        self.decisions |= {bug: BugDecision.OBVIOUS for bug in self._always_wrong if (bug.file, bug.function) in subtle}
        order = [(file, name) for file in self._targets.files for name in self._targets.public_functions(file)]
        kept.sort(key=lambda bug: order.index((bug.file, bug.function)))
        return tuple(replace(bug, hint=self._hints[bug]) for bug in kept if self.decisions[bug] is BugDecision.KEPT)

    def yes_or_no(self) -> tuple[str, ...]:
        return tuple(
            f"{file}:{name}"
            for file in self._targets.files
            for name in self._targets.public_functions(file)
            if "." not in name and (calls := self._calls_of(file, name))
            if all(type(read_answer(self._answers[place]).value) is bool for place in calls)
        )


def _called(request: Request) -> str:
    """A module's function as "module:name", a constructor as "Class()", and any other member by its bare name."""
    match request.subject:
        case ["module", module]:
            return f"{module}:{request.name}"
        case ["class", key] if request.op is Op.CALL:
            return f"{key.split(':')[1]}()"
    return request.name


def _error_text(error: Encoded) -> str:
    match error:
        case ["error", [*_, name], text, *_]:
            return f"{name}: {text}"
        case ["handle", _, _, [text, *_]]:
            return str(text)
    return "an exception"


def _effect(wrong: list[tuple[AnswerKind, object]]) -> str:
    if wrong and all(kind is AnswerKind.RAISED for kind, _ in wrong):
        return "It raises an exception on some valid input."
    for answer in (True, False):
        if wrong and all(value is answer for _, value in wrong):
            return f"It sometimes says {answer} when it should say {not answer}."
    return ""


def _only_rewords(source: str, edit: Edit) -> bool:
    """Whether a mutant changes nothing but the arguments of an exception that is raised."""
    return _without_error_texts(source) == _without_error_texts(edit.applied_to(source))


def _without_error_texts(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            node.exc.args = []
    return ast.dump(tree)
