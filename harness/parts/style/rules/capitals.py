"""The faults that ruff finds for the rules on names and indentation: capitalisation, and statements joined with `;`."""

from collections.abc import Iterable, Iterator

from harness.assignment.style_rules import INDENTATION, NAMES
from harness.parts.style.diagnostics import Diagnostic
from harness.parts.style.rules.names import NameFinding
from harness.parts.style.source import LONGEST_NAME
from harness.results.details import Finding
from harness.text import shorten

_LOWER = "Write the name `{}` in lower case, with underscores between the words."
_MESSAGES = {
    "N801": "Write the class name `{}` with a capital letter for each word and no underscores.",
    "N802": _LOWER,  # A function.
    "N803": _LOWER,  # A parameter.
    "N806": _LOWER,  # A variable in a function.
    "N815": _LOWER,  # In a class.
    "N816": _LOWER,  # In a module.
    "E702": "This line joins statements with `;`. Give each its own line.",
}
RULE_OF_CODE = dict.fromkeys(_MESSAGES, NAMES) | {"E702": INDENTATION}


def capital_findings(diagnostics: Iterable[Diagnostic]) -> Iterator[NameFinding]:
    for item in diagnostics:
        if item.code not in _MESSAGES:
            continue
        rule = RULE_OF_CODE[item.code]
        name = item.quoted if rule == NAMES else ""
        if item.code == "N806" and name.isupper():  # Beginners keep constants inside the function.
            continue
        message = _MESSAGES[item.code].format(shorten(name, LONGEST_NAME))
        yield NameFinding(name, Finding(file=item.file, line=item.line, rule=rule, message=message))
