"""Finds the submissions in the sources that an instructor names."""

import os
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from harness.assignment.model import Assignment
from harness.errors import InputError
from harness.intake.files.archives import TooLarge, archive_stem, is_archive, list_archive, looks_like_archive
from harness.intake.files.expected_files import ExpectedFiles
from harness.intake.files.listing import FileEntry, Unusable, by_first_name, file_entry, list_folder, tidy_name
from harness.intake.files.repair import repair
from harness.intake.lms.downloads import is_lms_name, read_download
from harness.intake.model import Intake, Submission
from harness.intake.raw_submissions import Claim, Reading
from harness.intake.roster.enrol import Enrolment
from harness.intake.roster.roster import Roster
from harness.intake.source_layout import ONE_SUBMISSION, Layouts, Source, allowance, is_class_name, one_submission
from harness.text import listed


def _name(path: Path) -> str:
    path = Path(os.path.abspath(path))  # `.` has a name too, and a link keeps its own.
    is_stored = path.name in ("files", "original") and path.with_name("result.json").is_file()
    return tidy_name(path.parent.name if is_stored else path.name) or "submission"


def _entries(path: Path, skip: Sequence[Path] = ()) -> list[FileEntry]:
    """A folder's contents, or a file by itself."""
    name = _name(path)
    if path.is_dir():
        return list(list_folder(path, name, skip))
    if not path.is_file():
        raise InputError(f"{path}: {'not a file or a folder' if path.exists() else 'no such file or folder'}.")
    entry = file_entry(path, name)
    return [entry.at((f"{name}.zip",)) if not is_archive(name) and looks_like_archive(path) else entry]


def read_submission(source: Path, assignment: Assignment, student: str, skip: Sequence[Path] = ()) -> Submission:
    """Read a folder, an archive or a file as one student's work. It is `missing` if it holds no file at all."""
    return repair(Submission(student), _entries(source, skip), ExpectedFiles(assignment))


def _archive(path: Path, expected: ExpectedFiles, alone: bool) -> Source:
    entry = _entries(path)[0]
    name = archive_stem(entry.path[0])
    try:
        return Source(name, list_archive(path, entry.origin, entry.origin, allowance(name, expected)), entry)
    except TooLarge:
        if is_class_name(name):
            raise InputError(f"{path} is too large to read as a tar. Unpack it, and name the folder.") from None
    except Unusable:
        if alone or is_class_name(name):  # It may be a whole class, which must not be taken for one held student.
            raise
    return Source(name, (), entry)


def _folder(path: Path, assignment: Assignment, skip: Sequence[Path]) -> Source:
    if path.resolve() in map(Path.resolve, assignment.private_folders):
        raise InputError(f"{path} is the assignment's own folder. Name the submissions, or its reference folder.")
    return Source(_name(path), _entries(path, [*skip, *assignment.private_folders]))


def _loose(paths: Sequence[Path], expected: ExpectedFiles, known: Container[str]) -> Reading | None:
    """Several things from one download, as `harness grade submissions/*` names them."""
    entries = []
    for path in paths:
        name, found = _name(path), _entries(path)
        entries += [FileEntry((name,), name), *(e.at((name, *e.path)) for e in found)] if path.is_dir() else found
    return read_download(by_first_name(entries), expected, known)


def _single_files(folder: Path, paths: Sequence[Path], expected: ExpectedFiles, are_strays: bool) -> Reading:
    """Files of one folder, named one by one."""
    entries = [entry for path in paths for entry in _entries(path)]
    if not are_strays and any(expected.locate_student_file(entry.path) for entry in entries):
        return one_submission(Source(_name(folder), entries))
    reason = f"it is not a folder, an archive or a whole submission ({listed(expected.names)})."
    return Reading("", unmatched=[f"{entry.origin}: {reason}" for entry in entries])


def _read(
    paths: Sequence[Path], assignment: Assignment, expected: ExpectedFiles, known: Container[str], skip: Sequence[Path]
) -> list[Reading]:
    readings = []
    if download := _loose([path for path in paths if is_lms_name(_name(path))], expected, known):
        readings.append(download)
    sources = []
    files: dict[Path, list[Path]] = {}
    for path in paths:
        if download and is_lms_name(_name(path)):
            continue
        if path.is_dir():
            sources.append(_folder(path, assignment, skip))
        elif is_archive(_entries(path)[0].path[0]):
            sources.append(_archive(path, expected, alone=len(paths) == 1))
        else:
            files.setdefault(path.parent, []).append(path)
    layouts = Layouts(expected, known)
    found = [layouts.read(source) for source in sources]
    if any(reading.layout == ONE_SUBMISSION for reading in found):
        found = [layouts.read(s, True) if len(r.claims) == 1 else r for s, r in zip(sources, found, strict=True)]
    for folder, named in files.items():
        beside_others = sum(path.parent == folder for path in paths) > len(named)
        found.append(_single_files(folder, named, expected, beside_others))
    return readings + found


