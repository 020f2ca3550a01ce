"""`harness adjust`."""

import argparse

from harness.assignment.model import Rubric
from harness.cli import options
from harness.errors import Exit, InputError
from harness.grading.adjust_grade import AdjustedGrade, add_adjustments, withdraw_adjustment
from harness.reports import publish
from harness.reports.terminal import class_grades
from harness.reports.terminal.printer import Terminal
from harness.results import adjustments
from harness.results.adjustments import AdjustmentRequest
from harness.results.deadlines import due_date, extension_days
from harness.results.grade_changes import describe_change
from harness.results.model import Action, Adjustment, Result, Status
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
    options.add_assignment_check(parser)


def run(args: argparse.Namespace) -> Exit:
    store = options.open_results(args)
    terminal = Terminal()
    terminal.say(f"Assignment: {store.rubric.name}")
    if args.list:
        _print_adjustments(terminal, store, args.student)
        return Exit.DONE
    with store.lock(class_grades.waiting_notice(store)):
        adjusted = _adjust(args, store)
    for adjustment, is_new in adjusted.adjustments:
        terminal.say(printable(_describe(adjustment, is_new)))
    change = describe_change(adjusted.before, adjusted.after)
    terminal.say(printable(f"{adjusted.after.student}: {change}"), "bold")
    for advice in _advice(args, adjusted.after, store.rubric):
        terminal.say(advice)
    class_grades.warn_if_unfinished(store)
    return Exit.DONE


def _adjust(args: argparse.Namespace, store: Store) -> AdjustedGrade:
    if args.withdraw is not None:
        return withdraw_adjustment(store, args.withdraw, args.student, publish)
    if args.student is None:
        raise InputError("name the STUDENT to adjust.")
    student = store.read(args.student).student
    return add_adjustments(store, student, _requests(args, store.rubric), args.reason or "", publish)


def _requests(args: argparse.Namespace, rubric: Rubric) -> list[AdjustmentRequest]:
    if args.add is not None:
        return [adjustments.request_add(args.add, rubric)]
    if args.extend is not None:
        return [adjustments.request_extend(args.extend, rubric)]
    if args.set:
        return [adjustments.request_set(text, rubric) for text in args.set]
    return [AdjustmentRequest(Action.EXCUSE)]


def _describe(adjustment: Adjustment, is_new: bool) -> str:
    text = f"{adjustment.number}: {describe_adjustment(adjustment)}."
    if adjustment.withdrawn:
        return f"Withdrew adjustment {text}"
    if not is_new:
        return f"Adjustment {text} It was already recorded, so it does not count again."
    return f"Adjustment {text}"


def _advice(args: argparse.Namespace, result: Result, rubric: Rubric) -> list[str]:
    lines = []
    if args.extend and rubric.deadline:
        due = due_date(rubric.deadline, extension_days(result.adjustments))
        lines.append(f"The deadline is now {format_time(due)} ({rubric.deadline.timezone}).")
    if result.hold and result.hold.cause.needs_only_grading:
        lines.append(result.hold.reason)
    elif result.status in (Status.HELD, Status.MISSING):
        unset = ", ".join(name for name, part in result.parts.items() if part.earned is None)
        lines.append(f"There is no grade yet. To give one, --set {unset}; or --set total=POINTS.")
    elif result.status is Status.WAITING:
        lines.append(f"There is no total until this is marked: {', '.join(result.unmarked_parts)}.")
    elif result.status is Status.EXCUSED and not args.excuse:
        lines.append("An excused student has no grade until the excusal is withdrawn.")
    return lines


def _print_adjustments(terminal: Terminal, store: Store, student: str | None) -> None:
    if student:
        student = store.read(student).student
    rows = []
    for adjustment in store.adjustments():
        if student not in (None, adjustment.student):
            continue
        description = describe_adjustment(adjustment)
        if adjustment.withdrawn:
            description += " (withdrawn)"
        made = format_time(adjustment.made_at.replace(second=0))
        rows.append((str(adjustment.number), adjustment.student, description, made, adjustment.reason))
    if rows:
        terminal.table(("#", "student", "adjustment", "made", "reason"), rows, numeric=("#", "made"))
    else:
        terminal.say("There are no adjustments.")
