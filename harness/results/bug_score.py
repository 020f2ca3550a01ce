"""The share of the points that a set of caught bugs earns."""

from collections.abc import Sequence
from fractions import Fraction

from harness.results.details import BugOutcome, FunctionBugs, ScoringRule, StudentTestsDetails


def share_caught(details: StudentTestsDetails, written_weight: Fraction) -> Fraction:
    """The share from 0 to 1. Every function counts the same, however many bugs it has."""
    functions = [function for function in details.functions if function.bugs]
    shares = [_share_of_function(function, written_weight) for function in functions]
    if details.rule is not ScoringRule.SCORED or not shares:
        return Fraction(0)
    return sum(shares, Fraction(0)) / len(shares)


def _share_of_function(function: FunctionBugs, written_weight: Fraction) -> Fraction:
    caught = _weight(function.caught, written_weight)
    return caught / _weight(function.bugs, written_weight)


def _weight(bugs: Sequence[BugOutcome], written_weight: Fraction) -> Fraction:
    """A mutant weighs 1, and a bug that the instructor wrote weighs `written_weight`."""
    written = sum(bug.written for bug in bugs)
    mutants = len(bugs) - written
    return mutants + written * written_weight
