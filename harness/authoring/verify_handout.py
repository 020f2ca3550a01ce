"""The step of `harness verify` that makes the handout in memory, to say now what `harness handout` would refuse."""

from harness.assignment.model import Assignment
from harness.authoring.handout import LeakError, handout_files, notes_on_given_code
from harness.authoring.verify_check import Check
from harness.errors import InputError

_REFUSED = "`harness handout` would refuse this assignment:"


def check_handout(assignment: Assignment) -> Check:
    try:
        handout_files(assignment)
    except LeakError as error:
        return Check(False, _REFUSED, (*error.leaks, error.advice))
    except InputError as error:
        return Check(False, _REFUSED, (str(error),))
    return Check(True, "The handout holds no secret that a search finds.", tuple(notes_on_given_code(assignment)))
