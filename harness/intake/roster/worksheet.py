"""Moodle's grading worksheet. It is in the user's language, so its columns are known by their contents and order.

That order is: identifier; name and e-mail address, unless marking is blind; status; perhaps a group and a marker;
grade; maximum; perhaps a workflow state; whether the grade can be changed; the submission's time; the grade's time.
"""

import re
from collections import Counter
from collections.abc import Sequence

from harness.intake.roster import headers
from harness.intake.roster.table import Row
from harness.text import fold

PARTICIPANT = re.compile(r"(?P<word>\D+?)\s*(?P<number>\d+)")  # An id, such as `Participant 310442`.
_SHORTEST_PARTICIPANT_WORD = 6  # In Latin letters, a shorter one is a prefix of ordinary ids.
_FEWEST_COLUMNS = 5
_DATE_COLUMNS = 2
_EMAIL = re.compile(r"\S+@\S+")
_POINTS = re.compile(r"\d+(?:[.,\u066b]\d+)*")
_DATE_OR_NONE = re.compile(r"-|(?=.*\d{4}).*\d[:.]\d\d.*")
_STATUS_TITLES = ("status", "statut", "estado", "stato", "статус", "狀態", "状态")
# A shape cannot tell yes from no.
_NO = {
    "no", "nein", "non", "nee", "não", "nej", "nei", "ne", "nie", "ei", "ez", "nem", "nu", "hayır", "нет", "ні", "не",
    "όχι", "לא", "لا", "خیر", "否", "いいえ", "아니오", "아니요", "không", "tidak", "ไม่", "ไม่ใช่",
}  # fmt: skip


