"""The style rules in Markdown, as the handout tells them to students."""

import re
from fractions import Fraction

from harness.assignment.lint_rules import ruff_rules
from harness.assignment.model import Rubric, StyleRule
from harness.assignment.style_costs import Cost
from harness.assignment.style_rules import LINT, NAMES, PRIVATE, TEXTS, costs_in_force
from harness.parts.style.lint import lint_codes
from harness.parts.style.rules.standard import MISTAKE_OF_CODE, MISTAKES
from harness.text import backquoted

_ABOUT_DOCSTRINGS_OR_ANNOTATIONS = re.compile(r"(D|ANN)\d")  # The codes of ruff's rules.


def describe_rules(rubric: Rubric) -> str:
    """Each rule and its cost as a Markdown table, or nothing if the rubric has no style part."""
    style = rubric.style
    if style is None:
        return ""
    sentences = [f"Style is worth {_points(style.points)}, shared equally among the source files that you write."]
    if rubric.student_tests:
        sentences.append(f"`{rubric.student_tests.file}` is not marked for style.")
    if not any(_ABOUT_DOCSTRINGS_OR_ANNOTATIONS.match(code) for code in lint_codes(style)):
        sentences.append("Docstrings and annotations are optional.")
    lines = [" ".join(sentences), "", "| Rule | What it asks | Cost |", "|---|---|---|"]
    lines += [f"| {rule} | {asks} | {cost} |" for rule, asks, cost in _rows(style)]
    return "\n".join(lines) + "\n"


def _rows(style: StyleRule) -> list[tuple[str, str, str]]:
    """Each rule's name, what it asks, and its cost."""
    texts = dict(TEXTS)
    if style.allowed_names:
        texts[NAMES] += f" In this assignment you may also use {backquoted(style.allowed_names, before_last=' and ')}."
    if style.private_state:
        classes = backquoted(style.private_state)
        texts[PRIVATE] = f"Each attribute of {classes} has a name that starts with an underscore."
    if codes := lint_codes(style):
        texts[LINT] = _lint(codes)
    costs = costs_in_force(style)
    rows = [(rule.capitalize(), texts[rule], _cost(rule, cost)) for rule, cost in costs.items() if rule in texts]
    finished = "The file is there, is valid Python and is no longer the starter."
    rows.append(("Finished", finished, "The file's share"))
    if style.banned or style.banned_modules:
        cost = "All the style points"
        if style.banned_penalty:
            cost += f", and {_points(style.banned_penalty)} more"
        rows.append(("Banned", _bans(style), f"{cost}; your instructor is told"))
    return rows


def _lint(codes: set[str]) -> str:
    sentences = []
    if summaries := [mistake.summary for mistake in MISTAKES if codes.intersection(mistake.codes)]:
        sentences.append(f"Avoid {'; '.join(summaries)}.")
    if others := codes - MISTAKE_OF_CODE.keys():
        names = {rule.code: rule.name for rule in ruff_rules()}
        rules = ", ".join(f"`{code}` ({names[code]})" for code in sorted(others))
        sentences.append(f"Follow these rules of ruff, which `python -m ruff rule CODE` explains: {rules}.")
    return " ".join(sentences)


def _cost(rule: str, cost: Cost) -> str:
    if not cost.percent_each:
        return "Nothing; this is advice"
    if cost.percent_each == cost.max_percent:
        return f"{cost.percent_each}% of the file's share"
    when = "for each kind" if rule == LINT else "each time"
    return f"{cost.percent_each}% of the file's share {when}, up to {cost.max_percent}%"


def _points(points: Fraction) -> str:
    noun = "point" if points == 1 else "points"
    return f"{float(points):g} {noun}"


def _bans(style: StyleRule) -> str:
    containers = []
    functions = []
    for name in style.banned:
        if name in ("set", "dict"):
            containers.append(name)
        elif name.startswith("."):
            functions.append(f"{name}()")
        else:
            functions.append(name)
    sentences = []
    if functions:
        sentences.append(f"Do not use {backquoted(functions)}.")
    if containers:
        sentences.append(f"Do not make a {' or a '.join(containers)} in any way, such as with `{{...}}`.")
    if style.banned_modules:
        sentences.append(f"Do not import {backquoted(style.banned_modules)}.")
    sentences.append("This holds in your own helper modules too.")
    return " ".join(sentences)
