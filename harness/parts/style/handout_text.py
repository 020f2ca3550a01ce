"""The style rules in Markdown, as the handout tells them to students."""

from fractions import Fraction

from harness.assignment.model import Rubric, StyleRule
from harness.parts.style.rules.table import COSTS, PRIVATE, TEXTS, Cost
from harness.text import backquoted


def describe_rules(rubric: Rubric) -> str:
    """Each rule and its cost as a Markdown table, or nothing if the rubric has no style part."""
    style = rubric.style
    if style is None:
        return ""
    sentences = [f"Style is worth {_points(style.points)}, shared equally among the source files that you write."]
    if rubric.student_tests:
        sentences.append(f"`{rubric.student_tests.file}` is not marked for style.")
    sentences.append("Docstrings and annotations are optional.")
    lines = [" ".join(sentences), "", "| Rule | What it asks | Cost |", "|---|---|---|"]
    lines += [f"| {rule} | {asks} | {cost} |" for rule, asks, cost in _rows(style)]
    return "\n".join(lines) + "\n"


def _rows(style: StyleRule) -> list[tuple[str, str, str]]:
    """Each rule's name, what it asks, and its cost."""
    texts = dict(TEXTS)
    if style.private_state:
        classes = backquoted(style.private_state)
        texts[PRIVATE] = f"Each attribute of {classes} has a name that starts with an underscore."
    rows = [(rule.capitalize(), text, _cost(COSTS[rule])) for rule, text in texts.items()]
    finished = "The file is there, is valid Python and is no longer the starter."
    rows.append(("Finished", finished, "The file's share"))
    if style.banned or style.banned_modules:
        cost = "All the style points"
        if style.banned_penalty:
            cost += f", and {_points(style.banned_penalty)} more"
        rows.append(("Banned", _bans(style), f"{cost}; your instructor is told"))
    return rows


def _cost(cost: Cost) -> str:
    if cost.each == cost.most:
        return f"{cost.each}% of the file's share"
    return f"{cost.each}% of the file's share each time, up to {cost.most}%"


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
