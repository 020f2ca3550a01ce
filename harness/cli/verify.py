"""`harness verify`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from harness.assignment.find import describe_assignment, find_assignment
from harness.assignment.model import Assignment
from harness.authoring.last_verify import forget_failure, remember_failure
from harness.authoring.verify_cache import cached_checks, verify_and_cache
from harness.authoring.verify_check import Check
from harness.authoring.verify_report import MARGIN, label, remove_report, shortened, write_report
from harness.cli import options
from harness.errors import Exit, HarnessError
from harness.reports.terminal.printer import Terminal

_ROWS_FOR_CHECKS = 20  # Of a screen's 24. The others are for the lines before and after.
_UNCHANGED = "This result is unchanged since the last run. --fresh runs everything again."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fresh", action="store_true", help="run every check again, even if nothing has changed")
    options.add_assignment(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    assignment.refuse_handout("Run `harness check` here, or `harness verify` on the assignment.")
    terminal.say(describe_assignment(assignment))
    remove_report(assignment)
    cached = None if args.fresh else cached_checks(assignment)
    try:
        checks = cached or _make_checks(terminal, assignment)
    except HarnessError as error:
        remember_failure(assignment, str(error))
        raise
    _print_checks(terminal, assignment, checks)

    failed = [check for check in checks if not check.passed]
    if not failed:
        forget_failure(assignment)
        terminal.say("The assignment is ready to release.", "bold")
        status = Exit.DONE
    else:
        remember_failure(assignment, failed[0].summary)
        terminal.say("Fix what failed, and verify again.", "bold")
        status = Exit.FAILED
    if cached:
        terminal.say(_UNCHANGED)
    return status


def _make_checks(terminal: Terminal, assignment: Assignment) -> list[Check]:
    """Run every check. If an error or an interrupt ends that, print those that were made."""
    checks: list[Check] = []
    try:
        with terminal.console.status("Checking") as status:

            def show_progress(done: int, total: int) -> None:
                status.update(f"Trying bug {done + 1} of {total}{_tally(checks)}")

            for check in verify_and_cache(assignment, show_progress):
                checks.append(check)
                status.update(f"Checking{_tally(checks)}")
    except BaseException:
        if checks:
            _print_checks(terminal, assignment, checks)
        raise
    return checks


def _tally(checks: Sequence[Check]) -> str:
    passed = sum(check.passed for check in checks)
    return f" (so far {passed} ok, {len(checks) - passed} failed)"


def _print_checks(terminal: Terminal, assignment: Assignment, checks: Sequence[Check]) -> None:
    """Print what fits a screen, and name the file with the rest. If that cannot be written, print it all."""
    shown = shortened(checks, _ROWS_FOR_CHECKS)
    report = None
    if shown != list(checks):
        report = write_report(assignment, checks)
    for check in shown if report else checks:
        style = "" if check.passed else "bold red"
        terminal.say(check.summary, style, label=label(check))
        for line in check.details:
            terminal.say(line, indent=MARGIN)
    if report:
        terminal.say(f"Some details are left out here. All are in {_short_path(report)}.")
    else:
        terminal.say()


def _short_path(path: Path) -> Path:
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd())
    return path
