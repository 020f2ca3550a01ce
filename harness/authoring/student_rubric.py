"""The rubric that students receive. It is built up from what they may know, not cut down from the instructor's."""

import dataclasses
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

import yaml

from harness.assignment.model import Deadline, Rubric
from harness.assignment.rubric.top_level import FORMAT
from harness.assignment.style_costs import Cost

_HEADER = "# `harness check` reads this file. Changing it does not change your grade.\n"
_MOST_DECIMALS = 3  # A number that needs more is written as a fraction.

# The fields of each part's rule that students may know.
_PUBLIC_SUITE_FIELDS = ("points", "together", "weights")
_HIDDEN_SUITE_FIELDS = ("points",)
_STYLE_FIELDS = (
    "points",
    "banned",
    "banned_modules",
    "banned_penalty",
    "private_state",
    "allowed_names",
    "lint",
    "lint_ignore",
)
_STUDENT_TESTS_FIELDS = ("points", "max_calls", "repeated_item_note", "must_pass", "equal_functions")

Section = dict[str, Any]


def student_rubric(rubric: Rubric, starters: Collection[str], style_files: Collection[str]) -> str:
    """The text of the handout's rubric.yaml. `style_files` are those that share the style points."""
    content = {
        "format": FORMAT,
        "name": rubric.name,
        "handout": True,
        "files": {"provided": rubric.provided, "submitted": rubric.submitted},
        "given": rubric.given,
        "parts": _parts(rubric, starters, style_files),
        "deadline": _deadline(rubric.deadline),
        "tokens": _non_defaults(rubric.tokens),
        "limits": _non_defaults(rubric.limits),
        "libraries": rubric.libraries,
    }
    text = yaml.safe_dump(
        _for_yaml(content),
        sort_keys=False,
        default_flow_style=None,
        allow_unicode=True,
        width=120,
    )
    return _HEADER + text


def _parts(rubric: Rubric, starters: Collection[str], style_files: Collection[str]) -> dict[str, Section]:
    parts = {}
    for suite in rubric.suites:
        fields = _PUBLIC_SUITE_FIELDS if suite.name == "public" else _HIDDEN_SUITE_FIELDS
        parts[suite.name] = _non_defaults(suite, fields)
    if rubric.style:
        section = _non_defaults(rubric.style, _STYLE_FIELDS)
        section["files"] = tuple(style_files)
        section["rules"] = {key: _cost(cost) for key, cost in rubric.style.rules.items()}
        parts["style"] = section
    if tests := rubric.student_tests:
        section = _non_defaults(tests, _STUDENT_TESTS_FIELDS)
        section["file"] = tests.file
        section["target"] = [name for name in tests.targets if name in starters]
        parts["student_tests"] = section
    for part in rubric.hand_parts:  # Its items may give the solution away.
        parts[part.name] = {"points": part.points, "by_hand": True}
    return parts


def _cost(cost: Cost | None) -> Section | str:
    if cost is None:
        return "off"
    return dataclasses.asdict(cost)


def _deadline(deadline: Deadline | None) -> Section:
    if deadline is None:
        return {}
    return _non_defaults(deadline) | {"due": f"{deadline.due:%Y-%m-%d %H:%M:%S}"}


def _non_defaults(rule: Any, only: Collection[str] | None = None) -> Section:
    """The fields of a dataclass that differ from their defaults, or `only` some of those."""
    section = {}
    for field in dataclasses.fields(rule):
        value = getattr(rule, field.name)
        is_wanted = only is None or field.name in only
        if is_wanted and value != field.default:
            section[field.name] = value
    return section


def _for_yaml(value: Any) -> Any:
    """The value in types that YAML can write, and without its empty entries."""
    if isinstance(value, Mapping):
        empty: tuple[object, ...] = (None, {}, (), [])
        return {key: _for_yaml(item) for key, item in value.items() if item not in empty}
    if isinstance(value, (tuple, list)):
        return list(value)
    if isinstance(value, (Fraction, float)):
        return _exact_number(Fraction(str(value)))
    return value


def _exact_number(number: Fraction) -> int | float | str:
    if number.denominator == 1:
        return int(number)
    if round(number, _MOST_DECIMALS) == number:
        return float(number)
    return str(number)
