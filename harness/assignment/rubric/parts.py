"""The rubric's `parts` section: the three suites and the student's own tests. style.py reads the part `style`.

Throughout, `folder` holds the provided and submitted files, and `sources` are the submitted .py files in it.
"""

from fractions import Fraction
from pathlib import Path

from harness.assignment.model import StudentTestsRule, SuiteRule, View
from harness.assignment.rubric.paths import existing_file, relative_path
from harness.assignment.rubric.yaml_values import YamlValue, list_of
from harness.files import Files, covers
from harness.text import suggestion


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


def read_student_tests(entry: YamlValue, folder: Path, sources: Files) -> StudentTestsRule:
    readers = {
        "points": YamlValue.number,
        "file": lambda file: _tests_file(file, folder),
        "target": lambda target: named_sources(target, folder, sources),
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


def named_sources(entry: YamlValue, folder: Path, sources: Files) -> tuple[str, ...]:
    """The source files that the entry names. A package stands for each of its modules."""
    names = []
    for item in entry.one_or_more():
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
