"""Students' text made fit for HTML and XML: nothing invisible, nothing illegal, and not too much of it."""

from harness.records import Failure
from harness.results.wording import count
from harness.text import printable

_MAX_LINES = 60
_MAX_CHARACTERS = 4000


def readable(text: str) -> str:
    """Spell out control characters, reordering marks and lone surrogates. Line breaks stay. Markup is not escaped."""
    if text.isprintable():
        return text
    return "\n".join(printable(line.expandtabs(4)) for line in text.replace("\r\n", "\n").split("\n"))


def abridged(text: str) -> str:
    """Keep both ends of a long text, since the last call or the last output often matters most."""
    lines = text.split("\n")
    if len(lines) <= _MAX_LINES and len(text) <= _MAX_CHARACTERS:
        return text
    start = "\n".join(lines[: _MAX_LINES // 2])[: _MAX_CHARACTERS // 2]
    end = "\n".join(text[len(start) :].split("\n")[-_MAX_LINES // 2 :])[-_MAX_CHARACTERS // 2 :]
    left_out = len(text) - len(start) - len(end)
    return f"{start}\n({count(left_out, 'character')} left out)\n{end}" if left_out else text


def failure_facts(failure: Failure) -> list[tuple[str, str]]:
    """A label and a text for each thing that is known about a failure, apart from its message."""
    facts = [
        ("Case", failure.case),
        ("Calls" if "\n" in failure.call else "Call", failure.call),
        ("Expected", failure.expected),
        ("Actual", failure.actual),
        ("Where", failure.where),
        ("Code", failure.code),
        ("Printed", failure.output.rstrip("\n")),
    ]
    return [(label, abridged(text)) for label, text in facts if text]
