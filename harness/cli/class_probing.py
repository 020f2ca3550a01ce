"""What `harness audit` and `harness learn` share."""

import argparse
import contextlib
from collections.abc import Iterator

from harness.assignment.find import describe_assignment, find_assignment
from harness.assignment.model import Assignment
from harness.cli import options
from harness.insight.class_prober import Progress
from harness.reports.terminal.printer import Terminal
from harness.results.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_jobs(parser)
    options.add_assignment(parser)
    options.add_results(parser)


def open_class(terminal: Terminal, args: argparse.Namespace, command: str) -> tuple[Assignment, Store]:
    """The assignment with its snapshot, and its results."""
    assignment = find_assignment(args.assignment)
    assignment.refuse_handout(f"`harness {command}` is for instructors.")
    terminal.say(describe_assignment(assignment))
    store = Store.open(args.results)
    store.refuse_other_assignment(assignment)
    return assignment.with_snapshot(), store


@contextlib.contextmanager
def shown_progress(terminal: Terminal) -> Iterator[Progress]:
    with terminal.console.status("Making inputs") as status:
        yield lambda done, total: status.update(f"Compared {done} of {total}")
