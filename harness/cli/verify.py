"""`harness verify`."""

import argparse

from harness.assignment.find import describe_assignment, find_assignment
from harness.authoring.verify import verify
from harness.cli import options
from harness.errors import Exit
from harness.reports.terminal.printer import Terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_assignment(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    assignment.refuse_handout("Run `harness check` here, or `harness verify` on the assignment.")
    terminal.say(describe_assignment(assignment))
    has_failed = False
    with terminal.console.status("Checking") as status:
        for check in verify(assignment, lambda done, total: status.update(f"Trying bug {done + 1} of {total}")):
            status.update("Checking")
            if check.passed:
                terminal.say(check.summary, label="ok    ")
            else:
                has_failed = True
                terminal.say(check.summary, "bold red", label="FAIL  ")
            for line in check.details:
                terminal.say(line, indent=6)
    if has_failed:
        terminal.heading("Fix what failed, and verify again.")
        return Exit.FAILED
    terminal.heading("The assignment is ready to release.")
    return Exit.DONE
