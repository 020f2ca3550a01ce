"""The faults that `harness learn` has found in classes: learned_bugs.json, beside the rubric."""

import msgspec
from msgspec import Struct

from harness.assignment.model import LEARNED_FILE, Assignment
from harness.atomic import write_atomically
from harness.errors import InputError
from harness.parts.student_tests.bug_set import LearnedCode

FORMAT = 1


class LearnedFault(Struct, frozen=True):
    """One behaviour that students' programs have had, with one such program."""

    file: str
    function: str  # That of the reference to which the fault belongs.
    code: LearnedCode
    students: tuple[str, ...]  # A digest for each who had it, so that nobody is counted twice.


class _Header(Struct):
    """What every format of the file has."""

    format: int


class _Content(_Header):
    """The content of the file."""

    faults: tuple[LearnedFault, ...]


def load_learned_faults(assignment: Assignment) -> tuple[LearnedFault, ...]:
    """All that have been learned, which may be none. Raises InputError if the file cannot be read."""
    path = assignment.root / LEARNED_FILE
    data = assignment.read([LEARNED_FILE]).get(LEARNED_FILE)
    if data is None:
        return ()
    try:
        text = data.decode("utf-8-sig")
        stored_format = msgspec.json.decode(text, type=_Header).format
        if stored_format > FORMAT:
            raise InputError(f"{path} has format {stored_format}, from a newer harness. Upgrade the harness.")
        return msgspec.json.decode(text, type=_Content).faults
    except (msgspec.MsgspecError, UnicodeError) as error:
        advice = "Restore it, or delete it and run `harness learn` again."
        raise InputError(f"{path} cannot be read ({error}). {advice}") from None


def save_learned_faults(assignment: Assignment, faults: tuple[LearnedFault, ...]) -> None:
    data = msgspec.json.format(msgspec.json.encode(_Content(FORMAT, faults)), indent=1)
    write_atomically(assignment.root / LEARNED_FILE, data + b"\n")
