"""Decides about notebooks that the assignment does not ask for by name. One that may be the work is never ignored."""

import re

from harness.files import covers
from harness.intake.files.expected_files import normalised_name
from harness.intake.files.listing import EntryKind, FileEntry, Unusable
from harness.intake.files.notebook_repair import as_notebook
from harness.intake.files.selection import Selection
from harness.pytest_support.notebooks.cells import is_notebook
from harness.pytest_support.notebooks.script import code_cells, is_source, python_of, script_of
from harness.text import listed

_DEFINED_NAME = re.compile(r"^(?:(?:async +)?def +|class +)?(\w+) *[(:=]", re.MULTILINE)


def take_stray_notebook(selection: Selection) -> None:
    """Take `Untitled.ipynb` if it can stand for only one thing. Raises Unusable if a person must say what it is."""
    strays = [entry for entry in selection.remaining if _may_hold_work(entry)]
    if not strays:
        return
    expected = selection.expected
    wanted = [name for name in expected.rubric.submitted if is_source(name) or name in expected.packages]
    missing = [name for name in wanted if not any(covers(name, target) for target in selection.files)]
    if len(strays) == 1 and len(wanted) == 1 and missing and not expected.packages:
        selection.take(missing[0], strays)
        selection.roots.add(strays[0].path[:-1])
        selection.drop(strays)
    elif missing:
        raise Unusable(f"{listed(missing)} is missing, but the work may be in {_names(strays)}. {_advice(missing)}")
    for name in filter(is_source, wanted):
        if name in selection.files and expected.is_starter(name, selection.files[name]):
            to_write = set(_DEFINED_NAME.findall(python_of(name, selection.files[name]).decode()))
            rivals = [entry for entry in strays if to_write.intersection(_DEFINED_NAME.findall(_script(entry)))]
            if rivals and selection.chosen[name] not in rivals:
                raise Unusable(
                    f"{name} is still the starter, but the work may be in {_names(rivals)}. {_advice([name])}"
                )


def _may_hold_work(entry: FileEntry) -> bool:
    """Whether this is a notebook that has code, or that is too damaged to tell."""
    if entry.kind is not EntryKind.FILE or not is_notebook(normalised_name(entry.path[-1])):
        return False
    script = _script(entry)
    return not script or any(code_cells(script))


def _script(entry: FileEntry) -> str:
    """It is empty for a damaged notebook."""
    try:
        return script_of(as_notebook(entry.read(), entry.shown, is_named_python=False).data)
    except Unusable:
        return ""


def _names(entries: list[FileEntry]) -> str:
    return listed(entry.shown for entry in entries)


def _advice(targets: list[str]) -> str:
    return f"It is graded once it has the name {listed(targets)}."
