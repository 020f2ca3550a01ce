"""The use case of `harness release`: spend a student's release token, and say what it reveals."""

import contextlib
import dataclasses
import functools
from collections.abc import Collection, Mapping
from datetime import datetime
from pathlib import Path

from harness.assignment.model import Assignment
from harness.errors import GraderFault, HarnessError, InputError
from harness.files import Files
from harness.fingerprint import fingerprint
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job, Outcome
from harness.results import tokens
from harness.results.deadlines import course_time, in_utc
from harness.results.details import SuiteDetails
from harness.results.store import CACHE_FOLDER
from harness.results.token_ledger import TokenLedger
from harness.results.tokens import Spend, TokenReply, TokenRequest

_TOO_SLOW = "your code took so long that the tests could not finish. Look for slow code or an endless loop."
_NO_VERDICT = "your code does something that the grader cannot judge. Please tell your instructor."


class CannotJudge(Exception):
    """The error for a submission whose tests could not all be judged. The message is for the instructor."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.held)
        self.for_student = _TOO_SLOW if outcome.out_of_time else _NO_VERDICT


def require_release_tests(assignment: Assignment) -> None:
    assignment.refuse_handout(
        "Only your instructor can run this command. "
        "To ask for a token on Gradescope, upload the file from: harness check --zip submission.zip --token"
    )
    if assignment.rubric.suite("release") is None:
        raise InputError(f"{assignment.rubric.name} has no release tests, so a token would reveal nothing.")


def request_token(
    assignment: Assignment, results: Path, student: str, files: Files, at: datetime | None, source: Path
) -> TokenReply:
    """The reply may be passed on to the student. `at` is when they asked, if not now; `source` is where the files lie.

    Raises CannotJudge or GraderFault, having spent nothing and logged the cause for the instructor.
    """
    with AssignmentGrader(_suites_only(assignment), results / CACHE_FOLDER, hidden=[results, source]) as grader:
        return request_shared_token(grader, results, [student], files, at)


def request_shared_token(
    grader: AssignmentGrader,
    results: Path,
    partners: Collection[str],
    files: Files,
    at: datetime | None,
    *,
    may_be_resumed: bool = False,
) -> TokenReply:
    """As `request_token`, for students who share their tokens. Each one's ledger records the spend.

    If `may_be_resumed`, a spend at this same time on these same files is taken to be this very request's, whose
    reply was lost.
    """
    ledgers = [TokenLedger(results, student) for student in sorted(partners)]  # One order, or locks could deadlock.
    run_suite = functools.partial(_suite_details, grader, files)
    with contextlib.ExitStack() as locks:
        stored = [locks.enter_context(ledger.locked()) for ledger in ledgers]
        spends = tokens.shared_spends(stored)
        try:
            request = request_for(grader.assignment, grader.keys, files, at or datetime.now().astimezone())
            if may_be_resumed:
                spends = tuple(spend for spend in spends if not _is_spend_of(request, spend))
            reply = tokens.answer_request(spends, request, grader.assignment.rubric.tokens, run_suite)
        except CannotJudge as held:
            ledgers[0].log(str(held))
            raise
        except Exception as error:  # Its message may name a hidden test.
            log = ledgers[0].log(str(error) if isinstance(error, HarnessError) else repr(error))
            raise GraderFault(
                f"the tests could not be run, through no fault of the submission. {tokens.NOTHING_SPENT} "
                f"The instructor will find the cause in {log}."
            ) from None
        for ledger, before in zip(ledgers, stored, strict=True):
            if reply.spends != before:
                ledger.save(reply.spends)
    return reply


def _is_spend_of(request: TokenRequest, spend: Spend) -> bool:
    return spend.at == in_utc(request.at) and spend.files == request.files


def request_for(assignment: Assignment, keys: Mapping[str, str], files: Files, at: datetime) -> TokenRequest:
    rule = assignment.rubric.suite("release")
    assert rule is not None
    # A part's key leaves out the weights, and a weight of 0 changes the answer.
    settings = repr((sorted(rule.weights.items()), assignment.rubric.tokens.reveal))
    suite = fingerprint(keys["release"], assignment.read([rule.folder]), settings)
    return TokenRequest(course_time(at, assignment.rubric), fingerprint(files), suite)


def _suites_only(assignment: Assignment) -> Assignment:
    """A token involves neither style nor bugs, so it needs no bug set."""
    rubric = dataclasses.replace(assignment.rubric, style=None, student_tests=None)
    return dataclasses.replace(assignment, rubric=rubric)


def _suite_details(grader: AssignmentGrader, files: Files, suite: str) -> SuiteDetails:
    if grader.assignment.rubric.suite(suite) is None:
        return SuiteDetails(tests=())
    outcome = grader.grade(Job(suite, files, (suite,)))
    details = outcome.details.get(suite)
    if isinstance(details, SuiteDetails):
        return details
    if outcome.fault:
        raise GraderFault(outcome.held)
    raise CannotJudge(outcome)
