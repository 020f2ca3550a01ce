"""Makes classes of Refactory's programs, and hides synthetic copies in them."""

import ast
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from benchmarks.real_faults.dataset import Exercise
from benchmarks.similarity.disguises import disguised

HALVES = ("tuning", "held-out")
_STUDENTS_FOR_EACH_COPY = 10


@dataclass(frozen=True)
class Cohort:
    """One class. A submission is one file, with a program for each of the exercises."""

    given: str  # The code that every program starts with.
    starter: str
    programs: dict[str, str]  # By student.
    sources: dict[str, str]  # The student whom each synthetic copier copied.


def half_of(exercise: Exercise, half: str) -> list[str]:
    """Half of the right programs and half of the wrong ones.

    One student's attempts often have numbers in a row, so the halves are cut by number and not drawn.
    """
    programs = []
    for label in ("correct", "wrong"):
        names = sorted(name for name in exercise.programs if name.startswith(label))
        middle = len(names) // 2
        halves = dict(zip(HALVES, (names[:middle], names[middle:]), strict=True))
        programs += [exercise.programs[name] for name in halves[half]]
    return programs


def independent_class(exercises: Sequence[Exercise], half: str, size: int, chance: random.Random) -> Cohort:
    """No program is used twice, so the class may be smaller than `size`."""
    pools = [half_of(exercise, half) for exercise in exercises]
    size = min(size, *map(len, pools))
    drawn = zip(*(chance.sample(pool, size) for pool in pools), strict=True)
    programs = {f"student{number:04}": "\n".join(parts) for number, parts in enumerate(drawn)}
    given = "\n".join(exercise.given for exercise in exercises)
    return Cohort(given, f"{given}\n{_outlines(exercises)}", programs, sources={})


def with_copies(cohort: Cohort, disguise: str, chance: random.Random) -> Cohort:
    required_names = [node.name for node in ast.parse(cohort.starter).body if isinstance(node, ast.FunctionDef)]
    copied = chance.sample(sorted(cohort.programs), max(len(cohort.programs) // _STUDENTS_FOR_EACH_COPY, 1))
    sources = {f"synthetic{number:04}": student for number, student in enumerate(copied)}
    copies = {}
    for copier, student in sources.items():
        copies[copier] = disguised(cohort.programs[student], disguise, required_names, chance)
    return replace(cohort, programs=cohort.programs | copies, sources=sources)


def _outlines(exercises: Sequence[Exercise]) -> str:
    """The first line of each function that is asked for."""
    parts = []
    for exercise in exercises:
        for node in ast.parse(exercise.reference).body:
            if isinstance(node, ast.FunctionDef):
                parts.append(f"def {node.name}({ast.unparse(node.args)}):\n    pass\n")
    return "\n".join(parts)
