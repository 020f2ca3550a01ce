"""Writes a handout to a folder. An earlier handout is replaced only if nobody has worked in it."""

import shutil
from pathlib import Path

import msgspec

from harness.assignment.bundled import EXAMPLE_CLASS
from harness.assignment.model import (
    HANDOUT_GRADER_FOLDER,
    HANDOUT_RECORD,
    RECORDINGS_FOLDER,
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


class HandoutRecord(msgspec.Struct):
    """What a handout held when it was written. The next `handout` and the students' `check` both read it."""

    format: int
    files: dict[str, str] = {}  # The fingerprint of each file as it was written.


def write_handout(assignment: Assignment, files: Files, out: Path) -> None:
    _check_place(assignment, out)
    present = read_files(out)
    written = _written_before(out, present.pop(_RECORD, None))
    foreign = [
        name for name, data in present.items() if written.get(name) != fingerprint(data) and files.get(name) != data
    ]
    if foreign:
        raise InputError(
            f"{out} holds work that is not from an untouched handout: {listed(foreign, most=3)}. "
            "Nothing was written. Give a new or empty folder as --out."
        )
    for name in present.keys() - files.keys():
        (out / name).unlink()
    for cache in [*out.glob("__pycache__"), *out.glob("[!.]*/**/__pycache__")]:  # It may hold a solution, compiled.
        shutil.rmtree(cache)
    for name, data in files.items():
        write_atomically(out / name, data)
    record = HandoutRecord(_FORMAT, {name: fingerprint(data) for name, data in sorted(files.items())})
    write_atomically(out / _RECORD, msgspec.json.format(msgspec.json.encode(record)) + b"\n")


def _check_place(assignment: Assignment, out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give a new or empty folder as --out.")
    if assignment.root.is_relative_to(out.resolve()):
        raise InputError(f"{out} holds the assignment itself. Give a new or empty folder as --out.")
    suites = [suite.folder for suite in assignment.rubric.suites]
    for folder in ["reference", STARTER_FOLDER, EXAMPLE_CLASS, RECORDINGS_FOLDER, *suites]:
        if out.resolve().is_relative_to(assignment.root / folder):
            raise InputError(f"{out} lies in the assignment's {folder}/. Give a folder outside it as --out.")


def _written_before(out: Path, data: bytes | None) -> dict[str, str]:
    if data is None:
        return {}
    try:
        record = msgspec.json.decode(data, type=HandoutRecord)
    except msgspec.DecodeError:
        raise InputError(f"{out / _RECORD} cannot be read. Give a new or empty folder as --out.") from None
    if record.format > _FORMAT:
        raise InputError(f"{out} was written by a newer harness. Upgrade, or give a new folder as --out.")
    return record.files
