"""Students' text made fit for HTML and XML: nothing invisible, nothing illegal, and not too much of it."""

import re

from markupsafe import Markup, escape

from harness.records import Failure
from harness.text import keep_both_ends, printable, show_odd_spaces

_MAX_LINES = 60
_MAX_CHARACTERS = 4000
_MAX_CALL_CHARACTERS = 20_000  # With a call left out, the rest may give another result.
_BACKQUOTED = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


def readable(text: str) -> str:
    """Spell out control characters, reordering marks and lone surrogates. Line breaks stay. Markup is not escaped."""
    if text.isprintable():
        return text
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join(printable(line.expandtabs(4)) for line in lines)


def with_code(text: str) -> Markup:
    """One of our messages as HTML, in which what stands between backquotes is set as code. The rest is escaped."""
    return Markup(_BACKQUOTED.sub(r"<code>\1</code>", str(escape(readable(text)))))


def abridged(text: str) -> str:
    """Both ends of a long text, since the last call or the last output often matters most."""
    return keep_both_ends(text, _MAX_LINES, _MAX_CHARACTERS)


def failure_facts(failure: Failure) -> list[tuple[str, str]]:
    """A label and a text for each thing that is known about a failure, apart from its message."""
    facts = [
        ("Case", abridged(failure.case)),
        ("Calls" if "\n" in failure.call else "Call", keep_both_ends(failure.call, _MAX_LINES, _MAX_CALL_CHARACTERS)),
        ("Expected", abridged(failure.expected)),
        ("Actual", abridged(failure.actual)),
        ("Diff", abridged(failure.diff)),
        ("Where", abridged(failure.where)),
        ("Code", abridged(failure.code)),
        ("Through", abridged(failure.callers)),
        ("Printed", abridged(failure.output.rstrip("\n"))),
    ]
    return [(label, show_odd_spaces(text)) for label, text in facts if text]
