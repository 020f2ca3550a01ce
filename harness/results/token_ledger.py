"""The tokens that each student has spent: RESULTS/tokens/ID.json."""

import contextlib
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

import filelock

from harness.atomic import write_atomically
from harness.records import Record
from harness.results import json_files
from harness.results.model import FORMAT
from harness.results.student_ids import FolderNames
from harness.results.tokens import Spend

_REMEDY = "Fix it, or delete it to give this student all their tokens back."


class _LedgerFile(Record, frozen=True, kw_only=True):
    """The content of one student's file."""

    format: int = FORMAT
    student: str
    spends: tuple[Spend, ...]


class TokenLedger:
    """The tokens that one student has spent.

    Each ledger has a lock of its own, so nobody waits for another student or for `harness grade`.
    """

    def __init__(self, results: Path, student: str) -> None:
        self._student = unicodedata.normalize("NFC", student.strip())
        # The name must not depend on who came first, so only the lower-case spelling of an id is used as it is.
        self._name = FolderNames([self._student.casefold()]).name(self._student)
        self._folder = results / "tokens"

    def _path(self, suffix: str) -> Path:
        return self._folder / f"{self._name}{suffix}"

    @contextlib.contextmanager
    def locked(self) -> Iterator[tuple[Spend, ...]]:
        """The tokens spent so far. No other call reads or changes them until the block ends."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self._path(".lock")):
            yield self.spends()

    def spends(self) -> tuple[Spend, ...]:
        found = json_files.load(self._path(".json"), _LedgerFile, _REMEDY)
        return found.spends if found else ()

    def save(self, spends: Sequence[Spend]) -> None:
        content = _LedgerFile(student=self._student, spends=tuple(spends))
        json_files.save(self._path(".json"), content)

    def log(self, reason: str) -> Path:
        """Keep, for the instructor alone, why the last request could not be answered."""
        path = self._path(".log")
        write_atomically(path, f"{reason}\n".encode("utf-8", "backslashreplace"))
        return path
