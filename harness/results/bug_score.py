"""The share of the points that a set of caught bugs earns."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from harness.results.details import BugOutcome, FunctionBugs, ScoringRule, StudentTestsDetails


class Share(NamedTuple):
    """What was earned of what is possible."""

    earned: Fraction
    possible: Fraction


def share_caught(details: StudentTestsDetails, written_weight: Fraction) -> Fraction:
    """The share from 0 to 1."""
    if details.rule is not ScoringRule.SCORED:
        return Fraction(0)
    return sum((share.earned for share in function_shares(details.functions, written_weight).values()), Fraction(0))


def function_shares(functions: Sequence[FunctionBugs], written_weight: Fraction) -> dict[str, Share]:
    """What each function has earned, and can earn, as shares of the part's points."""
    worths = function_worths(functions, written_weight)
    shares = {}
    for function in functions:
        if worth := worths.get(function.function):
            caught = _weight(function.caught, written_weight) / _weight(function.bugs, written_weight)
            shares[function.function] = Share(worth * caught, worth)
    return shares


def function_worths(functions: Sequence[FunctionBugs], written_weight: Fraction) -> dict[str, Fraction]:
    """Each function's share of the points. If the bugs have no weights, every function has the same."""
    weights = {}
    for function in functions:
        if any(bug.weight for bug in function.bugs):
            weights[function.function] = _weight(function.bugs, written_weight)
        elif function.bugs:
            weights[function.function] = Fraction(1)
    total = sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def _weight(bugs: Sequence[BugOutcome], written_weight: Fraction) -> Fraction:
    """A bug without a weight weighs 1. One that the instructor wrote counts `written_weight` times."""
    written = sum(bug.weight or 1 for bug in bugs if bug.written)
    others = sum(bug.weight or 1 for bug in bugs if not bug.written)
    return others + written * written_weight
