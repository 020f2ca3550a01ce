"""The records of one test's result. Test processes make them, and result.json stores them."""

import enum

from msgspec import Struct

# The first line of a failure's calls on a notebook, up to that notebook's name.
IN_A_NEW_CELL = "# In a new cell at the end of "


class Record(Struct, frozen=True, kw_only=True):
    """A stored record. Fields may be added, with defaults, but never renamed or removed."""


class Verdict(enum.Enum):
    """How one test ended."""

    PASSED = "passed"
    FAILED = "failed"
    TIMED_OUT = "timed out"
    CRASHED = "crashed"  # The process ended, or went past its memory or output limit.


class Failure(Record, frozen=True, kw_only=True):
    """Why a test did not pass. Any field may be empty, and any may hold text that a student chose."""

    message: str = ""
    case: str = ""  # The id of the first failing case of a parametrized test.
    call: str = ""  # One call on each line: those that led up to the failure, then the last one.
    expected: str = ""
    actual: str = ""
    diff: str = ""  # The first differences between long or nested values, on several lines.
    where: str = ""  # In the student's code: "deck.py, line 12".
    code: str = ""  # That line's text.
    callers: str = ""  # The student's lines that led to that one, each with its text, from the outermost.
    output: str = ""  # What the student's code printed.

    @property
    def last_call(self) -> str:
        return self.call.rpartition("\n")[2]
