"""What grading found for each part, before any points are attached. These records are stored in result.json."""

import enum
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from harness.pytest_support.notebooks.script import Place
from harness.records import Failure, Record, Verdict


class CheckedTest(Record, frozen=True, kw_only=True):
    """One test function, with all of its cases."""

    id: str  # Inside the suite's folder: "test_deck.py::test_cut".
    title: str = ""  # The first line of its docstring.
    weight: str = "1"  # An exact fraction.
    verdict: Verdict
    failure: Failure | None = None

    @property
    def name(self) -> str:
        return self.id.partition("::")[2]

    @property
    def is_dropped(self) -> bool:
        """A test with weight 0 is run, but does not count."""
        return self.weight != "1" and not Fraction(self.weight)  # Parsing a Fraction is slow.


class SuiteDetails(Record, frozen=True, kw_only=True, tag="suite", tag_field="kind"):
    """The verdicts of one of the instructor's suites."""

    tests: tuple[CheckedTest, ...]
    notes: tuple[str, ...] = ()  # As hidden as the suite itself.
    # The rest is for the instructor alone.
    doubts: tuple[str, ...] = ()  # Failed tests that plain pytest might pass, each with the reason.
    cross_check: tuple[str, ...] | None = None  # How plain pytest's verdicts differ, or None if it was not asked.
    outside_files: dict[str, str] = {}  # The fingerprint of each file that the suite reads outside the assignment.

    @property
    def counted_tests(self) -> list[CheckedTest]:
        """All but the tests with weight 0, which have been dropped."""
        return [test for test in self.tests if not test.is_dropped]

    @property
    def passed_tests(self) -> list[CheckedTest]:
        """The counted tests that passed."""
        return [test for test in self.counted_tests if test.verdict is Verdict.PASSED]

    @property
    def failed_tests(self) -> list[CheckedTest]:
        """The counted tests that did not pass."""
        return [test for test in self.counted_tests if test.verdict is not Verdict.PASSED]

    @property
    def weight(self) -> Fraction:
        """That of all the tests together."""
        return total_weight(self.tests)


def total_weight(tests: Iterable[CheckedTest]) -> Fraction:
    # Most tests have the same weight, and parsing a Fraction is slow.
    weights = Counter(test.weight for test in tests)
    return sum((Fraction(weight) * times for weight, times in weights.items()), Fraction(0))


class Finding(Record, frozen=True, kw_only=True):
    """One fault of style, at a line of a submitted file."""

    file: str
    line: int
    rule: str
    message: str
    banned: bool = False
    cell: int = 0  # In a notebook. `line` is then counted from the start of that cell.

    @property
    def place(self) -> str:
        """As in "deck.py, line 12"."""
        if self.line:
            return Place(self.line, self.cell).in_file(self.file)
        return self.file

    @property
    def summary(self) -> str:
        """As in "deck.py:12: This block is ...", which editors take for a link."""
        if self.cell:
            return f"{self.place}: {self.message}"
        return f"{self.file}:{self.line}: {self.message}"


class StyleLoss(Record, frozen=True, kw_only=True):
    """What the findings of one rule cost in one file."""

    file: str  # Empty if the loss is the whole submission's, as for a banned construct.
    rule: str
    share: str  # An exact fraction of the part's points.


class UnlistedFindings(Record, frozen=True, kw_only=True):
    """How many findings of one rule in one file were counted, and are too many to list."""

    file: str
    rule: str
    count: int


class StyleDetails(Record, frozen=True, kw_only=True, tag="style", tag_field="kind"):
    """The style findings of a submission, and the share of the points that they leave."""

    share: str  # An exact fraction of the part's points.
    findings: tuple[Finding, ...] = ()
    losses: tuple[StyleLoss, ...] = ()  # With `share` they add up to 1. Older results have none.
    notes: tuple[str, ...] = ()  # How the share was reached.
    # With these two the share can be worked out again, once a marker has dismissed a finding.
    marked_files: tuple[str, ...] = ()  # Those that share the points. Older results have none.
    unlisted: tuple[UnlistedFindings, ...] = ()


class ScoringRule(enum.Enum):
    """Which rule decided the score for the student's tests."""

    SCORED = "scored"
    NO_FILE = "no file"
    NO_TESTS = "no tests"
    OWN_CODE_FAILS = "own code fails"


class BugOutcome(Record, frozen=True, kw_only=True):
    """One bug, and whether the student's tests caught it."""

    id: str
    hint: str
    written: bool  # By the instructor.
    caught: bool
    weight: int = 0  # As in the bug set. Without weights, every function counts the same.


class FunctionBugs(Record, frozen=True, kw_only=True):
    """The bugs in one function of the reference."""

    function: str
    bugs: tuple[BugOutcome, ...]

    @property
    def caught(self) -> list[BugOutcome]:
        return [bug for bug in self.bugs if bug.caught]

    @property
    def missed_hints(self) -> Counter[str]:
        """The hint of each bug that was missed, with the number of missed bugs that share it."""
        return Counter(bug.hint for bug in self.bugs if not bug.caught)


class StudentTestsDetails(Record, frozen=True, kw_only=True, tag="student_tests", tag_field="kind"):
    """How the student's own tests did, on their own code and on the bugs."""

    rule: ScoringRule
    explanation: str  # The rule, in a sentence that names the failing tests if there are any.
    test_count: int = 0
    failing: tuple[CheckedTest, ...] = ()  # The student's tests that their own code fails.
    notes: tuple[str, ...] = ()  # These depend on the student's files alone, so every view shows them.
    # The next three tell about the reference and the bugs, so the rubric's `hints` decides who sees them.
    wrong: tuple[CheckedTest, ...] = ()  # Tests that their own code passes and the reference fails.
    functions: tuple[FunctionBugs, ...] = ()
    bug_notes: tuple[str, ...] = ()
    unrun_lines: dict[str, tuple[int, ...]] = {}  # By target file or cell; only `harness check` measures these.

    @property
    def bug_counts(self) -> tuple[int, int]:
        """How many bugs were caught, and how many there are."""
        bugs = [bug for function in self.functions for bug in function.bugs]
        return sum(bug.caught for bug in bugs), len(bugs)


Details = SuiteDetails | StyleDetails | StudentTestsDetails
