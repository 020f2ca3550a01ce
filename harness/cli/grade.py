"""`harness grade`."""

import argparse
import dataclasses
import os
import shlex
from pathlib import Path

from harness.assignment.find import describe_assignment, find_assignment
from harness.assignment.model import Assignment
from harness.authoring.last_verify import failure_warning
from harness.cli import options
from harness.cli.observer import TerminalObserver
from harness.errors import Exit, InputError
from harness.grading.assignment_grader import CANNOT_GRADE_A_HANDOUT
from harness.grading.grade_class import GradedClass, GradeRequest, grade_class
from harness.intake.collect import collect, read_submission
from harness.intake.model import Intake
from harness.intake.roster.roster import Roster
from harness.reports import publish
from harness.reports.terminal import class_grades
from harness.reports.terminal.printer import Terminal
from harness.results.store import CLASS_REPORT, GRADES_FILE, Store
from harness.results.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        type=options.user_path,
        metavar="SOURCE",
        help="a submission, a folder of them, or an LMS download; with none, regrade those already in the results",
    )
    parser.add_argument(
        "--roster",
        type=options.user_path,
        metavar="FILE",
        help="a CSV or .xlsx file that adds names and times, and marks who submitted nothing",
    )
    parser.add_argument("--dry-run", action="store_true", help="show who and which files were found; write nothing")
    parser.add_argument("--fresh", action="store_true", help="run everything again, whether or not anything changed")
    parser.add_argument(
        "--cross-check",
        action="store_true",
        help="also run the suites under plain pytest, and flag each student whose verdicts differ; changes no grade",
    )
    mending = parser.add_mutually_exclusive_group()
    mending.add_argument("--mend", metavar="STUDENT", help="grade SOURCE, a mended copy, in this student's place")
    mending.add_argument("--unmend", metavar="STUDENT", help="withdraw this student's mended copy")
    options.add_workers(parser)
    options.add_assignment(parser)
    options.add_results(parser)


def run(args: argparse.Namespace) -> Exit:
    _check_usage(args)
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    terminal.say(describe_assignment(assignment))
    assignment.refuse_handout(CANNOT_GRADE_A_HANDOUT)
    if Store.exists(args.results) or not args.sources or args.mend is not None:
        Store.open(args.results).refuse_other_assignment(assignment)
    hidden = list(args.sources)
    if args.roster:
        hidden.append(args.roster)
    intake = Intake(layout="", submissions=())
    mended_copy = None
    roster_alone = None
    if args.mend is not None:
        copy = read_submission(args.sources[0], assignment, args.mend)
        mended_copy = dataclasses.replace(copy, student=args.mend)
    elif args.sources:
        intake = collect(args.sources, assignment, args.roster, skip=[args.results])
        class_grades.print_found(terminal, intake)
    elif args.roster:
        roster_alone = Roster(args.roster)
    if args.dry_run:
        class_grades.print_dry_run(terminal, intake)
        return Exit.DONE
    request = GradeRequest(
        results=args.results,
        submissions=intake.submissions,
        roster=roster_alone,
        mended_copy=mended_copy,
        unmend=args.unmend,
        hidden=hidden,
        fresh=args.fresh,
        cross_check=args.cross_check,
        workers=args.jobs,
        scheduler=args.scheduler,
    )
    return grade_and_print(assignment, request, intake)


def _check_usage(args: argparse.Namespace) -> None:
    mending = args.mend is not None or args.unmend is not None
    if args.mend is not None and len(args.sources) != 1:
        raise InputError("--mend takes one mended copy: harness grade COPY --mend STUDENT")
    if args.unmend is not None and args.sources:
        raise InputError("--unmend takes no SOURCE: harness grade --unmend STUDENT")
    if mending and (args.roster or args.dry_run):
        raise InputError("--roster and --dry-run do not go with --mend or --unmend.")
    if not mending and not args.sources and (args.dry_run or not Store.exists(args.results)):
        raise InputError("name a SOURCE: a submission, a folder of submissions, or an LMS download.")


def grade_and_print(assignment: Assignment, request: GradeRequest, intake: Intake) -> Exit:
    graded = grade_class(assignment, request, publish, TerminalObserver())
    terminal = Terminal()
    results = graded.results
    named = [result for result in results if result.student in graded.named]
    class_grades.print_grades(terminal, named if graded.named else results)
    class_grades.print_grade_changes(terminal, graded.grade_changes)
    class_grades.print_attention(terminal, results)
    class_grades.print_leftovers(terminal, intake.unmatched, [*intake.warnings, *graded.warnings])
    terminal.section("Not isolated", graded.unprotected, "bold yellow")
    class_grades.print_class(terminal, results)
    if request.cross_check:
        class_grades.print_cross_check(terminal, results)
    if graded.had_results:
        terminal.say(_describe_work_done(graded))
    if graded.faults:
        held = count(len(graded.faults), "student")
        terminal.say(f"A fault of the harness or the assignment held {held}. The same command tries again.", "bold red")
    if warning := failure_warning(assignment):
        terminal.say(warning, "bold yellow")
    terminal.say(str(request.results / GRADES_FILE), label="Grades:  ")
    terminal.say(str(request.results / CLASS_REPORT), label="Report:  ")
    terminal.say(f"harness show STUDENT{_results_option(request.results)}", label="Details: ")
    return Exit.FAULT if graded.faults else Exit.DONE


def _describe_work_done(graded: GradedClass) -> str:
    text = f"Ran the code of {count(len(graded.ran), 'student')}"
    others = graded.ran - graded.named
    if graded.named and others:
        text += f", {len(others)} of them from files stored earlier"
    if graded.grade_changes:
        return f"{text}."
    return f"{text}. No grade moved."


def _results_option(root: Path) -> str:
    if root == Path("results"):
        return ""
    if os.name == "nt":
        return f' --results "{root}"'
    return f" --results {shlex.quote(str(root))}"
