"""Turns the sources that an instructor names into one repaired submission for each student."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.assignment.model import Assignment
from harness.errors import InputError
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.repair import repair
from harness.intake.model import Intake, Submission
from harness.intake.raw_submissions import RawSubmission, SourceContents
from harness.intake.roster.enrol import Enrolment
from harness.intake.roster.roster import Roster
from harness.intake.source_layout import ONE_SUBMISSION
from harness.intake.sources import list_path, read_sources
from harness.text import listed


def read_submission(source: Path, assignment: Assignment, student: str, skip: Sequence[Path] = ()) -> Submission:
    """Read a folder, an archive or a file as one student's work. It is `missing` if it holds no file at all."""
    return repair(Submission(student), list_path(source, skip), ExpectedFiles(assignment))


def _is_later(one: RawSubmission, other: RawSubmission) -> bool:
    """Whether the LMS shows that `one` was handed in after `other`."""
    time = one.person.submitted_at
    other_time = other.person.submitted_at
    if time and other_time and time != other_time:
        are_comparable = (time.tzinfo is None) == (other_time.tzinfo is None)
        if are_comparable:
            return time > other_time
    return one.upload_number > other.upload_number > 0


def _place(raw: RawSubmission) -> str:
    return raw.entries[0].origin if raw.entries else raw.origin


def _choose_latest(attempts: Sequence[RawSubmission], expected: ExpectedFiles) -> Submission:
    """One submission from all that bear one id: the latest if the LMS says which that is, else they must agree."""
    latest = [raw for raw in attempts if not any(_is_later(other, raw) for other in attempts)]
    if not latest:  # The times and the upload numbers contradict each other.
        latest = list(attempts)
    versions = [repair(raw.person, raw.entries, expected) for raw in latest]
    not_empty = [version for version in versions if not version.missing]
    first, *others = not_empty or versions
    if any(other.files != first.files or other.held != first.held for other in others):
        reason = f"There are {len(latest)} different submissions with this id, and none is known to be the latest"
        return replace(latest[0].person, held=f"{reason}: {listed(map(_place, latest))}.")
    if len(latest) < len(attempts):
        note = f"This is the latest of {len(attempts)} submissions."
        return replace(first, notes=(note, *first.notes))
    return first


def _one_per_student(raw_submissions: Sequence[RawSubmission], expected: ExpectedFiles) -> list[Submission]:
    by_id: dict[str, list[RawSubmission]] = {}
    for raw in raw_submissions:
        by_id.setdefault(raw.person.student, []).append(raw)
    return [_choose_latest(attempts, expected) for attempts in by_id.values()]


def _letter_case_warnings(submissions: Sequence[Submission]) -> list[str]:
    spellings: dict[str, list[str]] = {}
    for submission in submissions:
        spellings.setdefault(submission.student.casefold(), []).append(submission.student)
    return [
        f"These ids differ only in letter case, and count as different students: {listed(ids)}."
        for ids in spellings.values()
        if len(ids) > 1
    ]


def _anonymity_warnings(raw_submissions: Sequence[RawSubmission]) -> list[str]:
    nameless = {raw.person.student for raw in raw_submissions if raw.is_anonymous and not raw.person.aliases}
    if not nameless:
        return []
    return [
        f"Canvas is hiding who sent {len(nameless)} of these, as the assignment is graded anonymously. Their ids are "
        "in no gradebook, so these grades cannot be exported and nobody is marked as missing. Turn anonymous grading "
        "off, download again and grade into a new results folder; or give a --roster with Canvas's user_id and "
        "anonymous_id of each student."
    ]


def _wrong_files_warnings(submissions: Sequence[Submission], expected: ExpectedFiles) -> list[str]:
    """Who handed in none of the assignment's files. If that is everyone, it is an error."""
    handed_in = [submission for submission in submissions if not submission.missing]
    students = [one.student for one in handed_in if not (one.files or one.held)]
    if not students:
        return []
    if len(students) > 1 and not any(one.files or one.held for one in submissions):
        raise InputError(
            f"none of the {len(students)} submissions holds a file of {expected.rubric.name} "
            f"({listed(expected.names)}). Check the source, or name another assignment with --assignment."
        )
    return [f"None of the assignment's files was found in the submission of: {listed(students, 20)}."]


def _distinct_paths(sources: Sequence[Path], skip: Sequence[Path]) -> list[Path]:
    paths = list({os.path.abspath(path): path for path in sources}.values())
    if len(paths) <= 1:
        return paths
    # `harness grade *` names the results and the roster too.
    skipped = {path.resolve() for path in skip}
    return [path for path in paths if path.resolve() not in skipped]


def _describe_layouts(found: Sequence[SourceContents]) -> str:
    layouts = [contents.layout for contents in found if contents.layout]
    if len(layouts) > 1 and set(layouts) == {ONE_SUBMISSION}:
        return f"{len(layouts)} submissions"
    return " and ".join(dict.fromkeys(layouts))


def collect(
    sources: Sequence[Path], assignment: Assignment, roster: Path | None = None, skip: Sequence[Path] = ()
) -> Intake:
    """Every student's submission, in the order of the ids. Folders in `skip` are passed over inside a source."""
    expected = ExpectedFiles(assignment)
    enrolment = None
    skip_inside = list(skip)
    if roster:
        enrolment = Enrolment(Roster(roster), assignment.rubric.deadline)
        skip_inside.append(roster)
    paths = _distinct_paths(sources, skip_inside)
    found = read_sources(paths, assignment, expected, enrolment or (), skip_inside)
    raw_submissions = [raw for contents in found for raw in contents.submissions]
    unmatched = [text for contents in found for text in contents.unmatched]
    warnings = [text for contents in found for text in contents.warnings]

    absent: list[Submission] = []
    if enrolment:
        raw_submissions, absent = enrolment.apply(raw_submissions)
        warnings += enrolment.warnings

    submissions = _one_per_student(raw_submissions, expected)
    if len(submissions) <= 1 and all(submission.missing for submission in submissions):
        message = f"there is no submission in {listed(map(str, sources))}. {listed(unmatched, 3)}"
        raise InputError(message.strip())
    warnings += _anonymity_warnings(raw_submissions)
    warnings += _letter_case_warnings(submissions)
    warnings += _wrong_files_warnings(submissions, expected)

    ids = {raw.person.student for raw in raw_submissions}
    submissions += [person for person in absent if person.student not in ids]
    submissions.sort(key=lambda submission: submission.student)
    return Intake(_describe_layouts(found), tuple(submissions), tuple(unmatched), tuple(warnings))
