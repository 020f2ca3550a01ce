"""The measurements. Each is made at most once, when a row first needs it."""

import csv
import functools
import shutil
import statistics
import tempfile
from collections.abc import Iterable, Set
from dataclasses import dataclass
from pathlib import Path

from benchmarks import ROOT
from benchmarks.cohort import add_endless_loops, make_class
from benchmarks.first_release import FIRST_RELEASE, check_out_first_release
from benchmarks.peer import PeerRun, run_peer
from benchmarks.processes import BenchmarkError, Command, Footprint, run, say, watch
from harness.assignment.find import load_assignment

_TRIVIAL_TESTS = "".join(f"def test_{number}():\n    assert {number} + 1 > {number}\n\n\n" for number in range(100))
_UNITS_AT_A_TIME = 2


def unit_seconds(empty_folder: Path) -> float:
    """One measurement of the unit: a second run of pytest, which finds the bytecode of the first."""
    (empty_folder / "pytest.ini").write_text("[pytest]\n", encoding="utf-8")
    (empty_folder / "test_trivial.py").write_text(_TRIVIAL_TESTS, encoding="utf-8")
    pytest = Command(["pytest", "-q"], empty_folder, cores=1)
    run(pytest)
    return run(pytest).seconds


@dataclass(frozen=True)
class Plan:
    few: int = 10  # Three sizes of class.
    small: int = 100
    large: int = 1000
    peers: int = 3  # How many submissions the peer grades.
    repeats: int = 5  # How often a short command is run.
    seed: int = 0


@dataclass(frozen=True)
class ClassRun:
    seconds: float
    command: Command


