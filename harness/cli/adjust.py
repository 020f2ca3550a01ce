"""`harness adjust`."""

import argparse
from collections.abc import Sequence
from datetime import datetime

from harness.assignment.model import Rubric
from harness.cli import options
from harness.cli.show import add_assignment_check, open_results
from harness.errors import Exit, InputError
from harness.reports.publish import grades_kept_current, publish
from harness.reports.terminal import class_grades
from harness.reports.terminal.printer import Terminal
from harness.results import adjustments
from harness.results.adjustments import AdjustmentRequest
from harness.results.deadlines import due_date
from harness.results.grade_changes import describe_change
from harness.results.model import Action, Adjustment, Cause, Result, Status
from harness.results.scores import extension_days
from harness.results.store import Store
from harness.results.wording import describe_adjustment, format_time
from harness.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="optional with --list and --withdraw")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--set", action="append", metavar="PART=POINTS", help="set a part, or `total`; may be repeated")
    what.add_argument("--add", metavar="POINTS", help="a bonus, or below 0 a penalty")
    what.add_argument("--extend", metavar="DAYS", help="move this student's deadline, on top of earlier extensions")
    what.add_argument("--excuse", action="store_true", help="give no grade")
    what.add_argument("--list", action="store_true", help="list the adjustments, with their numbers")
    what.add_argument("--withdraw", type=int, metavar="NUMBER", help="take an adjustment back")
    parser.add_argument("--reason", metavar="TEXT", help="why; the student's feedback shows it")
    options.add_results(parser)
    add_assignment_check(parser)


def run(args: argparse.Namespace) -> Exit:
    store, terminal = open_results(args), Terminal()
    terminal.say(f"Assignment: {store.rubric.name}")
    if args.list:
        _list(terminal, store.adjustments(), args.student and store.read(args.student).student)
        return Exit.DONE
    with store.lock(class_grades.waiting_notice(store)):
        ledger = list(store.adjustments())
        student, lines = (_add if args.withdraw is None else _withdraw)(args, store, ledger)
        before = store.read(student)
        _apply(store, ledger)
        after = store.read(student)
    for line in lines:
        terminal.say(printable(line))
    terminal.say(printable(f"{student}: {describe_change(before, after)}"), "bold")
    for advice in _advice(args, after, store.rubric):
        terminal.say(advice)
    class_grades.warn_if_unfinished(store)
    return Exit.DONE


def _add(args: argparse.Namespace, store: Store, ledger: list[Adjustment]) -> tuple[str, list[str]]:
    if args.student is None:
        raise InputError("name the STUDENT to adjust.")
    student, requests = store.read(args.student).student, _requests(args, store.rubric)
    reason = " ".join((args.reason or "").encode("utf-8", "replace").decode().split())
    if not reason:
        raise InputError("give a --reason. It is kept with the grade, and the student's feedback shows it.")
    lines = []
    for request in requests:
        made, new = adjustments.add(
            ledger, student, request, reason, datetime.now().astimezone().replace(microsecond=0)
        )
        remark = "" if new else " It was already recorded, so it does not count again."
        lines.append(f"Adjustment {made.number}: {describe_adjustment(made)}.{remark}")
    return student, lines


def _requests(args: argparse.Namespace, rubric: Rubric) -> list[AdjustmentRequest]:
    if args.add is not None:
        return [adjustments.request_add(args.add, rubric)]
    if args.extend is not None:
        return [adjustments.request_extend(args.extend, rubric)]
    return (
        [adjustments.request_set(text, rubric) for text in args.set] if args.set else [AdjustmentRequest(Action.EXCUSE)]
    )


def _withdraw(args: argparse.Namespace, store: Store, ledger: list[Adjustment]) -> tuple[str, list[str]]:
    gone = adjustments.withdraw(ledger, args.withdraw, args.student and store.read(args.student).student)
    return gone.student, [f"Withdrew adjustment {gone.number}: {describe_adjustment(gone)}."]


def _apply(store: Store, ledger: Sequence[Adjustment]) -> None:
    stopped = store.unfinished
    grading_stopped = store.results_before_unfinished() is not None  # Only `grade` can finish that.
    if not stopped:
        store.mark_unfinished()
    with grades_kept_current(store):
        changed = adjustments.apply(store, ledger)
    results = store.read_all()
    publish(store, results, {result.student for result in results} if stopped else changed)
    if not grading_stopped:
        store.mark_finished()


def _advice(args: argparse.Namespace, result: Result, rubric: Rubric) -> list[str]:
    lines = []
    if args.extend and rubric.deadline:
        due = due_date(rubric.deadline, extension_days(result.adjustments))
        lines.append(f"The deadline is now {format_time(due)} ({rubric.deadline.timezone}).")
    if result.hold and result.hold.cause is Cause.OUTDATED:
        lines.append(result.hold.reason)
    elif result.status in (Status.HELD, Status.MISSING):
        unset = ", ".join(name for name, part in result.parts.items() if part.earned is None)
        lines.append(f"There is no grade yet. To give one, --set {unset}; or --set total=POINTS.")
    elif result.status is Status.EXCUSED and not args.excuse:
        lines.append("An excused student has no grade until the excusal is withdrawn.")
    return lines


def _list(terminal: Terminal, ledger: Sequence[Adjustment], student: str | None) -> None:
    shown = [adjustment for adjustment in ledger if student in (None, adjustment.student)]
    rows = [
        (
            str(a.number),
            a.student,
            describe_adjustment(a) + (" (withdrawn)" if a.withdrawn else ""),
            a.made_at.date().isoformat(),
            a.reason,
        )
        for a in shown
    ]
    if rows:
        terminal.table(("#", "student", "adjustment", "made", "reason"), rows, numeric=("#", "made"))
    else:
        terminal.say("There are no adjustments.")
