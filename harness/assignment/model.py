"""An assignment and its rubric, as the rest of the harness sees them.

A results folder stores the rubric, so a field may be added, with a default, but never renamed.
"""

import enum
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from fractions import Fraction
from pathlib import Path

from harness.assignment.notebook_files import with_bare_notebooks
from harness.assignment.style_costs import Cost
from harness.errors import InputError
from harness.files import Files, covers, read_files

SUITES = ("public", "release", "secret")  # From the least hidden to the most.
SUITE_FOLDERS = tuple(f"{suite}_tests" for suite in SUITES)
PARTS = (*SUITES, "style", "student_tests")  # Those that the harness can grade.
RUBRIC_FILE = "rubric.yaml"
BUG_SET_FILE = "bug_set.json"
LEARNED_FILE = "learned_bugs.json"
INPUTS_FILE = "inputs.py"  # In reference/. It says which inputs are valid.
RECORDINGS_FOLDER = "recordings"  # Version 0.1 left the reference's runs here. They are unused, but must stay hidden.
REFERENCE_FOLDER = "reference"
STARTER_FOLDER = "starter"
HANDOUT_GRADER_FOLDER = "grader"  # In a handout, this folder holds untouched provided and starter files.
HANDOUT_RECORD = "handout.json"  # In that folder: the fingerprint of each file as it was handed out.


class View(enum.Enum):
    """The most hidden tier whose details may be shown."""

    PUBLIC = "public"
    RELEASE = "release"
    ALL = "all"

    def includes(self, other: "View") -> bool:
        return list(View).index(self) >= list(View).index(other)


@dataclass(frozen=True)
class SuiteRule:
    """The rubric's settings for one suite: public, release or secret."""

    name: str
    points: Fraction
    together: tuple[str, ...] = ()  # Paths inside the suite's folder.
    weights: Mapping[str, Fraction] = field(default_factory=dict)  # By test name or id; these override the marks.

    @property
    def folder(self) -> str:
        return f"{self.name}_tests"


@dataclass(frozen=True)
class StyleRule:
    """The rubric's settings for the part `style`."""

    points: Fraction
    banned: tuple[str, ...] = ()  # Functions (`sorted`), methods (`.sort`), and `set` or `dict` in any spelling.
    banned_modules: tuple[str, ...] = ()
    banned_penalty: Fraction = Fraction(0)  # Taken off the total, beyond the style points.
    private_state: tuple[str, ...] = ()  # Classes whose attributes must start with an underscore.
    files: tuple[str, ...] = ()  # Those that share the points. By default, each source with something to write.
    allowed_names: tuple[str, ...] = ()  # No rule about the choice of names faults these.
    lint: tuple[str, ...] = ()  # "standard", and codes, names or groups of rules. See lint_rules.py.
    lint_ignore: tuple[str, ...] = ()  # The same, for rules to leave out.
    rules: Mapping[str, Cost | None] = field(default_factory=dict)  # These override DEFAULT_COSTS. None is off.


@dataclass(frozen=True)
class StudentTestsRule:
    """The rubric's settings for the part `student_tests`, which scores tests by the bugs that they catch."""

    points: Fraction
    file: str = "student_tests.py"
    targets: tuple[str, ...] = ()  # The rubric's `target`: submitted files whose bugs the tests must catch.
    bugs: str = "bugs.py"  # The written bugs, in reference/. The file may be absent.
    written_weight: Fraction = Fraction(3)  # A written bug counts this many times as much as a mutant.
    equivalent: tuple[str, ...] = ()  # Ids of mutants that no valid input tells from the reference.
    max_calls: int = 5000  # For each test.
    hints: View = View.ALL  # The first view that shows which bugs were missed.
    repeated_item_note: str = ""  # Shown when a test passes a list that holds the same provided value twice.
    must_pass: bool = True  # The tests earn nothing unless the student's own code passes them all.
    equal_functions: bool = False  # `verify` gives every function the same share, and its bugs no weights.

    def target_files(self, paths: Iterable[str]) -> tuple[str, ...]:
        """Those of these files that are targets, or lie in one."""
        return tuple(filter(self._is_target, paths))

    def _is_target(self, path: str) -> bool:
        return any(covers(target.rstrip("/"), path) for target in self.targets)


@dataclass(frozen=True)
class HandPart:
    """A part that a person marks."""

    name: str
    points: Fraction
    items: Mapping[str, Fraction] = field(default_factory=dict)  # If there are any, they add up to `points`.


@dataclass(frozen=True)
class Deadline:
    """When work is due, and what lateness costs."""

    due: datetime  # Zone-aware, in `timezone`.
    timezone: str
    percent_per_day: Fraction = Fraction(0)
    max_days: int | None = None
    grace_minutes: int = 0


@dataclass(frozen=True)
class TokenRule:
    """How many release tokens a student has, how soon each returns, and what it shows."""

    count: int = 3
    hours: Fraction = Fraction(24)
    reveal: int = 2  # How many failing tests a token names.

    @property
    def window(self) -> timedelta:
        return timedelta(hours=float(self.hours))


@dataclass(frozen=True)
class Limits:
    """The time, memory and space that a submission may use."""

    call_seconds: float = 1.0  # CPU time for one call across the bridge.
    test_seconds: float = 5.0  # CPU time for an import, or for a test that shares a process with student code.
    submission_seconds: float = 180.0  # For everything; a submission that needs more is held.
    memory_mb: int = 512
    output_kb: int = 1024  # Printed by one call.
    file_mb: float = 1.0
    unpacked_mb: float = 200.0
    archive_depth: int = 3


