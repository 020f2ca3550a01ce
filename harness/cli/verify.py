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
    terminal, assignment, failed = Terminal(), find_assignment(args.assignment), 0
    assignment.refuse_handout("Run `harness check` here, or `harness verify` on the assignment.")
    terminal.say(describe_assignment(assignment))
    with terminal.console.status("Checking") as status:
        for check in verify(assignment, lambda done, total: status.update(f"Trying bug {done + 1} of {total}")):
            status.update("Checking")
            failed += not check.passed
            terminal.say(
                check.summary, "" if check.passed else "bold red", label="ok    " if check.passed else "FAIL  "
            )
            for line in check.details:
                terminal.say(line, indent=6)
    terminal.heading("Mend what failed, and verify again." if failed else "The assignment is ready to release.")
    return Exit.FAILED if failed else Exit.DONE
