"""Reads the top level of rubric.yaml, and hands each section to its module."""

import re
from pathlib import Path

from harness.assignment.model import (
    HANDOUT_GRADER_FOLDER,
    PARTS,
    REFERENCE_FOLDER,
    RUBRIC_FILE,
    SUITES,
    Rubric,
)
from harness.assignment.notebook_files import with_bare_notebooks
from harness.assignment.rubric.by_hand import read_hand_parts
from harness.assignment.rubric.deadline import read_deadline
from harness.assignment.rubric.files import check_answers_unlisted, read_file_lists
from harness.assignment.rubric.given import read_given
from harness.assignment.rubric.limits import read_limits
from harness.assignment.rubric.parts import read_student_tests, read_suite
from harness.assignment.rubric.style import read_style
from harness.assignment.rubric.tokens import read_tokens
from harness.assignment.rubric.yaml_values import YamlValue, read_yaml, refuse_newer_format
from harness.files import Files, read_files
from harness.pytest_support.notebooks.script import is_source, python_of

FORMAT = 1
_REQUIRED_KEYS = ("format", "name", "files", "parts")
_KEYS = (*_REQUIRED_KEYS, "given", "deadline", "tokens", "limits", "libraries", "handout")
_REQUIREMENT = re.compile(r"\w[\w.-]*(\[[\w., -]+\])?( *,? *(==|>=|<=|~=|!=|<|>) *[\w.*+!]+)*", re.ASCII)


def read_rubric(root: Path) -> Rubric:
    """The rubric in the folder `root`, checked against the files beside it.

    Any mistake is an InputError that gives its line.
    """
    whole = read_yaml(root / RUBRIC_FILE)
    refuse_newer_format(whole, FORMAT)
    top = whole.mapping(_KEYS, required=_REQUIRED_KEYS)
    handout = "handout" in top and top["handout"].flag()
    folder = root / (HANDOUT_GRADER_FOLDER if handout else REFERENCE_FOLDER)
    provided, submitted = read_file_lists(top["files"], folder)
    sources = _python_files(with_bare_notebooks(read_files(folder, submitted), folder.name))

    parts = top["parts"].mapping()
    if not parts:
        raise top["parts"].error(f"'parts' is empty. Give at least one of: {', '.join(PARTS)}.")
    hand_parts = read_hand_parts(parts)
    for part in hand_parts:
        del parts[part.name]
    student_tests = None
    if "student_tests" in parts:
        student_tests = read_student_tests(parts["student_tests"], folder, sources)
        check_answers_unlisted(student_tests, provided | submitted, folder)
    name = " ".join(top["name"].text().split())
    suites = [read_suite(parts[suite], root, handout) for suite in SUITES if suite in parts]
    style = None
    if "style" in parts:
        style = read_style(parts["style"], folder, sources, handout)

    return Rubric(
        name=name,
        provided=tuple(provided),
        submitted=tuple(submitted),
        suites=tuple(suites),
        style=style,
        student_tests=student_tests,
        deadline=read_deadline(top.get("deadline")),
        tokens=read_tokens(top.get("tokens")),
        limits=read_limits(top.get("limits")),
        libraries=_read_libraries(top.get("libraries")),
        handout=handout,
        given=read_given(top.get("given"), sources, provided),
        hand_parts=hand_parts,
    )


def _python_files(files: Files) -> Files:
    return {name: python_of(name, data) for name, data in files.items() if is_source(name)}


def _read_libraries(entry: YamlValue | None) -> tuple[str, ...]:
    if entry is None:
        return ()
    return tuple(map(_library, entry.items()))


def _library(entry: YamlValue) -> str:
    # These go on pip's command line, so an option or a URL must not get through.
    if not _REQUIREMENT.fullmatch(entry.text()):
        raise entry.expected("a list of names as pip takes them, such as numpy or 'numpy>=2'")
    return entry.text()
