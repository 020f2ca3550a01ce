"""`harness release`. All that it prints may be passed on to the student."""

import argparse
from datetime import datetime

from harness.assignment.find import describe_assignment, find_assignment
from harness.cli import options
from harness.errors import Exit
from harness.grading.token_request import CannotJudge, request_token, require_release_tests
from harness.intake.collect import read_submission
from harness.intake.times import parse_time
from harness.reports.terminal.printer import Terminal
from harness.results import tokens
from harness.results.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "submission", type=options.user_path, metavar="SUBMISSION", help="one student's folder or archive"
    )
    parser.add_argument("--student", required=True, type=_student, metavar="ID", help="whose token to spend")
    parser.add_argument(
        "--at", type=_time, metavar="TIME", help="when it was asked for, as in '2027-03-01 14:30' (default: now)"
    )
    options.add_assignment(parser)
    options.add_results(parser)


def _student(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the id is empty")
    return text


def _time(text: str) -> datetime:
    try:
        when = parse_time(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r} {error}") from None
    if not 1971 <= when.year < 3000:  # Beyond these, some systems cannot tell the local zone.
        raise argparse.ArgumentTypeError(f"{text!r} has an unlikely year")
    return when


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    assignment = find_assignment(args.assignment)
    terminal.say(describe_assignment(assignment))
    require_release_tests(assignment)
    submission = read_submission(args.submission, assignment, args.student, skip=[args.results])
    store = Store.create(args.results, assignment)
    if submission.held or not submission.files:
        terminal.say(f"Declined: the submission cannot be tested. {tokens.NOTHING_SPENT}")
        reasons = [submission.held] if submission.held else submission.notes
        for reason in reasons:
            terminal.item(reason)
        return Exit.FAILED
    try:
        reply = request_token(
            assignment, store.root.resolve(), args.student, submission.files, args.at, args.submission
        )
    except CannotJudge as held:
        terminal.say(f"Declined: {held.for_student} {tokens.NOTHING_SPENT}")
        return Exit.FAILED
    terminal.say(reply.text)
    return Exit.DONE if reply.answered else Exit.FAILED
