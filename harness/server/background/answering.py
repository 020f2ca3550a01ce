"""Answers a student's request: checks an attempt as `harness check` would, or spends a token on it."""

from harness.checking.report import checked_parts, print_parts, print_summary, summarise_check
from harness.errors import GraderFault
from harness.grading.token_request import CannotJudge, request_shared_token
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.model import Submission
from harness.reports.terminal.printer import Terminal, printed
from harness.results.tokens import NOTHING_SPENT
from harness.server import clocks
from harness.server.background.graders import ReadyGraders
from harness.server.background.reading import hold_if_unread, read_attempt
from harness.server.counting import Content
from harness.server.editions import edition_of
from harness.server.models import Course, Request
from harness.server.replies import Reply
from harness.text import listed

_OUR_FAULT = "The grader has a fault, which is not caused by your work. Your upload is stored, and its time stands."
_NOTHING_TO_CHECK = "This assignment has no public tests, so your code was not run. Test it yourself."


def answer(request: Request, graders: ReadyGraders) -> Reply:
    """Any exception is a fault of ours, whose message is for staff alone."""
    whole = graders.whole(request.attempt.assignment).assignment
    submission, content = read_attempt(request.attempt, whole)
    trouble = ""
    if content is Content.UNREADABLE:
        trouble = f"The grader could not use these files. {submission.held} Fix that, and upload again."
    elif content is Content.NOTHING:
        wanted = listed(ExpectedFiles(whole).names)
        trouble = f"This upload holds none of the files to submit ({wanted}). Upload those, under those names."
    if request.is_token and trouble:
        return _declined(trouble)
    if request.is_token:
        return _spend_token(request, submission, graders)
    if trouble:
        return Reply(text="\n".join([trouble, *submission.notes]), trouble=trouble, notes=submission.notes)
    return _check(request, submission, graders)


def answer_after_faults(request: Request) -> Reply:
    hold_if_unread(request.attempt)
    if request.is_token:
        return _declined(_OUR_FAULT)
    return Reply(text=_OUR_FAULT, trouble=_OUR_FAULT)


def _declined(reason: str) -> Reply:
    return Reply(text=f"Declined: {reason[0].lower()}{reason[1:]} {NOTHING_SPENT}", is_declined=True)


def _check(request: Request, submission: Submission, graders: ReadyGraders) -> Reply:
    assignment = request.attempt.assignment
    grader = graders.public(assignment)
    rubric = grader.assignment.rubric
    outcome = grader.check(submission.files, checked_parts(rubric))
    if outcome.fault:
        raise GraderFault(outcome.held)
    summaries = summarise_check(outcome, submission.files, grader.assignment)

    def write(terminal: Terminal) -> None:
        terminal.section("Notes", submission.notes)
        print_parts(terminal, outcome.details, rubric)
        print_summary(terminal, summaries)

    return Reply(
        text=printed(write) if summaries else _NOTHING_TO_CHECK,
        notes=submission.notes,
        summaries=summaries,
        details=dict(outcome.details),
        check_fingerprint=edition_of(assignment).check_fingerprint,
    )


def _spend_token(request: Request, submission: Submission, graders: ReadyGraders) -> Reply:
    assignment = request.attempt.assignment
    grader = graders.whole(assignment)
    if grader.assignment.rubric.suite("release") is None:
        return _declined("This assignment no longer has release tests.")
    at = clocks.local_time(request.asked_at, Course.objects.get(), assignment)
    try:
        reply = request_shared_token(
            grader, assignment.results, request.partners, submission.files, at, may_be_resumed=True
        )
    except CannotJudge as held:
        return _declined(held.for_student)
    return Reply(text=reply.text, is_declined=not reply.answered)
