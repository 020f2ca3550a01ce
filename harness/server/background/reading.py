"""Runs intake on an upload, once."""

import dataclasses
import functools

from django.db import transaction

from harness.assignment.model import Assignment
from harness.checking.work_folder import missing_files
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntryKind, FileEntry
from harness.intake.files.repair import repair
from harness.intake.model import Submission
from harness.server.counting import Content
from harness.server.gradings import decode_work, encode_work, files_fingerprint
from harness.server.models import Attempt, Reading


def read_attempt(attempt: Attempt, assignment: Assignment) -> tuple[Submission, Content]:
    """The files to grade, as `harness grade` would choose and repair them."""
    if earlier := Reading.objects.filter(attempt=attempt).first():
        return decode_work(earlier.work), Content(earlier.content)
    entries = []
    for file in attempt.files.all():
        read = functools.partial(bytes, file.content)
        entries.append(FileEntry((file.name,), file.name, EntryKind.FILE, len(file.content), read))
    expected = ExpectedFiles(assignment)
    submission = dataclasses.replace(repair(Submission(""), entries, expected), origins={})
    content = Content.WORK
    if submission.held:
        content = Content.UNREADABLE
    elif missing_files(submission.files, assignment) == expected.names:
        content = Content.NOTHING
    _save(attempt, submission, content)
    return submission, content


def hold_if_unread(attempt: Attempt) -> None:
    """For an upload on which intake itself keeps failing."""
    _save(attempt, Submission("", held="The grader failed to open this upload."), Content.UNREADABLE)


@transaction.atomic
def _save(attempt: Attempt, submission: Submission, content: Content) -> None:
    can_be_run = not (submission.held or submission.missing)
    values = {
        "content": content.value,
        "files_fingerprint": files_fingerprint(submission.files) if can_be_run else "",
        "work": encode_work(submission),
    }
    Reading.objects.get_or_create(attempt=attempt, defaults=values)
    attempt.assignment.mark_changed()
