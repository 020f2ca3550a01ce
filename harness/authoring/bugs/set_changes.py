"""What a new bug set changes in the scores that the stored one gives."""

from fractions import Fraction

import msgspec

from harness.assignment.model import BUG_SET_FILE
from harness.parts.student_tests.bug_set import Bug, BugSet, decode_bug_set
from harness.parts.student_tests.targets import Targets
from harness.results.bug_score import function_worths
from harness.results.details import BugOutcome, FunctionBugs
from harness.results.wording import count, points
from harness.text import listed

_SMALLEST_MOVE = Fraction(1, 100)  # Of the part's points.
_MOST_MOVES_NAMED = 4


def stored_bug_set(targets: Targets) -> BugSet | None:
    """The set that was there when `verify` began, if it can be read."""
    assignment = targets.context.assignment
    data = assignment.read([BUG_SET_FILE]).get(BUG_SET_FILE)
    if data is None:
        return None
    try:
        return decode_bug_set(assignment.root / BUG_SET_FILE, data)
    except (msgspec.MsgspecError, UnicodeError):
        return None


def describe_changes(targets: Targets, old: BugSet, new: BugSet) -> list[str]:
    """Sentences on what will move. There are none if every score stays."""
    old_bugs = {(bug.file, bug.id): bug for bug in old.bugs}
    new_bugs = {(bug.file, bug.id): bug for bug in new.bugs}
    changes = []
    if added := new_bugs.keys() - old_bugs.keys():
        changes.append(f"It adds {count(len(added), 'bug')}.")
    if removed := old_bugs.keys() - new_bugs.keys():
        changes.append(f"It drops {count(len(removed), 'bug')}.")
    if reweighed := [key for key in old_bugs.keys() & new_bugs.keys() if old_bugs[key].weight != new_bugs[key].weight]:
        changes.append(f"It changes the weight of {count(len(reweighed), 'bug')}.")
    if moves := _moves(targets, old, new):
        changes.append(f"The points of functions change: {listed(moves, _MOST_MOVES_NAMED)}.")
    if old.rules_out_luck != new.rules_out_luck:
        changes.append("A catch that rests on lucky random numbers no longer counts.")
    if new.answer_checks and not old.answer_checks:
        changes.append("A function earns nothing if no test checks more than the type of its answers.")
    if not changes and old.fingerprint != new.fingerprint:
        changes.append("The reference or the written bugs have changed.")
    return changes


def _moves(targets: Targets, old: BugSet, new: BugSet) -> list[str]:
    """As in "delete from 2 to 5.5", the largest first."""
    before = _worths(targets, old)
    after = _worths(targets, new)
    pairs = {name: (before.get(name, Fraction(0)), after.get(name, Fraction(0))) for name in {**before, **after}}
    sizes = {name: abs(first - second) for name, (first, second) in pairs.items()}
    moves = []
    for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if sizes[name] >= _SMALLEST_MOVE:
            first, second = (points(worth * targets.rule.points) for worth in pairs[name])
            moves.append(f"{name} from {first} to {second}")
    return moves


def _worths(targets: Targets, bug_set: BugSet) -> dict[str, Fraction]:
    by_function: dict[str, list[BugOutcome]] = {}
    for bug in bug_set.bugs:
        by_function.setdefault(targets.function_label(bug), []).append(_outcome(bug))
    functions = [FunctionBugs(function=name, bugs=tuple(bugs)) for name, bugs in by_function.items()]
    return function_worths(functions, targets.rule.written_weight)


def _outcome(bug: Bug) -> BugOutcome:
    return BugOutcome(id=bug.id, hint=bug.hint, written=bug.is_written, caught=True, weight=bug.weight)
