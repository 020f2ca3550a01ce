"""`harness demo`."""

import argparse
from pathlib import Path

from harness.assignment.find import describe_assignment, example_class, find_assignment
from harness.cli import options
from harness.cli.grade import grade_and_print
from harness.cli.observer import TerminalObserver
from harness.errors import Exit
from harness.grading.assignment_grader import CANNOT_GRADE_A_HANDOUT
from harness.grading.grade_class import GradeRequest, reuse_demo_folder
from harness.intake.collect import collect
from harness.reports.terminal import class_grades
from harness.reports.terminal.printer import Terminal
from harness.results.store import DEMO_FOLDER


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_workers(parser)
    options.add_assignment(parser)
    parser.add_argument(
        "--results", type=options.user_path, metavar="DIR", help=f"where grades are kept (default: {DEMO_FOLDER})"
    )


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    terminal.say(describe_assignment(assignment))
    assignment.refuse_handout(CANNOT_GRADE_A_HANDOUT)
    source = example_class(assignment)
    results = args.results
    if results is None:
        results = Path(DEMO_FOLDER)
        reuse_demo_folder(results, assignment, TerminalObserver())
    intake = collect([source], assignment, skip=[results])
    class_grades.print_found(terminal, intake)
    request = GradeRequest(
        results=results,
        submissions=intake.submissions,
        hidden=[source],
        workers=args.jobs,
        scheduler=args.scheduler,
        is_demo=True,
    )
    return grade_and_print(assignment, request, intake)
