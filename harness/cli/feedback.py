"""`harness feedback`."""

import argparse

from harness.assignment.model import View
from harness.cli import options
from harness.errors import Exit
from harness.reports.pages.feedback import write_feedback
from harness.reports.terminal.class_grades import warn_if_unfinished
from harness.reports.terminal.printer import Terminal
from harness.results.model import Status
from harness.results.wording import count
from harness.text import printable

_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--view",
        choices=[view.value for view in View],
        required=True,
        help="the most hidden tier whose details the pages show",
    )
    parser.add_argument(
        "--out", type=options.user_path, required=True, metavar="DIR", help="the folder to write ID.html into"
    )
    parser.add_argument("--junit", action="store_true", help="also write ID.xml, the same view as JUnit XML")
    options.add_results(parser)
    options.add_assignment_check(parser)


def run(args: argparse.Namespace) -> Exit:
    store = options.open_results(args)
    results = store.read_all()
    warn_if_unfinished(store)
    others = write_feedback(store, results, View(args.view), args.out, args.junit)
    terminal = Terminal()
    terminal.say(printable(f"Assignment: {store.rubric.name}"))
    terminal.say(printable(f"Wrote {count(len(results), 'page')} to {args.out}, in the view '{args.view}'."))
    held = [printable(result.student) for result in results if result.status is Status.HELD]
    terminal.section("Held, so their pages show no total", held, "bold yellow", _LISTED)
    waiting = [printable(result.student) for result in results if result.status is Status.WAITING]
    terminal.section("Not marked yet, so their pages show no total", waiting, "bold yellow", _LISTED)
    left = "Left from an earlier run, and may show more than this view"
    terminal.section(left, [printable(path.name) for path in others], "bold yellow", _LISTED)
    return Exit.DONE
