"""Values and text as a failure shows them: short, and the same on every run."""

import re

from harness.text import encodable, shorten_middle

_LONGEST = 400
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_SCRATCH_FOLDER = re.compile(r"[^\s'\"(]*harness-\w+[/\\]+tmp\w+[/\\]+(?:reference[/\\]+)?")


def tidy_text(text: str, longest: int = _LONGEST) -> str:
    """The text shortened, and without the memory addresses and scratch folders that differ from run to run."""
    text = shorten_middle(text, longest)
    text = _ADDRESS.sub("", text)
    text = _SCRATCH_FOLDER.sub("", text)
    return encodable(text)


def describe_value(value: object) -> str:
    """The value's `repr`, tidied. It never raises."""
    try:
        return tidy_text(repr(value))
    except BaseException:  # A student's __repr__ can do anything.
        return f"<{type(value).__name__} object>"
