"""The parts of the rubric that a person marks."""

import re
from collections.abc import Mapping
from fractions import Fraction

from harness.assignment.model import PARTS, HandPart
from harness.assignment.rubric.yaml_values import YamlValue
from harness.text import fold, suggestion

_NAME = re.compile(r"[^\W\d_][\w -]{0,39}")
# The other columns of grades.csv and of the marks sheet.
_TAKEN = (
    *("student", "name", "status", "total", "possible", "days_late", "adjustments", "attention"),
    *("comment", "comments", "marker", "marked_by", "out_of", "second_look", "version"),
)


def read_hand_parts(parts: Mapping[str, YamlValue]) -> tuple[HandPart, ...]:
    """Those of the entries under `parts` that have `by_hand`. Any other entry must be one of PARTS."""
    found: dict[str, HandPart] = {}
    for name, entry in parts.items():
        if not _is_by_hand(entry):
            if name not in PARTS:
                raise entry.error(f"unknown key {name!r} under 'parts'.{_advice(name)}")
            continue
        _check_name(entry)
        if fold(name) in found:
            raise entry.error(f"the part {name!r} has nearly the name of another part.")
        found[fold(name)] = _read_part(entry)
    return tuple(found.values())


def _is_by_hand(entry: YamlValue) -> bool:
    flag = entry.mapping().get("by_hand") if entry.is_mapping else None
    return flag is not None and flag.flag()


def _advice(name: str) -> str:
    if ":" in name:
        return " Put a space after the colon."
    return f"{suggestion(name, PARTS)} A part with any other name needs `by_hand: true`."


def _check_name(entry: YamlValue) -> None:
    name = entry.key
    if not _NAME.fullmatch(name) or name != name.strip():
        raise entry.error(f"{name!r} cannot name a part. Start with a letter, and use up to 40 letters and digits.")
    if name != "style" and fold(name) in map(fold, PARTS):
        raise entry.error(f"the part {name!r} is the harness's to grade. Give a part marked by hand another name.")
    if fold(name) in map(fold, _TAKEN):
        raise entry.error(f"{name!r} is already a column of grades.csv or the marks sheet. Give the part another name.")


def _read_part(entry: YamlValue) -> HandPart:
    readers = {"points": YamlValue.positive, "by_hand": YamlValue.flag, "items": _read_items}
    values = entry.fields(readers, required=["points"])
    part = HandPart(entry.key, values["points"], values.get("items", {}))
    in_items = sum(part.items.values())
    if part.items and in_items != part.points:
        sums = f"add up to {float(in_items):g} points, and the part is worth {float(part.points):g}"
        raise entry.error(f"the items of {part.name!r} {sums}.")
    return part


def _read_items(entry: YamlValue) -> dict[str, Fraction]:
    """Lines of `NAME: POINTS`, with or without a dash before each."""
    groups = entry.elements() if entry.is_list else [entry]
    items: dict[str, Fraction] = {}
    for group in groups:
        for key, item in group.mapping().items():
            name = " ".join(key.split())
            if name == "name" and not item.word().isdecimal():
                raise item.error("write each item as its name and its points, such as `- Clear names: 4`.")
            if not fold(name) or fold(name) in map(fold, items):
                raise item.error(f"each item needs a name of its own, and {key!r} is none.")
            items[name] = item.positive()
    return items
