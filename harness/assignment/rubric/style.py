"""The rubric's part `style`.

Throughout, `folder` holds the provided and submitted files, and `sources` are the submitted .py files in it.
"""

import builtins
import re
from pathlib import Path

from harness.assignment.lint_rules import STANDARD, UNREACHABLE, ruff_rules, stable_codes
from harness.assignment.model import StyleRule
from harness.assignment.rubric.parts import named_sources
from harness.assignment.rubric.yaml_values import YamlValue, at_most, list_of
from harness.assignment.style_costs import DEFAULT_COSTS, Cost
from harness.files import Files
from harness.text import suggestion

_CLASS_HEADER = re.compile(r"^\W*class\s+(\w+)", re.MULTILINE)
_WORDS_FOR_OFF = ("off", "none", "false", "no")


def read_style(entry: YamlValue, folder: Path, sources: Files, handout: bool) -> StyleRule:
    def class_name(item: YamlValue) -> str:
        if handout:  # The starter files need not define every class.
            return item.text()
        return _defined_class(item, sources)

    readers = {
        "points": YamlValue.number,
        "banned": list_of(_banned_name),
        "banned_modules": list_of(_module_name),
        "banned_penalty": YamlValue.number,
        "private_state": list_of(class_name),
        "files": lambda files: named_sources(files, folder, sources),
        "allowed_names": _allowed_names,
        "lint": _lint,
        "lint_ignore": lambda rules: tuple(map(_lint_rule, rules.one_or_more())),
        "rules": _costs,
    }
    rule = StyleRule(**entry.fields(readers, required=["points"]))
    if not sources:
        raise entry.error("the part 'style' needs a submitted .py file.")
    if not handout:  # Its rubric leaves out `lint: none`.
        _check_costs_apply(entry, rule)
    return rule


def _is_dotted_name(text: str) -> bool:
    return all(part.isidentifier() for part in text.split("."))


def _banned_name(entry: YamlValue) -> str:
    name = entry.text().removesuffix("()")
    is_method = name.startswith(".") and name[1:].isidentifier()
    if not (is_method or _is_dotted_name(name)):
        raise entry.expected("a list of names such as sorted, .sort or math.sqrt")
    if "." not in name and not hasattr(builtins, name):
        advice = suggestion(name, dir(builtins), or_list_all=False)
        raise entry.error(
            f"{name!r} is not built into Python.{advice} "
            f"A method is written '.{name}', and a module goes under 'banned_modules'."
        )
    return name


def _module_name(entry: YamlValue) -> str:
    if not _is_dotted_name(entry.text()):
        raise entry.expected("a list of module names such as itertools")
    return entry.text()


def _defined_class(entry: YamlValue, sources: Files) -> str:
    name = entry.text()
    defined = []
    for data in sources.values():
        defined += _CLASS_HEADER.findall(data.decode("utf-8", "replace"))
    if name not in defined:
        raise entry.error(f"no submitted file defines a class {name!r}.{suggestion(name, defined)}")
    return name


def _allowed_names(entry: YamlValue) -> tuple[str, ...]:
    items = entry.one_or_more()
    for item in items:
        if not item.text().isidentifier():
            raise item.expected("a list of Python names, such as [x, y]")
    return tuple(item.text() for item in items)


def _lint(entry: YamlValue) -> tuple[str, ...]:
    if entry.is_list:
        return tuple(map(_lint_rule, entry.items()))
    if entry.word() in _WORDS_FOR_OFF:
        return ()
    if not entry.word():
        raise entry.expected("none, standard or a list of ruff's rules, such as [F401, E722]")
    return (_lint_rule(entry),)


def _lint_rule(entry: YamlValue) -> str:
    if entry.word() in (STANDARD, UNREACHABLE):
        return entry.word()
    selector = entry.text()
    if stable_codes(selector):
        return selector
    place = f"{selector!r} under {entry.key!r}"
    if any(rule.is_named_by(selector) for rule in ruff_rules()):
        raise entry.error(f"{place} is in preview, or has been removed from ruff. Choose a stable rule.")
    stable = [rule for rule in ruff_rules() if rule.code and rule.is_stable]
    choices = [STANDARD, UNREACHABLE, *(rule.name for rule in stable)]
    advice = suggestion(selector, choices, or_list_all=False)
    raise entry.error(
        f"unknown rule {place}.{advice} "
        "Write standard, or a list of ruff's rules such as [F401, E722]. `ruff rule --all` describes them."
    )


def _costs(entry: YamlValue) -> dict[str, Cost | None]:
    return {key: _cost(rule) for key, rule in entry.mapping(DEFAULT_COSTS).items()}


def _cost(entry: YamlValue) -> Cost | None:
    """None if the rule is turned off."""
    if entry.word() in _WORDS_FOR_OFF:
        return None
    if not entry.is_mapping:
        raise entry.expected("off, or a cost such as {percent_each: 5, max_percent: 20}")
    percent = at_most(100, YamlValue.whole)
    given = entry.fields({"percent_each": percent, "max_percent": percent})
    default = DEFAULT_COSTS[entry.key]
    most = given.get("max_percent", default.max_percent)
    each = given.get("percent_each", min(default.percent_each, most))
    if each > most:
        raise entry.error(
            f"one finding under {entry.key!r} cannot cost {each}% when all of them cost at most {most}%. "
            f"Set 'max_percent' to {each} or more."
        )
    return Cost(percent_each=each, max_percent=most)


def _check_costs_apply(entry: YamlValue, rule: StyleRule) -> None:
    """Two rules need a key of their own. A cost alone would look as if it turned them on."""
    keys = entry.mapping()
    for key, example in (("lint", STANDARD), ("private_state", "[ClassName]")):
        if rule.rules.get(key) and key not in keys:
            cost = keys["rules"].mapping()[key]
            raise cost.error(f"this cost has no effect until the rule is on. Add '{key}: {example}' under 'style'.")
