"""The share of the points that a set of caught bugs earns."""

from collections.abc import Sequence
from fractions import Fraction

from harness.results.details import BugOutcome, FunctionBugs, ScoringRule, StudentTestsDetails


def share_caught(details: StudentTestsDetails, written_weight: Fraction) -> Fraction:
    """The share from 0 to 1."""
    if details.rule is not ScoringRule.SCORED:
        return Fraction(0)
    functions = {function.function: function for function in details.functions}
    share = Fraction(0)
    for name, worth in function_worths(details.functions, written_weight).items():
        function = functions[name]
        share += worth * _weight(function.caught, written_weight) / _weight(function.bugs, written_weight)
    return share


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