def _is_later(one: Claim, other: Claim) -> bool:
    first, second = one.person.submitted_at, other.person.submitted_at
    if first and second and first != second and (first.tzinfo is None) == (second.tzinfo is None):
        return first > second
    return one.serial > other.serial > 0


def _settle(claims: Sequence[Claim], expected: ExpectedFiles) -> Submission:
    """One submission from all that bear one id: the latest if the LMS says which that is, else they must agree."""
    latest = [claim for claim in claims if not any(_is_later(other, claim) for other in claims)] or list(claims)
    versions = [repair(claim.person, claim.entries, expected) for claim in latest]
    first, *others = [version for version in versions if not version.missing] or versions
    if any((other.files, other.held) != (first.files, first.held) for other in others):
        places = [claim.entries[0].origin if claim.entries else claim.origin for claim in latest]
        reason = f"There are {len(latest)} different submissions with this id, and none is known to be the latest"
        return replace(latest[0].person, held=f"{reason}: {listed(places)}.")
    if len(latest) < len(claims):
        return replace(first, notes=(f"This is the latest of {len(claims)} submissions.", *first.notes))
    return first


def _warnings(submissions: Sequence[Submission], expected: ExpectedFiles) -> list[str]:
    spellings: dict[str, list[str]] = {}
    for submission in submissions:
        spellings.setdefault(submission.student.casefold(), []).append(submission.student)
    alike = [ids for ids in spellings.values() if len(ids) > 1]
    warnings = [f"These ids differ only in letter case, and count as different students: {listed(i)}." for i in alike]
    if bare := [s.student for s in submissions if not (s.files or s.held or s.missing)]:
        if len(bare) > 1 and not any(s.files or s.held for s in submissions):
            raise InputError(
                f"none of the {len(bare)} submissions holds a file of {expected.rubric.name} "
                f"({listed(expected.names)}). Check the source, or name another assignment with --assignment."
            )
        warnings.append(f"None of the assignment's files was found in the submission of: {listed(bare, 20)}.")
    return warnings


def collect(
    sources: Sequence[Path], assignment: Assignment, roster: Path | None = None, skip: Sequence[Path] = ()
) -> Intake:
    """Every student's submission, in the order of the ids. Folders in `skip` are passed over inside a source."""
    expected = ExpectedFiles(assignment)
    enrolment = Enrolment(Roster(roster), assignment.rubric.deadline is not None) if roster else None
    paths = list({os.path.abspath(path): path for path in sources}.values())
    if len(paths) > 1:  # `harness grade *` names the results and the roster too.
        paths = [path for path in paths if path.resolve() not in {other.resolve() for other in skip}]
    readings = _read(paths, assignment, expected, enrolment or (), [*skip, *([roster] if roster else [])])
    claims = [claim for reading in readings for claim in reading.claims]
    unmatched = [text for reading in readings for text in reading.unmatched]
    warnings = [text for reading in readings for text in reading.warnings]
    missing: list[Submission] = []
    if enrolment:
        claims, missing = enrolment.apply(claims)
        warnings += enrolment.warnings
    by_id: dict[str, list[Claim]] = {}
    for claim in claims:
        by_id.setdefault(claim.person.student, []).append(claim)
    found = [_settle(theirs, expected) for theirs in by_id.values()]
    if all(submission.missing for submission in found) and len(found) < 2:
        raise InputError(f"there is no submission in {listed(map(str, sources))}. {listed(unmatched, 3)}".strip())
    warnings += _warnings(found, expected)
    everyone = sorted([*found, *(s for s in missing if s.student not in by_id)], key=lambda s: s.student)
    layouts = [reading.layout for reading in readings if reading.layout]
    layout = (
        f"{len(layouts)} submissions"
        if layouts.count(ONE_SUBMISSION) == len(layouts) > 1
        else " and ".join(dict.fromkeys(layouts))
    )
    return Intake(layout, tuple(everyone), tuple(unmatched), tuple(warnings))
