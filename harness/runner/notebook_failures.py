"""Words failures for a student with a notebook: the cell that one goes back to, and calls that run in a new cell.

None of this changes a verdict.
"""

import re

from msgspec.structs import replace

from harness.files import module_name
from harness.pytest_support.notebooks.cells import is_notebook
from harness.pytest_support.notebooks.missing_names import UNDEFINED_NAME, causes_of, why_undefined
from harness.pytest_support.notebooks.script import Place
from harness.records import IN_A_NEW_CELL, Failure
from harness.runner.cell_survey import CellSurvey
from harness.runner.explain.value_text import tidy_text
from harness.runner.session import Run
from harness.text import first_few

# How a failure says that a name is missing: in Python's words, or in those of a stand-in module.
_MISSING_NAME = (
    re.compile(r"AttributeError: module '[\w.]+' has no attribute '(?P<name>\w+)'"),
    re.compile(r"ImportError: cannot import name '(?P<name>\w+)'"),
    re.compile(r"does not define (?P<name>\w+)\. Check its spelling"),
    UNDEFINED_NAME,  # It comes last, since the first of these may quote one.
)
_LONGEST_MESSAGE = 1000
_MOST_NOTES = 5


def reword_for_notebooks(run: Run, survey: CellSurvey) -> None:
    """Reword the run's failures. Those of a submission without a notebook stay as they are."""
    for case, finished in run.endings.items():
        if finished.failure:
            failure = _for_a_new_cell(_with_cause(finished.failure, survey), survey)
            run.endings[case] = replace(finished, failure=failure)
    for path, failure in run.errors.items():
        run.errors[path] = _with_cause(failure, survey)


def notes_on_failed_cells(survey: CellSurvey) -> tuple[str, ...]:
    """A failed cell can also leave a wrong value behind, which no test's message would explain."""
    notes = []
    for file, failure in survey.failed_cells():
        text = failure.describe(file)
        notes.append(tidy_text(text[0].upper() + text[1:], _LONGEST_MESSAGE))
    return tuple(first_few(notes, _MOST_NOTES))


def _for_a_new_cell(failure: Failure, survey: CellSurvey) -> Failure:
    """Jupyter cannot import a notebook, and a cell has its notebook's names already."""
    for file in filter(is_notebook, survey.failures):
        module = re.escape(module_name(file))
        call = re.sub(rf"^import {module}$", f"import __main__ as {module_name(file)}", failure.call, flags=re.M)
        call = re.sub(rf"^from {module} import .*\n", "", call, flags=re.M)
        if call != failure.call:
            return replace(failure, call=f"{IN_A_NEW_CELL}{file}:\n{call}")
    return failure


def _with_cause(failure: Failure, survey: CellSurvey) -> Failure:
    matches = (pattern.search(f"{failure.actual} {failure.message}") for pattern in _MISSING_NAME)
    missing = next(filter(None, matches), None)
    if missing is None:
        return failure
    for file, failures in survey.failures.items():
        if causes := causes_of(missing["name"], failures):
            message = tidy_text(why_undefined(missing["name"], file, causes), _LONGEST_MESSAGE)
            root = causes[-1]
            where = Place(root.line, root.cell).in_file(file)
            return replace(failure, message=message, actual="", where=where, code=tidy_text(root.code), callers="")
    return failure
