"""The style rules and what each costs: the one table behind both the score and the handout's text."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from harness.assignment.model import Rubric, StyleRule


@dataclass(frozen=True)
class Cost:
    each: int  # Percent of the file's share, for one finding.
    most: int


NAMES, INDENTATION, DUPLICATED, PRIVATE = "names", "indentation", "duplicated code", "private state"
UNMARKED, BANNED = "not marked", "banned"
COSTS = {NAMES: Cost(10, 40), INDENTATION: Cost(10, 30), DUPLICATED: Cost(15, 30), PRIVATE: Cost(20, 20)}

_TEXTS = {
    NAMES: (
        "A name says what it holds: `card`, not `c`, `c1` or `foo`. `i`, `j` and `k` are fine as indices, `n` as a "
        "count, and any letter inside a comprehension or a `lambda`. Write `lower_case` for variables and functions, "
        "`CapWords` for classes and `UPPER_CASE` for constants."
    ),
    INDENTATION: (
        "Indent every block of a file by the same step: four spaces (or two, or one tab). "
        "Do not join statements with `;`."
    ),
    DUPLICATED: (
        "Do not repeat a stretch of five or more statements, even with other variable names or a changed number. "
        "Put it in a helper function."
    ),
}


def percent_lost(rules: Iterable[str]) -> dict[str, int]:
    """What a file loses under each rule, given the rule of each of its findings."""
    found = list(rules)
    return {rule: min(cost.each * found.count(rule), cost.most) for rule, cost in COSTS.items() if rule in found}


def describe_rules(rubric: Rubric) -> str:
    """Each rule and its cost as a Markdown table, or nothing if the rubric has no style part."""
    style = rubric.style
    if style is None:
        return ""
    texts = dict(_TEXTS)
    if style.private_state:
        texts[PRIVATE] = f"Each attribute of {_listed(style.private_state)} has a name that starts with an underscore."
    rows = [(rule.capitalize(), text, _cost(COSTS[rule])) for rule, text in texts.items()]
    rows.append(("Finished", "The file is there, is valid Python and is no longer the starter.", "The file's share"))
    if style.banned or style.banned_modules:
        further = f", and {_points(style.banned_penalty)} more" if style.banned_penalty else ""
        rows.append(("Banned", _bans(style), f"All the style points{further}; your instructor is told"))
    tests = f" `{rubric.student_tests.file}` is not marked for style." if rubric.student_tests else ""
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return (
        f"Style is worth {_points(style.points)}, shared equally among the source files that you write.{tests} "
        f"Docstrings and annotations are optional.\n\n| Rule | What it asks | Cost |\n|---|---|---|\n{table}"
    )


def _cost(cost: Cost) -> str:
    if cost.each == cost.most:
        return f"{cost.each}% of the file's share"
    return f"{cost.each}% of the file's share each time, up to {cost.most}%"


def _points(points: Fraction) -> str:
    return f"{float(points):g} point{'' if points == 1 else 's'}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _bans(style: StyleRule) -> str:
    made = [name for name in style.banned if name in ("set", "dict")]
    used = [f"{name}()" if name.startswith(".") else name for name in style.banned if name not in made]
    sentences = [
        f"Do not use {_listed(used)}." if used else "",
        f"Do not make a {' or a '.join(made)} in any way, such as with `{{...}}`." if made else "",
        f"Do not import {_listed(style.banned_modules)}." if style.banned_modules else "",
        "This holds in your own helper modules too.",
    ]
    return " ".join(filter(None, sentences))
