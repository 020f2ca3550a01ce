"""`harness doctor`."""

import argparse

from harness.errors import Exit
from harness.reports.terminal.printer import Terminal
from harness.sandbox import isolation
from harness.sandbox.doctor import describe_protections, try_protections


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    findings = try_protections()
    terminal.say(f"In use: {describe_protections()}.")
    terminal.heading("A process in the place of student code tried to:")
    for attempt, held in findings.items():
        if held:
            terminal.say(attempt, indent=2, label="blocked      ")
        else:
            terminal.say(attempt, "bold red", indent=2, label="NOT BLOCKED  ")
    gaps = list(findings.values()).count(False)
    if gaps:
        terminal.heading(f"{gaps} of {len(findings)} protections did not hold.")
    else:
        terminal.heading("Every protection held.")
    for sentence in isolation.unprotected():
        terminal.say(sentence)
    return Exit.DONE