@dataclass(frozen=True)
class Rubric:
    """The content of rubric.yaml. docs/rubric.md describes each key."""

    name: str
    provided: tuple[str, ...]  # Files or folders in reference/.
    submitted: tuple[str, ...]  # Files or packages in reference/.
    suites: tuple[SuiteRule, ...] = ()
    style: StyleRule | None = None
    student_tests: StudentTestsRule | None = None
    deadline: Deadline | None = None
    tokens: TokenRule = TokenRule()
    limits: Limits = Limits()
    libraries: tuple[str, ...] = ()  # Third-party libraries that submissions need, as pip names them.
    handout: bool = False  # In the students' rubric. `load_assignment` then gives a Handout; nothing else tests this.
    given: tuple[str, ...] = ()  # Code in submitted files that students receive whole, as `game.load_words`.
    hand_parts: tuple[HandPart, ...] = ()

    def suite(self, name: str) -> SuiteRule | None:
        return next((suite for suite in self.suites if suite.name == name), None)

    @property
    def written_by_students(self) -> tuple[str, ...]:
        """The submitted files and packages, and the file of their own tests."""
        if self.student_tests:
            return (*self.submitted, self.student_tests.file)
        return self.submitted

    @property
    def points(self) -> dict[str, Fraction]:
        """What each part is worth. Those that are marked by hand come last."""
        return self.automatic_points | {part.name: part.points for part in self.hand_parts}

    @property
    def automatic_points(self) -> dict[str, Fraction]:
        """What each part that the harness grades is worth, in the order of PARTS."""
        points = {suite.name: suite.points for suite in self.suites}
        if self.style:
            points["style"] = self.style.points
        if self.student_tests:
            points["student_tests"] = self.student_tests.points
        return points

    @property
    def total_points(self) -> Fraction:
        return sum(self.points.values(), Fraction(0))

    @property
    def deductible_parts(self) -> list[str]:
        """The parts that a marker's comment may take points off."""
        names = [part.name for part in self.hand_parts]
        if self.style:
            names.append("style")
        return names

    def without_hand_parts(self) -> "Rubric":
        return replace(self, hand_parts=())


@dataclass(frozen=True)
class Assignment:
    """An instructor's folder: the rubric, the reference solution and every suite."""

    root: Path
    rubric: Rubric
    snapshot: Files | None = field(default=None, repr=False)  # If there is one, it is read in place of the disk.

    @property
    def sources_folder(self) -> Path:
        """The folder of the provided files, and of this copy's version of each submitted file."""
        return self.root / REFERENCE_FOLDER

    @property
    def private_folders(self) -> list[Path]:
        """Folders that are never a student's work, nor part of it."""
        return [self.root]

    def refuse_handout(self, advice: str) -> None:
        """Does nothing here. A Handout raises an InputError that ends with the advice."""

    def with_snapshot(self) -> "Assignment":
        """The assignment with all that grading reads held in memory, so that no later edit can reach a run.

        That is less than its folder, which may also hold submissions, grades or a whole repository.
        """
        sources = [*self.rubric.provided, *self.rubric.submitted, INPUTS_FILE]
        if tests := self.rubric.student_tests:
            sources += [tests.file, tests.bugs]
        names = [BUG_SET_FILE, LEARNED_FILE, STARTER_FOLDER, "conftest.py", *SUITE_FOLDERS]
        names += [f"{self.sources_folder.name}/{name}" for name in sources]
        return replace(self, snapshot=self.read(names))

    def read(self, names: Iterable[str], inside: str = "") -> dict[str, bytes]:
        """The named files and folders of the assignment, or of the folder `inside` it, by their paths from there."""
        if self.snapshot is None:
            return read_files(self.root / inside, names)
        prefix = f"{inside}/" if inside else ""
        files = {path.removeprefix(prefix): data for path, data in self.snapshot.items() if path.startswith(prefix)}
        found = {}
        for name in names:
            for path, data in files.items():
                if name == "." or covers(name, path):
                    found[path] = data
        return found

    def source_files(self, names: Iterable[str]) -> dict[str, bytes]:
        return self.read(names, inside=self.sources_folder.name)

    def provided_files(self) -> dict[str, bytes]:
        return self.source_files(self.rubric.provided)

    def solution_files(self) -> dict[str, bytes]:
        """The reference's version of each submitted file. In a handout these are the starter files.

        A notebook comes without its outputs, so that running it again makes nothing stale.
        """
        return with_bare_notebooks(self.saved_solution_files(), self.sources_folder.name)

    def saved_solution_files(self) -> dict[str, bytes]:
        """The same files as tests get them. A test may read a notebook's tags or outputs."""
        return self.source_files(self.rubric.submitted)


class Handout(Assignment):
    """The students' copy of an assignment: starter files in place of the solution, and the public suite alone."""

    @property
    def sources_folder(self) -> Path:
        return self.root / HANDOUT_GRADER_FOLDER

    @property
    def private_folders(self) -> list[Path]:
        return []  # A student works in the handout itself.

    def refuse_handout(self, advice: str) -> None:
        raise InputError(f"{self.root} is a handout, which has neither the solution nor the hidden tests. {advice}")


def library_name(requirement: str) -> str:
    """A requirement without its version or extras: `pandas>=2` is `pandas`."""
    return re.split(r"[^\w.-]", requirement)[0]
