"""How the work is divided among the workers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Duties:
    """What one worker takes from the queue."""

    answers_students: bool
    grades: bool
    scheduler: str | None = None  # The Dask cluster that it grades on.


def divide_duties(jobs: int, scheduler: str | None) -> list[Duties]:
    """`jobs` workers, and one more that is always free for a student, however long the others' tasks take."""
    duties = [Duties(answers_students=True, grades=False)]
    duties += [Duties(answers_students=True, grades=not scheduler)] * jobs
    if scheduler:
        duties.append(Duties(answers_students=False, grades=True, scheduler=scheduler))
    return duties
