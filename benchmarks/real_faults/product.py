"""Drives the harness as an instructor would: writes its folders, runs its commands and reads its result files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.processes import BenchmarkError, Command, Finished, run, usable_cores
from benchmarks.real_faults.calls import MODULE, pytest_source
from benchmarks.real_faults.dataset import Exercise

ANSWER_FILE = f"{MODULE}.py"
TESTS_FILE = "student_tests.py"
_POINTS = 100


@dataclass(frozen=True)
class Grading:
    results: Path
    seconds: float

    def shares(self, part: str) -> dict[str, float | None]:
        """The share of a part's points that each student earned, or None if the part could not be graded."""
        shares: dict[str, float | None] = {}
        for path in sorted(self.results.glob("students/*/result.json")):
            result = json.loads(path.read_bytes())
            earned = result["parts"].get(part, {}).get("earned")
            shares[result["student"]] = None if earned is None else earned / _POINTS
        return shares

    def full_marks(self, part: str) -> frozenset[str]:
        return frozenset(student for student, share in self.shares(part).items() if share == 1)


def write_files(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return folder


def write_assignment(folder: Path, exercise: Exercise, public_tests: str, *, scores_tests: bool = False) -> Path:
    """An assignment with no written bugs. If it scores students' tests, the course's tests are the model tests."""
    files = {f"reference/{ANSWER_FILE}": exercise.reference, "public_tests/test_answer.py": public_tests}
    parts = {"public": {"points": _POINTS}}
    if scores_tests:
        parts["student_tests"] = {"points": _POINTS}
        files[f"reference/{TESTS_FILE}"] = pytest_source(exercise.course_checks)
    rubric = {
        "format": 1,
        "name": f"Exercise {exercise.number}",
        "files": {"submitted": [ANSWER_FILE]},
        "parts": parts,
        "limits": {"call_seconds": 0.2},
    }
    files["rubric.yaml"] = json.dumps(rubric, indent=2) + "\n"  # JSON is YAML too.
    return write_files(folder, files)


def write_class(folder: Path, programs: Mapping[str, str]) -> Path:
    return write_files(folder, {f"{name}/{ANSWER_FILE}": source for name, source in programs.items()})


def run_harness(command: str, assignment: Path, *words: str | Path, statuses: tuple[int, ...] = (0,)) -> Finished:
    """Run a command on every core, and add what it printed to a log beside the assignment."""
    line = ["harness", command, "--assignment", assignment, *words]
    finished = run(Command(line, assignment.parent, len(usable_cores()), statuses))
    with (assignment.parent / "commands.log").open("a", encoding="utf-8") as log:
        log.write(f"$ {' '.join(map(str, line))}\n{finished.output}\n")
    return finished


def verify(assignment: Path) -> int:
    """Freeze the bug set, and return the exit status. A failed check, such as a surviving bug, gives 1."""
    finished = run_harness("verify", assignment, statuses=(0, 1))
    if not (assignment / "bug_set.json").exists():
        raise BenchmarkError(f"`harness verify` wrote no bug set:\n{finished.output}")
    return finished.status


def grade(assignment: Path, submissions: Path, results: Path) -> Grading:
    finished = run_harness("grade", assignment, "--results", results, submissions)
    return Grading(results, finished.seconds)
