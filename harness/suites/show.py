"""Values and text as a failure shows them: short, and the same on every run."""

import re

from harness.bridge.messages import clean

_LONGEST = 400
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_SCRATCH = re.compile(r"[^\s'\"(]*harness-\w+[/\\]+tmp\w+[/\\]+(?:reference[/\\]+)?")


def shorten(text: str, longest: int = _LONGEST) -> str:
    if len(text) > longest:
        text = f"{text[: longest * 3 // 4]} ... ({len(text) - longest} characters cut) ... {text[-longest // 4 :]}"
    return clean(_SCRATCH.sub("", _ADDRESS.sub("", text)))


def show(value: object) -> str:
    try:
        return shorten(repr(value))
    except BaseException:  # A student's __repr__ can do anything.
        return f"<{type(value).__name__} object>"
