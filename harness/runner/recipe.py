"""A recipe: the Python statements that may bring a failure about again, from which its listed calls are chosen.

The test process writes one for each failure. The grader then tries them out (see runner/confirmation.py).
"""

import enum
import re

from msgspec import Struct

# A variable gets its final name only once the statements are chosen. Until then it is a stem and a number, set off by
# a character that no Python source contains.
PLACEHOLDER = re.compile("\0(\\w+) \\d+\0")
PRINTED_REMARK = "The test checks what your code prints."


def placeholder(stem: str, number: int) -> str:
    return f"\0{stem} {number}\0"


def placeholders_in(code: str) -> list[str]:
    return [found[0] for found in PLACEHOLDER.finditer(code)]


class Role(enum.Enum):
    """What a statement is there for."""

    CALL = "call"  # One call across the bridge, or a change that the test made.
    DEFINITION = "definition"  # It only names a value, and is left out unless another statement uses that name.
    SOURCE = "source"  # It is taken from the test's own text.
    SEED = "seed"  # It seeds `random`.
    COMMAND = "command"  # It is for a shell, not for Python.


class Statement(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One step of a recipe."""

    code: str
    role: Role = Role.CALL
    target: str = ""  # The placeholder to which the code's value is assigned, if anything uses it.
    imports: tuple[str, ...] = ()  # Whole statements.
    typed: tuple[str, ...] = ()  # What each read of standard input gave.
    raises: bool = False  # The test caught the exception.
    comment: str = ""
    builds_object: bool = False  # It calls one of the student's classes.
    is_from_earlier_test: bool = False
    is_complete: bool = True  # Otherwise a value in it cannot be written as Python.

    @property
    def can_be_run(self) -> bool:
        return self.is_complete and self.role is not Role.COMMAND


class Effect(enum.Enum):
    """The way in which a listing's last line shows the failure."""

    RETURNS = "returns"
    RAISES = "raises"
    PRINTS = "prints"
    UNCHECKED = "unchecked"  # It cannot be tried out.


class LastLine(Struct, frozen=True, kw_only=True):
    """One way to end the listed calls, and what it must do if they are true."""

    statement: Statement
    effect: Effect
    text: str | None = None  # The value, exception or output. None stands for any.
    after: int  # How many of the recipe's statements come before it.
    related: frozenset[int]  # The positions of those that it seems to need.
    settings: frozenset[int] = frozenset()  # Those of them that only set something up, perhaps for another test.
    comments: dict[int, str] = {}  # By position: what a statement returned, where that helps.
    remark: str = ""  # For the message, if the line does not give the actual value itself.


class Recipe(Struct, frozen=True, kw_only=True):
    """All the statements that a failure may need, and the ways to end them, the best first."""

    statements: list[Statement]
    last_lines: list[LastLine]
    message: str = ""  # The failure's, without any last line's remark.
