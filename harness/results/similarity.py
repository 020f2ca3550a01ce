"""What `harness similar` found. It is written out for the instructor, and is no part of any result."""

from dataclasses import dataclass

from harness.pytest_support.notebooks.script import Place

CAUTION = "Likeness is a reason to look, not proof."


@dataclass(frozen=True, order=True)
class Author:
    """A student of this class or of an earlier one."""

    term: str  # An earlier term's results folder. Empty for this term.
    student: str
    name: str = ""


@dataclass(frozen=True)
class WrongAnswer:
    """What a submission gave in one of the instructor's tests."""

    part: str
    test: str
    call: str
    expected: str
    actual: str


@dataclass(frozen=True)
class RareAnswer:
    """A wrong answer that few gave. Partners count once."""

    answer: WrongAnswer
    given_by: int
    out_of: int  # How many were asked.


@dataclass(frozen=True)
class Pair:
    """Two submissions that share code. The first is of this term."""

    first: Author
    second: Author
    score: float  # From 0 to 1.
    file: str  # The one file that the score is for. Empty if it is for all the code.
    is_identical: bool
    rare_answers: tuple[RareAnswer, ...]


@dataclass(frozen=True)
class ExcerptLine:
    """A line of a student's code."""

    place: Place
    text: str
    is_shared: bool
    follows_gap: bool  # Lines above it are left out.


@dataclass(frozen=True)
class Excerpt:
    """The lines of one function, or of the code between functions, that lie around what is shared."""

    file: str
    lines: tuple[ExcerptLine, ...]


@dataclass(frozen=True)
class SideBySide:
    """A pair, with the code of the first beside the matching code of the second."""

    pair: Pair
    rows: tuple[tuple[Excerpt, Excerpt], ...]
    is_cut: bool  # They share more than is shown.


@dataclass(frozen=True)
class Similarity:
    """The comparison of one class with itself and with earlier terms."""

    compared: int  # This term's submissions.
    compared_earlier: int
    pairs: tuple[Pair, ...]  # The most alike first.
    typical_score: float | None  # The median of each student's best. None in a small class.
    threshold: float | None  # The lowest score that stands out. None if the assignment is too short.
    rings: tuple[tuple[Author, ...], ...]  # Three or more who are linked by pairs that stand out.
    shown: tuple[SideBySide, ...]
    warnings: tuple[str, ...]  # Why the scores may mislead.
    notes: tuple[str, ...]  # What was not compared.

    def stands_out(self, pair: Pair) -> bool:
        return self.threshold is not None and pair.score >= self.threshold

    @property
    def outstanding(self) -> list[Pair]:
        return list(filter(self.stands_out, self.pairs))
