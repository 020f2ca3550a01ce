"""Keeps a new marks sheet from taking the place of a marker's work, or of any other file."""

from collections.abc import Sequence
from datetime import datetime, timezone
from pathlib import Path

from harness.errors import InputError
from harness.marking.sheet_import import ImportSettings, SheetImport
from harness.marking.sheet_reader import read_sheet
from harness.results.model import Result
from harness.results.store import Store


def require_nothing_to_lose(path: Path, store: Store, results: Sequence[Result]) -> None:
    """Raise InputError unless the path is free, or is a marks sheet with nothing left to import."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. --out takes the name of a file.")
    if store.owns(path):
        raise InputError(f"{path} belongs to the results themselves. Name a new file with --out.")
    if not path.exists() or not path.stat().st_size:
        return
    try:
        sheet = read_sheet(path, store.rubric, results)
    except InputError:
        raise InputError(f"{path} is no marks sheet of this assignment, and would be lost. Name a new file.") from None
    settings = ImportSettings(datetime.now(timezone.utc), marker="", login="", replaces_others=False)
    trial = SheetImport(store, results, settings)
    trial.take(sheet.rows)
    if trial.changed or trial.problems or sheet.problems or sheet.ignored_columns:
        raise InputError(f"{path} holds marks or notes that are not imported. Import it first, or name a new file.")
