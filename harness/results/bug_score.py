"""The share of the points that a set of caught bugs earns."""

from fractions import Fraction

from harness.results.details import BugOutcome, FunctionBugs, ScoringRule, StudentTestsDetails


def share_caught(details: StudentTestsDetails, written_weight: Fraction) -> Fraction:
    """Every function counts the same, however many bugs it has."""
    shares = [_share_of_function(function, written_weight) for function in details.functions if function.bugs]
    if details.rule is not ScoringRule.SCORED or not shares:
        return Fraction(0)
    return sum(shares, Fraction(0)) / len(shares)


def _share_of_function(function: FunctionBugs, written_weight: Fraction) -> Fraction:
    def weight(bugs: list[BugOutcome]) -> int:
        return sum(written_weight.numerator if bug.written else written_weight.denominator for bug in bugs)

    return Fraction(weight([bug for bug in function.bugs if bug.caught]), weight(list(function.bugs)))
