"""`harness release`. All that it prints may be passed on to the student."""

import argparse
import functools
from datetime import datetime
from pathlib import Path

from harness.assignment.find import describe_assignment, find_assignment
from harness.assignment.model import Assignment
from harness.cli import options
from harness.errors import Exit, GraderFault, HarnessError, InputError
from harness.files import Files
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job, Outcome
from harness.grading.token_request import request_for, suites_only
from harness.intake.collect import read_submission
from harness.intake.times import parse_time
from harness.reports.terminal.printer import Terminal
from harness.results import tokens
from harness.results.details import SuiteDetails
from harness.results.store import Store
from harness.results.token_ledger import TokenLedger

_TOO_SLOW = "your code took so long that the tests could not finish. Look for slow code or an endless loop."
_NO_VERDICT = "your code does something that the grader cannot judge. Please tell your instructor."


class _Held(Exception):
    """The submission's tests could not all be judged. The message is for the instructor."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.held)
        self.for_student = _TOO_SLOW if outcome.out_of_time else _NO_VERDICT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("submission", type=Path, metavar="SUBMISSION", help="one student's folder or archive")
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
    _require_release_tests(assignment)
    submission = read_submission(args.submission, assignment, args.student, skip=[args.results])
    store = Store.create(args.results, assignment)
    if submission.held or not submission.files:
        terminal.say(f"Declined: the submission cannot be tested. {tokens.NOTHING_SPENT}")
        for reason in [submission.held] if submission.held else submission.notes:
            terminal.item(reason)
        return Exit.FAILED
    try:
        reply = _ask(args, assignment, submission.files, store.root.resolve())
    except _Held as held:
        terminal.say(f"Declined: {held.for_student} {tokens.NOTHING_SPENT}")
        return Exit.FAILED
    terminal.say(reply.text)
    return Exit.DONE if reply.answered else Exit.FAILED


def _require_release_tests(assignment: Assignment) -> None:
    assignment.refuse_handout(
        "Only your instructor can run this command. "
        "To ask for a token on Gradescope, upload the file from: harness check --zip submission.zip --token"
    )
    if assignment.rubric.suite("release") is None:
        raise InputError(f"{assignment.rubric.name} has no release tests, so a token would reveal nothing.")


def _ask(args: argparse.Namespace, assignment: Assignment, files: Files, results: Path) -> tokens.TokenReply:
    ledger = TokenLedger(results, args.student)
    grader = AssignmentGrader(suites_only(assignment), cache=results / "cache", hidden=[results, args.submission])
    with ledger.locked() as spends, grader:
        try:
            request = request_for(grader.assignment, grader.keys, files, args.at or datetime.now().astimezone())
            reply = tokens.answer_request(
                spends, request, assignment.rubric.tokens, functools.partial(_verdicts, grader, files)
            )
        except _Held as held:
            ledger.log(str(held))
            raise
        except Exception as error:  # Its message may name a hidden test.
            log = ledger.log(str(error) if isinstance(error, HarnessError) else repr(error))
            raise GraderFault(
                f"the tests could not be run, through no fault of the submission. {tokens.NOTHING_SPENT} "
                f"The instructor will find the cause in {log}."
            ) from None
        if reply.spends != spends:
            ledger.save(reply.spends)
    return reply


def _verdicts(grader: AssignmentGrader, files: Files, suite: str) -> SuiteDetails:
    if grader.assignment.rubric.suite(suite) is None:
        return SuiteDetails(tests=())
    outcome = grader.grade(Job(suite, files, (suite,)))
    details = outcome.details.get(suite)
    if not isinstance(details, SuiteDetails):
        raise GraderFault(outcome.held) if outcome.fault else _Held(outcome)
    return details
