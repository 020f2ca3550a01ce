"""The files that a marker reads."""

from dataclasses import dataclass
from functools import cached_property

from harness.files import Files
from harness.fingerprint import fingerprint
from harness.marking.edits import CodeLines
from harness.reports.pages.listing import code_lines
from harness.results.marks import files_version
from harness.results.store import Store
from harness.text import shorten

_LONGEST_QUOTED_LINE = 200


@dataclass(frozen=True)
class MarkedFiles:
    """One student's files as they are graded, read at one moment."""

    files: Files

    @classmethod
    def of(cls, store: Store, student: str) -> "MarkedFiles":
        work = store.work_in(store.folder(student))
        return cls(work.files if work else {})

    @cached_property
    def version(self) -> str:
        return files_version(fingerprint(self.files))

    @cached_property
    def code(self) -> CodeLines:
        """Each line as a comment quotes it."""
        found = {}
        for name, data in self.files.items():
            lines = code_lines(name, data).items()
            found[name] = {place: shorten(text.strip(), _LONGEST_QUOTED_LINE) for place, text in lines}
        return found
