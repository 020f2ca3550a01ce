"""Where the points of one part went, in numbers that add up as they are shown. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from harness.assignment.model import Rubric
from harness.results.bug_score import function_shares
from harness.results.details import (
    CheckedTest,
    Finding,
    FunctionBugs,
    ScoringRule,
    StudentTestsDetails,
    StyleDetails,
    StyleLoss,
    SuiteDetails,
)
from harness.results.hand_scores import charges
from harness.results.model import Part
from harness.results.rounding import apportion, rounded
from harness.results.scores import graded_points, points_before_deductions, written_weight
from harness.results.views import WithheldPart
from harness.results.wording import describe_comment, out_of


@dataclass(frozen=True)
class Cost:
    """The points that one thing cost."""

    exact: Fraction
    shown: Fraction

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.exact + other.exact, self.shown + other.shown)


@dataclass(frozen=True)
class FailedTest:
    """A test that did not pass. One of the student's own has no cost of its own."""

    test: CheckedTest
    cost: Cost | None = None


@dataclass(frozen=True)
class Loss:
    """A cost other than a test's or a function's: a style rule in a file, a mark, a comment, or a whole part's."""

    label: str
    cost: Cost
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class FunctionPoints:
    """What the student's tests earned on the bugs of one function."""

    function: FunctionBugs
    worth: Fraction  # Exactly.
    earned: Fraction  # As shown.
    cost: Cost

    @property
    def possible(self) -> Fraction:
        """Its worth as shown."""
        return self.earned + self.cost.shown


@dataclass(frozen=True)
class PartCosts:
    """Every cost in one part. As shown, they add up to the points that it is worth, less `graded`."""

    graded: Fraction | None = None  # As shown, and before any mark by hand. None if the part was not graded.
    failed: Sequence[FailedTest] = ()
    losses: Sequence[Loss] = ()
    functions: Sequence[FunctionPoints] = ()

    @property
    def is_uneven(self) -> bool:
        """Whether rounding shows two equal things as unequal."""
        costs = [failed.cost for failed in self.failed if failed.cost]
        costs += [loss.cost for loss in self.losses]
        costs += [function.cost for function in self.functions]
        shown_costs = {(cost.exact, cost.shown) for cost in costs}
        shown_worths = {(function.worth, function.possible) for function in self.functions}
        return _shows_one_amount_in_two_ways(shown_costs) or _shows_one_amount_in_two_ways(shown_worths)


def _shows_one_amount_in_two_ways(exact_and_shown: set[tuple[Fraction, Fraction]]) -> bool:
    return len({exact for exact, _ in exact_and_shown}) < len(exact_and_shown)


def part_costs(part: Part, rubric: Rubric) -> PartCosts:
    """The costs in a part, as far as it has details to show."""
    graded = part.graded if isinstance(part, WithheldPart) else graded_points(part, rubric)
    if graded is None:
        return PartCosts()
    shown = rounded(graded, part.possible)
    lost = Cost(part.possible - graded, rounded(part.possible) - shown)
    details = part.details
    if isinstance(details, SuiteDetails):
        return PartCosts(shown, failed=_failed_tests(details, part.possible, lost))
    if part.items or isinstance(details, StyleDetails):
        return PartCosts(shown, losses=_rounded_losses([*_own_losses(part), *_deductions(part, rubric)], lost))
    if details and details.rule is ScoringRule.SCORED and any(function.bugs for function in details.functions):
        return PartCosts(shown, functions=_function_points(details, rubric, part.possible, shown, lost))
    if not lost.exact:
        return PartCosts(shown)
    return PartCosts(shown, losses=[Loss(_label_of_whole_loss(details), lost)])


def _label_of_whole_loss(details: StudentTestsDetails | None) -> str:
    if details is None:
        return "Hidden tests that did not pass"
    if details.rule is ScoringRule.SCORED:
        return "Bugs that were not caught"
    return "No tests could be scored"


def _costs(amounts: Sequence[Fraction], lost: Cost) -> list[Cost]:
    return list(map(Cost, amounts, apportion(amounts, lost.shown)))


