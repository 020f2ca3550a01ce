"""The share of the points that a set of caught bugs earns."""

from fractions import Fraction

from harness.results.details import FunctionBugs, Rule, StudentTestsDetails


def share_caught(details: StudentTestsDetails, written_weight: Fraction) -> Fraction:
    """Every function counts the same, however many bugs it has."""
    shares = [_share_of_function(function, written_weight) for function in details.functions if function.bugs]
    if details.rule is not Rule.SCORED or not shares:
        return Fraction(0)
    return sum(shares, Fraction(0)) / len(shares)


def _share_of_function(function: FunctionBugs, written_weight: Fraction) -> Fraction:
    weights = [(written_weight if bug.written else Fraction(1), bug.caught) for bug in function.bugs]
    return sum((weight for weight, caught in weights if caught), Fraction(0)) / sum(weight for weight, _ in weights)
