"""Reads rubric.yaml, and checks it against the files beside it."""

import builtins
import re
import zoneinfo
from collections.abc import Callable
from datetime import datetime
from fractions import Fraction
from pathlib import Path

from harness.assignment.model import (
    HANDOUT_GRADER_FOLDER,
    PARTS,
    RUBRIC_FILE,
    SUITES,
    Deadline,
    Limits,
    Rubric,
    StudentTestsRule,
    StyleRule,
    SuiteRule,
    TokenRule,
    View,
)
from harness.assignment.rubric_paths import existing_file, existing_path, relative_path
from harness.assignment.yaml_values import YamlValue, read_yaml
from harness.files import Files, covers, read_files
from harness.text import suggestion

FORMAT = 1
_KEYS = ("format", "name", "files", "parts", "deadline", "tokens", "limits", "libraries", "handout")
_DUE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:T| +)(\d\d?):(\d\d)(?::(\d\d))?", re.ASCII)
_REQUIREMENT = re.compile(r"\w[\w.-]*(\[[\w., -]+\])?( *,? *(==|>=|<=|~=|!=|<|>) *[\w.*+!]+)*", re.ASCII)


def read_rubric(root: Path) -> Rubric:
    """The rubric in the folder `root`. Any mistake is an InputError that gives its line."""
    whole = read_yaml(root / RUBRIC_FILE)
    _check_format(whole)
    top = whole.mapping(_KEYS, required=("format", "name", "files", "parts"))
    handout = "handout" in top and top["handout"].flag()
    reference = root / (HANDOUT_GRADER_FOLDER if handout else "reference")
    provided, submitted = _files(top["files"], reference)
    sources = {name: data for name, data in read_files(reference, submitted).items() if name.endswith(".py")}
    parts = top["parts"].mapping(PARTS)
    if not parts:
        raise top["parts"].error(f"'parts' is empty. Give at least one of: {', '.join(PARTS)}.")
    tests = _student_tests(parts["student_tests"], reference, sources) if "student_tests" in parts else None
    if tests:
        _check_secrets_unlisted(tests, provided | submitted, reference)
    return Rubric(
        name=" ".join(top["name"].text().split()),
        provided=tuple(provided),
        submitted=tuple(submitted),
        suites=tuple(_suite(parts[name], root, handout) for name in SUITES if name in parts),
        style=_style(parts["style"], reference, sources, handout) if "style" in parts else None,
        student_tests=tests,
        deadline=_deadline(top["deadline"]) if "deadline" in top and not top["deadline"].is_empty else None,
        tokens=_tokens(top["tokens"]) if "tokens" in top else TokenRule(),
        limits=_limits(top["limits"]) if "limits" in top else Limits(),
        libraries=tuple(map(_library, top["libraries"].items())) if "libraries" in top else (),
        handout=handout,
    )


def _check_format(whole: YamlValue) -> None:
    """This comes first, since a newer format may have keys that we do not know."""
    entry = whole.mapping().get("format")
    if entry and entry.positive_whole() > FORMAT:
        raise entry.error(f"format {entry.whole()} is newer than this harness reads ({FORMAT}). Upgrade the harness.")


def _files(entry: YamlValue, reference: Path) -> tuple[dict[str, YamlValue], dict[str, YamlValue]]:
    lists = entry.fields({"provided": YamlValue.items, "submitted": YamlValue.items}, required=["submitted"])
    if not reference.is_dir():
        raise entry.error(f"these files must lie in {reference.name}/, and there is no such folder beside the rubric.")
    if not lists["submitted"]:
        raise entry.error("'submitted' is empty. List the files that students hand in.")
    seen: dict[str, YamlValue] = {}
    for item in [*lists.get("provided", []), *lists["submitted"]]:
        name = existing_path(item, reference)
        for other, earlier in seen.items():
            first, second = ((reference / path).resolve().as_posix() for path in (name, other))
            if covers(first, second) or covers(second, first):
                raise item.error(f"{name!r} overlaps {other!r}, under {earlier.key!r}. List each file once.")
        if not read_files(reference, [name]):
            raise item.error(f"the folder {name!r} holds no files.")
        seen[name] = item
    provided = {name: item for name, item in seen.items() if item.key == "provided"}
    return provided, {name: item for name, item in seen.items() if name not in provided}


