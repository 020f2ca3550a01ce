"""The use case of `harness marks --import`: all of the sheets are stored, or nothing is."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.errors import InputError
from harness.grading.adjust_grade import change_grades
from harness.grading.observer import Publisher
from harness.marking.sheet_import import ImportSettings, SheetImport
from harness.marking.sheet_reader import read_sheet
from harness.results.model import Result
from harness.results.store import Store
from harness.text import first_few

_MOST_PROBLEMS_LISTED = 20


@dataclass(frozen=True)
class ImportedMarks:
    """The class after an import, and what that did."""

    results: list[Result]
    changed: set[str]
    replaced: list[str]  # Earlier marks and comments, as sentences.
    ignored_columns: list[str]


def import_marks(store: Store, paths: Sequence[Path], settings: ImportSettings, publisher: Publisher) -> ImportedMarks:
    """The caller holds the store's lock."""
    results = store.read_for_marking()
    sheets = [read_sheet(path, store.rubric, results) for path in paths]
    taken = SheetImport(store, results, settings)
    with store.marks.lock():
        for sheet in sheets:
            taken.problems += sheet.problems
            taken.take(sheet.rows)
        if taken.problems:
            raise InputError("\n  ".join(["nothing was imported.", *first_few(taken.problems, _MOST_PROBLEMS_LISTED)]))
        for student, marking in taken.changed.items():
            store.marks.save(student, marking)
    change_grades(store, functools.partial(_store_marked_results, store), publisher)
    ignored = [title for sheet in sheets for title in sheet.ignored_columns]
    return ImportedMarks(store.read_for_marking(), set(taken.changed), taken.replaced, list(dict.fromkeys(ignored)))


def _store_marked_results(store: Store) -> set[str]:
    """Store each result that is behind its marking, and return those students. A stopped regrade's are left to it."""
    changed = set()
    for folder in store.folders():
        stored = store.result_in(folder)
        if stored and stored.graded_with.assignment == store.stored_assignment.version:
            marked = store.with_latest_marking(stored)
            if marked is not stored:
                store.save(marked)
                changed.add(marked.student)
    return changed