class Trials:
    def __init__(self, plan: Plan, scratch: Path) -> None:
        self.plan, self._scratch = plan, scratch
        self.units: list[float] = []
        self.doubts: dict[str, None] = {}  # An ordered set of reasons to distrust the figures.
        self.peer_runs: list[PeerRun] = []
        self.class_runs: dict[tuple[int, int], ClassRun] = {}  # By size and cores.
        self.footprints: dict[int, Footprint] = {}  # By size.
        self._faulty: dict[int, set[str]] = {}

    def _new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _begin(self, work: str) -> None:
        """The unit is measured before each piece of work, so that it follows the machine through the run."""
        say(f"Measuring {work} ...")
        self.measure_unit()

    def measure_unit(self) -> None:
        for _ in range(_UNITS_AT_A_TIME):
            self.units.append(unit_seconds(self._new_folder()))

    def _class(self, size: int) -> Path:
        folder = self._scratch / f"class-{size}"
        if size not in self._faulty:
            self._faulty[size] = make_class(folder, size, self.plan.seed)
        return folder

    def _submissions(self, count: int) -> list[Path]:
        return sorted(self._class(count).iterdir())

    def _grade(self, source: Path, cores: int, project: Path = ROOT) -> Command:
        """The command for a cold run: its results folder is new, so even the reference has yet to run."""
        words: list[str | Path] = ["harness", "grade", source, "--assignment", project, "--jobs", str(cores)]
        return Command(words, self._new_folder(), cores, project=project)

    def _check_grades(
        self, command: Command, students: Iterable[str], faulty: Set[str], looping: Set[str] = frozenset()
    ) -> None:
        with (command.folder / "results" / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = {row["student"]: row for row in csv.DictReader(stream) if row["status"] == "graded"}
        if ungraded := sorted(set(students) - rows.keys()):
            raise BenchmarkError(f"{len(ungraded)} submissions were not graded, the first being {ungraded[0]}.")
        suites = load_assignment(ROOT).rubric.suites
        for student, row in rows.items():
            if any(float(row[suite.name]) < suite.points for suite in suites) != (student in faulty):
                wrong = "is faulty but passed every suite" if student in faulty else "is right but failed a suite"
                self.doubts[f"{student} {wrong}."] = None
            if not float(row["student_tests"]) and student not in looping:
                self.doubts[f"{student} has tests that pass, but they earned nothing."] = None

    def class_run(self, size: int, cores: int) -> ClassRun:
        if (size, cores) not in self.class_runs:
            command = self._grade(self._class(size), cores)
            self._begin(f"a class of {size:,} on {'one core' if cores == 1 else 'two cores'}")
            finished = run(command)
            self._check_grades(command, (path.name for path in self._submissions(size)), self._faulty[size])
            if "Not isolated" in finished.output:
                self.doubts["Student code was not fully isolated. `harness doctor` says why."] = None
            self.class_runs[size, cores] = ClassRun(finished.seconds, command)
        return self.class_runs[size, cores]

    def slope(self, smaller: int, larger: int, cores: int) -> float:
        """Seconds for one more submission."""
        first, second = (self.class_run(size, cores).seconds for size in (smaller, larger))
        return (second - first) / (larger - smaller)

    def first_release_slope(self) -> float:
        """As `slope` on one core, with the code and the assignment of the first release."""
        project = check_out_first_release(self._new_folder())
        run(self._grade(self._class(1), cores=1, project=project))  # This compiles its bytecode.
        times = []
        for size in (self.plan.few, self.plan.small):
            command = self._grade(self._class(size), cores=1, project=project)
            self._begin(f"a class of {size:,} on one core, at {FIRST_RELEASE}")
            times.append(run(command).seconds)
            self._check_grades(command, (path.name for path in self._submissions(size)), self._faulty[size])
        return (times[1] - times[0]) / (self.plan.small - self.plan.few)

    def with_endless_loops(self) -> float:
        """Seconds for the small class on one core, once every tenth student has a loop in one function."""
        size = self.plan.small
        folder = shutil.copytree(self._class(size), self._new_folder() / "class")
        looping = add_endless_loops(folder, self.plan.seed)
        command = self._grade(folder, cores=1)
        self._begin(f"a class of {size:,} on one core, {len(looping):,} with an endless loop")
        seconds = run(command).seconds
        self._check_grades(command, (path.name for path in folder.iterdir()), self._faulty[size] | looping, looping)
        return seconds

    def footprint(self, size: int) -> Footprint:
        if size not in self.footprints:
            command = self._grade(self._class(size), cores=2)
            self._begin(f"the memory of a class of {size:,}")
            self.footprints[size] = watch(command)
            self._check_grades(command, (path.name for path in self._submissions(size)), self._faulty[size])
        return self.footprints[size]

    @functools.cached_property
    def peer(self) -> float:
        runs = []
        for submission in self._submissions(self.plan.peers):
            self._begin(f"the peer on {submission.name}")
            runs.append(run_peer(submission, self._new_folder() / "work"))
        self.peer_runs = runs
        # A median, so that a mutant that loops until mutmut's timeout does not flatter us.
        return statistics.median(peer.seconds for peer in self.peer_runs)

    def regrade(self) -> float:
        command = self.class_run(self.plan.large, cores=2).command
        self._begin("the same class again")
        runs = [run(command) for _ in range(self.plan.repeats)]
        if not all("No grade moved" in again.output for again in runs):
            self.doubts["Grading the same class again moved a grade."] = None
        return statistics.median(again.seconds for again in runs)

    def single(self) -> float:
        self._begin("single submissions")
        times = []
        for submission in self._submissions(self.plan.repeats):
            command = self._grade(submission, cores=2)
            times.append(run(command).seconds)
            self._check_grades(command, [submission.name], self._faulty[self.plan.repeats])
        return statistics.median(times)

    def check(self) -> float:
        self._begin("harness check")
        handout = self._new_folder() / "handout"
        run(Command(["harness", "handout", "--assignment", ROOT, "--out", handout], handout.parent, cores=2))
        times = []
        for submission in self._submissions(self.plan.repeats):
            folder = shutil.copytree(handout, self._new_folder() / "work")
            shutil.copytree(submission, folder, dirs_exist_ok=True)
            times.append(run(Command(["harness", "check"], folder, cores=2, statuses=(0, 1))).seconds)
        return statistics.median(times)

    def help(self) -> float:
        self._begin("harness --help")
        command = Command(["harness", "--help"], self._new_folder(), cores=2)
        return statistics.median(run(command).seconds for _ in range(self.plan.repeats))
