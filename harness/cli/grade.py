"""`harness grade`."""

import argparse
import os
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from harness.assignment.find import describe_assignment, find_assignment
from harness.assignment.model import Assignment
from harness.cli import options
from harness.errors import Exit, InputError
from harness.grading.assignment_grader import CANNOT_GRADE_A_HANDOUT, AssignmentGrader
from harness.grading.class_update import ClassUpdate
from harness.intake.collect import collect, read_submission
from harness.intake.model import Intake
from harness.reports.publish import grades_kept_current, publish
from harness.reports.terminal import class_grades
from harness.reports.terminal.printer import Terminal
from harness.results.model import Result, Status
from harness.results.store import CLASS_REPORT, GRADES_FILE, Store
from harness.results.wording import count
from harness.text import listed

_NOTHING = Intake(layout="", submissions=())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        type=Path,
        metavar="SOURCE",
        help="a submission, a folder of them, or an LMS download; with none, regrade those already in the results",
    )
    parser.add_argument("--roster", type=Path, metavar="CSV", help="adds names, and marks who submitted nothing")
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
    add_workers(parser)
    options.add_assignment(parser)
    options.add_results(parser)


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=_positive, metavar="N", help="how many to grade at once (default: one per core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="grade on the Dask cluster at this address")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def run(args: argparse.Namespace) -> Exit:
    _check_usage(args)
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    terminal.say(describe_assignment(assignment))
    assignment.refuse_handout(CANNOT_GRADE_A_HANDOUT)
    if Store.exists(args.results) or not args.sources or args.mend is not None:
        Store.open(args.results).refuse_other_assignment(assignment)
    hidden = [*args.sources, *([args.roster] if args.roster else [])]
    if args.mend is not None:
        copy = read_submission(args.sources[0], assignment, args.mend)
        return grade_class(args, assignment, _NOTHING, hidden, lambda update: update.mend(args.mend, copy))
    if args.unmend is not None:
        return grade_class(args, assignment, _NOTHING, hidden, lambda update: update.unmend(args.unmend))
    if not args.sources:
        return grade_class(args, assignment, _NOTHING, hidden)
    intake = collect(args.sources, assignment, args.roster, skip=[args.results])
    class_grades.print_found(terminal, intake)
    if args.dry_run:
        class_grades.print_dry_run(terminal, intake)
        return Exit.DONE
    return grade_class(args, assignment, intake, hidden)


def _check_usage(args: argparse.Namespace) -> None:
    mending = args.mend is not None or args.unmend is not None
    if args.mend is not None and len(args.sources) != 1:
        raise InputError("--mend takes one mended copy: harness grade COPY --mend STUDENT")
    if args.unmend is not None and args.sources:
        raise InputError("--unmend takes no SOURCE: harness grade --unmend STUDENT")
    if mending and (args.roster or args.dry_run):
        raise InputError("--roster and --dry-run do not go with --mend or --unmend.")
    if not mending and not args.sources and (args.roster or args.dry_run or not Store.exists(args.results)):
        raise InputError("name a SOURCE: a submission, a folder of submissions, or an LMS download.")


def grade_class(
    args: argparse.Namespace,
    assignment: Assignment,
    intake: Intake,
    hidden: Sequence[Path],
    prepare: Callable[[ClassUpdate], None] = lambda update: None,
    demo: bool = False,
) -> Exit:
    """Add `intake` to the results, bring everyone up to date, and report. A demo starts from nothing."""
    root = args.results.resolve()
    with AssignmentGrader(assignment, cache=root / "cache", hidden=[root, *hidden], fresh=args.fresh) as grader:
        _ = grader.keys  # An assignment that is not ready is refused before it claims the folder.
        store = Store.create(args.results, assignment, demo)
        with store.lock(class_grades.waiting_notice(store)):
            warnings = [*intake.warnings, *_keep_demo_apart(store, intake, demo)]
            update = ClassUpdate(store, grader, fresh=args.fresh, cross_check=args.cross_check)
            update.receive(intake.submissions)
            prepare(update)
            with grades_kept_current(store), class_grades.progress_bar() as advance:
                for done, total in update.update(args.jobs, args.scheduler):
                    advance(done, total)
            publish(store, update.results, update.changed)
            store.mark_finished()
    _report(update, store, intake, [*warnings, *_untimed(assignment, update.results)], args.cross_check)
    return Exit.FAULT if update.faults else Exit.DONE


def _keep_demo_apart(store: Store, intake: Intake, demo: bool) -> list[str]:
    if demo and not store.stored_assignment.demo:
        raise InputError(f"{store.root} holds real grades, so the demo will not use it. Name another with --results.")
    if demo:
        store.clear()
    elif store.stored_assignment.demo and intake.submissions:
        store.save_assignment(replace(store.stored_assignment, demo=False))  # No later demo may clear it.
        return [f"{store.root} also holds the demo's invented students. Grade a real class into a folder of its own."]
    return []


def _untimed(assignment: Assignment, results: Sequence[Result]) -> list[str]:
    graded = (result for result in results if result.submitted and result.status is Status.GRADED)
    untimed = [result.student for result in graded if not (result.submitted_at or result.marked_late)]
    if assignment.rubric.deadline is None or not untimed:
        return []
    return [
        f"Counted as on time, with no time and no late mark ({len(untimed)}): {listed(untimed)}. "
        "To apply the deadline, give a --roster with a 'Submitted at' column."
    ]


def _report(update: ClassUpdate, store: Store, intake: Intake, warnings: Sequence[str], cross_checked: bool) -> None:
    terminal, results, moves = Terminal(), update.results, update.moves
    class_grades.print_grades(terminal, [r for r in results if r.student in update.named or not update.named])
    class_grades.print_grade_changes(terminal, moves)
    class_grades.print_attention(terminal, results)
    class_grades.print_leftovers(terminal, intake.unmatched, [*warnings, *update.warnings])
    terminal.section("Not isolated", list(update.unprotected), "bold yellow")
    class_grades.print_class(terminal, results)
    if cross_checked:
        class_grades.print_cross_check(terminal, results)
    if update.had_results:
        others = len(update.ran - update.named) if update.named else 0
        also = f", {others} of them from files stored earlier" if others else ""
        terminal.say(f"Ran the code of {count(len(update.ran), 'student')}{also}.{'' if moves else ' No grade moved.'}")
    if update.faults:
        held = count(len(update.faults), "student")
        terminal.say(f"A fault of the harness or the assignment held {held}. The same command tries again.", "bold red")
    terminal.say(str(store.root / GRADES_FILE), label="Grades:  ")
    terminal.say(str(store.root / CLASS_REPORT), label="Report:  ")
    terminal.say(f"harness show STUDENT{_results_option(store.root)}", label="Details: ")


def _results_option(root: Path) -> str:
    if root == Path("results"):
        return ""
    return f' --results "{root}"' if os.name == "nt" else f" --results {shlex.quote(str(root))}"
