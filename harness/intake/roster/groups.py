"""The groups of a roster, and which of them a name in a download stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from harness.intake.roster.names import letters_and_digits
from harness.intake.roster.student import Student
from harness.text import fold, listed

_NOT_IN_FILE_NAMES = re.compile(r"""[\\/:*?"<>|&'`]""")  # Moodle drops these, and keeps all else.
_MEANINGFUL_PUNCTUATION = "#*!?%@"


class Group(NamedTuple):
    """A group, with its members in the order of their ids."""

    name: str
    members: tuple[Student, ...]


class Groups:
    """An index of a roster's groups. Names that differ in more than letter case and spacing are different groups."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._students = sorted(students, key=lambda student: student.ids)
        members: dict[str, list[Student]] = defaultdict(list)
        names: dict[str, str] = {}
        for student in self._students:
            for name in student.groups:
                members[fold(name)].append(student)
                names.setdefault(fold(name), name)
        self._by_file_name: dict[str, list[Group]] = defaultdict(list)
        self._by_letters: dict[str, list[Group]] = defaultdict(list)
        for key in sorted(names):
            group = Group(names[key], tuple(members[key]))
            self._by_file_name[_as_file_name(key)].append(group)
            self._by_letters[letters_and_digits(key)].append(group)
        self._by_file_name.pop("", None)
        self._by_letters.pop("", None)

    def resembles(self, name: str) -> bool:
        """Whether the name is a group's, or has the same letters and digits as one."""
        return _as_file_name(name) in self._by_file_name or letters_and_digits(name) in self._by_letters

    def named(self, name: str, sender: Student | None = None) -> list[Group]:
        """The groups that a name in a download may stand for. If there are several, nothing tells them apart."""
        similar = self._by_letters.get(letters_and_digits(name), [])
        # Canvas writes `group11` for both Group 11 and Group 1.1, but gives a member's id.
        is_run_together = name == name.lower() and not re.search(r"[\s.-]", name)
        own = [group for group in similar if sender in group.members]
        if is_run_together and own:
            return own
        if same := self._by_file_name.get(_as_file_name(name)):
            return same
        likely = [group for group in similar if _may_be_written_as(group.name, name)]
        if likely and is_run_together:
            return similar
        return likely

    def with_cell(self, text: str) -> list[Student]:
        """Those whose Group cell has this text, even if that means no group."""
        key = _as_file_name(text)
        return [student for student in self._students if key in map(_as_file_name, student.group_cells)]

    def lookalikes(self) -> list[str]:
        """Each set of groups that may be one group, typed in different ways."""
        alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for letters, groups in sorted(self._by_letters.items()):
            for group in groups:
                key = (letters, *_numbers(group.name), *sorted(_symbols(group.name)))
                alike[key].append(repr(group.name))
        return [f"({listed(names)})" for names in alike.values() if len(names) > 1]


def _as_file_name(name: str) -> str:
    return fold(_NOT_IN_FILE_NAMES.sub("", name))


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", fold(name))


def _symbols(name: str) -> set[str]:
    return {char for char in name if char in _MEANINGFUL_PUNCTUATION or unicodedata.category(char).startswith("S")}


def _may_be_written_as(group: str, name: str) -> bool:
    """For names with the same letters and digits. A file's name may lose a symbol, but gains none."""
    return _numbers(group) == _numbers(name) and _symbols(name) <= _symbols(group)
