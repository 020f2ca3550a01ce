"""The checks of the last `harness verify`, kept in the assignment's folder for as long as nothing changes."""

import contextlib
import importlib.metadata
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from harness.assignment.model import BUG_SET_FILE, Assignment
from harness.authoring.last_verify import CACHE_FOLDER, write_cache_file
from harness.authoring.verify import verify
from harness.authoring.verify_bug_set import Progress
from harness.authoring.verify_check import Check
from harness.errors import HarnessError
from harness.fingerprint import file_fingerprint, fingerprint, with_exact_data
from harness.grading.assignment_grader import shortcuts_are_on
from harness.grading.keys import engine_key
from harness.grading.submission_grader import SubmissionGrader

FORMAT = 1
_CACHE_FILE = "verify.json"


class _StoredRun(Struct, frozen=True):
    """The content of the cache file."""

    format: int
    key: str  # See `_inputs_key`.
    bug_set: str  # The fingerprint of bug_set.json, as the run left it.
    outside_files: dict[str, str]  # The fingerprint of each file that the suites read outside the assignment.
    checks: tuple[Check, ...]


def cached_checks(assignment: Assignment) -> tuple[Check, ...] | None:
    """The last run's checks, or None if anything has changed since or the cache cannot be read."""
    try:
        stored = msgspec.json.decode(_cache_file(assignment).read_bytes(), type=_StoredRun)
    except (OSError, msgspec.MsgspecError, UnicodeError):
        return None
    if stored.format != FORMAT or stored.key != _inputs_key(assignment):
        return None
    if stored.bug_set != _bug_set_fingerprint(assignment):
        return None
    if any(file_fingerprint(path) != digest for path, digest in stored.outside_files.items()):
        return None
    return stored.checks


def verify_and_cache(assignment: Assignment, progress: Progress) -> Iterator[Check]:
    """Make every check, and cache them once the last is made. An error or an interrupt leaves no cache."""
    with contextlib.suppress(OSError):
        _cache_file(assignment).unlink()
    key = _inputs_key(assignment)
    outside_files = _outside_files(assignment)
    checks = []
    for check in verify(assignment, progress):
        checks.append(check)
        yield check

    if outside_files is None or not all(check.may_be_cached for check in checks):
        return
    if key != _inputs_key(assignment):  # It was edited meanwhile, so we cannot tell which version was checked.
        return
    stored = _StoredRun(
        format=FORMAT,
        key=key,
        bug_set=_bug_set_fingerprint(assignment),
        outside_files=outside_files,
        checks=tuple(checks),
    )
    _save(_cache_file(assignment), stored)


def _cache_file(assignment: Assignment) -> Path:
    return assignment.root / CACHE_FOLDER / _CACHE_FILE


def _save(path: Path, stored: _StoredRun) -> None:
    with contextlib.suppress(UnicodeError):
        write_cache_file(path, msgspec.json.encode(stored))


def _inputs_key(assignment: Assignment) -> str:
    """A fingerprint of the assignment and the software. It leaves out bug_set.json, which the run itself writes."""
    files = dict(assignment.with_snapshot().snapshot or {})
    files |= assignment.read([assignment.sources_folder.name])
    files.pop(BUG_SET_FILE, None)
    return fingerprint(
        engine_key(assignment.rubric, shortcuts_are_on()),
        repr(_installed_libraries()),
        str(assignment.root),  # A copy of the folder may be on another machine.
        repr(assignment.rubric),
        with_exact_data(files),
    )


def _installed_libraries() -> list[str]:
    """Every library with its version: some make the mutants, and a suite may import any."""
    return sorted({f"{library.name} {library.version}" for library in importlib.metadata.distributions()})


def _bug_set_fingerprint(assignment: Assignment) -> str:
    return file_fingerprint(str(assignment.root / BUG_SET_FILE))


def _outside_files(assignment: Assignment) -> dict[str, str] | None:
    """The fingerprints of the files that the suites read outside the assignment, found by running them.

    None if a suite does not pass. `verify` then says why.
    """
    files: dict[str, str] = {}
    try:
        with SubmissionGrader(assignment.with_snapshot(), (), None, shortcuts_are_on()) as grader:
            for rule in assignment.rubric.suites:
                files |= grader.record(rule.name).outside_files
    except HarnessError:
        return None
    return files
