"""How new submissions and mended copies join the work that a results folder already holds. Pure."""

import dataclasses
import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from datetime import tzinfo

from msgspec.structs import replace

from harness.errors import InputError
from harness.intake.model import Submission
from harness.results import json_files
from harness.results.wording import format_time
from harness.results.work import MendedCopy, Work
from harness.text import without_invisible


def receive(
    known: Mapping[str, Work],
    submissions: Sequence[Submission],
    zone: tzinfo | None = None,
    late_uploads: Container[str] = (),
) -> tuple[dict[str, Work], list[str]]:
    """The work of each student in `submissions` as it now stands, and warnings. `zone` is that of naive times.

    The students in `late_uploads` have a late upload to the server stored. Older work replaces that, and the server
    then weighs the two.
    """
    submissions = [_storable(submission) for submission in submissions]
    same_as = known_by_another_id({student: work.submission for student, work in known.items()}, submissions)
    works = {}
    warnings = []
    for new in submissions:
        student = same_as.get(new.student, new.student)
        if student not in known:
            works[student] = Work(submission=new)
            continue
        old = known[student].submission
        if student != new.student and new.student not in old.aliases:
            warnings.append(f"'{new.student}' was taken to be '{student}', who is already in these results.")
        if new.missing:
            chosen = old
        elif student not in late_uploads and (warning := _warning_if_older(new, old, zone)):
            warnings.append(warning)
            chosen = old
        else:
            chosen = _with_known_time(new, old)
        aliases = dict.fromkeys(alias for alias in (*old.aliases, *new.aliases, new.student) if alias != student)
        name = _fuller_name(new.name, old.name)
        chosen = dataclasses.replace(chosen, student=student, name=name, aliases=tuple(aliases))
        works[student] = replace(known[student], submission=_with_known_partners(chosen, new, old))
    return works, warnings


def with_submission(work: Work | None, submission: Submission) -> Work:
    """The student's work with this submission, whatever it held before. Their ids and any mended copy stay."""
    submission = _storable(submission)
    if work is None:
        return Work(submission=submission)
    known = work.submission
    submission = dataclasses.replace(submission, name=known.name, aliases=known.aliases, group=known.group)
    return replace(work, submission=submission)


def _storable(submission: Submission) -> Submission:
    """The submission as it will be read back, so that an unchanged one compares equal."""
    student = submission.student.encode("utf-8", "backslashreplace").decode()  # A file name need not be valid text.
    return json_files.decode(
        json_files.encode(dataclasses.replace(submission, student=student, origins={})), Submission
    )


def known_by_another_id(known: Mapping[str, Submission], arrivals: Sequence[Submission]) -> dict[str, str]:
    """Match ids such as a login and an LMS's number, where a roster has tied them together beyond doubt."""
    arriving = {new.student for new in arrivals}
    absent: dict[str, set[str]] = {}  # The known students who are not arriving, by each of their ids.
    for student, old in known.items():
        if student in arriving:
            continue
        for label in (student, *old.aliases):
            absent.setdefault(without_invisible(label).casefold(), set()).add(student)
    matches = {}
    for new in arrivals:
        if new.student in known:
            continue
        found: set[str] = set()
        for label in (new.student, *new.aliases):
            found |= absent.get(without_invisible(label).casefold(), set())
        found = {student for student in found if _may_be_one_person(new, known[student])}
        if len(found) == 1:
            matches[new.student] = found.pop()
    claims = Counter(matches.values())
    return {new: old for new, old in matches.items() if claims[old] == 1}


def _may_be_one_person(new: Submission, old: Submission) -> bool:
    if without_invisible(new.student) == without_invisible(old.student):
        return True
    if not new.aliases and not old.aliases:
        return False  # Folders named Ada and ada are two students.
    # One student's number in the LMS can be another's number at the registry.
    new_words = set(re.findall(r"\w+", new.name.casefold()))
    old_words = set(re.findall(r"\w+", old.name.casefold()))
    if len(new_words) < 2 or len(old_words) < 2:
        return True
    return new_words <= old_words or old_words <= new_words


def _warning_if_older(new: Submission, old: Submission, zone: tzinfo | None) -> str:
    new_time = new.submitted_at
    old_time = old.submitted_at
    if old.missing or new_time is None or old_time is None or new.files == old.files:
        return ""
    new_time = new_time.replace(tzinfo=new_time.tzinfo or zone)
    old_time = old_time.replace(tzinfo=old_time.tzinfo or zone)
    if (new_time.tzinfo is None) != (old_time.tzinfo is None) or new_time >= old_time:
        return ""
    return (
        f"{old.student}: kept the submission of {format_time(old_time)}, "
        f"which is newer than this one of {format_time(new_time)}. "
        "To use the older one, delete the student's folder in the results and grade again."
    )


def _with_known_time(new: Submission, old: Submission) -> Submission:
    """The same files, given again without the roster or outside the download, are as late as they were."""
    if old.missing or new.submitted_at is not None or new.files != old.files:
        return new
    marked_late = new.marked_late or old.marked_late
    timed = dataclasses.replace(new, submitted_at=old.submitted_at, time_is_from_roster=old.time_is_from_roster)
    return dataclasses.replace(timed, marked_late=marked_late, receipt=old.receipt)


def _with_known_partners(chosen: Submission, new: Submission, old: Submission) -> Submission:
    """Work that is given again without the roster, or outside the download, is still that of the same group."""
    group = new.group
    if group is None:
        group = old.group
    return dataclasses.replace(chosen, partners=new.partners or old.partners, group=group)


def _fuller_name(new: str, old: str) -> str:
    # Canvas's file names give "quillada" for the roster's "Quill, Ada".
    is_squashed = len(old.split()) > 1 and len(new.split()) == 1
    if not new or is_squashed:
        return old
    return new


def mend(work: Work, copy: Submission) -> Work:
    """Lay the copy's files over the student's, so it need hold only those that were edited."""
    student = work.submission.student
    original = work.submission.files
    if copy.held:
        raise InputError(f"the mended copy cannot be used: {copy.held}")
    if not copy.files:
        raise InputError("the mended copy holds none of the files that students submit.")
    has_current_copy = work.mend and work.mend.of == work.original_fingerprint
    base = work.files if has_current_copy else original
    files = {**base, **_storable(copy).files}
    changed = tuple(sorted(name for name in files if files[name] != original.get(name)))
    if not changed and not work.submission.held:
        advice = f"To go back to them, use --unmend {student}." if work.mend else "Was the change saved?"
        raise InputError(f"the mended copy is the same as the files that '{student}' submitted. {advice}")
    return replace(work, mend=MendedCopy(files=files, changed=changed, of=work.original_fingerprint))


def unmend(work: Work) -> Work:
    if work.mend is None:
        raise InputError(f"'{work.submission.student}' has no mended copy to withdraw.")
    return replace(work, mend=None)