def _check_secrets_unlisted(tests: StudentTestsRule, listed: dict[str, YamlValue], reference: Path) -> None:
    secrets = {tests.file: "the model tests", tests.bugs: "the written bugs"}
    for name, item in listed.items():
        for secret, what in secrets.items():
            if covers((reference / name).resolve().as_posix(), (reference / secret).resolve().as_posix()):
                raise item.error(
                    f"{name!r} under {item.key!r} would give students {what} ({secret}). "
                    "Remove it here: the part 'student_tests' takes care of that file."
                )


def _suite(entry: YamlValue, root: Path, handout: bool) -> SuiteRule:
    folder = root / SuiteRule(entry.key, Fraction(0)).folder
    values = entry.fields(
        {
            "points": YamlValue.number,
            "together": YamlValue.items,
            "weights": lambda weights: {name: weight.number() for name, weight in weights.mapping().items()},
        },
        required=["points"],
    )
    if handout and entry.key != "public":
        return SuiteRule(entry.key, values["points"])
    if not folder.is_dir():
        raise entry.error(f"the part {entry.key!r} needs the folder {folder.name}/ beside the rubric.")
    together = tuple(existing_file(item, folder) for item in values.pop("together", []))
    return SuiteRule(entry.key, together=together, **values)


def _each(read: Callable[[YamlValue], str]) -> Callable[[YamlValue], tuple[str, ...]]:
    return lambda entry: tuple(map(read, entry.items()))


def _style(entry: YamlValue, reference: Path, sources: Files, handout: bool) -> StyleRule:
    readers = {
        "points": YamlValue.number,
        "banned": _each(_banned_name),
        "banned_modules": _each(_module),
        "banned_penalty": YamlValue.number,
        "private_state": _each(YamlValue.text if handout else lambda item: _class_name(item, sources)),
        "files": lambda files: _sources(files, reference, sources),
    }
    rule = StyleRule(**entry.fields(readers, required=["points"]))
    if not sources:
        raise entry.error("the part 'style' needs a submitted .py file.")
    return rule


def _is_dotted_name(text: str) -> bool:
    return all(part.isidentifier() for part in text.split("."))


def _banned_name(entry: YamlValue) -> str:
    name = entry.text().removesuffix("()")
    if not (name[1:].isidentifier() if name.startswith(".") else _is_dotted_name(name)):
        raise entry.expected("a list of names such as sorted, .sort or math.sqrt")
    if "." not in name and not hasattr(builtins, name):
        raise entry.error(
            f"{name!r} is not built into Python.{suggestion(name, dir(builtins), or_list_all=False)} "
            f"A method is written '.{name}', and a module goes under 'banned_modules'."
        )
    return name


def _module(entry: YamlValue) -> str:
    if not _is_dotted_name(entry.text()):
        raise entry.expected("a list of module names such as itertools")
    return entry.text()


def _class_name(entry: YamlValue, sources: Files) -> str:
    pattern = re.compile(r"^\W*class\s+(\w+)", re.MULTILINE)
    known = [name for data in sources.values() for name in pattern.findall(data.decode("utf-8", "replace"))]
    if entry.text() not in known:
        raise entry.error(f"no submitted file defines a class {entry.text()!r}.{suggestion(entry.text(), known)}")
    return entry.text()


