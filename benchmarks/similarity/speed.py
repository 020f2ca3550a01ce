"""Times the real `harness grade` and `harness similar` on one class, on one core."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.processes import Command, run, say
from benchmarks.real_faults.calls import pytest_source
from benchmarks.real_faults.dataset import Exercise
from benchmarks.real_faults.product import write_assignment, write_class
from benchmarks.similarity.accuracy import table_row


def speed_table(exercises: Sequence[Exercise], size: int, folder: Path, chance: random.Random) -> Iterator[str]:
    yield "| Submission | Students | `grade` | `similar` | Ratio |"
    yield "|---|--:|--:|--:|--:|"
    for name, chosen in (("5 exercises", exercises), ("1 exercise", exercises[:1])):
        say(f"{name}: grading {size} submissions")
        grading, comparing = _seconds(_joined(chosen, size, chance), folder / str(len(chosen)))
        yield table_row([name, str(size), f"{grading:.1f} s", f"{comparing:.1f} s", f"{comparing / grading:.3f}"])


def _joined(exercises: Sequence[Exercise], size: int, chance: random.Random) -> Exercise:
    """The exercises as one. Its programs are made of right ones, which are the quickest to grade."""
    drawn = [chance.choices(_right_programs(exercise.programs), k=size) for exercise in exercises]
    return Exercise(
        number=exercises[0].number,
        reference="\n".join(f"{exercise.given}\n{exercise.reference}" for exercise in exercises),
        course_checks=tuple(check for exercise in exercises for check in exercise.course_checks),
        programs={f"student{number:04}": "\n".join(parts) for number, parts in enumerate(zip(*drawn, strict=True))},
    )


def _right_programs(programs: Mapping[str, str]) -> list[str]:
    return [text for name, text in programs.items() if name.startswith("correct")]


def _seconds(exercise: Exercise, folder: Path) -> tuple[float, float]:
    assignment = write_assignment(folder / "assignment", exercise, pytest_source(exercise.course_checks))
    submissions = write_class(folder / "class", exercise.programs)
    grading = run(Command(["harness", "grade", submissions, "--jobs", "1"], assignment, cores=1))
    comparing = run(Command(["harness", "similar"], assignment, cores=1))
    return grading.seconds, comparing.seconds
