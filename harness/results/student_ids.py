"""Students' ids: as folder names, and as an instructor types them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from harness.errors import InputError
from harness.fingerprint import fingerprint
from harness.results.model import Result

_ODD = re.compile(r"[^\w .,@+=&'()\[\]-]")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)  # Reserved on Windows.
_MAX_BYTES = 100


class FolderNames:
    """Gives each id a folder name that is safe, and differs from the others on any file system."""

    def __init__(self, existing: Iterable[str] = ()) -> None:
        self._names = {unicodedata.normalize("NFC", name) for name in existing}
        self._taken = {name.casefold() for name in self._names}

    def name(self, student: str) -> str:
        # No ordinary id has a tilde, so the two kinds of name cannot meet.
        coded = f"{re.sub(r'[^A-Za-z0-9-]+', '_', student)[:40]}~{fingerprint(ascii(student))[:12]}"
        if coded in self._names or not _ordinary(student):
            return coded
        if student not in self._names:
            chosen = coded if student.casefold() in self._taken else student
            self._names.add(chosen)
            self._taken.add(chosen.casefold())
            return chosen
        return student


def _ordinary(student: str) -> bool:
    return (
        not _ODD.search(student)
        and 0 < len(student.encode()) <= _MAX_BYTES
        and student == student.strip(". ") == unicodedata.normalize("NFC", student)
        and not _DEVICE.fullmatch(student)
    )


def find_student(wanted: str, results: Sequence[Result]) -> Result:
    """The student with this id; failing that, the only one with this alias or name, in any letter case."""
    exact = [result for result in results if result.student == wanted]
    found = exact or [result for result in results if _fold(wanted) in _labels(result)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"'{wanted}' could be {_list(found)}. Give the id.")
    close = difflib.get_close_matches(_fold(wanted), {label for result in results for label in _labels(result)})
    near = [r for r in results if any(label in close or _fold(wanted) in label for label in _labels(r))]
    advice = f"Did you mean {_list(near[:5])}?" if near and wanted.strip() else "The ids are in grades.csv."
    raise InputError(f"there is no student '{wanted}' in these results. {advice}")


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().strip()


def _labels(result: Result) -> set[str]:
    last, _, first = result.name.partition(", ")  # A gradebook's "Quill, Ada" is typed as "Ada Quill".
    names = (result.name, f"{first} {last}".strip())
    return {_fold(label) for label in (result.student, *names, *result.aliases) if label}


def _list(results: Sequence[Result]) -> str:
    return " or ".join(f"'{r.student}' ({r.name})" if r.name else f"'{r.student}'" for r in results)
