"""`harness doctor`."""

import argparse

from harness.errors import Exit
from harness.reports.terminal.printer import Terminal
from harness.sandbox import isolation
from harness.sandbox.doctor import examine, means


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> Exit:
    terminal, findings = Terminal(), examine()
    terminal.say(f"In use: {means()}.")
    terminal.heading("A process in the place of student code tried to:")
    for attempt, held in findings.items():
        terminal.say(attempt, "" if held else "bold red", indent=2, label="blocked      " if held else "NOT BLOCKED  ")
    gaps = sum(not held for held in findings.values())
    terminal.heading(f"{gaps} of {len(findings)} protections did not hold." if gaps else "Every protection held.")
    for sentence in isolation.unprotected():
        terminal.say(sentence)
    return Exit.DONE
