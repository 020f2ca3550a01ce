"""One failure, explained in the terminal."""

import re

from harness.records import IN_A_NEW_CELL, Failure
from harness.reports.terminal.printer import Terminal
from harness.results.costs import FailedTest
from harness.results.part_wording import describe_cost
from harness.text import keep_end, keep_start, printable, show_odd_spaces

_MAX_LINES = 20
_MAX_CHARACTERS = 2000
_MAX_CODE_LINES = 60  # Of calls or a diff. With a call left out, the rest may give another result.
_MAX_CODE_CHARACTERS = 20_000
_LIKE_A_HEADING = re.compile(r"^[\w']+( [\w']+)*: +\S", re.MULTILINE)  # As in "Total: 100 / 100".


def print_failed_test_name(terminal: Terminal, failed: FailedTest, style: str = "") -> None:
    """A line with the verdict, the test and what it cost."""
    test = failed.test
    text = test.name or test.id
    if test.title:
        text += f": {test.title}"
    if failed.cost:
        text += f" ({describe_cost(failed.cost)})"
    terminal.say(printable(text), style, indent=2, label=f"{test.verdict.value.upper()} ")


def print_failure(terminal: Terminal, failure: Failure | None, indent: int = 4) -> None:
    if failure is None:
        return
    if failure.message:
        terminal.say(_cut(failure.message), "yellow", indent)

    def print_field(name: str, text: str) -> None:
        if text:
            terminal.say(show_odd_spaces(_cut(text)), indent=indent, label=_label(name))

    print_field("case", failure.case)
    if failure.call:
        _print_calls(terminal, keep_end(failure.call, _MAX_CODE_LINES, _MAX_CODE_CHARACTERS), indent)
    print_field("expected", failure.expected)
    print_field("actual", failure.actual)
    if failure.diff:
        diff = keep_start(failure.diff, _MAX_CODE_LINES, _MAX_CODE_CHARACTERS)
        terminal.say("(- expected, + actual)", "dim", indent, _label("diff"))
        terminal.verbatim(diff, indent, _label(""))
    print_field("where", failure.where)
    print_field("code", failure.code)
    print_field("through", failure.callers)
    print_field("printed", failure.output)


def _print_calls(terminal: Terminal, calls: str, indent: int) -> None:
    """Several steps start at the left edge, since Python refuses indented lines when they are pasted together."""
    code = calls
    place = "Python"
    if calls.startswith(IN_A_NEW_CELL):
        code = calls.partition("\n")[2]
        place = "your notebook"
    steps = [line for line in code.split("\n") if not line.startswith(("from ", "import "))]
    # A student's own test can choose the text, and must not forge a line of the report with it.
    if len(steps) < 2 or code.startswith("#") or _LIKE_A_HEADING.search(code):
        terminal.verbatim(calls, indent, _label("call"))
        return
    terminal.say(f"(you can paste these lines into {place})", "dim", indent, _label("call"))
    terminal.verbatim(calls)


def _label(name: str) -> str:
    if name:
        name += ":"
    return f"{name:<10}"


def _cut(text: str) -> str:
    return keep_start(text, _MAX_LINES, _MAX_CHARACTERS)
