"""What `harness check` prints: each part, and then a summary."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Rubric, StudentTestsRule
from harness.checking.failures import FailurePrinter
from harness.reports.terminal.one_part import print_notes, print_own_tests, print_part, print_rounding_remark
from harness.reports.terminal.printer import Terminal
from harness.results.costs import FailedTest, part_costs
from harness.results.details import Details, ScoringRule, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.part_wording import describe_passes
from harness.results.scores import score_parts, share
from harness.results.wording import count, out_of, points

TITLES = {"public": "Public tests", "student_tests": "Your tests", "style": "Style"}  # In the order shown.


@dataclass(frozen=True)
class Summary:
    """One part's line in the summary."""

    text: str
    failed: bool = False
    to_do: bool = False  # Nothing failed, but points are still to be earned.


def print_parts(terminal: Terminal, details: Mapping[str, Details], rubric: Rubric) -> None:
    failure_printer = FailurePrinter(terminal)
    scored = score_parts(details, rubric)
    for part, found in details.items():
        terminal.heading(TITLES[part], "bold underline")
        if isinstance(found, SuiteDetails):
            costs = part_costs(scored[part], rubric)
            terminal.say(f"{describe_passes(found)}.", indent=2)
            print_notes(terminal, found.notes)
            failure_printer.explain(costs.failed)
            print_rounding_remark(terminal, costs)
        elif isinstance(found, StudentTestsDetails):
            # Until the tests pass, the lines that they miss are beside the point.
            unrun = {} if found.failing else found.unrun_lines
            print_own_tests(terminal, replace(found, failing=(), unrun_lines=unrun))
            failure_printer.explain([FailedTest(test) for test in found.failing])
        else:
            print_part(terminal, scored[part], rubric)


def summarise(part: str, details: Details, rubric: Rubric) -> Summary:
    possible = rubric.points[part]
    if isinstance(details, StudentTestsDetails):
        assert rubric.student_tests is not None
        return _own_tests(details, rubric.student_tests)
    score = f"{out_of(possible * share(details, rubric), possible)} points"
    if isinstance(details, SuiteDetails):
        return Summary(f"{describe_passes(details)} ({score})", failed=bool(details.failed_tests))
    return _style(details, score, rubric)


def _style(details: StyleDetails, score: str, rubric: Rubric) -> Summary:
    things = count(len(details.findings), "thing") if details.findings else "nothing"
    text = f"{things} to fix ({score})"
    if rubric.style and rubric.style.banned_penalty and any(finding.banned for finding in details.findings):
        text += f"; a banned construct also takes {points(rubric.style.banned_penalty)} off your total"
    return Summary(text, failed=Fraction(details.share) < 1, to_do=bool(details.findings))


def _own_tests(details: StudentTestsDetails, rule: StudentTestsRule) -> Summary:
    nothing = f"({out_of(Fraction(0), rule.points)} points)"
    if details.rule is ScoringRule.OWN_CODE_FAILS:
        problem = "they do not all pass" if rule.must_pass else "they cannot be run"
        return Summary(f"{problem} {nothing}", failed=True)
    if details.rule is not ScoringRule.SCORED:
        return Summary(f"there are none yet {nothing}", to_do=True)
    if details.failing:
        return Summary("they do not all pass (a test that is right still counts, so keep it)", failed=True)
    unrun = sum(map(len, details.unrun_lines.values()))
    lines = f"; {count(unrun, 'line')} of your code never ran" if unrun else ""
    notes = "; see the notes above" if details.notes else ""
    text = f"{count(details.test_count, 'test')} passed{lines}{notes} (the grader scores them by the bugs they catch)"
    return Summary(text, to_do=bool(details.notes))


def _mark(summary: Summary) -> tuple[str, str]:
    """The word that starts its line, and the line's colour."""
    if summary.failed:
        return "FAILED", "red"
    if summary.to_do:
        return "TO DO", "yellow"
    return "OK", "green"


def print_summary(terminal: Terminal, summaries: Mapping[str, Summary], rubric: Rubric) -> None:
    terminal.heading("Summary", "bold underline")
    for title, summary in summaries.items():
        mark, colour = _mark(summary)
        terminal.say(summary.text, colour, 2, f"{mark:<7}{title + ':':<14}")
    if hidden := sum(rule.points for rule in rubric.suites if rule.name != "public"):
        terminal.say(f"The grader also runs tests that you do not have, worth {count(hidden, 'point')}.", indent=2)
