"""One student's result, as result.json stores it.

Points are Fractions in memory and JSON numbers in the file. Every score is worked out afresh from the details, so a
number that was read back is only ever shown, never added to.
"""

import enum
from datetime import datetime
from fractions import Fraction

from harness.assignment.style_rules import BANNED
from harness.records import Record
from harness.results.details import Details, Finding, StyleDetails
from harness.results.marks import NO_MARKING, Comment, Marking, files_version

FORMAT = 1  # The version of every file in a results folder.
TOTAL = "total"  # Stands for a part's name in an adjustment that sets the whole grade.


class Status(enum.Enum):
    """Whether a student has a grade. HELD means that a person must look first."""

    GRADED = "graded"
    WAITING = "waiting"  # For a part that is marked by hand. All else is graded.
    MISSING = "missing"
    EXCUSED = "excused"
    HELD = "held"


class MarkedItem(Record, frozen=True, kw_only=True):
    """One item of a part that is marked by hand, or the whole of that part."""

    name: str  # Empty for the whole part.
    possible: Fraction
    earned: Fraction | None = None


class Part(Record, frozen=True, kw_only=True):
    """The points for one part of the rubric, and what grading found for it."""

    earned: Fraction | None = None  # None if it was neither graded nor set by hand.
    possible: Fraction = Fraction(0)
    by_hand: bool = False  # An adjustment has set it.
    details: Details | None = None  # None if it was not graded, or if the view hides it.
    before_dismissals: StyleDetails | None = None  # What the style check found, if a marker has dismissed some.
    items: tuple[MarkedItem, ...] = ()  # A part has some if, and only if, it is marked by hand.
    deductions: tuple[Comment, ...] = ()  # The markers' comments that take points off it.

    @property
    def found_details(self) -> Details | None:
        """What grading found, before any marker changed it."""
        return self.before_dismissals or self.details


class Cause(enum.Enum):
    """The kind of trouble that keeps a submission from having a grade."""

    INTAKE = "intake"  # The files could not be told apart or read.
    GRADING = "grading"  # Such as running out of time.
    FAULT = "fault"  # Of the harness, the assignment or the machine.
    OUTDATED = "outdated"  # The assignment has changed, and the regrade stopped before it reached this student.
    QUEUED = "queued"  # The server has an upload that may change the grade, and has yet to grade it.

    @property
    def needs_only_grading(self) -> bool:
        """Whether the hold ends once grading catches up. Such a hold is never stored."""
        return self in (Cause.OUTDATED, Cause.QUEUED)


class Hold(Record, frozen=True, kw_only=True):
    """Why a submission is held: it has no grade until the instructor acts."""

    cause: Cause
    reason: str


class Step(Record, frozen=True, kw_only=True):
    """One line of the sum that leads to the total. The first is the parts added up."""

    label: str
    change: Fraction
    total: Fraction  # So far.


class Lateness(Record, frozen=True, kw_only=True):
    """How late a submission is, and what that costs."""

    due: datetime  # With the student's extensions. Both times are in the course's zone.
    submitted_at: datetime
    days: int  # 0 if it was on time.
    percent: Fraction  # Of the earned score.


class Action(enum.Enum):
    """What an adjustment does."""

    SET = "set"
    ADD = "add"
    EXTEND = "extend"
    EXCUSE = "excuse"


class Adjustment(Record, frozen=True, kw_only=True):
    """One change that the instructor made to a student's grade with `harness adjust`."""

    number: int  # Unique in a results folder, and never used again.
    student: str
    action: Action
    part: str = ""  # For SET: a part, or TOTAL.
    amount: Fraction = Fraction(0)  # Points, or days for EXTEND.
    reason: str
    made_at: datetime
    withdrawn: bool = False
    made_by: str = ""  # Who was signed in to the server. Empty for the command line.
    server_extension: int | None = None  # The server's own number for the extension that this one stands for.


class Concern(enum.Enum):
    """The kind of a flag."""

    BANNED = "banned construct"
    LATE = "late, time unknown"
    OUTDATED_MEND = "newer submission than the mended copy"
    DOUBT = "verdict in doubt"
    CROSS_CHECK = "plain pytest differs"
    UNTOUCHED = "untouched starter"
    UNPARSED = "does not parse"
    LATE_ZERO = "zero for lateness"
    EARLY_MARK = "marked before this upload"
    SECOND_LOOK = "second look"


class Flag(Record, frozen=True, kw_only=True):
    """Something for the instructor to look at, which does not hold the grade back."""

    concern: Concern
    message: str


