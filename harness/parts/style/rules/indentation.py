"""Blocks that are indented by another step than the rest of their file.

Ruff's rules hold a whole run to one width, and would fault a tidy file that uses two spaces or tabs throughout.
"""

import ast
from collections import Counter
from collections.abc import Iterator

from harness.assignment.style_rules import INDENTATION
from harness.parts.style.nodes import blocks
from harness.parts.style.source import Source
from harness.results.details import Finding
from harness.results.wording import count

_GOOD_STEPS = ("    ", "\t", "  ")


def indentation_findings(source: Source) -> Iterator[Finding]:
    steps = sorted(_steps(source))
    counts = Counter(step for _, step in steps)
    usual = max(_GOOD_STEPS, key=counts.__getitem__)
    for line, step in steps:
        if step != usual:
            advice = f"Use {_in_words(usual)}"
            if counts[usual] > counts[step]:
                advice += ", like the rest of the file"
            message = f"This block is indented by {_in_words(step)}. {advice}."
            yield Finding(file=source.name, line=line, rule=INDENTATION, message=message)


def _steps(source: Source) -> Iterator[tuple[int, str]]:
    """The first line of each block, and the white space that it adds to its header's."""
    for node in source.nodes:
        if isinstance(node, ast.Match):
            headers = [(case.pattern.lineno, case.body) for case in node.cases]
        elif isinstance(node, ast.stmt):
            headers = [(node.lineno, block) for block in blocks(node)]
        else:
            continue
        for header, block in headers:
            outer = _margin(source, header)
            inner = _margin(source, block[0].lineno)
            starts_its_line = block[0].col_offset == len(inner)
            if starts_its_line and inner != outer:  # They are equal for `elif`.
                yield block[0].lineno, inner.removeprefix(outer)


def _margin(source: Source, number: int) -> str:
    line = source.lines[number - 1]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _in_words(step: str) -> str:
    if len(set(step)) > 1:
        return "a mix of tabs and spaces"
    return count(len(step), "tab" if "\t" in step else "space")
