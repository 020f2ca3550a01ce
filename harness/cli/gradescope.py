"""`harness gradescope`."""

import argparse
from collections.abc import Iterator

from harness.assignment.find import describe_assignment, find_assignment
from harness.assignment.model import STARTER_FOLDER, Assignment, Rubric
from harness.atomic import write_atomically
from harness.authoring.last_verify import failure_warning
from harness.cli import options
from harness.errors import Exit, InputError
from harness.gradescope.bundle import autograder_zip
from harness.grading.assignment_grader import AssignmentGrader
from harness.reports.terminal.printer import Terminal
from harness.results.deadlines import due_date
from harness.results.wording import count, format_time

_MINUTES = range(1, 41)  # What Gradescope allows.
_CONTAINER_MB = 768  # The default container's memory.
_OUR_MB = 256  # What the harness needs beside the student's limit.
_SLOWDOWN = 2  # The default container has half a CPU.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=options.user_path, required=True, metavar="FILE.zip", help="the file to write")
    parser.add_argument(
        "--minutes", type=int, default=10, metavar="N", help="the timeout that you set on Gradescope (default: 10)"
    )
    options.add_assignment(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    terminal.say(describe_assignment(assignment))
    _check_usage(args, assignment)
    AssignmentGrader(assignment).require_ready()  # A missing or stale bug set is refused here, not on Gradescope.
    write_atomically(args.out, autograder_zip(assignment, args.minutes))
    terminal.say(f"Wrote {args.out}. It holds the solution and the hidden tests, so keep it from students.")
    terminal.section("On Gradescope", list(_steps(assignment.rubric, args.minutes)))
    if warning := failure_warning(assignment):
        terminal.say(warning, "bold yellow")
    return Exit.DONE


def _check_usage(args: argparse.Namespace, assignment: Assignment) -> None:
    assignment.refuse_handout("Give the instructor's folder as --assignment.")
    if not assignment.rubric.automatic_points:
        raise InputError("every part is marked by hand, which leaves nothing for an autograder to do.")
    if args.minutes not in _MINUTES:
        raise InputError(f"--minutes is {args.minutes}, and Gradescope's timeout is from 1 to {_MINUTES[-1]} minutes.")
    if args.out.suffix.lower() != ".zip" or args.out.is_dir():
        raise InputError(f"--out takes the name of a .zip file to write, as in autograder.zip, not {args.out}.")
    for folder in ["reference", STARTER_FOLDER, *(suite.folder for suite in assignment.rubric.suites)]:
        if args.out.resolve().is_relative_to(assignment.root / folder):
            raise InputError(f"{args.out} would become part of the assignment's {folder}/. Write it elsewhere.")


def _steps(rubric: Rubric, minutes: int) -> Iterator[str]:
    limits = rubric.limits
    automatic = rubric.without_hand_parts().total_points
    yield f"Make a programming assignment, with the autograder worth {count(automatic, 'point')}."
    if rubric.hand_parts:
        questions = ", ".join(f"{part.name} ({count(part.points, 'point')})" for part in rubric.hand_parts)
        yield f"Enable manual grading, with a question for each part that is marked by hand: {questions}."
    yield "Upload the zip under Configure Autograder, with Ubuntu 22.04 or later as the base image."
    if minutes != 10:
        yield f"Set the autograder's timeout to {count(minutes, 'minute')}."
    if limits.memory_mb + _OUR_MB > _CONTAINER_MB:
        yield f"Choose a container with {limits.memory_mb + _OUR_MB} MB or more, since limits.memory_mb is high."
    if _SLOWDOWN * limits.submission_seconds > 60 * (minutes - 1):
        yield (
            "At half a CPU, a slow submission may reach the timeout before it has used up limits.submission_seconds. "
            "Choose a larger container, or a longer timeout with --minutes."
        )
    if rubric.deadline:
        yield "The score already has the rubric's late penalty. Let Gradescope accept late uploads, and add no other."
        yield f"Set the due date to the rubric's, {format_time(due_date(rubric.deadline))}. Extensions count from it."
    if rubric.deadline and rubric.hand_parts:
        yield "That penalty is taken from the autograder's points alone. Take it off the manual questions yourself."
