"""One grade, or one part of it, explained in the terminal. Pass these what `views.visible` returns."""

from collections.abc import Sequence

from harness.assignment.model import StudentTestsRule
from harness.records import Failure
from harness.reports.terminal.printer import Terminal
from harness.results.details import CheckedTest, Details, FunctionBugs, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.model import Part, Result, Status
from harness.results.wording import (
    PART_TITLES,
    count,
    describe_adjustment,
    describe_lateness,
    function_points,
    out_of,
    points,
    signed,
)
from harness.text import keep_end, keep_start, printable

_MAX_LINES = 20
_MAX_CHARACTERS = 2000
_MAX_CALL_LINES = 60  # With a call left out, the rest may give another result.
_MAX_CALL_CHARACTERS = 4000


def print_result(terminal: Terminal, result: Result, rule: StudentTestsRule | None = None) -> None:
    """With the rubric's rule for the student's tests, each function's points are shown too."""
    terminal.say(printable(_headline(result)), "bold")
    terminal.section("Needs attention", result.attention, "bold yellow")
    terminal.section("Notes", result.notes)
    for name, part in result.parts.items():
        if part.earned is not None:
            _print_part(terminal, name, part, rule)
        elif result.submitted:
            terminal.heading(f"{PART_TITLES[name]}: not graded")
    changes = [f"#{made.number} {describe_adjustment(made)}: {made.reason}" for made in result.adjustments]
    terminal.section("Adjustments", changes)
    if result.lateness:
        terminal.say()
        terminal.say(describe_lateness(result.lateness))
    if result.steps:
        print_total(terminal, result)


def _headline(result: Result) -> str:
    who = result.student
    if result.name:
        who += f" ({result.name})"
    if result.status is Status.GRADED:
        return f"{who}: {out_of(result.total, result.possible)}"
    return f"{who}: {result.status.value}"


def print_total(terminal: Terminal, result: Result) -> None:
    """Print the sum that leads to the total of a graded result."""
    terminal.heading(f"Total: {out_of(result.total, result.possible)}")
    rows = [(points(part.earned, part.possible) or "-", PART_TITLES[name]) for name, part in result.parts.items()]
    rows.append((points(result.steps[0].total, result.possible), result.steps[0].label))
    rows += [(signed(step.change), step.label) for step in result.steps[1:]]
    for number, label in rows:
        terminal.say(f"{number:>7}  {printable(label)}")


def _print_part(terminal: Terminal, name: str, part: Part, rule: StudentTestsRule | None) -> None:
    colour = "green" if part.earned == part.possible else "red"
    heading = f"{PART_TITLES[name]}: {out_of(part.earned, part.possible)}"
    if part.by_hand:
        heading += " (set by hand)"
    terminal.heading(heading, f"bold {colour}")
    if part.details is not None:
        print_details(terminal, part.details, rule)
    elif not part.by_hand:
        terminal.say("The details are not shown in this view.", "dim", indent=2)


def print_details(terminal: Terminal, details: Details, rule: StudentTestsRule | None = None) -> None:
    if isinstance(details, SuiteDetails):
        _print_suite(terminal, details)
    elif isinstance(details, StyleDetails):
        _print_style(terminal, details)
    else:
        _print_student_tests(terminal, details, rule)


def _print_suite(terminal: Terminal, details: SuiteDetails) -> None:
    counted = len(details.counted_tests)
    failed = details.failed_tests
    summary = f"{counted - len(failed)} of {count(counted, 'test')} passed"
    if dropped := len(details.tests) - counted:
        summary += f" ({dropped} more with weight 0)"
    terminal.say(f"{summary}.", indent=2)
    _print_notes(terminal, details.notes)
    _print_tests(terminal, failed)


def _print_tests(terminal: Terminal, tests: Sequence[CheckedTest]) -> None:
    """Tests that fail in the very same way, as after a syntax error, share one explanation."""
    alike: dict[Failure | None, list[CheckedTest]] = {}
    for test in tests:
        alike.setdefault(test.failure, []).append(test)
    for failure, group in alike.items():
        terminal.say()
        for test in group:
            name = printable(test.name or test.id)
            if test.title:
                name += f": {printable(test.title)}"
            terminal.say(name, indent=2, label=f"{test.verdict.value.upper()} ")
        if failure is not None:
            if len(group) > 1:
                terminal.say(f"These {len(group)} fail in the same way:", "dim", indent=4)
            print_failure_fields(terminal, failure)


def print_failure_fields(terminal: Terminal, failure: Failure) -> None:
    if failure.message:
        terminal.say(_cut(failure.message), "yellow", indent=4)
    fields = {
        "case": failure.case,
        "call": keep_end(failure.call, _MAX_CALL_LINES, _MAX_CALL_CHARACTERS),
        "expected": _cut(failure.expected),
        "actual": _cut(failure.actual),
        "diff": _cut(failure.diff),
        "where": failure.where,
        "code": _cut(failure.code),
        "printed": _cut(failure.output),
    }
    for label, text in fields.items():
        if text:
            terminal.say(text, indent=4, label=f"{label + ':':<10}")


def _cut(text: str) -> str:
    return keep_start(text, _MAX_LINES, _MAX_CHARACTERS)


def _print_style(terminal: Terminal, details: StyleDetails) -> None:
    for finding in details.findings:
        place = finding.file
        if finding.line:
            place += f", line {finding.line}"
        terminal.item(printable(f"{place}: {finding.message}"), "red" if finding.banned else "")
    if not details.findings and not details.notes:
        terminal.say("No findings.", indent=2)
    _print_notes(terminal, details.notes)


def _print_student_tests(terminal: Terminal, details: StudentTestsDetails, rule: StudentTestsRule | None) -> None:
    terminal.say(details.explanation, indent=2)
    _print_notes(terminal, (*details.notes, *details.bug_notes))
    _print_tests(terminal, details.failing)
    if details.wrong:
        terminal.say()
        terminal.say("These tests fail on a correct solution, so they catch nothing:", indent=2)
        _print_tests(terminal, details.wrong)
    if details.functions:
        terminal.say()
    points_of = function_points(details, rule)
    for function in details.functions:
        _print_bugs(terminal, function, points_of.get(function.function))
    for file, lines in details.unrun_lines.items():
        if lines:
            terminal.say(f"Lines of {file} that these tests never run: {_ranges(lines)}", indent=2)


def _print_bugs(terminal: Terminal, function: FunctionBugs, its_points: str | None) -> None:
    caught = len(function.caught)
    summary = f"{function.function}: caught {caught} of {count(len(function.bugs), 'bug')}"
    if its_points:
        summary += f", for {its_points} points"
    terminal.say(summary, indent=2)
    for hint, times in function.missed_hints.items():
        if not hint:
            continue
        if times > 1:
            hint += f" ({times} bugs)"
        terminal.say(hint, indent=4, label="missed: ")


def _print_notes(terminal: Terminal, notes: tuple[str, ...]) -> None:
    for note in notes:
        terminal.say(note, indent=2, label="note: ")


def _ranges(numbers: tuple[int, ...]) -> str:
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


def print_failure(terminal: Terminal, test: CheckedTest) -> None:
    if test.failure:
        print_failure_fields(terminal, test.failure)
