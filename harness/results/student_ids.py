"""Students' ids: as folder names, and as an instructor types them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from harness.errors import InputError
from harness.fingerprint import fingerprint
from harness.results.model import Result
from harness.text import plain_spaces, without_invisible

_UNSAFE_CHARACTER = re.compile(r"[^\w .,@+=&'()\[\]-]")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)  # Reserved on Windows.
_MAX_BYTES = 100
_MOST_SUGGESTED = 5


class FolderNames:
    """The names of the students' folders. Each is safe, and differs from the others on any file system."""

    def __init__(self, existing: Iterable[str] = ()) -> None:
        self._names = {unicodedata.normalize("NFC", name) for name in existing}
        self._taken = {name.casefold() for name in self._names}

    def name(self, student: str) -> str:
        """The id itself if that is safe and free, and otherwise a coded form. Asking reserves the name."""
        coded = coded_name(student)
        if coded in self._names or not _is_safe_name(student):
            return coded
        if student in self._names:
            return student
        chosen = coded if student.casefold() in self._taken else student
        self._names.add(chosen)
        self._taken.add(chosen.casefold())
        return chosen


def coded_name(student: str) -> str:
    """A safe file name that depends on the id alone."""
    readable = re.sub(r"[^A-Za-z0-9-]+", "_", student)[:40]
    digest = fingerprint(ascii(student))[:12]
    # No safe name has a tilde, so the two kinds of name cannot meet.
    return f"{readable}~{digest}"


def _is_safe_name(student: str) -> bool:
    return (
        not _UNSAFE_CHARACTER.search(student)
        and 0 < len(student.encode()) <= _MAX_BYTES
        and student == student.strip(". ")
        and student == unicodedata.normalize("NFC", student)
        and not _DEVICE.fullmatch(student)
    )


def find_student(wanted: str, results: Sequence[Result]) -> Result:
    """The student with this id; failing that, the only one with this alias or name, in any letter case."""
    found = [result for result in results if result.student == wanted]
    if not found:
        found = [result for result in results if _fold(wanted) in _labels(result)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"'{wanted}' could be {_alternatives(found)}. Give the id.")
    similar = _similar_students(_fold(wanted), results)
    advice = "The ids are in grades.csv."
    if similar and wanted.strip():
        advice = f"Did you mean {_alternatives(similar[:_MOST_SUGGESTED])}?"
    raise InputError(f"there is no student '{wanted}' in these results. {advice}")


def _similar_students(text: str, results: Sequence[Result]) -> list[Result]:
    """Those with a label that is close to the text, or contains it."""
    labels: set[str] = set()
    for result in results:
        labels |= _labels(result)
    similar = set(difflib.get_close_matches(text, labels))
    similar |= {label for label in labels if text in label}
    return [result for result in results if _labels(result) & similar]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", plain_spaces(without_invisible(text))).casefold()


def _labels(result: Result) -> set[str]:
    """All that an instructor may type to mean this student, folded."""
    last, _, first = result.name.partition(", ")  # A gradebook's "Quill, Ada" is typed as "Ada Quill".
    names = (result.name, f"{first} {last}".strip())
    return {_fold(label) for label in (result.student, *names, *result.aliases) if label}


def _alternatives(results: Sequence[Result]) -> str:
    return " or ".join(map(_quoted_id, results))


def _quoted_id(result: Result) -> str:
    if result.name:
        return f"'{result.student}' ({result.name})"
    return f"'{result.student}'"
