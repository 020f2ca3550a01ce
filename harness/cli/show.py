"""`harness show`."""

import argparse

from harness.assignment.model import View
from harness.cli import options
from harness.errors import Exit
from harness.reports.terminal.class_grades import warn_if_unfinished
from harness.reports.terminal.one_grade import print_result
from harness.reports.terminal.printer import Terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("student", metavar="STUDENT", help="an id; a login, e-mail address or full name also serves")
    parser.add_argument(
        "--view",
        choices=[view.value for view in View],
        default=View.ALL.value,
        help="the most hidden tier whose details are shown (default: all)",
    )
    options.add_results(parser)
    options.add_assignment_check(parser)


def run(args: argparse.Namespace) -> Exit:
    store = options.open_results(args)
    warn_if_unfinished(store)
    result = store.read(args.student)
    terminal = Terminal()
    terminal.say(f"Assignment: {store.rubric.name}")
    print_result(terminal, result, store.rubric, View(args.view))
    return Exit.DONE