class Worksheet:
    """The columns of a worksheet. One that it lacks is None."""

    def __init__(self, header: Sequence[str], rows: Sequence[Row], id_column: int) -> None:
        """`rows` are the participants'."""
        self._header = header
        self._rows = rows
        self.id_column = id_column
        self.date_columns = self._find_dates()
        self.grade_column = self._find_grade()
        self.maximum_column = self._find_maximum()
        self.email_column = self._find_emails()
        self.name_column = self._find_names()
        self._status_column = self._find_status()
        self._lock_column = self._find_lock()

    @property
    def is_english(self) -> bool:
        """If so, its titles say all, and its columns may have been moved."""
        return {"identifier", "grade"} <= set(map(fold, self._header))

    @property
    def time_column(self) -> int | None:
        """That of the submission's time."""
        if len(self.date_columns) != _DATE_COLUMNS or self.is_english:
            return None
        return self.date_columns[0]

    @property
    def possible_group_columns(self) -> range:
        """Only a download can tell a column of groups from one of markers."""
        if self._status_column is None or self.grade_column is None or self.is_english:
            return range(0)
        return range(self._status_column + 1, self.grade_column)

    def draft_status(self, row: Row) -> str:
        """The row's status if that is a draft's, or else "". No other has brackets: `Draft (not submitted)`."""
        status = row(self._status_column).partition(" - ")[0]
        if self._status_column is None or not fold(status).endswith(")"):
            return ""
        has_title = headers.first_column(self._header, _STATUS_TITLES) is not None
        if not has_title and len(set(self._cells(self._status_column))) == 1:
            return ""  # It may be the name of a department.
        return status

    def is_locked(self, row: Row) -> bool:
        """Whether the worksheet says that this grade cannot be changed."""
        return fold(row(self._lock_column)) in _NO

    def may_be_locked(self, row: Row) -> bool:
        """In a language whose `No` is not known: whether this row has the rarer of the two answers."""
        if self._lock_column is None:
            return False
        answers = Counter(map(fold, self._cells(self._lock_column)))
        if len(answers) != 2 or answers.keys() & _NO:
            return False
        return answers[fold(row(self._lock_column))] == min(answers.values())

    def _cells(self, column: int) -> list[str]:
        return [row(column) for row in self._rows]

    def _find_dates(self) -> list[int]:
        """`Last modified (submission)` and `Last modified (grade)`: by their brackets, or else by their cells."""
        bracketed = [column for column, title in enumerate(self._header) if fold(title).endswith(")")]
        if len(bracketed) == _DATE_COLUMNS:
            return bracketed
        maximum = self._last_maximum(len(self._header))
        if maximum is None:
            return bracketed
        later = range(maximum + 1, len(self._header))
        return [column for column in later if all(map(_DATE_OR_NONE.fullmatch, self._cells(column)))] or bracketed

    def _last_maximum(self, end: int) -> int | None:
        """The last column before `end` that has one number in most rows, after a column of numbers and blanks."""
        for column in reversed(range(self.id_column + 2, end)):
            [(maximum, rows)] = Counter(self._cells(column)).most_common(1)
            is_maximum = 2 * rows > len(self._rows) and _POINTS.fullmatch(maximum)
            grades = filter(None, self._cells(column - 1))
            if is_maximum and all(map(_POINTS.fullmatch, grades)):
                return column
        return None

    def _find_grade(self) -> int | None:
        """In many languages the word for a grade comes again in `Last modified (grade)`."""
        titles = [fold(title) for title in self._header]
        in_brackets = [titles[column].rpartition("(")[2][:-1] for column in self.date_columns[-1:]]
        for word in ["grade", *in_brackets]:
            if word and word in titles:
                return titles.index(word)
        maximum = self._last_maximum(len(titles))
        if maximum is None:
            return None
        return maximum - 1

    def _find_maximum(self) -> int | None:
        titled = headers.first_column(self._header, ["maximumgrade"])
        if titled is not None or self.grade_column is None or self.is_english:
            return titled
        return self.grade_column + 1

    def _find_emails(self) -> int | None:
        for column in range(len(self._header)):
            if any(map(_EMAIL.fullmatch, self._cells(column))):
                return column
        return None

    def _find_names(self) -> int | None:
        """With blind marking the status stands in this place, and is the same for many."""
        titled = headers.first_column(self._header, headers.NAMES)
        if titled is not None or self.is_english:
            return titled
        column = self.id_column + 1
        if self.email_column is not None:
            return column if column != self.email_column else None
        is_varied = 2 * len(set(self._cells(column))) > len(self._rows)
        has_room_for_status = self.grade_column is not None and self.grade_column > column + 1
        return column if is_varied and has_room_for_status else None

    def _find_status(self) -> int | None:
        """The first column, after those that say who a student is, that has words in every row."""
        titled = headers.first_column(self._header, _STATUS_TITLES)
        if titled is not None or self.grade_column is None or self.is_english:
            return titled
        start = max(self.id_column, self.name_column or 0, self.email_column or 0) + 1
        for column in range(start, self.grade_column):
            if all(text and not text.isdigit() for text in self._cells(column)):
                return column
        return None

    def _find_lock(self) -> int | None:
        titled = headers.first_column(self._header, ["gradecanbechanged"])
        if titled is not None or self.maximum_column is None or self.is_english:
            return titled
        end = min(self.date_columns, default=self.maximum_column + 2)
        if self.maximum_column < end - 1 < len(self._header):
            return end - 1
        return None


def find_worksheet(header: Sequence[str], rows: Sequence[Row]) -> Worksheet | None:
    """The worksheet that this header and these rows make, or None if they are another kind of file."""
    column = headers.first_column(header, ["identifier"]) or 0
    if len(header) < 2 or PARTICIPANT.fullmatch(header[column]):
        return None
    matches = [PARTICIPANT.fullmatch(row(column)) for row in rows]
    words = {fold(found["word"]) for found in matches if found}
    participants = [row for row, found in zip(rows, matches, strict=True) if found]
    if len(words) != 1 or 2 * len(participants) < len(rows):
        return None
    [word] = words
    worksheet = Worksheet(header, participants, column)
    if word == "participant":
        return worksheet
    if len(header) < _FEWEST_COLUMNS or (word.isascii() and len(word) < _SHORTEST_PARTICIPANT_WORD):
        return None
    if len(worksheet.date_columns) >= _DATE_COLUMNS:
        return worksheet
    # Without its dates, it must not pass for a gradebook of ids such as `student017`, whose titles would be known.
    has_known_titles = headers.first_column(header, headers.NAMES + headers.FIRST_NAMES + ("grade",)) is not None
    has_known_id = column in headers.id_columns(header) and fold(header[column]) != "id"
    if worksheet.grade_column is None or has_known_titles or has_known_id:
        return None
    return worksheet