class ParseError(Record, frozen=True, kw_only=True):
    """Why Python's parser refuses a submitted file."""

    file: str
    line: int
    message: str
    cell: int = 0  # In a notebook. `line` is then counted from the start of that cell.


class FileFaults(Record, frozen=True, kw_only=True):
    """What is plainly wrong with the files that were graded, whatever parts the rubric has."""

    untouched: tuple[str, ...] = ()  # Those that are still the starter, but for comments, docstrings and layout.
    parse_errors: tuple[ParseError, ...] = ()


class GradedWith(Record, frozen=True, kw_only=True):
    """What a result was worked out from, so that a later run can tell whether it still stands."""

    harness: str = ""  # Its version.
    engine: str = ""  # A fingerprint of its code and settings, and of the versions of Python and the libraries.
    assignment: str = ""  # A fingerprint of the rubric, the suites and all else on the assignment's side.
    files: str = ""  # A fingerprint of the files that were graded.
    parts: dict[str, str] = {}  # For each part with details, a fingerprint of what in the assignment decides them.
    starters: str = ""  # A fingerprint of the starter files that they were compared with.
    mended: bool = False  # The files are the instructor's mended copy.
    mend_outdated: bool = False  # The student's own files have changed since that copy was made.


class Result(Record, frozen=True, kw_only=True):
    """One student's grade, with all that explains it."""

    format: int = FORMAT
    student: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    status: Status = Status.HELD
    total: Fraction | None = None  # None unless the status is GRADED.
    possible: Fraction = Fraction(0)
    steps: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()  # From intake, and about a mended copy. The student may read them.
    hold: Hold | None = None  # It stays on record when an adjustment settles it; see `held`.
    flags: tuple[Flag, ...] = ()
    file_faults: FileFaults = FileFaults()
    submitted: bool = True  # False for a student who is only on the roster.
    submitted_at: datetime | None = None  # As the LMS gave it.
    marked_late: bool = False
    receipt: str = ""  # If the work was uploaded to the server.
    partners: tuple[str, ...] = ()  # The ids of the others for whom this work, or another attempt, was handed in.
    lateness: Lateness | None = None  # None without a deadline or without a time.
    adjustments: tuple[Adjustment, ...] = ()  # Those in force, oldest first.
    marking: Marking = NO_MARKING
    graded_with: GradedWith = GradedWith()
    parts: dict[str, Part] = {}  # In the rubric's order.

    @property
    def held(self) -> str:
        """Why a person is needed, or nothing if the status is not HELD."""
        if self.hold and self.status is Status.HELD:
            return self.hold.reason
        return ""

    @property
    def attention(self) -> tuple[str, ...]:
        """All that the instructor should look at, as sentences."""
        if self.status is Status.MISSING:
            return ("Nothing was submitted.",)
        flagged = tuple(flag.message for flag in self.flags)
        if self.held:
            return (self.held, *flagged)
        if self.status is Status.WAITING:
            return (f"Not marked yet: {', '.join(self.unmarked_parts)}.", *flagged)
        return flagged

    @property
    def has_work(self) -> bool:
        """Whether there are files for a marker to read."""
        return self.submitted and not (self.hold and self.hold.cause is Cause.INTAKE)

    @property
    def is_tested(self) -> bool:
        """Whether nothing is left for the harness to grade."""
        return self.status in (Status.GRADED, Status.WAITING)

    @property
    def unmarked_parts(self) -> list[str]:
        """Those that wait for a marker."""
        return [name for name, part in self.parts.items() if part.items and part.earned is None]

    @property
    def files_version(self) -> str:
        return files_version(self.graded_with.files)

    @property
    def needs_second_look(self) -> bool:
        return any(flag.concern is Concern.SECOND_LOOK for flag in self.flags)

    @property
    def found_style(self) -> StyleDetails | None:
        """What the style check found, dismissed findings too."""
        style = self.parts.get("style", Part()).found_details
        return style if isinstance(style, StyleDetails) else None

    @property
    def uses_banned(self) -> bool:
        style = self.parts.get("style", Part()).details
        if not isinstance(style, StyleDetails):
            return False
        return any(found.banned for found in style.findings) or any(more.rule == BANNED for more in style.unlisted)

    @property
    def has_total_by_hand(self) -> bool:
        return any(adjustment.part == TOTAL for adjustment in self.adjustments)

    @property
    def style_findings(self) -> tuple[Finding, ...]:
        """There are none if style was not graded."""
        style = self.parts.get("style", Part()).details
        if isinstance(style, StyleDetails):
            return style.findings
        return ()
