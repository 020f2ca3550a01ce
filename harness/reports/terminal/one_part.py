"""One part of a grade, explained in the terminal. For a student, pass these what `views.visible` returns."""

from collections.abc import Iterable, Sequence

from harness.assignment.model import Rubric
from harness.records import Failure
from harness.reports.terminal.failure import print_failed_test_name, print_failure
from harness.reports.terminal.printer import Terminal
from harness.results import part_wording
from harness.results.costs import FailedTest, FunctionPoints, Loss, PartCosts, findings_without_cost, part_costs
from harness.results.details import CheckedTest, Finding, FunctionBugs, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.model import Part
from harness.results.part_wording import describe_cost
from harness.results.wording import count, out_of
from harness.text import printable


def print_part(terminal: Terminal, part: Part, rubric: Rubric) -> None:
    """All that goes below a part's heading: what grading found, and what each thing cost."""
    costs = part_costs(part, rubric)
    details = part.details
    _print_if_any(terminal, part_wording.describe_mark_by_hand(part, costs))
    _print_if_any(terminal, part_wording.describe_catches(part))
    if isinstance(details, SuiteDetails):
        _print_suite(terminal, details, costs)
    elif isinstance(details, StyleDetails):
        _print_style(terminal, details, costs)
    elif isinstance(details, StudentTestsDetails):
        print_own_tests(terminal, details)
        _print_function_points(terminal, costs.functions)
    if not isinstance(details, StyleDetails):
        _print_losses(terminal, costs.losses)
    _print_if_any(terminal, part_wording.describe_withheld(part))
    print_rounding_remark(terminal, costs)


def print_rounding_remark(terminal: Terminal, costs: PartCosts) -> None:
    if costs.is_uneven:
        terminal.say()
        terminal.say(part_wording.UNEVEN_COSTS, "dim", indent=2)


def _print_if_any(terminal: Terminal, sentence: str) -> None:
    if sentence:
        terminal.say(sentence, indent=2)


def _print_suite(terminal: Terminal, details: SuiteDetails, costs: PartCosts) -> None:
    summary = part_wording.describe_passes(details)
    if dropped := len(details.tests) - len(details.counted_tests):
        summary += f" ({dropped} more with weight 0)"
    terminal.say(f"{summary}.", indent=2)
    print_notes(terminal, details.notes)
    _print_failed_tests(terminal, costs.failed)


def _print_failed_tests(terminal: Terminal, tests: Iterable[FailedTest]) -> None:
    """Tests that fail in the very same way, as after a syntax error, share one explanation."""
    alike: dict[Failure | None, list[FailedTest]] = {}
    for failed in tests:
        alike.setdefault(failed.test.failure, []).append(failed)
    for failure, group in alike.items():
        terminal.say()
        for failed in group:
            print_failed_test_name(terminal, failed)
        if failure is not None and len(group) > 1:
            terminal.say(f"These {len(group)} fail in the same way:", "dim", indent=4)
        print_failure(terminal, failure)


def _print_style(terminal: Terminal, details: StyleDetails, costs: PartCosts) -> None:
    _print_losses(terminal, costs.losses)
    if others := findings_without_cost(details, costs):
        terminal.say(f"{part_wording.OTHER_FINDINGS}:", indent=2)
        _print_findings(terminal, others)
    if not (details.findings or details.notes or costs.losses):
        terminal.say("No findings.", indent=2)
    print_notes(terminal, details.notes)


def _print_losses(terminal: Terminal, losses: Iterable[Loss]) -> None:
    for loss in losses:
        terminal.say(printable(part_wording.describe_loss(loss)), indent=2)
        _print_findings(terminal, loss.findings)


def _print_findings(terminal: Terminal, findings: Iterable[Finding]) -> None:
    for finding in findings:
        terminal.item(printable(f"{finding.place}: {finding.message}"), "red" if finding.banned else "", indent=4)


def print_own_tests(terminal: Terminal, details: StudentTestsDetails) -> None:
    """Which rule applied to the student's tests, and those of them that fail. It tells no points."""
    terminal.say(details.explanation, indent=2)
    print_notes(terminal, (*details.notes, *details.bug_notes))
    _print_tests(terminal, details.failing)
    if details.wrong:
        terminal.say()
        terminal.say(f"{part_wording.WRONG_TESTS}:", indent=2)
        _print_tests(terminal, details.wrong)
    if details.failing or details.wrong:
        terminal.say()
    for file, lines in details.unrun_lines.items():
        if lines:
            terminal.say(f"Lines of {file} that these tests never run: {line_ranges(lines)}", indent=2)


def _print_tests(terminal: Terminal, tests: Iterable[CheckedTest]) -> None:
    _print_failed_tests(terminal, map(FailedTest, tests))


def _print_function_points(terminal: Terminal, functions: Sequence[FunctionPoints]) -> None:
    if not functions:
        return
    terminal.say(part_wording.describe_bug_weights([scored.function for scored in functions]), indent=2)
    terminal.say()
    for scored in functions:
        its_points = f", for {out_of(scored.earned, scored.possible)} points"
        if scored.cost.exact:
            its_points += f" ({describe_cost(scored.cost)})"
        print_bugs(terminal, scored.function, its_points)


def print_bugs(terminal: Terminal, function: FunctionBugs, its_points: str = "") -> None:
    """How many of a function's bugs were caught, and the hints for the others."""
    caught = f"caught {len(function.caught)} of {count(len(function.bugs), 'bug')}"
    terminal.say(f"{function.function}: {caught}{its_points}", indent=2)
    for hint, times in function.missed_hints.items():
        if not hint:
            continue
        if times > 1:
            hint += f" ({times} bugs)"
        terminal.say(hint, indent=4, label="missed: ")


def print_notes(terminal: Terminal, notes: tuple[str, ...]) -> None:
    for note in notes:
        terminal.say(note, indent=2, label="note: ")


def line_ranges(numbers: tuple[int, ...]) -> str:
    """As in "3, 7-9"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(map(_range, runs))


def _range(run: list[int]) -> str:
    if len(run) == 1:
        return str(run[0])
    return f"{run[0]}-{run[-1]}"
