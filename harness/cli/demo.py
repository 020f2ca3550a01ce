"""`harness demo`."""

import argparse
from pathlib import Path

from harness.assignment.find import describe_assignment, example_class, find_assignment
from harness.assignment.model import Assignment
from harness.cli import options
from harness.cli.grade import add_workers, grade_class
from harness.errors import Exit
from harness.grading.assignment_grader import CANNOT_GRADE_A_HANDOUT
from harness.intake.collect import collect
from harness.reports.terminal import class_grades
from harness.reports.terminal.printer import Terminal
from harness.results.store import DEMO_FOLDER, Store, StoredAssignment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_workers(parser)
    options.add_assignment(parser)
    parser.add_argument("--results", type=Path, metavar="DIR", help=f"where grades are kept (default: {DEMO_FOLDER})")
    parser.set_defaults(fresh=False, cross_check=False)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    terminal.say(describe_assignment(assignment))
    assignment.refuse_handout(CANNOT_GRADE_A_HANDOUT)
    source = example_class(assignment)
    if args.results is None:
        args.results = Path(DEMO_FOLDER)
        _hand_over(args.results, assignment)
    intake = collect([source], assignment, skip=[args.results])
    class_grades.print_found(terminal, intake)
    return grade_class(args, assignment, intake, [source], demo=True)


def _hand_over(root: Path, assignment: Assignment) -> None:
    """The default folder serves each assignment's demo in turn."""
    if Store.exists(root):
        store = Store.open(root)
        with store.lock(class_grades.waiting_notice(store)):
            if store.stored_assignment.demo:
                store.clear()
                store.save_assignment(
                    StoredAssignment(rubric=assignment.rubric, folder=str(assignment.root), demo=True)
                )
