"""Writes a handout to a folder. An earlier handout is replaced only if nobody has worked in it."""

import shutil
from pathlib import Path

import msgspec

from harness.assignment.bundled import EXAMPLE_CLASS
from harness.assignment.model import (
    HANDOUT_GRADER_FOLDER,
    HANDOUT_RECORD,
    RECORDINGS_FOLDER,
    REFERENCE_FOLDER,
    STARTER_FOLDER,
    Assignment,
)
from harness.atomic import write_atomically
from harness.errors import InputError
from harness.files import Files, read_files
from harness.fingerprint import fingerprint
from harness.text import listed

_RECORD = f"{HANDOUT_GRADER_FOLDER}/{HANDOUT_RECORD}"
_FORMAT = 1


class HandoutRecord(msgspec.Struct, omit_defaults=True):
    """What a handout held when it was written. The next `handout` and the students' `check` both read it."""

    format: int
    files: dict[str, str] = {}  # The fingerprint of each file as it was written.
    served_as: str = ""  # If it came from the server, the assignment's folder in the course.


def write_handout(assignment: Assignment, files: Files, out: Path) -> None:
    """Make `out` hold these files and their record. Raises InputError if that would lose anyone's work."""
    _check_place(assignment, out)
    present = read_files(out)
    record_data = present.pop(_RECORD, None)
    _refuse_other_work(out, present, files, _recorded_fingerprints(out, record_data))
    for name in present.keys() - files.keys():
        (out / name).unlink()
    _delete_caches(out)
    for name, data in with_record(files).items():
        write_atomically(out / name, data)


def with_record(files: Files, served_as: str = "") -> dict[str, bytes]:
    """A handout's files, and last its record of them."""
    fingerprints = {name: fingerprint(data) for name, data in sorted(files.items())}
    record = msgspec.json.encode(HandoutRecord(_FORMAT, fingerprints, served_as))
    return {**files, _RECORD: msgspec.json.format(record) + b"\n"}


def _refuse_other_work(out: Path, present: Files, new_files: Files, recorded: dict[str, str]) -> None:
    """Raise InputError if a file in the folder is neither the earlier handout's nor the new one's."""
    other_work = []
    for name, data in present.items():
        is_untouched = recorded.get(name) == fingerprint(data)
        if not is_untouched and new_files.get(name) != data:
            other_work.append(name)
    if other_work:
        raise InputError(
            f"{out} holds work that is not from an untouched handout: {listed(other_work, most=3)}. "
            "Nothing was written. Give a new or empty folder as --out."
        )


def _delete_caches(out: Path) -> None:
    """Delete Python's caches outside hidden folders, since one may hold a solution, compiled."""
    caches = [*out.glob("__pycache__"), *out.glob("[!.]*/**/__pycache__")]
    for cache in caches:
        shutil.rmtree(cache)


def _check_place(assignment: Assignment, out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a new or empty folder as --out.")
    if assignment.root.is_relative_to(out.resolve()):
        raise InputError(f"{out} holds the assignment itself. Give a new or empty folder as --out.")
    suites = [suite.folder for suite in assignment.rubric.suites]
    for folder in [REFERENCE_FOLDER, STARTER_FOLDER, EXAMPLE_CLASS, RECORDINGS_FOLDER, *suites]:
        if out.resolve().is_relative_to(assignment.root / folder):
            raise InputError(f"{out} lies in the assignment's {folder}/. Give a folder outside it as --out.")


def _recorded_fingerprints(out: Path, data: bytes | None) -> dict[str, str]:
    """Those in an earlier handout's record, given its content. There are none if it has no record."""
    if data is None:
        return {}
    try:
        record = msgspec.json.decode(data, type=HandoutRecord)
    except msgspec.DecodeError:
        raise InputError(f"{out / _RECORD} cannot be read. Give a new or empty folder as --out.") from None
    if record.format > _FORMAT:
        raise InputError(f"{out} was written by a newer harness. Upgrade, or give a new folder as --out.")
    return record.files
