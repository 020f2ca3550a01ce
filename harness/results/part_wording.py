"""What a report says about one part's points, in the same words on a page and in the terminal."""

from collections.abc import Sequence

from harness.results.costs import Cost, Loss, PartCosts
from harness.results.details import FunctionBugs, ScoringRule, StudentTestsDetails, SuiteDetails
from harness.results.model import Part
from harness.results.views import WithheldPart
from harness.results.wording import count, points

WRONG_TESTS = "These tests fail on a correct solution, so they catch nothing"
OTHER_FINDINGS = "Findings that were not charged"
UNEVEN_COSTS = "Points are rounded so that they add up, so equal ones may differ by 0.01."
_SUITE_WITHHELD = "These tests are hidden, so their names and details are withheld."
_HINTS_WITHHELD = (
    "Hints are withheld: which bugs were missed, each function's points, and how each test did on a correct solution."
)


def describe_cost(cost: Cost) -> str:
    """As in "cost: 2.5 points"."""
    if cost.exact and not cost.shown:
        return "cost: less than 0.01 points"
    return f"cost: {count(cost.shown, 'point')}"


def describe_loss(loss: Loss) -> str:
    """Its label and its cost. An item with full marks has no cost."""
    if not loss.cost.exact:
        return loss.label
    return f"{loss.label} ({describe_cost(loss.cost)})"


def describe_mark_by_hand(part: Part, costs: PartCosts) -> str:
    """The mark and what it replaced, or nothing if the part was not set by hand."""
    if not part.by_hand:
        return ""
    mark = f"Set by hand to {points(part.earned, part.possible)}"
    if costs.graded is None:
        return f"{mark}. This part had not been graded."
    source = "marking" if part.items else "grading"
    return f"{mark}, in place of the {points(costs.graded)} that {source} gave."


def describe_passes(details: SuiteDetails) -> str:
    """As in "3 of 5 tests passed"."""
    counted = len(details.counted_tests)
    return f"{counted - len(details.failed_tests)} of {count(counted, 'test')} passed"


def describe_catches(part: Part) -> str:
    """How many tests the student has, and how many bugs these caught. It is nothing for any other part."""
    details = part.details
    if not isinstance(details, StudentTestsDetails):
        return ""
    tests = count(details.test_count, "test")
    if details.rule is not ScoringRule.SCORED:
        return f"Found {tests}. No bugs were tried."
    caught, bugs = part.bug_counts if isinstance(part, WithheldPart) else details.bug_counts
    return f"Your {tests} caught {caught} of {count(bugs, 'bug')}."


def describe_withheld(part: Part) -> str:
    """What the view leaves out of this part, if anything."""
    if not isinstance(part, WithheldPart):
        return ""
    if part.details is None:
        return _SUITE_WITHHELD
    return _HINTS_WITHHELD


def describe_bug_weights(functions: Sequence[FunctionBugs]) -> str:
    """How each function's points follow from its bugs."""
    bugs = [bug for function in functions for bug in function.bugs]
    if any(bug.weight for bug in bugs):
        return "A function in which more can go wrong is worth more, and so is a bug that is harder to catch."
    if len({bug.written for bug in bugs}) > 1:
        return "Each function is worth the same. Within it, a bug that the instructor wrote has a weight of its own."
    return "Each function is worth the same, and its bugs share its points equally."
