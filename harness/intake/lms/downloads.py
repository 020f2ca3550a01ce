"""Recognises an LMS's download by the names in it, and finds each student's latest attempt."""

from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import datetime

from harness.intake.files.archives import is_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import EntriesByName, FileEntry, is_folder
from harness.intake.lms import gradescope
from harness.intake.lms.base import Lms, ParsedName, ParsedNames
from harness.intake.lms.blackboard import Blackboard
from harness.intake.lms.brightspace import Brightspace
from harness.intake.lms.canvas import Canvas
from harness.intake.lms.moodle import Moodle
from harness.intake.raw_submissions import RawSubmission, SourceContents
from harness.text import listed

# The earlier one wins a tie. Canvas's pattern is the loosest, so it comes last.
SYSTEMS: tuple[Lms, ...] = (Moodle(), Brightspace(), Blackboard(), Canvas())

_LONGEST_NAME = 1000


def is_lms_name(name: str) -> bool:
    """Whether any LMS could have given a file or folder this name."""
    return len(name) < _LONGEST_NAME and any(lms.parse_name(name) for lms in SYSTEMS)


def _parse_names(lms: Lms, children: EntriesByName, on_roster: Container[str]) -> ParsedNames:
    parsed = {}
    for name, entries in children.items():
        if len(name) >= _LONGEST_NAME or (not lms.has_folders and is_folder(entries)):
            continue
        if one := lms.parse_name(name, on_roster):
            parsed[name] = one
    return parsed


def _student_files(parsed: ParsedNames, children: EntriesByName) -> list[FileEntry]:
    return [entry for name, one in parsed.items() for entry in one.student_files(children[name])]


def _left_behind(earlier: Sequence[FileEntry], latest: Sequence[FileEntry], expected: ExpectedFiles) -> list[str]:
    """The expected files that only an earlier attempt has, as far as the names show."""
    if any(is_archive(entry.path[-1]) for entry in latest):
        return []
    return sorted(expected.targets(earlier) - expected.targets(latest))


def _latest_attempt(lms: Lms, parsed: ParsedNames, children: EntriesByName, expected: ExpectedFiles) -> RawSubmission:
    """The latest attempt among one student's names. Files of different attempts are never mixed."""
    newest = max(parsed.values(), key=lambda one: one.time or datetime.min)
    latest = {name: one for name, one in parsed.items() if one.attempt == newest.attempt}
    earlier = {name: one for name, one in parsed.items() if name not in latest}
    entries = _student_files(latest, children)
    attempts = {one.attempt: one.time for one in parsed.values()}

    notes = []
    held = ""
    if earlier and None in attempts.values():
        held = f"The dates of the attempts cannot be read, so the latest is unknown: {listed(attempts)}."
    elif earlier:
        notes.append(f"This is the latest of {len(attempts)} attempts, made {newest.time}.")
        if left_behind := _left_behind(_student_files(earlier, children), entries, expected):
            notes.append(f"Only an earlier attempt, which was not graded, has {listed(left_behind)}.")
    if not any(one.is_work for one in latest.values()):
        held = f"No file was handed in, only text, a link or a comment: {listed(latest)}."

    person = replace(
        lms.person(newest),
        notes=tuple(notes),
        held=held,
        submitted_at=newest.time,
        marked_late=any(one.late for one in latest.values()),
    )
    return RawSubmission(
        person,
        entries,
        origin=next(iter(latest)),
        upload_number=max(one.upload_number for one in parsed.values()),
        possible_groups=lms.possible_groups(newest),
        may_be_group_id=lms.groups_have_ids,
        is_of_default_group=newest.is_of_default_group,
        is_anonymous=newest.is_anonymous,
    )


def _read_as(lms: Lms, parsed: ParsedNames, children: EntriesByName, expected: ExpectedFiles) -> SourceContents:
    found = SourceContents(f"a {lms.name} download")
    by_student: dict[str, dict[str, ParsedName]] = {}
    for name, entries in children.items():
        if name in parsed:
            by_student.setdefault(parsed[name].student, {})[name] = parsed[name]
        elif name not in lms.own_files:
            found.add_unmatched(entries, f"its name is not in {lms.name}'s form, so it does not say whose it is.")
    for theirs in by_student.values():
        found.submissions.append(_latest_attempt(lms, theirs, children, expected))
    undated = [raw.origin for raw in found.submissions if raw.person.submitted_at is None]
    if undated and lms.names_have_dates and expected.rubric.deadline:
        found.warnings.append(f"The date cannot be read, so lateness is unknown, in: {listed(undated)}.")
    return found


def read_download(children: EntriesByName, expected: ExpectedFiles, on_roster: Container[str]) -> SourceContents | None:
    """The submissions among these top-level files and folders, or None if they are not an LMS's download."""
    if export := gradescope.read_export(children):
        return export
    fitting: dict[Lms, ParsedNames] = {}
    for lms in SYSTEMS:
        parsed = _parse_names(lms, children, on_roster)
        if parsed and lms.is_download(parsed, children, expected):
            fitting[lms] = parsed
    if not fitting:
        return None
    # A student can give a file a name in another system's form, so the system that explains the most is taken.
    best = max(fitting, key=lambda lms: len(fitting[lms]))
    parsed = best.refine(fitting[best], children, on_roster)
    return _read_as(best, parsed, children, expected)
