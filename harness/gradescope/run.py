"""Grades one upload inside Gradescope's container. What is printed here goes to the staff's log."""

import traceback
from collections.abc import Mapping
from dataclasses import replace

from harness.assignment.find import load_assignment
from harness.assignment.model import SUITES, Assignment
from harness.atomic import write_atomically
from harness.errors import GraderFault, HarnessError, InputError
from harness.files import Files
from harness.gradescope import results_json
from harness.gradescope.container import ContainerPaths
from harness.gradescope.due_dates import own_deadline
from harness.gradescope.metadata import History, read_due_dates, read_history
from harness.grading.assignment_grader import AssignmentGrader
from harness.grading.job import Job, Outcome
from harness.grading.token_request import request_for
from harness.intake.collect import read_submission
from harness.intake.files.expected_files import ExpectedFiles, normalised_name
from harness.intake.files.listing import list_folder
from harness.intake.files.unpack import unpack
from harness.results import tokens
from harness.results.deadlines import course_time
from harness.results.details import Details, SuiteDetails
from harness.results.model import Result
from harness.results.scores import score

# Hidden parts come last. Without Landlock, code could leave what it saw in /tmp and print it in a visible part.
_PART_ORDER = ("public", "style", "student_tests", "release", "secret")
_OUR_FAULT = "The autograder has a fault. It is not caused by your work. Please tell your instructor."
_TOO_SLOW = "Your code took so long that the tests could not finish. Look for slow code or an endless loop."
_NO_VERDICT = "Your code or your tests do something that the autograder cannot judge. Please tell your instructor."
_HOW_TO_ASK = "To spend one, upload the file from: harness check --zip submission.zip --token"


def prepare(paths: ContainerPaths) -> None:
    """Try the reference in this image, which also leaves its runs in the cache."""
    assignment = load_assignment(paths.assignment)
    parts = tuple(part for part in assignment.rubric.automatic_points if part != "student_tests")
    with AssignmentGrader(assignment, paths.cache, paths.hidden) as grader:
        outcome = grader.grade(Job("reference", assignment.saved_solution_files(), parts))
    if outcome.held:
        raise GraderFault(f"the reference could not be graded. {outcome.held}")
    print(f"The autograder for {assignment.rubric.name} is ready.")


def grade(paths: ContainerPaths) -> None:
    """Write results.json: first one that only carries the tokens forward, in case this process is killed."""
    try:
        history = read_history(paths.metadata)
    except InputError as error:
        print(error)
        history = None
    spends = history.spends if history else None
    write_atomically(paths.results_file, results_json.encode(results_json.not_graded(spends)))
    try:
        found = results_json.encode(_report(paths, history))
    except Exception as error:
        cause = str(error) if isinstance(error, HarnessError) else traceback.format_exc()
        print(f"NOT GRADED: {cause}")
        found = results_json.encode(results_json.not_graded(spends, _OUR_FAULT, cause))
    write_atomically(paths.results_file, found)


def _report(paths: ContainerPaths, history: History | None) -> results_json.Report:
    assignment = load_assignment(paths.assignment)
    rubric = assignment.rubric.without_hand_parts()  # They are left to Gradescope's own manual grading.
    spends = history.spends if history else None
    if rubric.deadline and history is None:
        raise GraderFault("the rubric has a deadline, and the time of the upload is unknown.")
    deadline_notes: list[str] = []
    if rubric.deadline:
        deadline, deadline_notes = own_deadline(rubric.deadline, read_due_dates(paths.metadata))
        rubric = replace(rubric, deadline=deadline)
    submission = read_submission(paths.submission, assignment, "student")
    if submission.held or submission.missing:
        reason = submission.held or "The upload is empty."
        print(f"NOT GRADED: {reason}")
        return results_json.not_graded(spends, f"{reason} Fix that, and upload again.", reason)
    parts = tuple(part for part in _PART_ORDER if part in rubric.automatic_points)
    with AssignmentGrader(assignment, paths.cache, paths.hidden) as grader:
        outcome = grader.grade(Job("upload", submission.files, parts))
        keys = grader.keys
    for gap in outcome.unprotected:
        print(gap)
    notes = (*submission.notes, *deadline_notes)
    facts = Result(student="student", notes=notes, submitted_at=history.created_at if history else None)
    result = score(facts, outcome.details, rubric)
    if result.total is None:
        print(f"NOT GRADED: {outcome.held}")
        return results_json.unfinished(result, rubric, spends, _why_unfinished(outcome), outcome.held)
    if history is None or not (rubric.suite("release") and rubric.tokens.count):
        return results_json.graded(result, rubric, spends, "")
    if not _asks_for_token(paths, assignment):
        left = tokens.describe_tokens_left(history.spends, course_time(history.created_at, rubric), rubric.tokens)
        return results_json.graded(
            result, rubric, spends, f"This upload did not ask for a token. {left}\n{_HOW_TO_ASK}"
        )
    reply = _reply(assignment, keys, submission.files, outcome.details, history)
    return results_json.graded(result, rubric, reply.spends, reply.text)


def _why_unfinished(outcome: Outcome) -> str:
    """For the student, who must not be told the cause itself: it may name a hidden test."""
    if outcome.fault:
        return _OUR_FAULT
    if outcome.out_of_time:
        return _TOO_SLOW
    return _NO_VERDICT


def _asks_for_token(paths: ContainerPaths, assignment: Assignment) -> bool:
    files = unpack(list_folder(paths.submission, ""), ExpectedFiles(assignment)).files
    return any(normalised_name(entry.path[-1]) == tokens.TOKEN_REQUEST_FILE for entry in files)


def _reply(
    assignment: Assignment, keys: Mapping[str, str], files: Files, details: Mapping[str, Details], history: History
) -> tokens.TokenReply:
    suites = dict.fromkeys(SUITES, SuiteDetails(tests=()))
    suites |= {name: found for name, found in details.items() if isinstance(found, SuiteDetails)}
    request = request_for(assignment, keys, files, history.created_at)
    return tokens.answer_request(history.spends, request, assignment.rubric.tokens, suites.__getitem__)
