"""What `harness check` prints: each part, and then a summary."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from harness.assignment.model import Assignment, Rubric, StudentTestsRule
from harness.checking.failures import FailurePrinter
from harness.checking.work_folder import missing_files
from harness.files import Files
from harness.grading.job import Outcome
from harness.reports.terminal.one_part import print_notes, print_own_tests, print_part, print_rounding_remark
from harness.reports.terminal.printer import Terminal
from harness.results.costs import FailedTest, part_costs
from harness.results.details import Details, ScoringRule, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.part_wording import describe_passes
from harness.results.scores import score_parts, share
from harness.results.wording import count, out_of, points
from harness.text import listed

TITLES = {"public": "Public tests", "student_tests": "Your tests", "style": "Style"}  # In the order shown.


@dataclass(frozen=True)
class Summary:
    """One part's line in the summary."""

    text: str
    failed: bool = False
    to_do: bool = False  # Nothing failed, but points are still to be earned.


_TOO_SLOW = Summary("not finished, as your code used up all its time. Look for slow code or an endless loop", True)


def checked_parts(rubric: Rubric) -> tuple[str, ...]:
    return tuple(part for part in TITLES if part in rubric.automatic_points)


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


def summarise_check(outcome: Outcome, files: Files, assignment: Assignment) -> dict[str, Summary]:
    """The lines of the summary, by their titles."""
    rubric = assignment.rubric
    unfinished = _TOO_SLOW if outcome.out_of_time else Summary(f"not finished. {outcome.held}", True)
    summaries = {}
    for part in checked_parts(rubric):
        if part in outcome.details:
            summaries[TITLES[part]] = _summarise(part, outcome.details[part], rubric)
        else:
            summaries[TITLES[part]] = unfinished
    if missing := [name for name in missing_files(files, assignment) if name in rubric.submitted]:
        summaries["Files"] = Summary(f"missing: {listed(missing)}", failed=True)
    return summaries


def _summarise(part: str, details: Details, rubric: Rubric) -> Summary:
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


def mark_of(summary: Summary) -> tuple[str, str]:
    """The word that starts its line, and the line's colour."""
    if summary.failed:
        return "FAILED", "red"
    if summary.to_do:
        return "TO DO", "yellow"
    return "OK", "green"


def print_summary(terminal: Terminal, summaries: Mapping[str, Summary]) -> None:
    terminal.heading("Summary", "bold underline")
    for title, summary in summaries.items():
        mark, colour = mark_of(summary)
        terminal.say(summary.text, colour, 2, f"{mark:<7}{title + ':':<14}")


def print_hidden_points(terminal: Terminal, rubric: Rubric) -> None:
    if hidden := sum(rule.points for rule in rubric.suites if rule.name != "public"):
        terminal.say(f"The grader also runs tests that you do not have, worth {count(hidden, 'point')}.", indent=2)
    for part in rubric.hand_parts:
        terminal.say(f"A person marks {part.name}, worth {count(part.points, 'point')}.", indent=2)
