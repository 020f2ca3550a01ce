"""`harness demo`."""

import argparse
from pathlib import Path

from harness.assignment.find import describe_assignment, example_class, find_assignment
from harness.assignment.model import Assignment
from harness.cli import options
from harness.cli.grade import grade_and_print
from harness.cli.observer import TerminalObserver
from harness.cli.server_extra import require_server_extra
from harness.errors import Exit, InputError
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
    parser.add_argument("--serve", action="store_true", help="run the submit server with a demo course instead")
    parser.add_argument("--port", type=options.port, metavar="N", help="with --serve (default: any free port)")


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    terminal.say(describe_assignment(assignment))
    assignment.refuse_handout(CANNOT_GRADE_A_HANDOUT)
    if args.serve:
        return _serve(args, assignment)
    if args.port is not None:
        raise InputError("--port goes with --serve.")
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


def _serve(args: argparse.Namespace, assignment: Assignment) -> Exit:
    if args.results is not None:
        raise InputError("--results does not go with --serve, whose demo course is removed when it ends.")
    require_server_extra()
    from harness.server.demo import serve_demo
    from harness.server.serving import ServeOptions

    serve_demo(assignment, ServeOptions(port=args.port or 0, jobs=args.jobs, scheduler=args.scheduler))
    return Exit.DONE
