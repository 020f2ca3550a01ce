"""The rubric's `parts` section: the three suites, style, and the student's own tests.

Throughout, `folder` holds the provided and submitted files, and `sources` are the submitted .py files in it.
"""

import builtins
import re
from fractions import Fraction
from pathlib import Path

from harness.assignment.model import StudentTestsRule, StyleRule, SuiteRule, View
from harness.assignment.rubric.paths import existing_file, relative_path
from harness.assignment.rubric.yaml_values import YamlValue, list_of
from harness.files import Files, covers
from harness.text import suggestion

_CLASS_HEADER = re.compile(r"^\W*class\s+(\w+)", re.MULTILINE)


def read_suite(entry: YamlValue, root: Path, handout: bool) -> SuiteRule:
    readers = {
        "points": YamlValue.number,
        "together": YamlValue.items,
        "weights": _weights,
    }
    values = entry.fields(readers, required=["points"])
    points_only = SuiteRule(entry.key, values["points"])
    if handout and entry.key != "public":  # A handout has no other suite's folder.
        return points_only
    tests = root / points_only.folder
    if not tests.is_dir():
        raise entry.error(f"the part {entry.key!r} needs the folder {tests.name}/ beside the rubric.")
    together = tuple(existing_file(item, tests) for item in values.pop("together", []))
    return SuiteRule(entry.key, together=together, **values)


def _weights(entry: YamlValue) -> dict[str, Fraction]:
    return {test: weight.number() for test, weight in entry.mapping().items()}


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
        "files": lambda files: _named_sources(files, folder, sources),
    }
    rule = StyleRule(**entry.fields(readers, required=["points"]))
    if not sources:
        raise entry.error("the part 'style' needs a submitted .py file.")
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


def read_student_tests(entry: YamlValue, folder: Path, sources: Files) -> StudentTestsRule:
    readers = {
        "points": YamlValue.number,
        "file": lambda file: _tests_file(file, folder),
        "target": lambda target: _named_sources(target, folder, sources),
        "bugs": lambda bugs: existing_file(bugs, folder),
        "written_weight": YamlValue.positive,
        "equivalent": list_of(YamlValue.text),
        "max_calls": YamlValue.positive_whole,
        "hints": _view,
        "repeated_item_note": YamlValue.text,
        "must_pass": YamlValue.flag,
        "equal_functions": YamlValue.flag,
    }
    values = entry.fields(readers, required=["points"])
    if not sources:
        raise entry.error("the part 'student_tests' needs a submitted .py file to test.")
    rule = StudentTestsRule(targets=values.pop("target", tuple(sources)), **values)
    if rule.file == rule.bugs:
        raise entry.error(f"{rule.file!r} cannot be both the student's tests and the written bugs.")
    return rule


def _tests_file(entry: YamlValue, folder: Path) -> str:
    name = relative_path(entry, folder)
    if not name.endswith(".py"):
        raise entry.expected("the name of a .py file")
    return name


def _named_sources(entry: YamlValue, folder: Path, sources: Files) -> tuple[str, ...]:
    """The source files that the entry names. A package stands for each of its modules."""
    names = []
    items = entry.items() if entry.is_list else [entry]
    for item in items:
        name = relative_path(item, folder)
        found = [source for source in sources if covers(name, source)]
        if not found:
            raise item.error(f"{name!r} under {entry.key!r} is not a submitted .py file.{suggestion(name, sources)}")
        names += found
    if not names:
        raise entry.error(f"{entry.key!r} is empty. Leave it out to mean every submitted source file.")
    return tuple(dict.fromkeys(names))


def _view(entry: YamlValue) -> View:
    names = [view.value for view in View]
    if entry.text() not in names:
        raise entry.error(f"unknown view {entry.text()!r}.{suggestion(entry.text(), names)}")
    return View(entry.text())