def worth_of_tests(tests: Sequence[CheckedTest], details: SuiteDetails, possible: Fraction) -> list[Fraction]:
    """The exact points of each of these counted tests of the suite."""
    if not tests:
        return []
    unit = possible / details.weight
    # Most tests have the same weight, and parsing a Fraction is slow.
    by_weight = {weight: unit * Fraction(weight) for weight in {test.weight for test in tests}}
    return [by_weight[test.weight] for test in tests]


def _failed_tests(details: SuiteDetails, possible: Fraction, lost: Cost) -> list[FailedTest]:
    tests = details.failed_tests
    costs = _costs(worth_of_tests(tests, details, possible), lost)
    return list(map(FailedTest, tests, costs))


class _ExactLoss(NamedTuple):
    label: str
    amount: Fraction
    findings: tuple[Finding, ...] = ()


def _rounded_losses(losses: Sequence[_ExactLoss], lost: Cost) -> list[Loss]:
    costs = _costs([loss.amount for loss in losses], lost)
    return [Loss(loss.label, cost, loss.findings) for loss, cost in zip(losses, costs, strict=True)]


def _own_losses(part: Part) -> Iterator[_ExactLoss]:
    """Those of style's findings, or of the marks."""
    if isinstance(part.details, StyleDetails):
        yield from _style_losses(part.details, part.possible)
    for item in part.items:
        label = f"{item.name or 'The mark'}: {out_of(item.earned, item.possible)}"
        yield _ExactLoss(label, item.possible - (item.earned or 0))


def _style_losses(details: StyleDetails, possible: Fraction) -> Iterator[_ExactLoss]:
    share_lost = 1 - Fraction(details.share)
    if share_lost and not details.losses:  # An older result gives only the share that is left.
        yield _ExactLoss("All the findings", possible * share_lost, details.findings)
    for loss in details.losses:
        findings = tuple(finding for finding in details.findings if _is_behind(finding, loss))
        label = f"{loss.file or 'The whole submission'}: {loss.rule}"
        yield _ExactLoss(label, possible * Fraction(loss.share), findings)


def _deductions(part: Part, rubric: Rubric) -> Iterator[_ExactLoss]:
    before = points_before_deductions(part, rubric) or Fraction(0)
    for comment, charge in zip(part.deductions, charges(before, part.deductions), strict=True):
        yield _ExactLoss(f"Comment on {describe_comment(comment)}", charge)


def _is_behind(finding: Finding, loss: StyleLoss) -> bool:
    return finding.rule == loss.rule and loss.file in ("", finding.file)


def findings_without_cost(details: StyleDetails, costs: PartCosts) -> list[Finding]:
    """Those that are behind no loss, as when a ban has taken all the points already."""
    costly = {finding for loss in costs.losses for finding in loss.findings}
    return [finding for finding in details.findings if finding not in costly]


def _function_points(
    details: StudentTestsDetails, rubric: Rubric, possible: Fraction, graded: Fraction, lost: Cost
) -> list[FunctionPoints]:
    shares = function_shares(details.functions, written_weight(rubric))
    functions = [function for function in details.functions if function.function in shares]
    worths = [possible * shares[function.function].possible for function in functions]
    earned = [possible * shares[function.function].earned for function in functions]
    earned_shown = apportion(earned, graded)
    # A cost makes up for the rounding of what was earned, so that a function worth 1 is never shown as worth 1.01.
    remaining = list(map(_remaining, worths, earned, earned_shown))
    costs_shown = apportion(remaining, lost.shown)
    costs = [Cost(worth - exact, shown) for worth, exact, shown in zip(worths, earned, costs_shown, strict=True)]
    return list(map(FunctionPoints, functions, worths, earned_shown, costs))


def _remaining(worth: Fraction, earned: Fraction, earned_shown: Fraction) -> Fraction:
    if earned_shown >= worth or earned == worth:
        return worth - earned
    return worth - earned_shown