def _student_tests(entry: YamlValue, reference: Path, sources: Files) -> StudentTestsRule:
    readers = {
        "points": YamlValue.number,
        "file": lambda file: _tests_file(file, reference),
        "target": lambda target: _sources(target, reference, sources),
        "bugs": lambda bugs: existing_file(bugs, reference),
        "written_weight": YamlValue.positive,
        "equivalent": _each(YamlValue.text),
        "max_calls": YamlValue.positive_whole,
        "hints": _view,
        "repeated_item_note": YamlValue.text,
    }
    values = entry.fields(readers, required=["points"])
    if not sources:
        raise entry.error("the part 'student_tests' needs a submitted .py file to test.")
    rule = StudentTestsRule(targets=values.pop("target", tuple(sources)), **values)
    if rule.file == rule.bugs:
        raise entry.error(f"{rule.file!r} cannot be both the student's tests and the written bugs.")
    return rule


def _tests_file(entry: YamlValue, reference: Path) -> str:
    name = relative_path(entry, reference)
    if not name.endswith(".py"):
        raise entry.expected("the name of a .py file")
    return name


def _sources(entry: YamlValue, reference: Path, sources: Files) -> tuple[str, ...]:
    """The source files that the entry names. A package stands for each of its modules."""
    names = []
    for item in entry.items() if entry.is_list else [entry]:
        name = relative_path(item, reference)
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


def _deadline(entry: YamlValue) -> Deadline:
    readers = {
        "due": lambda due: due,
        "timezone": _timezone,
        "percent_per_day": _at_most(100, YamlValue.number),
        "max_days": _at_most(36500, YamlValue.whole),
        "grace_minutes": _at_most(10**6, YamlValue.whole),
    }
    values = entry.fields(readers, required=["due", "timezone"])
    return Deadline(due=_due(values.pop("due"), values["timezone"]), **values)


def _at_most(most: int, read: Callable[[YamlValue], Fraction | int]) -> Callable[[YamlValue], Fraction | int]:
    def read_bounded(entry: YamlValue) -> Fraction | int:
        if read(entry) > most:
            raise entry.expected(f"at most {most}")
        return read(entry)

    return read_bounded


def _timezone(entry: YamlValue) -> str:
    name = entry.text()
    try:
        zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        zones = sorted(zoneinfo.available_timezones())
        advice = suggestion(name, zones, or_list_all=False) or " Use a name such as America/New_York."
        raise entry.error(f"unknown time zone {name!r}.{advice}") from None
    return name


def _due(entry: YamlValue, timezone: str) -> datetime:
    match = _DUE.fullmatch(entry.text())
    if not match:
        raise entry.expected("a date and a 24-hour time with no zone, such as 2027-03-01 23:59")
    year, month, day, hour, minute, second = (int(digits or 0) for digits in match.groups())
    try:
        due = datetime(year, month, day, hour, minute, second, tzinfo=zoneinfo.ZoneInfo(timezone))
    except ValueError as error:
        raise entry.error(f"{entry.text()!r} is not a real time: {error}.") from None
    if due.utcoffset() != due.replace(fold=1).utcoffset():
        raise entry.error(f"the clocks in {timezone} skip or repeat {entry.text()}. Choose another time.")
    return due


def _tokens(entry: YamlValue) -> TokenRule:
    readers = {"count": YamlValue.whole, "hours": _at_most(10**6, YamlValue.positive), "reveal": YamlValue.whole}
    return TokenRule(**entry.fields(readers))


def _limits(entry: YamlValue) -> Limits:
    def amount(limit: YamlValue) -> float:
        return float(limit.positive())

    readers = {
        "call_seconds": amount,
        "test_seconds": amount,
        "submission_seconds": amount,
        "memory_mb": YamlValue.positive_whole,
        "output_kb": YamlValue.positive_whole,
        "file_mb": amount,
        "unpacked_mb": amount,
        "archive_depth": YamlValue.positive_whole,
    }
    return Limits(**entry.fields(readers))


def _library(entry: YamlValue) -> str:
    # These go on pip's command line, so an option or a URL must not get through.
    if not _REQUIREMENT.fullmatch(entry.text()):
        raise entry.expected("a list of names as pip takes them, such as numpy or 'numpy>=2'")
    return entry.text()
