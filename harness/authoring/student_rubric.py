"""The rubric that students receive. It is built up from what they may know, not cut down from the instructor's."""

import dataclasses
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

import yaml

from harness.assignment.model import Rubric
from harness.assignment.rubric.top_level import FORMAT

_HEADER = "# `harness check` reads this file. Changing it does not change your grade.\n"


def student_rubric(rubric: Rubric, starters: Collection[str], style_files: Collection[str]) -> str:
    parts: dict[str, dict[str, Any]] = {
        suite.name: _changed(suite, "points", *(("together", "weights") if suite.name == "public" else ()))
        for suite in rubric.suites
    }
    if rubric.style:
        parts["style"] = _changed(rubric.style, "points", "banned", "banned_modules", "banned_penalty", "private_state")
        parts["style"]["files"] = tuple(style_files)
    if tests := rubric.student_tests:
        parts["student_tests"] = _changed(tests, "points", "max_calls", "repeated_item_note")
        parts["student_tests"] |= {"file": tests.file, "target": [name for name in tests.targets if name in starters]}
    content = {
        "format": FORMAT,
        "name": rubric.name,
        "handout": True,
        "files": {"provided": rubric.provided, "submitted": rubric.submitted},
        "parts": parts,
        "deadline": rubric.deadline and _changed(rubric.deadline) | {"due": f"{rubric.deadline.due:%Y-%m-%d %H:%M:%S}"},
        "tokens": _changed(rubric.tokens),
        "limits": _changed(rubric.limits),
        "libraries": rubric.libraries,
    }
    text = yaml.safe_dump(_plain(content), sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)
    return _HEADER + text


def _changed(rule: Any, *names: str) -> dict[str, Any]:
    """The named fields (or all) that differ from their defaults."""
    fields = [field for field in dataclasses.fields(rule) if field.name in names or not names]
    return {field.name: getattr(rule, field.name) for field in fields if getattr(rule, field.name) != field.default}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item not in (None, {}, (), [])}
    if isinstance(value, (tuple, list)):
        return list(value)
    if isinstance(value, (Fraction, float)):
        exact = Fraction(str(value))
        if exact.denominator == 1:
            return int(exact)
        return float(exact) if 1000 % exact.denominator == 0 else str(exact)
    return value
