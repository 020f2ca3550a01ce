"""Students' text made fit for HTML and XML: nothing invisible, nothing illegal, and not too much of it."""

from harness.records import Failure
from harness.text import keep_both_ends, printable

_MAX_LINES = 60
_MAX_CHARACTERS = 4000


def readable(text: str) -> str:
    """Spell out control characters, reordering marks and lone surrogates. Line breaks stay. Markup is not escaped."""
    if text.isprintable():
        return text
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join(printable(line.expandtabs(4)) for line in lines)


def abridged(text: str) -> str:
    """Both ends of a long text, since the last call or the last output often matters most."""
    return keep_both_ends(text, _MAX_LINES, _MAX_CHARACTERS)


def failure_facts(failure: Failure) -> list[tuple[str, str]]:
    """A label and a text for each thing that is known about a failure, apart from its message."""
    facts = [
        ("Case", failure.case),
        ("Calls" if "\n" in failure.call else "Call", failure.call),
        ("Expected", failure.expected),
        ("Actual", failure.actual),
        ("Diff", failure.diff),
        ("Where", failure.where),
        ("Code", failure.code),
        ("Printed", failure.output.rstrip("\n")),
    ]
    return [(label, abridged(text)) for label, text in facts if text]
